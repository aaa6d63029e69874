/// \file
/// The layout whose rank is a run-time value. Graphs use it, and every other layout converts to it.
#pragma once

#include <concepts>
#include <windrow/tensor/shape.hpp>

namespace windrow {

/// Maps indices to an offset in elements. Axes count from the outermost; strides are signed, and
/// a stride of 0 broadcasts.
template <typename L>
concept Layout = requires(const L& layout, Index axis) {
  { layout.rank() } -> std::convertible_to<Index>;
  { layout.extent(axis) } -> std::convertible_to<Index>;
  { layout.stride(axis) } -> std::convertible_to<Index>;
};

/// Extents and strides for up to `max_rank` axes, all known only at run time.
class BoundedLayout {
 public:
  /// A scalar.
  constexpr BoundedLayout() noexcept = default;

  /// Dense and row-major. The shape must be one that `Shape::check` accepts.
  constexpr explicit BoundedLayout(const Shape& shape) noexcept : shape_{shape} {
    Index stride = 1;
    for (Index axis = rank(); axis-- > 0; stride *= shape[axis]) strides_[axis] = stride;
  }

  template <Layout Other>
  constexpr explicit BoundedLayout(const Other& other) noexcept {
    for (Index axis = 0; axis < other.rank(); ++axis)
      push_back(other.extent(axis), other.stride(axis));
  }

  [[nodiscard]] constexpr const Shape& shape() const noexcept { return shape_; }
  [[nodiscard]] constexpr Index rank() const noexcept { return shape_.rank(); }
  [[nodiscard]] constexpr Index size() const noexcept { return shape_.size(); }
  [[nodiscard]] constexpr Index extent(Index axis) const noexcept { return shape_[axis]; }
  [[nodiscard]] constexpr Index stride(Index axis) const noexcept { return strides_[axis]; }
  constexpr void set_extent(Index axis, Index extent) noexcept { shape_[axis] = extent; }
  constexpr void set_stride(Index axis, Index stride) noexcept { strides_[axis] = stride; }

  /// Adds an innermost axis.
  constexpr void push_back(Index extent, Index stride) noexcept {
    if (rank() < max_rank) strides_[rank()] = stride;
    shape_.push_back(extent);
  }

 private:
  Shape shape_;
  Index strides_[max_rank]{};
};

/// Whether the elements lie one after another in row-major order.
constexpr bool is_dense(const Layout auto& layout) noexcept {
  Index dense_stride = 1;
  bool dense = true;
  for (Index axis = layout.rank(); axis-- > 0; dense_stride *= layout.extent(axis))
    dense = dense && (layout.extent(axis) == 1 || layout.stride(axis) == dense_stride);
  return dense || dense_stride == 0;
}

namespace detail {

/// The offset, in elements, of the element at a row-major `position` below `layout.size()`.
constexpr Index offset_of(const BoundedLayout& layout, Index position) noexcept {
  Index offset = 0;
  for (Index axis = layout.rank(); axis-- > 0; position /= layout.extent(axis))
    offset += position % layout.extent(axis) * layout.stride(axis);
  return offset;
}

/// `layout` seen with `shape`, to which it must broadcast. It refers to both.
template <typename From = BoundedLayout, typename To = Shape>
struct BroadcastLayout {
  const From& layout;
  const To& shape;

  [[nodiscard]] constexpr Index rank() const noexcept { return shape.rank(); }
  [[nodiscard]] constexpr Index extent(Index axis) const noexcept { return shape.extent(axis); }
  [[nodiscard]] constexpr Index stride(Index axis) const noexcept {
    const Index own = axis - (shape.rank() - layout.rank());
    return own < 0 || layout.extent(own) == 1 ? 0 : layout.stride(own);
  }
};

template <typename From, typename To>
BroadcastLayout(From, To) -> BroadcastLayout<From, To>;

/// The same as a value.
constexpr BoundedLayout broadcast_layout(const BoundedLayout& layout, const Shape& shape) noexcept {
  return BoundedLayout{BroadcastLayout{layout, shape}};
}

}  // namespace detail
}  // namespace windrow
