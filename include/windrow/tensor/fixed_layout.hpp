/// \file
/// The layouts whose rank is part of their type. Each extent and stride is a constant, which takes
/// no storage, or is `dynamic`.
#pragma once

#include <concepts>
#include <type_traits>
#include <windrow/tensor/bounded_layout.hpp>

namespace windrow {

/// Stands for a value that is given at run time. No real extent or stride can equal it.
inline constexpr Index dynamic = detail::lowest<Index>;

namespace detail {

/// A product that is `dynamic` if either factor is.
constexpr Index known_product(Index a, Index b) noexcept {
  return a == dynamic || b == dynamic ? dynamic : a * b;
}

template <std::size_t count, typename... Given>
concept Counts = sizeof...(Given) == count&& count != 0;

/// A list of numbers that stores only the `dynamic` ones. `Owner` makes each empty list a type of
/// its own, since two empty members of one type cannot share an address.
template <typename Owner, Index... values>
class MixedList {
 public:
  static constexpr std::size_t dynamic_count = (0U + ... + (values == dynamic ? 1U : 0U));
  static constexpr Index known[sizeof...(values) + 1] = {values..., 0};

  constexpr MixedList() noexcept = default;
  constexpr explicit MixedList(std::integral auto... given) noexcept
      : stored_{static_cast<Index>(given)...} {}

  constexpr Index operator[](Index at) const noexcept {
    if constexpr (dynamic_count > 0)
      if (known[at] == dynamic) return stored_.value[slot(at)];
    return known[at];
  }

  /// Leaves a constant as it is.
  constexpr void set(Index at, Index value) noexcept {
    if constexpr (dynamic_count > 0)
      if (known[at] == dynamic) stored_.value[slot(at)] = value;
  }

 private:
  static constexpr Index slot(Index at) noexcept {
    Index seen = 0;
    Index before = 0;
    ((before += seen++ < at && values == dynamic ? 1 : 0), ...);
    // The bound is only for GCC, which would warn of an index that no dynamic value has.
    return min_of<Index>(before, dynamic_count - 1);
  }

  struct Nothing {};
  struct Stored {
    Index value[max_of<std::size_t>(dynamic_count, 1)];
  };
  WINDROW_NO_UNIQUE_ADDRESS std::conditional_t<dynamic_count == 0, Nothing, Stored> stored_{};
};

}  // namespace detail

/// Extents, outermost first. As a layout, it is dense and row-major.
///
///     Extents<64, 40>{}                     // no storage
///     Extents<dynamic, dynamic, 3>{h, w}
template <Index... extents>
class Extents {
  using List = detail::MixedList<Extents, extents...>;
  static_assert(sizeof...(extents) <= max_rank, "a tensor has at most max_rank axes");
  static_assert(((extents >= 0 || extents == dynamic) && ...), "an extent cannot be negative");

 public:
  /// Run-time extents are 0.
  constexpr Extents() noexcept = default;

  /// From the run-time extents, outermost first.
  template <std::integral... Given>
  requires detail::Counts<List::dynamic_count, Given...>
  constexpr Extents(Given... given) noexcept : list_{given...} {}  // NOLINT(*-explicit-*)

  static constexpr Index rank() noexcept { return sizeof...(extents); }
  /// The extent if the type fixes it, or else `dynamic`.
  static constexpr Index static_extent(Index axis) noexcept { return List::known[axis]; }
  /// The stride if the type fixes it, or else `dynamic`.
  static constexpr Index static_stride([[maybe_unused]] Index axis) noexcept {
    Index stride = 1;
    [[maybe_unused]] Index at = 0;
    ((stride = at++ > axis ? detail::known_product(stride, extents) : stride), ...);
    return stride;
  }

  [[nodiscard]] constexpr Index extent(Index axis) const noexcept { return list_[axis]; }
  [[nodiscard]] constexpr Index stride([[maybe_unused]] Index axis) const noexcept {
    Index product = 1;
    [[maybe_unused]] Index at = 0;
    ((product *= at > axis ? (extents == dynamic ? list_[at] : extents) : 1, ++at), ...);
    return product;
  }
  /// The number of elements.
  [[nodiscard]] constexpr Index size() const noexcept { return stride(-1); }
  [[nodiscard]] constexpr Shape shape() const noexcept {
    Shape result;
    for (Index axis = 0; axis < rank(); ++axis) result.push_back(extent(axis));
    return result;
  }

  /// Changes a run-time extent. A constant one stays as it is.
  constexpr void set_extent(Index axis, Index extent) noexcept { list_.set(axis, extent); }

