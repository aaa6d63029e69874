/// \file
/// Copies the part of a tensor that a `StridedSliceDescriptor` selects. To use that part where it
/// lies, take the view `slice(input, descriptor)` instead.
#pragma once

#include <windrow/kernels/tensor_copy.hpp>
#include <windrow/tensor/slice.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// `strided_slice` as an object. It refers to the tensors' memory, which must outlive its runs.
class StridedSliceKernel : public detail::Kernel<StridedSliceKernel> {
  template <typename Input, typename Output>
  static Result<TensorAccessor<const ValueOf<Input>>> select(
      const Input& input, const Output& output, const StridedSliceDescriptor& descriptor) noexcept {
    WINDROW_TRY(detail::check_tensor(input, Subject::Input));
    const auto view = slice(TensorAccessor<const ValueOf<Input>>{input}, descriptor);
    WINDROW_TRY(view);
    WINDROW_TRY(detail::expect_shape(Subject::Output, output.layout(), *view));
    WINDROW_TRY(detail::check_memory(output, *view));
    return view;
  }

 public:
  /// The shape that the output must have.
  static constexpr Result<Shape> output_shape(const Shape& input,
                                              const StridedSliceDescriptor& descriptor) noexcept {
    WINDROW_TRY(input.check());
    const Result<detail::View> view = detail::slice_layout(BoundedLayout{input}, descriptor);
    WINDROW_TRY(view);
    return view->layout.shape();
  }

  /// Refuses a malformed descriptor, an output of another shape than the slice, and an output that
  /// partly overlaps the selected elements.
  template <TensorLike Input, TensorLike Output>
  static Status validate(const Input& input, Output&& output,
                         const StridedSliceDescriptor& descriptor) noexcept {
    detail::require_copyable<const Input&, Output>();
    return select(input, output, descriptor).status();
  }

  /// Validates, and prepares to run.
  template <detail::Borrowed Input, TensorLike Output>
  Status configure(Input&& input, Output&& output,
                   const StridedSliceDescriptor& descriptor) noexcept {
    detail::require_copyable<Input, Output>();
    clear_work();
    const auto view = select(input, output, descriptor);
    WINDROW_TRY(view);
    copy_ = {detail::merge_axes(view->layout(), output.layout()), view->data(), output.data()};
    set_work(view->shape(), 2 * sizeof(ValueOf<Output>));
    return {};
  }

 private:
  friend Kernel;
  void run_range(detail::Range range) const noexcept { copy_(range); }

  detail::BoundCopy copy_;
};

/// `output = input[descriptor]` by NumPy's rules, for any trivially copyable element.
template <TensorLike Input, TensorLike Output>
Status strided_slice(const Input& input, Output&& output, const StridedSliceDescriptor& descriptor,
                     const Scheduler& scheduler = {}) {
  StridedSliceKernel kernel;
  WINDROW_TRY(kernel.configure(input, std::forward<Output>(output), descriptor));
  kernel.run(scheduler);
  return {};
}

WINDROW_ACCEPT_CONTAINERS(strided_slice, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
