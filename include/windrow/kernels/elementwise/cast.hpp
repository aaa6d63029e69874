/// \file
/// Conversions between plain numbers, as operators for the element-wise engine.
#pragma once

#include <windrow/simd/batch_conversion.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// An element as the engine moves it: a `bool` as a byte, and a wide unsigned integer as signed.
template <typename T>
using Carried = std::conditional_t<
    std::is_same_v<T, bool>, std::uint8_t,
    std::conditional_t<std::is_unsigned_v<T> && (sizeof(T) > 1), IntegerOfSize<sizeof(T)>, T>>;

/// As `cast` has it: integers wrap, and a float that becomes one goes towards zero and saturates.
template <typename From, typename To>
struct Casting {
  using In = Carried<From>;
  using Out = Carried<To>;

  constexpr Out operator()(In x) const noexcept {
    if constexpr (std::is_floating_point_v<From>)
      return static_cast<Out>(lanewise::as<Batch<To, 1>>(Batch<From, 1>{x})[0]);
    else
      return static_cast<Out>(static_cast<To>(static_cast<From>(x)));
  }

  /// Only the ways to float and to int32 carry images and masks.
  static constexpr Index block = sizeof(To) == 4 && sizeof(From) <= 4 ? register_lanes<To> : 0;

  WINDROW_INLINE void run_block(const In* in, Out* out) const noexcept {
    using namespace lanewise;
    auto results = as<Batch<Out>>(Batch<In, block>::load(in));
    if constexpr (std::is_same_v<From, bool>) results = choose<true>(results, Batch<Out>::all(1));
    results.store(out);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
