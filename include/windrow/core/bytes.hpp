/// \file
/// Values to and from bytes at any alignment, at run time and in constant expressions. It tests
/// for those with the builtin, so that GCC drops the other branch before it optimises anything.
#pragma once

#include <bit>
#include <type_traits>
#include <windrow/core/config.hpp>

namespace windrow::detail {

/// `at != nullptr`, for an optional operand in a constant expression. Under UBSan GCC will not
/// compare an object's address with null there, but it does know a null pointer when it sees one.
constexpr bool is_given(const Byte* at) noexcept {
  if (!__builtin_is_constant_evaluated()) return at != nullptr;
  return __builtin_constant_p(at == nullptr) == 0 || at != nullptr;
}

/// `a == b`. In a constant expression under UBSan, GCC cannot always tell that two addresses
/// differ.
template <typename Pointer>
constexpr bool is_same_address(Pointer a, Pointer b) noexcept {
  return (!__builtin_is_constant_evaluated() || __builtin_constant_p(a == b) != 0) && a == b;
}

template <std::size_t size>
struct RawBytes {
  Byte bytes[size];
};

template <typename T>
T load_at_run_time(const Byte* at) noexcept {
  static_assert(std::is_trivially_copyable_v<T>);
  T value;
  __builtin_memcpy(static_cast<void*>(&value), at, sizeof(T));
  return value;
}

/// In a constant expression `T` must have no padding. Every statement here is spent from Clang's
/// step budget once for each weight, so the common sizes are single expressions.
template <typename T>
constexpr T load(const Byte* at) noexcept {
  if constexpr (std::is_empty_v<T>) {
    return T{};
  } else if constexpr (sizeof(T) == 1 && std::is_integral_v<T>) {
    return static_cast<T>(*at);
  } else if (!__builtin_is_constant_evaluated()) {
    return load_at_run_time<T>(at);
  } else if constexpr (sizeof(T) == 2) {
    return __builtin_bit_cast(T, static_cast<std::uint16_t>(at[0] | at[1] << 8));
  } else if constexpr (sizeof(T) == 4) {
    return __builtin_bit_cast(T, std::uint32_t{at[0]} | std::uint32_t{at[1]} << 8 |
                                     std::uint32_t{at[2]} << 16 | std::uint32_t{at[3]} << 24);
  } else {
    RawBytes<sizeof(T)> raw{};
    for (std::size_t i = 0; i < sizeof(T); ++i) raw.bytes[i] = at[i];
    return __builtin_bit_cast(T, raw);
  }
}

/// In a constant expression `T` must have no padding.
template <typename T>
constexpr void store(Byte* at, const T& value) noexcept {
  if constexpr (sizeof(T) == 1 && std::is_integral_v<T>) {
    *at = static_cast<Byte>(value);
  } else if (!__builtin_is_constant_evaluated()) {
    __builtin_memcpy(at, &value, sizeof(T));
  } else {
    const auto raw = __builtin_bit_cast(RawBytes<sizeof(T)>, value);
    for (std::size_t i = 0; i < sizeof(T); ++i) at[i] = raw.bytes[i];
  }
}

/// How many of a value's bytes are worth keeping: an empty type's one byte is padding.
template <typename T>
inline constexpr std::size_t stored_size = std::is_empty_v<T> ? 0 : sizeof(T);

/// The bytes of a value. An empty type, which is all padding, gives a zero.
template <typename T>
constexpr RawBytes<sizeof(T)> bytes_of(const T& value) noexcept {
  if constexpr (std::is_empty_v<T>)
    return {};
  else
    return __builtin_bit_cast(RawBytes<sizeof(T)>, value);
}

inline bool is_aligned(const void* data, Index element_bytes) noexcept {
  return (reinterpret_cast<std::uintptr_t>(data) &
          static_cast<std::uintptr_t>(element_bytes - 1)) == 0;
}

/// Calls `use` with the bytes of a value, which at run time it does not copy first.
template <typename T>
constexpr auto with_bytes_of(const T& value, const auto& use) noexcept {
  if (__builtin_is_constant_evaluated()) return use(bytes_of(value).bytes);
  return use(reinterpret_cast<const Byte(&)[sizeof(T)]>(value));
}

}  // namespace windrow::detail
