/// \file
/// Visits a strided tensor's elements in row-major order.
#pragma once

#include <compare>
#include <utility>
#include <windrow/tensor/bounded_layout.hpp>

namespace windrow::detail {

/// A random-access iterator. It holds the layout by value, so it may outlive its accessor. Stepping
/// along a row is one addition.
template <typename T, Layout L>
class ElementIterator {
 public:
  using value_type = std::remove_const_t<T>;
  using reference = T&;
  using pointer = T*;
  using difference_type = Index;
  using iterator_category = std::random_access_iterator_tag;

  constexpr ElementIterator() noexcept = default;
  constexpr ElementIterator(T* first, const L& layout, Index position) noexcept
      : first_{first}, layout_{layout} {
    seek(position);
  }

  constexpr T& operator*() const noexcept { return first_[offset_]; }
  constexpr T* operator->() const noexcept { return first_ + offset_; }
  constexpr T& operator[](Index distance) const noexcept { return *(*this + distance); }

  constexpr ElementIterator& operator+=(Index distance) noexcept {
    const Index column = column_ + distance;
    if (layout_.rank() == 0 || column < 0 || column >= layout_.extent(layout_.rank() - 1)) {
      seek(position_ + distance);
    } else {
      column_ = column;
      position_ += distance;
      offset_ += distance * layout_.stride(layout_.rank() - 1);
    }
    return *this;
  }
  constexpr ElementIterator& operator-=(Index distance) noexcept { return *this += -distance; }
  constexpr ElementIterator& operator++() noexcept { return *this += 1; }
  constexpr ElementIterator& operator--() noexcept { return *this += -1; }
  constexpr ElementIterator operator++(int) noexcept { return std::exchange(*this, *this + 1); }
  constexpr ElementIterator operator--(int) noexcept { return std::exchange(*this, *this - 1); }

  friend constexpr ElementIterator operator+(ElementIterator at, Index distance) noexcept {
    return at += distance;
  }
  friend constexpr ElementIterator operator+(Index distance, ElementIterator at) noexcept {
    return at += distance;
  }
  friend constexpr ElementIterator operator-(ElementIterator at, Index distance) noexcept {
    return at -= distance;
  }
  constexpr Index operator-(const ElementIterator& other) const noexcept {
    return position_ - other.position_;
  }
  constexpr bool operator==(const ElementIterator& other) const noexcept {
    return position_ == other.position_;
  }
  constexpr auto operator<=>(const ElementIterator& other) const noexcept {
    return position_ <=> other.position_;
  }

 private:
  /// The outermost index may be one past its end, so that stepping back from `end` finds its way.
  constexpr void seek(Index position) noexcept {
    position_ = position;
    offset_ = column_ = 0;
    for (Index axis = layout_.rank(); position > 0 && axis-- > 0;
         position /= layout_.extent(axis)) {
      const Index index = axis == 0 ? position : position % layout_.extent(axis);
      if (axis == layout_.rank() - 1) column_ = index;
      offset_ += index * layout_.stride(axis);
    }
  }

  T* first_ = nullptr;
  WINDROW_NO_UNIQUE_ADDRESS L layout_{};
  Index position_ = 0;
  Index column_ = 0;
  Index offset_ = 0;
};

}  // namespace windrow::detail
