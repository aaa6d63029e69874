/// \file
/// A tuple that is an aggregate, and quick to compile.
#pragma once

#include <utility>
#include <windrow/core/config.hpp>

namespace windrow::detail {

template <std::size_t i, typename T>
struct PackItem {
  T value;
};

template <typename Indices, typename... T>
struct PackOf;

template <std::size_t... i, typename... T>
struct PackOf<std::index_sequence<i...>, T...> : PackItem<i, T>... {
  /// `use(items...)`
  WINDROW_INLINE constexpr decltype(auto) spread(const auto& use) const {
    return use(PackItem<i, T>::value...);
  }
};

template <typename... T>
using Pack = PackOf<std::index_sequence_for<T...>, T...>;

template <std::size_t i, typename T>
WINDROW_INLINE constexpr const T& item(const PackItem<i, T>& pack) noexcept {
  return pack.value;
}

template <std::size_t i, typename T>
T item_type(const PackItem<i, T>& pack);

/// The type at position `i`.
template <std::size_t i, typename... T>
using TypeAt = decltype(item_type<i>(std::declval<const Pack<T...>&>()));

/// The items of both.
template <std::size_t... i, typename... A, std::size_t... k, typename... B>
WINDROW_INLINE constexpr Pack<A..., B...> operator+(PackOf<std::index_sequence<i...>, A...>&& a,
                                                    PackOf<std::index_sequence<k...>, B...>&& b) {
  return {{std::move(static_cast<PackItem<i, A>&>(a).value)}...,
          {std::move(static_cast<PackItem<k, B>&>(b).value)}...};
}

/// Calls `use(before..., last...)` as `use(last..., before...)`: C++ deduces a pack only at the
/// end.
template <std::size_t last, typename... A>
WINDROW_INLINE constexpr decltype(auto) with_last_first(const auto& use, A&&... arguments) {
  constexpr std::size_t count = sizeof...(A);
  const Pack<std::remove_reference_t<A>*...> all{{&arguments}...};
  return [&]<std::size_t... i>(std::index_sequence<i...>) WINDROW_INLINE_LAMBDA->decltype(auto) {
    return use(
        static_cast<typename TypeAt<(i + count - last) % count, std::type_identity<A>...>::type&&>(
            *item<(i + count - last) % count>(all))...);
  }
  (std::make_index_sequence<count>{});
}

}  // namespace windrow::detail
