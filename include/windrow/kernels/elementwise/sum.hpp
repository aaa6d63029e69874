/// \file
/// The arithmetic of adding plain numbers, as an operator for the element-wise engine.
#pragma once

#include <windrow/simd/integer_sums.hpp>
#include <windrow/simd/moves.hpp>

namespace windrow {

/// What an integer sum does when it leaves the range of its type. Floats ignore it.
enum class ConvertPolicy : std::uint8_t { Wrap, Saturate };

namespace detail {
inline namespace WINDROW_ISA {

/// Both terms are converted to `Total` first.
template <typename Total, typename Left = Total, typename Right = Total>
struct Sum {
  using Lhs = Left;
  using Rhs = Right;
  using Out = Total;

  /// As wide as the bounds, so that there is no padding.
  using Flag = IntegerOfSize<sizeof(Out)>;

  Bounds<Out> bounds;
  Flag clamps;
  Flag saturates;

  static constexpr Sum make(Activation activation,
                            ConvertPolicy policy = ConvertPolicy::Wrap) noexcept {
    return {bounds_of<Out>(activation), activation != Activation::None,
            policy == ConvertPolicy::Saturate};
  }

  constexpr Out operator()(Out a, Out b) const noexcept {
    Out sum = wrapping_sum(a, b);
    if constexpr (std::is_integral_v<Out>)
      if (saturates) sum = saturating_sum(a, b);
    return clamps ? clamp(sum, bounds.low, bounds.high) : sum;
  }

  static constexpr Index cost = sizeof(Lhs) + sizeof(Rhs) + sizeof(Out);  ///< For `run_split`.
  static constexpr Index block = sum_lanes<Out>();
  static constexpr Index unroll = 4;

  WINDROW_INLINE void run_block(const Lhs* a, const Rhs* b, Out* out) const noexcept {
    const auto left = load_terms<Out>(a);
    const auto right = load_terms<Out>(b);
    auto sum = left + right;
    if constexpr (std::is_integral_v<Out>)
      if (saturates) sum = lane_saturating_sum(left, right);
    if (clamps) sum = clamp_sum(sum, bounds);
    store_vector(out, sum);
  }

  WINDROW_INLINE void run_half_block(const Lhs* a, const Rhs* b, Out* out) const noexcept
      requires(std::is_floating_point_v<Out>&& widest_move == cache_line) {
    using Half [[gnu::vector_size(cache_line / 2)]] = Out;
    Half sum;
    Half term;
    __builtin_memcpy(&sum, a, sizeof sum);
    __builtin_memcpy(&term, b, sizeof term);
    sum += term;
    if (clamps) sum = sum < bounds.low ? bounds.low : bounds.high < sum ? bounds.high : sum;
    __builtin_memcpy(out, &sum, sizeof sum);
  }

  template <typename Use>
  WINDROW_INLINE void specialize(const Use& use) const noexcept {
    if (clamps) [[unlikely]]
      return use(Sum{bounds, true, saturates});
    if constexpr (std::is_integral_v<Out>)
      if (saturates) return use(Sum{bounds, false, true});
    use(Sum{bounds, false, false});
  }
};

}  // namespace WINDROW_ISA
}  // namespace detail
}  // namespace windrow