 private:
  WINDROW_NO_UNIQUE_ADDRESS List list_;
};

/// Strides in elements, outermost first. They are signed, and 0 broadcasts.
template <Index... strides>
class Strides {
  using List = detail::MixedList<Strides, strides...>;

 public:
  /// Run-time strides are 0.
  constexpr Strides() noexcept = default;

  /// From the run-time strides, outermost first.
  template <std::integral... Given>
  requires detail::Counts<List::dynamic_count, Given...>
  constexpr Strides(Given... given) noexcept : list_{given...} {}  // NOLINT(*-explicit-*)

  static constexpr Index rank() noexcept { return sizeof...(strides); }
  /// The stride if the type fixes it, or else `dynamic`.
  static constexpr Index static_stride(Index axis) noexcept { return List::known[axis]; }
  [[nodiscard]] constexpr Index stride(Index axis) const noexcept { return list_[axis]; }
  /// Changes a run-time stride. A constant one stays as it is.
  constexpr void set_stride(Index axis, Index stride) noexcept { list_.set(axis, stride); }

 private:
  WINDROW_NO_UNIQUE_ADDRESS List list_;
};

namespace detail {

template <Index... extents>
Strides<(static_cast<void>(extents), dynamic)...> dynamic_strides(Extents<extents...>);

}  // namespace detail

/// The layout with `Extents` `E` and `Strides` `S`, by default all given at run time.
///
///     Strided<Extents<dynamic, dynamic, 3>, Strides<dynamic, 3, 1>>{{h, w}, {pitch}}
template <typename E, typename S = decltype(detail::dynamic_strides(E{}))>
class Strided {
  static_assert(E::rank() == S::rank(), "a layout needs one stride for each extent");

 public:
  constexpr Strided() noexcept : Strided{E{}} {}

  /// Each run-time stride steps over the axis inside it, with no gap.
  constexpr Strided(E extents) noexcept : extents_{extents} {  // NOLINT(*-explicit-*)
    Index packed = 1;
    for (Index axis = rank(); axis-- > 0;) {
      set_stride(axis, packed);
      packed = detail::magnitude(stride(axis));
      // Such extents are refused wherever the layout is checked.
      if (!detail::checked_multiply(packed, detail::max_of<Index>(extent(axis), 0))) packed = 0;
    }
  }
  constexpr Strided(E extents, S strides) noexcept : extents_{extents}, strides_{strides} {}

  static constexpr Index rank() noexcept { return E::rank(); }
  /// The extent if the type fixes it, or else `dynamic`.
  static constexpr Index static_extent(Index axis) noexcept { return E::static_extent(axis); }
  /// The stride if the type fixes it, or else `dynamic`.
  static constexpr Index static_stride(Index axis) noexcept { return S::static_stride(axis); }

  [[nodiscard]] constexpr Index extent(Index axis) const noexcept { return extents_.extent(axis); }
  [[nodiscard]] constexpr Index stride(Index axis) const noexcept { return strides_.stride(axis); }
  /// The number of elements.
  [[nodiscard]] constexpr Index size() const noexcept { return extents_.size(); }
  [[nodiscard]] constexpr Shape shape() const noexcept { return extents_.shape(); }

  /// Changes a run-time extent. A constant one stays as it is.
  constexpr void set_extent(Index axis, Index extent) noexcept {
    extents_.set_extent(axis, extent);
  }
  /// Changes a run-time stride. A constant one stays as it is.
  constexpr void set_stride(Index axis, Index stride) noexcept {
    strides_.set_stride(axis, stride);
  }

 private:
  WINDROW_NO_UNIQUE_ADDRESS E extents_;
  WINDROW_NO_UNIQUE_ADDRESS S strides_;
};

/// `Extents` or `Strided`.
template <typename L>
concept FixedRankLayout = Layout<L> && requires {
  L::static_extent(0);
  L::static_stride(0);
};

namespace detail {

/// `std::is_empty` does not tell this under Microsoft's ABI.
template <FixedRankLayout L>
consteval bool fixes_every_axis() noexcept {
  for (Index axis = 0; axis < L::rank(); ++axis)
    if (L::static_extent(axis) == dynamic || L::static_stride(axis) == dynamic) return false;
  return true;
}

}  // namespace detail

/// A layout that its type describes in full, so that `L{}` is its only value.
template <typename L>
concept StaticLayout = FixedRankLayout<L> &&(std::is_empty_v<L> || detail::fixes_every_axis<L>());

}  // namespace windrow
