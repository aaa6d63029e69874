/// \file
/// A pool on the caller's tensors, checked and planned once.
#pragma once

#include <windrow/kernels/dense_operands.hpp>
#include <windrow/kernels/kernel.hpp>
#include <windrow/kernels/pool/rows.hpp>

namespace windrow::detail {

/// `layout` has a rank of 4.
template <typename T>
Result<Pixels<T>> pixels_of(T* first, const BoundedLayout& layout, Subject subject) noexcept {
  if (layout.size() > 0 && layout.extent(3) > 1 && layout.stride(3) != 1)
    return Status{Error::NotDense, subject}.on_axis(3);
  const auto step = [&](Index axis) { return layout.extent(axis) > 1 ? layout.stride(axis) : 0; };
  return Pixels<T>{first, step(0), step(1), step(2)};
}

template <typename T>
struct BoundPool {
  PoolPlan<T> plan;
  Pixels<const T> input;
  Pixels<T> output;
};

inline namespace WINDROW_ISA {

/// It keeps pointers to the elements, which must outlive its runs.
template <Pooling pooling>
class PoolKernelObject : public Kernel<PoolKernelObject<pooling>> {
  template <TensorLike Input, TensorLike Output, typename T = ValueOf<Input>>
  static Result<BoundPool<T>> bind(const Input& input, Output& output,
                                   const Pool2dDescriptor& descriptor,
                                   Quantization quantization) noexcept {
    static_assert(OneOf<T, float, std::int8_t> && std::is_same_v<T, ValueOf<Output>>,
                  "a pool takes two tensors of float or two of int8_t");
    WINDROW_TRY(check_views_apart(input, output));
    const auto plan = plan_pool<T>(input.layout().shape(), descriptor, quantization);
    WINDROW_TRY(plan);
    WINDROW_TRY(expect_shape(Subject::Output, output.layout(), plan->output_shape()));
    const auto from =
        pixels_of<const T>(input.data(), BoundedLayout{input.layout()}, Subject::Input);
    WINDROW_TRY(from);
    const auto to = pixels_of<T>(output.data(), BoundedLayout{output.layout()}, Subject::Output);
    WINDROW_TRY(to);
    return BoundPool<T>{*plan, *from, *to};
  }

 public:
  /// What `configure` would return.
  template <TensorLike Input, WritableTensor Output>
  static Status validate(const Input& input, Output&& output, const Pool2dDescriptor& descriptor,
                         Quantization quantization = {}) noexcept {
    return bind(input, output, descriptor, quantization).status();
  }

  /// Refuses what the function does.
  template <Borrowed Input, WritableTensor Output>
  Status configure(Input&& input, Output&& output, const Pool2dDescriptor& descriptor,
                   Quantization quantization = {}) noexcept {
    this->clear_work();
    const auto bound = bind(input, output, descriptor, quantization);
    WINDROW_TRY(bound);
    store(bound_, *bound);
    run_ = [](const Byte* bytes, Range rows) noexcept {
      const auto pool = load<BoundPool<ValueOf<Input>>>(bytes);
      run_pool<pooling>(pool.plan, pool.input, pool.output, rows);
    };
    if (const SlidingWindow& window = bound->plan.window; bound->plan.rows() > 0)
      this->set_work({window.batches, window.y.output}, bound->plan.cost_per_row());
    return {};
  }

 private:
  friend Kernel<PoolKernelObject>;

  void run_range(Range rows) const noexcept { run_(bound_, rows); }

  Byte bound_[max_of(sizeof(BoundPool<float>), sizeof(BoundPool<std::int8_t>))]{};
  void (*run_)(const Byte*, Range) noexcept = nullptr;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
