/// \file
/// What each reduction computes from terms of type `T`. A reducer has:
///
/// | Member | Meaning |
/// |---|---|
/// | `Partial`, `identity` | What holds up to `most_terms` terms combined, and its value for none |
/// | `Combine` | The operation on two batches, of `Partial` or of `Total` |
/// | `Total` | What holds any number of terms combined |
/// | `Value`, `finish(total, count)` | The result |
/// | `needs_terms` | Whether there is no result for no terms |
#pragma once

#include <windrow/simd/batch_arithmetic.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
struct SumOf {
  static constexpr bool is_real = std::is_floating_point_v<T>;
  static constexpr bool needs_terms = false;
  using Total = std::conditional_t<
      is_real, T,
      std::conditional_t<std::is_unsigned_v<T> && sizeof(T) == 8, std::uint64_t, std::int64_t>>;
  using Partial = std::conditional_t<(sizeof(T) < 4), std::int32_t, Total>;
  using Value = Total;
  using Combine = lanewise::Add;
  static constexpr Partial identity = 0;

  static constexpr Value finish(Total total, Index /*count*/) noexcept { return total; }
};

template <typename T>
struct MeanOf : SumOf<T> {
  static constexpr bool needs_terms = true;
  using Value =
      std::conditional_t<(sizeof(T) < 4), float, std::conditional_t<SumOf<T>::is_real, T, double>>;

  static constexpr Value finish(typename SumOf<T>::Total total, Index count) noexcept {
    return static_cast<Value>(total) / static_cast<Value>(count);
  }
};

template <std::floating_point T>
struct ProductOf : SumOf<T> {
  using Combine = lanewise::Multiply;
  static constexpr T identity = 1;
};

/// A NaN is passed over, since it is always the second operand.
template <bool least, typename T>
struct ExtremeOf {
  static constexpr bool needs_terms = true;
  using Partial = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
  using Total = Partial;
  using Value = T;
  using Combine = lanewise::Extreme<least>;
  static constexpr auto identity =
      static_cast<Partial>(least                         ? unbounded<T>
                           : std::is_floating_point_v<T> ? -unbounded<T>
                                                         : lowest<T>);

  static constexpr Value finish(Total total, Index /*count*/) noexcept {
    return static_cast<Value>(total);
  }
};

template <typename T>
using MinOf = ExtremeOf<true, T>;
template <typename T>
using MaxOf = ExtremeOf<false, T>;

template <bool all, typename T>
struct TruthOf : ExtremeOf<all, bool> {
  static_assert(std::is_same_v<T, bool>, "any_of and all_of take bool elements, such as x > 0");
  static constexpr bool needs_terms = false;
};

template <typename T>
using AnyOfTerms = TruthOf<false, T>;
template <typename T>
using AllOfTerms = TruthOf<true, T>;

/// The position of the first extreme among the terms, in row-major order.
template <bool least, typename T>
struct PlaceOf : ExtremeOf<least, T> {
  using Partial = typename ExtremeOf<least, T>::Partial;
  using Value = Index;

  struct Total {
    Partial best;
    Index position;

    [[nodiscard]] constexpr bool is_beaten_by(Partial other) const noexcept {
      return least ? other < best : best < other;
    }
  };

  static constexpr Value finish(Total total, Index /*count*/) noexcept { return total.position; }
};

template <typename T>
using ArgminOf = PlaceOf<true, T>;
template <typename T>
using ArgmaxOf = PlaceOf<false, T>;

template <typename Reducer>
concept FindsPlace = std::is_class_v<typename Reducer::Total>;

/// The total of no terms.
template <typename Reducer>
constexpr typename Reducer::Total empty_total() noexcept {
  if constexpr (FindsPlace<Reducer>)
    return {Reducer::identity, 0};
  else
    return Reducer::identity;
}

/// The total of some terms and of those that follow them.
template <typename Reducer, typename Total>
WINDROW_INLINE Total merged(Total earlier, Total later) noexcept {
  if constexpr (FindsPlace<Reducer>)
    return earlier.is_beaten_by(later.best) ? later : earlier;
  else
    return typename Reducer::Combine{}(Batch<Total, 1>{earlier}, Batch<Total, 1>{later})[0];
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
