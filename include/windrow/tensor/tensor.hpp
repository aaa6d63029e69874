/// \file
/// A tensor that owns its elements, in place: on the stack, in a member or in static memory.
#pragma once

#include <windrow/tensor/accessor.hpp>

namespace windrow {

/// A dense, row-major tensor of a fixed shape. Like `std::array`, it is an aggregate that copies
/// by value and passes its constness on to its elements. Elements start as zero.
///
///     Tensor<float, 2, 3> m{1, 2, 3, 4, 5, 6};
template <typename T, Index... extents>
struct Tensor {
  static_assert(((extents != dynamic) && ...),
                "a Tensor has constant extents: lay a TensorAccessor over your own memory instead");

  /// Stops a view from being taken of a temporary.
  using OwnsElements = void;

  /// \name Layout
  ///@{
  static constexpr Extents<extents...> layout() noexcept { return {}; }
  static constexpr Shape shape() noexcept { return {extents...}; }
  static constexpr Index rank() noexcept { return sizeof...(extents); }
  static constexpr Index size() noexcept { return (1 * ... * extents); }
  static constexpr Index extent(auto axis) noexcept { return Accessor<T>{}.extent(axis); }
  static constexpr Index stride(auto axis) noexcept { return Accessor<T>{}.stride(axis); }
  ///@}

  /// \name Elements in row-major order
  ///@{
  [[nodiscard]] constexpr T* data() noexcept { return elements; }
  [[nodiscard]] constexpr const T* data() const noexcept { return elements; }
  [[nodiscard]] constexpr T* begin() noexcept { return elements; }
  [[nodiscard]] constexpr const T* begin() const noexcept { return elements; }
  [[nodiscard]] constexpr T* end() noexcept { return elements + size(); }
  [[nodiscard]] constexpr const T* end() const noexcept { return elements + size(); }
  ///@}

  /// The element at one index for each axis, outermost first, or at `Coordinates`.
  [[nodiscard]] constexpr T& at(const auto&... indices) noexcept {
    return Accessor<T>{data()}.at(indices...);
  }
  [[nodiscard]] constexpr const T& at(const auto&... indices) const noexcept {
    return Accessor<const T>{data()}.at(indices...);
  }

  constexpr bool operator==(const Tensor&) const = default;

  /// Public only so that the type is an aggregate.
  T elements[detail::max_of<std::size_t>((1 * ... * extents), 1)]{};

 private:
  template <typename U>
  using Accessor = TensorAccessor<U, Extents<extents...>>;
};

}  // namespace windrow
