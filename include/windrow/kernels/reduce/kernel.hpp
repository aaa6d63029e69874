/// \file
/// A reduction along axes, checked and planned once.
#pragma once

#include <windrow/kernels/kernel.hpp>
#include <windrow/kernels/reduce/operands.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// It keeps pointers to the elements, which must outlive its runs.
template <template <typename> typename By>
class ReductionObject : public Kernel<ReductionObject<By>> {
  struct Itself {
    WINDROW_INLINE auto operator()(const auto& terms) const noexcept { return terms; }
  };

  template <typename T>
  using Engine = Reducing<By<T>, Itself, T>;

  template <TensorLike Input, TensorLike Output, typename T = ValueOf<Input>>
  static Result<ReductionPlan<1>> plan(const Input& input, Output& output,
                                       const Axes& axes) noexcept {
    return checked_reduction(Engine<T>::kernel, By<T>::needs_terms, axes, TensorAccessor{output},
                             TensorAccessor{input});
  }

 public:
  /// What `configure` would return.
  template <TensorLike Input, WritableTensor Output>
  static Status validate(const Input& input, Output&& output, const Axes& axes) noexcept {
    return plan(input, output, axes).status();
  }

  /// Refuses what the function does.
  template <Borrowed Input, WritableTensor Output>
  Status configure(Input&& input, Output&& output, const Axes& axes) noexcept {
    using T = ValueOf<Input>;
    this->clear_work();
    const auto planned = plan(input, output, axes);
    WINDROW_TRY(planned);
    plan_ = *planned;
    input_ = input.data();
    output_ = output.data();
    run_ = [](const ReductionObject& self, Range units) noexcept {
      Engine<T>{}.run(self.plan_, units, static_cast<ValueOf<Output>*>(self.output_),
                      static_cast<const T*>(self.input_));
    };
    this->set_work({plan_.units()}, plan_.cost_per_unit(sizeof(T)));
    return {};
  }

 private:
  friend Kernel<ReductionObject>;

  void run_range(Range units) const noexcept { run_(*this, units); }

  ReductionPlan<1> plan_{};
  const void* input_ = nullptr;
  void* output_ = nullptr;
  void (*run_)(const ReductionObject&, Range) noexcept = nullptr;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
