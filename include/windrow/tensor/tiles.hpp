/// \file
/// Windows as views: the part of a tensor that one covers, and a tensor cut into tiles.
#pragma once

#include <windrow/tensor/window_iterator.hpp>
#include <windrow/tensor/window_loop.hpp>

namespace windrow {

/// A view of the points of `window`, which must have the tensor's rank and lie inside it.
template <TensorLike A, detail::AnyWindow W>
constexpr Result<TensorAccessor<detail::PointeeOf<A>>> slice(A&& tensor, const W& points) noexcept {
  const Window& window = points;
  WINDROW_TRY(window.validate());
  WINDROW_TRY(detail::check_layout(tensor.layout(), sizeof(ValueOf<A>)));
  WINDROW_TRY(detail::check_inside(window, tensor.layout(), 0));
  const bool is_empty = window.iterations() == 0;
  auto* first = detail::borrow<A>(tensor);
  BoundedLayout layout{tensor.layout()};
  for (Index axis = 0; axis < layout.rank(); ++axis) {
    layout.set_extent(axis, window[axis].iterations());
    if (is_empty) continue;
    first += window[axis].start * layout.stride(axis);
    // A step that is never taken may be large enough to overflow.
    if (layout.extent(axis) > 1) layout.set_stride(axis, layout.stride(axis) * window[axis].step);
  }
  return TensorAccessor{first, layout};
}

/// The tiles of a tensor, in row-major order. Each is an accessor, and those at the far edges may
/// be smaller.
template <typename T>
class Tiles {
 public:
  /// A forward iterator, which gives each tile by value.
  class Iterator {
   public:
    using value_type = TensorAccessor<T>;
    using difference_type = Index;

    constexpr Iterator() noexcept = default;
    constexpr Iterator(const Tiles& tiles, Index number) noexcept
        : tiles_{&tiles}, number_{number} {}
    constexpr value_type operator*() const noexcept { return (*tiles_)[number_]; }
    constexpr Iterator& operator++() noexcept { return ++number_, *this; }
    constexpr Iterator operator++(int) noexcept { return {*tiles_, number_++}; }
    constexpr bool operator==(const Iterator&) const noexcept = default;

   private:
    const Tiles* tiles_ = nullptr;
    Index number_ = 0;
  };

  /// \cond
  constexpr Tiles() noexcept = default;
  constexpr Tiles(TensorAccessor<T> tensor, const Shape& tile) noexcept
      : tensor_{tensor}, tile_{tile} {}
  /// \endcond

  [[nodiscard]] constexpr Index size() const noexcept {
    Index count = 1;
    for (Index axis = 0; axis < tile_.rank(); ++axis) count *= count_along(axis);
    return count;
  }
  [[nodiscard]] constexpr Iterator begin() const noexcept { return {*this, 0}; }
  [[nodiscard]] constexpr Iterator end() const noexcept { return {*this, size()}; }

  /// The points of the tile with this number, which must be below `size()`.
  [[nodiscard]] constexpr Window window(Index number) const noexcept {
    Window points = Window::over(tensor_);
    for (Index axis = tile_.rank(); axis-- > 0; number /= count_along(axis)) {
      const Index start = number % count_along(axis) * tile_[axis];
      points[axis] = {start, start + detail::min_of(tile_[axis], tensor_.extent(axis) - start)};
    }
    return points;
  }
  constexpr TensorAccessor<T> operator[](Index number) const noexcept {
    return *slice(tensor_, window(number));
  }

 private:
  [[nodiscard]] constexpr Index count_along(Index axis) const noexcept {
    return detail::ceil_div(tensor_.extent(axis), tile_[axis]);
  }

  TensorAccessor<T> tensor_;
  Shape tile_;
};

/// Cuts the leading axes of `tensor` into tiles of these extents. Further axes are taken whole.
template <TensorLike A>
constexpr Result<Tiles<detail::PointeeOf<A>>> tiles(A&& tensor, const Shape& tile) noexcept {
  const BoundedLayout layout{tensor.layout()};
  WINDROW_TRY(detail::check_layout(layout, sizeof(ValueOf<A>)));
  WINDROW_TRY(tile.check());
  if (tile.rank() > layout.rank())
    return Status{Error::RankMismatch, Subject::Size}.expecting(layout.rank(), tile.rank());
  for (Index axis = 0; axis < tile.rank(); ++axis)
    if (tile[axis] == 0) return Status{Error::Zero, Subject::Size}.on_axis(axis);
  return Tiles<detail::PointeeOf<A>>{{detail::borrow<A>(tensor), layout}, tile};
}

}  // namespace windrow
