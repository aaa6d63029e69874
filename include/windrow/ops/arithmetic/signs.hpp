/// \file
/// ABS, NEG and SIGN.
#pragma once

#include <windrow/kernels/elementwise/signs.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Plans plain integers as `Whole<T>`, and gives other types to `plan_others`.
template <TypeSet set, template <typename> typename Whole>
constexpr Status plan_signed(Planner& planner, const auto& plan_others) noexcept {
  const DataType type = planner.input(0).type;
  if (type != DataType::Int32 && type != DataType::Int64) return plan_others();
  return plan_stateless<set, Whole, std::int32_t, std::int64_t>(planner);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// ABS, and Arm NN's Abs, as a layer and as an activation.
struct Abs {
  static constexpr Signature signature{.name = "ABS",
                                       .builtin = Builtin::Abs,
                                       .layers = {ArmnnLayer::Abs, ArmnnLayer::AbsActivation}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    return plan_signed<set, WholeAbs>(planner,
                                      [&] { return plan_curve<set>(planner, AbsCurve{}); });
  }
};

/// NEG, and Arm NN's Neg.
struct Neg {
  static constexpr Signature signature{
      .name = "NEG", .builtin = Builtin::Neg, .layers = {ArmnnLayer::Neg}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    return plan_signed<set, WholeNeg>(
        planner, [&] { return plan_on_reals<set>(planner, FloatCurve<NegCurve>{}); });
  }
};

/// SIGN.
struct Sign {
  static constexpr Signature signature{.name = "SIGN", .builtin = Builtin::Sign};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    return plan_signed<set, WholeSign>(
        planner, [&] { return plan_on_reals<set>(planner, FloatCurve<SignCurve>{}); });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
