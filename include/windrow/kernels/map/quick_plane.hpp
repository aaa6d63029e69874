/// \file
/// Recognises, in a few comparisons, tensors that are plainly rows of one plane. Crops, padded
/// images and broadcast rows then skip the general checks, which cost as much as a small image
/// does.
#pragma once

#include <windrow/kernels/overlap.hpp>
#include <windrow/kernels/planes.hpp>

namespace windrow::detail {

template <typename A>
concept AtMostTwoAxes = FixedRankLayout<LayoutOf<A>> &&
    (LayoutOf<A>::rank() == 1 || LayoutOf<A>::rank() == 2);

/// Whether a number is so small that no product of two such, in bytes, can overflow.
constexpr bool is_modest(Index value) noexcept {
  return static_cast<std::size_t>(value) >> (4 * sizeof(Index) - 4) == 0;
}

template <AtMostTwoAxes A>
WINDROW_INLINE Plane plane_of(const A& tensor) noexcept {
  constexpr Index rank = LayoutOf<A>::rank();
  return {tensor.layout().extent(rank - 1), rank == 1 ? 1 : tensor.layout().extent(0)};
}

/// The rows of a tensor. A single one repeats.
template <AtMostTwoAxes A>
WINDROW_INLINE auto rows_of(A& tensor) noexcept {
  return Grid<PointeeOf<A>>{tensor.data(), tensor.layout().stride(LayoutOf<A>::rank() - 1),
                            plane_of(tensor).rows == 1 ? 0 : tensor.layout().stride(0)};
}

/// Whether a tensor is valid, has this step, and has the plane's rows, or one row to repeat.
template <AtMostTwoAxes A>
WINDROW_INLINE bool fills_plane(const A& tensor, Plane plane, Index step) noexcept {
  const auto [length, rows] = plane_of(tensor);
  const auto grid = rows_of(tensor);
  return length == plane.length && (rows == plane.rows || rows == 1) && grid.step == step &&
         grid.at != nullptr && is_modest((length - 1) | (rows - 1) | grid.pitch);
}

/// For grids that `fills_plane` accepted, with positive steps.
template <typename In, typename Out>
WINDROW_INLINE bool is_apart_or_same(Plane plane, Grid<In> in, Grid<Out> out) noexcept {
  const auto span = [plane]<typename T>(Grid<T> grid) {
    return Addresses::around(
        reinterpret_cast<std::uintptr_t>(grid.at), sizeof(T),
        {0, (plane.rows - 1) * grid.pitch + (plane.length - 1) * grid.step + 1});
  };
  return !span(in).meets(span(out)) ||
         (sizeof(In) == sizeof(Out) && span(in).begin == span(out).begin && in.step == out.step &&
          in.pitch == out.pitch);
}

}  // namespace windrow::detail
