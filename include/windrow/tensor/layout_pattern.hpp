/// \file
/// What a layout's type knows, as a value: a *pattern* is a `BoundedLayout` with `dynamic` for
/// each unknown. Views work out their result's type by ordinary arithmetic on patterns.
#pragma once

#include <utility>
#include <windrow/tensor/fixed_layout.hpp>

namespace windrow::detail {

template <FixedRankLayout L>
constexpr BoundedLayout find_pattern() noexcept {
  BoundedLayout pattern;
  for (Index axis = 0; axis < L::rank(); ++axis)
    pattern.push_back(L::static_extent(axis), L::static_stride(axis));
  return pattern;
}

template <FixedRankLayout L>
inline constexpr BoundedLayout pattern_of = find_pattern<L>();

constexpr bool has_known_extents(const BoundedLayout& pattern) noexcept {
  for (const Index extent : pattern.shape())
    if (extent == dynamic) return false;
  return true;
}

/// Whether the type fixes every extent.
template <typename L>
concept StaticShape = FixedRankLayout<L> && has_known_extents(pattern_of<L>);

/// Whether the type has no strides of its own, and so is dense whatever its extents.
template <typename L>
concept AlwaysDense = FixedRankLayout<L> && !requires(L layout) {
  layout.set_stride(0, 0);
};

template <typename L>
struct ExtentsOf : std::type_identity<L> {};
template <typename E, typename S>
struct ExtentsOf<Strided<E, S>> : std::type_identity<E> {};

constexpr bool is_known_dense(const BoundedLayout& pattern) noexcept {
  Index packed = 1;
  for (Index axis = pattern.rank(); axis-- > 0;) {
    if (pattern.extent(axis) == 1) continue;
    if (packed == dynamic || pattern.stride(axis) != packed) return false;
    packed = known_product(packed, pattern.extent(axis));
  }
  return true;
}

template <const BoundedLayout& pattern, Index... axes>
constexpr auto layout_with(std::integer_sequence<Index, axes...> /*unused*/) noexcept {
  using E = Extents<pattern.extent(axes)...>;
  if constexpr (is_known_dense(pattern))
    return E{};
  else
    return Strided<E, Strides<pattern.stride(axes)...>>{};
}

/// The simplest layout type that knows what `pattern` knows.
template <const BoundedLayout& pattern>
using LayoutWith =
    decltype(layout_with<pattern>(std::make_integer_sequence<Index, pattern.rank()>{}));

/// `layout` without its outermost axis.
template <Layout L>
struct InnerAxes {
  const L& layout;

  [[nodiscard]] constexpr Index rank() const noexcept { return layout.rank() - 1; }
  [[nodiscard]] constexpr Index extent(Index axis) const noexcept {
    return layout.extent(axis + 1);
  }
  [[nodiscard]] constexpr Index stride(Index axis) const noexcept {
    return layout.stride(axis + 1);
  }
};

template <FixedRankLayout L>
inline constexpr BoundedLayout inner_pattern{InnerAxes<BoundedLayout>{pattern_of<L>}};

// A class, since GCC 16 cannot pass the reference through a second alias.
template <FixedRankLayout L>
struct KnownInner : std::type_identity<LayoutWith<inner_pattern<L>>> {};

template <FixedRankLayout L, typename Known = typename KnownInner<L>::type>
using InnerLayout = std::conditional_t<AlwaysDense<L>, typename ExtentsOf<Known>::type, Known>;

/// Sets whichever of the two values `L` stores.
template <FixedRankLayout L>
constexpr void set_axis(L& layout, Index axis, Index extent, Index stride) noexcept {
  layout.set_extent(axis, extent);
  if constexpr (!AlwaysDense<L>) layout.set_stride(axis, stride);
}

/// `from` as a `To`, whose constants it must agree with.
template <Layout To, Layout From>
constexpr To convert_layout(const From& from) noexcept {
  if constexpr (std::is_same_v<To, From> || !FixedRankLayout<To>) {
    return To{from};
  } else {
    To to;
    [&]<Index... axes>(std::integer_sequence<Index, axes...>) {
      (set_axis(to, axes, from.extent(axes), from.stride(axes)), ...);
    }
    (std::make_integer_sequence<Index, To::rank()>{});
    return to;
  }
}

/// Whether every `From` can be stated as a `To`.
template <Layout From, Layout To>
consteval bool always_converts() noexcept {
  if constexpr (!FixedRankLayout<To>) {
    return std::is_same_v<To, BoundedLayout> || std::is_same_v<To, From>;
  } else if constexpr (!FixedRankLayout<From>) {
    return false;
  } else {
    if (From::rank() != To::rank()) return false;
    if (AlwaysDense<To> && !AlwaysDense<From>) return false;
    const auto fits = [](Index from, Index to) { return to == dynamic || to == from; };
    for (Index axis = 0; axis < To::rank(); ++axis) {
      if (!fits(From::static_extent(axis), To::static_extent(axis))) return false;
      if (From::static_extent(axis) == 1) continue;
      if (!fits(From::static_stride(axis), To::static_stride(axis))) return false;
    }
    return true;
  }
}

/// `from` as a `To`, or the constant of `To` that it disagrees with.
template <Layout To>
constexpr Result<To> checked_layout(const Layout auto& from) noexcept {
  if constexpr (FixedRankLayout<To>)
    if (from.rank() != To::rank())
      return Status{Error::RankMismatch, Subject::Shape}.expecting(To::rank(), from.rank());
  const To to = convert_layout<To>(from);
  WINDROW_TRY(expect_shape(Subject::Shape, from, to));
  for (Index axis = 0; axis < to.rank() && to.size() > 0; ++axis)
    if (to.extent(axis) > 1 && to.stride(axis) != from.stride(axis))
      return Status{Error::Unsupported, Subject::Stride}.on_axis(axis).expecting(to.stride(axis),
                                                                                 from.stride(axis));
  return to;
}

/// Refuses a `shape` that `from` does not broadcast to. On patterns, refuses only what is known.
constexpr Status check_broadcast(const auto& from, const auto& shape) noexcept {
  if (from.rank() > shape.rank())
    return Status{Error::RankMismatch, Subject::Input}.expecting(shape.rank(), from.rank());
  for (Index axis = shape.rank() - from.rank(); axis < shape.rank(); ++axis) {
    const Index own = from.extent(axis - (shape.rank() - from.rank()));
    const Index wanted = shape.extent(axis);
    if (own != 1 && own != wanted && own != dynamic && wanted != dynamic)
      return Status{Error::NotBroadcastable}.on_axis(axis).expecting(wanted, own);
  }
  return {};
}

}  // namespace windrow::detail
