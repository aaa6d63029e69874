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

  /// \name As an accessor's
  ///@{
  constexpr T& operator[](const Coordinates& point) noexcept { return at(point); }
  constexpr const T& operator[](const Coordinates& point) const noexcept { return at(point); }
  constexpr decltype(auto) operator[](std::integral auto index) & noexcept {
    return Accessor<T>{data()}[index];
  }
  constexpr decltype(auto) operator[](std::integral auto index) const& noexcept {
    return Accessor<const T>{data()}[index];
  }
  /// A view of a temporary would dangle.
  void operator[](std::integral auto index) const&& requires(sizeof...(extents) > 1) = delete;
  ///@}

  constexpr bool operator==(const Tensor&) const = default;

  /// Public only so that the type is an aggregate.
  T elements[detail::max_of<std::size_t>((1 * ... * extents), 1)]{};

 private:
  template <typename U>
  using Accessor = TensorAccessor<U, Extents<extents...>>;
};

namespace detail {

template <typename T, typename Nested>
constexpr T* flatten(const Nested& nested, T* to) noexcept {
  if constexpr (std::is_array_v<Nested>)
    for (const auto& inner : nested) to = flatten(inner, to);
  else
    *to++ = nested;
  return to;
}

template <typename Flat>
constexpr Flat flattened(const auto& nested) noexcept {
  Flat tensor;
  flatten(nested, tensor.data());
  return tensor;
}

}  // namespace detail

/// \name A `Tensor` with the shape of nested braces
///
///     auto m = make_tensor<float>({{1, 2, 3}, {4, 5, 6}});  // A Tensor<float, 2, 3>.
///@{
template <typename T, std::size_t a>
constexpr auto make_tensor(const T (&nested)[a]) noexcept {
  return detail::flattened<Tensor<T, a>>(nested);
}
template <typename T, std::size_t a, std::size_t b>
constexpr auto make_tensor(const T (&nested)[a][b]) noexcept {
  return detail::flattened<Tensor<T, a, b>>(nested);
}
template <typename T, std::size_t a, std::size_t b, std::size_t c>
constexpr auto make_tensor(const T (&nested)[a][b][c]) noexcept {
  return detail::flattened<Tensor<T, a, b, c>>(nested);
}
template <typename T, std::size_t a, std::size_t b, std::size_t c, std::size_t d>
constexpr auto make_tensor(const T (&nested)[a][b][c][d]) noexcept {
  return detail::flattened<Tensor<T, a, b, c, d>>(nested);
}
///@}

}  // namespace windrow
