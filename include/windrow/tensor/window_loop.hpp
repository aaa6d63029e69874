/// \file
/// Walks several tensors together over a window: the loop nest of a user's own kernel.
#pragma once

#include <windrow/tensor/accessor.hpp>
#include <windrow/tensor/window.hpp>

namespace windrow {
namespace detail {

/// Refuses a window with a point outside `layout`, which is that of tensor number `slot`.
constexpr Status check_inside(const Window& window, const Layout auto& layout,
                              Index slot) noexcept {
  if (layout.rank() != window.rank())
    return Status{Error::RankMismatch, Subject::Input}.in_slot(slot).expecting(window.rank(),
                                                                               layout.rank());
  if (window.iterations() == 0) return {};
  for (Index axis = 0; axis < layout.rank(); ++axis) {
    const Index first = window[axis].start;
    const Index last = first + (window[axis].iterations() - 1) * window[axis].step;
    if (first < 0 || last >= layout.extent(axis))
      return Status{Error::OutOfRange, Subject::Window}.in_slot(slot).on_axis(axis).expecting(
          layout.extent(axis), first < 0 ? first : last);
  }
  return {};
}

/// A place in a tensor. It holds the layout by value, so that no store can seem to change it.
template <typename T, typename L>
struct Cursor {
  T* at;
  WINDROW_NO_UNIQUE_ADDRESS L layout;

  [[nodiscard]] constexpr Cursor moved(Index axis, Index steps) const noexcept {
    return {at + steps * layout.stride(axis), layout};
  }
};

/// The rank that a window or a layout has by its type, or else `dynamic`.
template <typename T>
constexpr Index known_rank() noexcept {
  if constexpr (requires { std::integral_constant<Index, T::rank()>{}; })
    return T::rank();
  else
    return dynamic;
}

/// Runs the innermost `depth` loops. For a run-time rank, those beyond it are skipped.
template <Index depth, Index rank, typename W, typename Body, typename... Cursors>
WINDROW_INLINE constexpr void walk(const W& window, Coordinates& point, Body& body,
                                   const Cursors&... cursors) {
  if constexpr (depth == 0) {
    if constexpr (std::is_invocable_v<Body&, decltype(*cursors.at)...>)
      body(*cursors.at...);
    else
      body(std::as_const(point), *cursors.at...);
  } else {
    const Index axis = (rank == dynamic ? window.rank() : rank) - depth;
    const auto [start, end, step] = axis < 0 ? Dimension{} : Dimension{window[axis]};
    const Index at = max_of<Index>(axis, 0);
    // A loop of its own for step 1, which is the only one that compilers vectorise.
    if constexpr (depth == 1) {
      if (step == 1) {
        for (Index i = start; i < end; ++i) {
          point[at] = i;
          walk<0, rank>(window, point, body, cursors.moved(at, i)...);
        }
        return;
      }
    }
    for (Index i = start; i < end; i += step) {
      point[at] = i;
      walk<depth - 1, rank>(window, point, body, cursors.moved(at, i)...);
    }
  }
}

template <typename W>
concept AnyWindow = std::is_convertible_v<const W&, const Window&>;

}  // namespace detail

/// Calls `body(element...)` with a reference into each tensor, at every point of `window` in
/// row-major order. A `body` that takes `Coordinates` first is also given the point.
///
/// Refuses, before any call, a window that is invalid or is not inside every tensor. With a
/// `StaticWindow` and constant extents that is a compile error, and the result is `Ok`.
template <detail::AnyWindow W, typename Body, TensorLike... Tensors>
constexpr auto execute_window_loop(const W& window, Body&& body, Tensors&&... tensors) {
  static_assert(std::is_invocable_v<Body&, detail::PointeeOf<Tensors>&...> ||
                    std::is_invocable_v<Body&, const Coordinates&, detail::PointeeOf<Tensors>&...>,
                "the body takes one element of each tensor, after optional Coordinates");
  const auto run = [&] {
    constexpr Index rank = [] {
      Index known = detail::known_rank<W>();
      ((known = detail::max_of(known, detail::known_rank<LayoutOf<Tensors>>())), ...);
      return known;
    }();
    Coordinates point;
    for (Index axis = 0; axis < window.rank(); ++axis) point.push_back(0);
    detail::walk<rank == dynamic ? max_rank : rank, rank>(
        window, point, body,
        detail::Cursor<detail::PointeeOf<Tensors>, LayoutOf<Tensors>>{tensors.data(),
                                                                      tensors.layout()}...);
  };

  if constexpr (std::is_empty_v<W> && (detail::StaticShape<LayoutOf<Tensors>> && ...)) {
    static_assert((detail::check_inside(W::value, LayoutOf<Tensors>{}, 0).ok() && ...),
                  "the window must have each tensor's rank and lie inside it");
    if constexpr (W::iterations() > 0) run();
    return Ok{};
  } else {
    Status status = static_cast<const Window&>(window).validate();
    [[maybe_unused]] Index slot = 0;
    if (status && ((status = detail::check_inside(window, tensors.layout(), slot++)) && ...) &&
        window.iterations() > 0)
      run();
    return status;
  }
}

}  // namespace windrow
