/// \file
/// The kinds of memory that an accessor can be laid over, and how much each is known to hold.
#pragma once

#include <type_traits>
#include <windrow/core/standard.hpp>
#include <windrow/tensor/fixed_layout.hpp>
#include <windrow/tensor/footprint.hpp>

namespace windrow::detail {

/// A span of everything in `storage`. Nested C arrays are flattened.
template <typename S>
constexpr auto elements_of(S& storage) noexcept -> decltype(std::span{storage}) {
  return std::span{storage};
}
template <typename Inner, std::size_t rows, std::size_t columns>
auto elements_of(Inner (&storage)[rows][columns]) noexcept {
  using T = std::remove_all_extents_t<Inner>;
  constexpr std::size_t count = sizeof(Inner[rows][columns]) / sizeof(T);
  return std::span<T, count>{reinterpret_cast<T*>(&storage), count};
}

template <typename S>
using SpanOf = decltype(elements_of(std::declval<S&>()));

/// Exactly `T`, or `T` without its `const`. A derived class would have another stride.
template <typename From, typename T>
concept ElementFor = std::is_convertible_v<From (*)[], T (*)[]>;

/// A pointer, which says nothing of how much lies behind it.
template <typename S, typename T>
concept PointerTo = std::is_pointer_v<std::remove_reference_t<S>> &&
    ElementFor<std::remove_pointer_t<std::remove_reference_t<S>>, T>;

template <typename S>
concept HasLayout = requires(S storage) {
  storage.layout();
};

/// An array, a span or a contiguous container. Only a span may be a temporary.
template <typename S>
concept Sized = !HasLayout<S> && requires {
  typename SpanOf<S>;
  requires std::is_lvalue_reference_v<S> || std::is_same_v<std::remove_const_t<S>, SpanOf<S>>;
};

template <typename S>
concept Container = Sized<S> && !std::is_array_v<std::remove_reference_t<S>>;

template <typename S, typename T>
concept SizedOf = Sized<S> && ElementFor<typename SpanOf<S>::element_type, T>;

template <typename S, typename T>
concept StorageOf = PointerTo<S, T> || SizedOf<S, T>;

template <typename S>
inline constexpr Index static_size_of = SpanOf<S>::extent == std::dynamic_extent
                                            ? dynamic
                                            : static_cast<Index>(SpanOf<S>::extent);

template <typename S, std::size_t... axes>
auto extents_of_array(std::index_sequence<axes...>)
    -> Extents<static_cast<Index>(std::extent_v<S, axes>)...>;

/// The layout that `S` has by itself: that of a nested C array, or else one row.
template <typename S, typename Plain = std::remove_reference_t<S>>
using NaturalLayout = std::conditional_t<std::is_array_v<Plain>,
                                         decltype(extents_of_array<Plain>(
                                             std::make_index_sequence<std::rank_v<Plain>>{})),
                                         Extents<static_size_of<S>>>;

/// Refuses a layout that, starting from the first of `size` elements, reaches outside them.
constexpr Status check_fits(const Layout auto& layout, Index element_bytes, Index size) noexcept {
  WINDROW_TRY(check_layout(layout, element_bytes));
  const Range reached = footprint(layout);
  if (reached.begin < 0) return Status{Error::OutOfRange, Subject::Stride}.given(reached.begin);
  if (reached.end > size)
    return Status{Error::TooSmall, Subject::Memory}.expecting(reached.end * element_bytes,
                                                              size * element_bytes);
  return {};
}

}  // namespace windrow::detail
