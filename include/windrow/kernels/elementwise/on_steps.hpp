/// \file
/// Makes a quantised operator for the element-wise engine from a formula in steps, which are stored
/// values less their zero points.
///
/// A `Formula` has `make(quantization, ...)`, and `operator()` for two `int32_t`. An overload for
/// two `Ints` is its vector form. One that is hot enough to repay a longer block has `packs`.
#pragma once

#include <windrow/kernels/elementwise/combination.hpp>
#include <windrow/kernels/elementwise/scale_ratios.hpp>
#include <windrow/simd/conversions.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename Formula>
concept Packs = Formula::packs;

template <typename Formula, typename A, typename B = A, typename C = A>
struct OnSteps {
  using Lhs = A;
  using Rhs = B;
  using Out = C;

  Formula formula;
  std::int32_t a_zero;
  std::int32_t b_zero;
  std::int32_t out_zero;
  Bounds<std::int32_t> bounds;

  static constexpr Result<OnSteps> make(Activation activation,
                                        const BinaryQuantization& quantization,
                                        const auto&... options) noexcept {
    const auto& [a, b, out] = quantization;
    WINDROW_TRY(check_centred<A>(a, Subject::Input));
    if (Status second = check_centred<B>(b, Subject::Input); !second) return second.in_slot(1);
    WINDROW_TRY(check_centred<C>(out, Subject::Output));
    return OnSteps{Formula::make(quantization, options...), a.zero_point, b.zero_point,
                   out.zero_point, quantized_bounds<C>(activation, out)};
  }

  constexpr Out operator()(Lhs a, Rhs b) const noexcept {
    const std::int32_t stored = formula(a - a_zero, b - b_zero) + out_zero;
    return static_cast<Out>(clamp(stored, bounds.low, bounds.high));
  }

  static constexpr Index parts = Packs<Formula> ? packed_parts<Out> : 1;
  static constexpr Index block =
      std::is_invocable_v<Formula, Ints, Ints> ? parts * lanes<std::int32_t> : 0;

  WINDROW_INLINE void run_block(const Lhs* a, const Rhs* b, Out* out) const noexcept {
    const auto part = [&](Index at) WINDROW_INLINE_LAMBDA {
      const Ints steps =
          formula(load_widened(a + at) - splat(a_zero), load_widened(b + at) - splat(b_zero));
      return lane_clamp(steps + splat(out_zero), splat(bounds.low), splat(bounds.high));
    };
    if constexpr (parts > 1)
      store_packed(out, part);
    else
      store_narrowed(out, part(0));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
