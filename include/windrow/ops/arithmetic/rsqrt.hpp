/// \file
/// RSQRT, in float or quantised.
#pragma once

#include <windrow/kernels/elementwise/inverse_root.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow::detail {

struct SignCheck {
  Index size;
  std::int32_t flip;  ///< What brings the bytes into the order of unsigned ones.
  std::int32_t zero;  ///< In that order.
};

inline void check_signs(const Call& call) noexcept {
  const auto [size, flip, zero] = call.parameters<SignCheck>();
  std::int32_t least = zero;
  for (Index i = 0; i < size; ++i) least = min_of<std::int32_t>(least, call.inputs[0][i] ^ flip);
  if (least < zero) call.fail(Status{Error::NotPositive}.about(Subject::Input, 0));
}

/// Bytes have no NaN, so a run fails if they stand for a negative number. Most cannot.
constexpr void refuse_negative_bytes(Planner& planner) noexcept {
  const Value& input = planner.input(0);
  if (input.type != DataType::Int8 && input.type != DataType::UInt8) return;
  const std::int32_t flip = input.type == DataType::Int8 ? 128 : 0;
  const std::int32_t zero = clamp<std::int32_t>(input.quantization.zero_point, -128, 255) + flip;
  if (zero <= 0) return;
  planner.add_step(check_signs, SignCheck{input.size(), flip, zero}, planner.dense(input), {},
                   {.cost_per_unit = input.size(), .can_fail = true});
}

}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// RSQRT, and Arm NN's Rsqrt.
struct Rsqrt {
  static constexpr Signature signature{
      .name = "RSQRT", .builtin = Builtin::Rsqrt, .layers = {ArmnnLayer::Rsqrt}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    if (planner.is_armnn()) return plan_on_reals<set>(planner, FloatCurve<InverseRootCurve>{});
    refuse_negative_bytes(planner);
    return plan_curve<set>(planner, InverseRootCurve{});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
