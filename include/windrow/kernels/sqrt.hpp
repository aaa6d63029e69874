/// \file
/// Correctly rounded square roots of floats.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct RootCurve {
  /// By Newton, since no compiler is bound to take a root in a constant expression.
  static constexpr double real(double x) noexcept {
    if (x < 0) return std::numeric_limits<double>::quiet_NaN();
    if (!(x > 0 && x <= highest<double>)) return x;
    // Halving the exponent is within 7%, and each turn doubles the correct digits.
    auto root = std::bit_cast<double>((std::bit_cast<std::uint64_t>(x) + (1023ULL << 52)) / 2);
    for (int turn = 0; turn < 5; ++turn) root = (root + x / root) / 2;
    return root;
  }

  WINDROW_INLINE static Floats lanewise(Floats x) noexcept { return lane_sqrt(x); }
};

using SquareRoot = FloatCurve<RootCurve>;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes the square root of `input`. That of a negative number is NaN.
template <TensorLike Input, WritableTensor Output>
Status sqrt(const Input& input, Output&& output, const Scheduler& scheduler = {}) {
  static_assert(detail::AllOf<float, Input, Output>, "sqrt takes two tensors of float");
  return detail::apply(detail::SquareRoot{}, scheduler, output, input);
}

WINDROW_ACCEPT_CONTAINERS(sqrt, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
