/// \file
/// Registers of any arithmetic type and of any power of two lanes, as the compiler's own vectors:
/// what a `Batch` is made of. One lane is a plain number.
///
/// A back end overloads `resize_natively` where the compiler's code for `resize_lanes` is poor.
#pragma once

#include <utility>
#include <windrow/simd/moves.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// How many elements of `T` fit the widest register that can compute with them.
template <typename T>
inline constexpr Index register_lanes = lanes<float> == 1 ||
                                                sizeof(T) > (is_application_core ? 8 : 4)
                                            ? 1
                                            : sizeof(Floats) / sizeof(T);

/// The integer type of this size, and as signed as `Like`.
template <std::size_t bytes, typename Like>
using IntegerLike = std::conditional_t<std::is_signed_v<Like>, IntegerOfSize<bytes>,
                                       std::make_unsigned_t<IntegerOfSize<bytes>>>;

template <typename T, Index n>
struct RegisterOf {
  using Lane = std::conditional_t<std::is_integral_v<T>, IntegerLike<sizeof(T), T>, T>;
  using Type [[gnu::vector_size(n * sizeof(T))]] = Lane;
};

template <typename T>
struct RegisterOf<T, 1> {
  using Type = T;
};

template <typename T, Index n>
using Register = typename RegisterOf<T, n>::Type;

/// As many lanes as there are indices, from `first` on. Two registers count as one after the other.
template <int first, typename R, int... i>
WINDROW_INLINE auto lanes_from(R low, R high, std::integer_sequence<int, i...> /*lanes*/) noexcept {
  return __builtin_shufflevector(low, high, (first + i)...);
}

template <typename To, Index ratio, typename R, int... i>
WINDROW_INLINE auto low_parts(R value, std::integer_sequence<int, i...> /*lanes*/) noexcept {
  const auto parts = __builtin_bit_cast(Register<To, ratio * sizeof...(i)>, value);
  return __builtin_shufflevector(parts, parts, (i * int{ratio})...);
}

template <typename To, typename From, Index n>
void resize_natively() = delete;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/registers.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/registers.hpp>
#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Integers to another size, wrapping. GCC converts well only to twice the size.
template <typename To, typename From, Index n>
WINDROW_INLINE Register<To, n> resize_lanes(Register<From, n> value) noexcept {
  if constexpr (requires { resize_natively<To, From, n>(value); }) {
    return resize_natively<To, From, n>(value);
  } else if constexpr (sizeof(To) < sizeof(From)) {
    return low_parts<To, sizeof(From) / sizeof(To)>(value, std::make_integer_sequence<int, n>{});
  } else if constexpr (sizeof(To) > 2 * sizeof(From)) {
    using Twice = IntegerLike<2 * sizeof(From), From>;
    return resize_lanes<To, Twice, n>(__builtin_convertvector(value, Register<Twice, n>));
  } else {
    return __builtin_convertvector(value, Register<To, n>);
  }
}

/// `static_cast` of each lane. A float must fit the integer that it becomes.
template <typename To, typename From, Index n>
WINDROW_INLINE Register<To, n> convert_lanes(Register<From, n> value) noexcept {
  constexpr bool are_integers = std::is_integral_v<To> && std::is_integral_v<From>;
  if constexpr (n == 1)
    return static_cast<To>(value);
  else if constexpr (are_integers && sizeof(To) != sizeof(From))
    return resize_lanes<To, From, n>(value);
  else if constexpr (!are_integers && min_of(sizeof(To), sizeof(From)) < 4)
    return convert_lanes<To, std::int32_t, n>(convert_lanes<std::int32_t, From, n>(value));
  else
    return __builtin_convertvector(value, Register<To, n>);
}

/// Applies a function of the back end's own `Vector<T>` to registers, which may be narrower.
template <typename T, Index n, typename... More>
WINDROW_INLINE Register<T, n> as_vectors(const auto& function, Register<T, n> first,
                                         More... more) noexcept {
  constexpr Index whole = sizeof(Vector<T>) / sizeof(T);
  if constexpr (n == whole) {
    using Native = decltype(Vector<T>::data);
    return __builtin_bit_cast(Register<T, n>,
                              function(Vector<T>{__builtin_bit_cast(Native, first)},
                                       Vector<T>{__builtin_bit_cast(Native, more)}...)
                                  .data);
  } else if constexpr (n == 1) {
    return as_vectors<T, 2>(function, Register<T, 2>{first, first},
                            Register<T, 2>{more, more}...)[0];
  } else {
    constexpr std::make_integer_sequence<int, 2 * n> twice;
    const auto both = as_vectors<T, 2 * n>(function, lanes_from<0>(first, first, twice),
                                           lanes_from<0>(more, more, twice)...);
    return lanes_from<0>(both, both, std::make_integer_sequence<int, n>{});
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
