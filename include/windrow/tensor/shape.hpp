/// \file
/// Extents whose number is known only at run time.
#pragma once

#include <initializer_list>
#include <windrow/core/arithmetic.hpp>
#include <windrow/core/standard.hpp>
#include <windrow/core/status.hpp>

namespace windrow {
class Shape;
}

/// Its `size()` is not the number of extents, so ranges must count those themselves.
template <>
inline constexpr bool std::ranges::disable_sized_range<windrow::Shape> = true;

namespace windrow {

/// Up to `max_rank` extents, outermost first. No extents is a scalar. A shape that was given too
/// many keeps the first ones, and every call that takes it refuses it.
class Shape {
 public:
  constexpr Shape() noexcept = default;
  constexpr Shape(std::initializer_list<Index> extents) noexcept
      : Shape{std::span{extents.begin(), extents.size()}} {}
  constexpr explicit Shape(std::span<const Index> extents) noexcept {
    for (const Index extent : extents) push_back(extent);
  }

  [[nodiscard]] constexpr Index rank() const noexcept { return rank_; }
  [[nodiscard]] constexpr Index extent(Index axis) const noexcept { return extents_[axis]; }
  constexpr Index operator[](Index axis) const noexcept { return extents_[axis]; }
  constexpr Index& operator[](Index axis) noexcept { return extents_[axis]; }
  [[nodiscard]] constexpr const Index* begin() const noexcept { return extents_; }
  [[nodiscard]] constexpr const Index* end() const noexcept { return extents_ + rank(); }

  /// Adds an innermost axis.
  constexpr void push_back(Index extent) noexcept {
    if (rank_ < max_rank)
      extents_[rank_++] = extent;
    else if (excess_ < detail::highest<Count>)
      ++excess_;
  }

  /// The number of elements, for a shape that `check` accepts.
  [[nodiscard]] constexpr Index size() const noexcept {
    Index elements = 1;
    for (const Index extent : *this) elements *= extent;
    return elements;
  }

  /// Refuses too many axes, a negative extent, and more bytes than can be addressed. An empty
  /// axis counts as 1 here, so that the strides of an empty tensor cannot overflow either.
  constexpr Status check(Index element_bytes = 1) const noexcept {
    if (excess_ > 0)
      return Status{Error::TooLarge, Subject::Rank}.expecting(max_rank, max_rank + excess_);
    Index bytes = element_bytes;
    for (Index axis = 0; axis < rank(); ++axis) {
      const Index extent = extents_[axis];
      if (extent < 0 || !detail::checked_multiply(bytes, extent == 0 ? 1 : extent) ||
          bytes > detail::max_bytes)
        return Status{extent < 0 ? Error::OutOfRange : Error::TooLarge, Subject::Shape}
            .on_axis(axis)
            .given(extent);
    }
    return {};
  }

  constexpr bool operator==(const Shape& other) const noexcept {
    if (rank_ != other.rank_ || excess_ != other.excess_) return false;
    for (Index axis = 0; axis < rank(); ++axis)
      if (extents_[axis] != other.extents_[axis]) return false;
    return true;
  }

 private:
  // Half an `Index`, so that there is no padding.
  using Count = std::conditional_t<sizeof(Index) == 8, std::uint32_t, std::uint16_t>;

  Count rank_ = 0;
  Count excess_ = 0;  // The axes that were given beyond `max_rank`.
  Index extents_[max_rank]{};
};

namespace detail {

/// `got` and `wanted` are shapes or layouts.
constexpr Status expect_shape(Subject subject, const auto& got, const auto& wanted) noexcept {
  if (got.rank() != wanted.rank())
    return Status{Error::RankMismatch, subject}.expecting(wanted.rank(), got.rank());
  for (Index axis = 0; axis < wanted.rank(); ++axis)
    if (got.extent(axis) != wanted.extent(axis))
      return Status{Error::ExtentMismatch, subject}.on_axis(axis).expecting(wanted.extent(axis),
                                                                            got.extent(axis));
  return {};
}

/// Gives `result`, which has the higher of the two ranks, the extents of NumPy's `a + b`. It may be
/// one of them.
constexpr Status broadcast_into(Shape& result, const Shape& a, const Shape& b) noexcept {
  for (Index back = result.rank(); back > 0; --back) {
    const Index left = back <= a.rank() ? a[a.rank() - back] : 1;
    const Index right = back <= b.rank() ? b[b.rank() - back] : 1;
    const Index axis = result.rank() - back;
    if (left != right && left != 1 && right != 1)
      return Status{Error::NotBroadcastable}.on_axis(axis).expecting(left, right);
    result[axis] = left == 1 ? right : left;
  }
  return {};
}

/// The shape that NumPy gives to `a + b`.
constexpr Result<Shape> broadcast_shapes(const Shape& a, const Shape& b) noexcept {
  Shape result = a.rank() < b.rank() ? b : a;
  WINDROW_TRY(broadcast_into(result, a, b));
  return result;
}

}  // namespace detail
}  // namespace windrow
