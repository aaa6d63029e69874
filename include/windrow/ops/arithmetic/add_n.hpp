/// \file
/// ADD_N: the sum of any number of tensors, as fused steps that add one each.
#pragma once

#include <windrow/kernels/elementwise/cast.hpp>
#include <windrow/kernels/quantize.hpp>
#include <windrow/ops/arithmetic/add.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// int8 is summed as int32, and rescaled once.
template <typename T>
constexpr Status plan_add_n(Planner& planner) noexcept {
  using Total = std::conditional_t<sizeof(T) == 1, std::int32_t, T>;
  const TensorInfo first = planner.input(0).info();
  constexpr auto plus = Sum<Total>::make(Activation::None);
  Value total;
  for (Index slot = 0; slot < planner.input_count(); ++slot) {
    Value term = planner.input(slot);
    if (Status alike = expect_same_numbers(Subject::Input, term.info(), first); !alike)
      return alike.in_slot(slot);
    if constexpr (sizeof(T) == 1) term = planner.map(lean(Casting<T, Total>{}), term);
    total = slot == 0
                ? term
                : planner.map(Mapping<Sum<Total>>{kernel_of<Sum<Total>, sum_engine<Total>>(), plus},
                              {&total, &term});
  }
  if constexpr (sizeof(T) == 1) {
    const Quantization output = planner.declared_output().quantization;
    WINDROW_TRY(check_quantizations<T>(first.quantization, output));
    auto rescaling = WideRequantizer<Total, T>::for_sums(first.quantization, output);
    rescaling.in_zero *= static_cast<std::int32_t>(planner.input_count());
    total = planner.map(lean(rescaling), total);
  }
  return planner.set_output(total);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// ADD_N. Quantised inputs share their quantisation.
struct AddN {
  static constexpr Signature signature{
      .name = "ADD_N", .builtin = Builtin::AddN, .min_inputs = 2, .max_inputs = 1 << 16};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::with_type<set, float, std::int8_t, std::int32_t>(
        planner.input(0).type, [&]<typename T>(T) { return detail::plan_add_n<T>(planner); });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
