/// \file
/// The rows of a dense tensor along any one axis, for kernels whose unit of work is such a row.
#pragma once

#include <windrow/kernels/scheduler.hpp>
#include <windrow/simd/vector.hpp>
#include <windrow/tensor/bounded_layout.hpp>

namespace windrow::detail {

struct AxisRows {
  Index rows;
  Index length;
  Index stride;  ///< Between the elements of a row.

  [[nodiscard]] constexpr Index row_start(Index row) const noexcept {
    return row / stride * stride * length + row % stride;
  }
  [[nodiscard]] constexpr Index cost_per_row() const noexcept {
    return 16 * min_of(length, min_part_cost);
  }
};

/// For a valid shape, and one of its axes.
constexpr AxisRows rows_along(const Shape& shape, Index axis) noexcept {
  return {shape.size() == 0 ? 0 : shape.size() / shape[axis], shape[axis],
          BoundedLayout{shape}.stride(axis)};
}

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Vectors from and to a row whose elements may lie apart, and whose end may fall within a vector.
struct FloatRow {
  Index length;
  Index stride;

  [[nodiscard]] bool is_whole(Index at) const noexcept {
    return stride == 1 && length - at >= lanes<float>;
  }

  WINDROW_INLINE Floats load(const float* row, Index at, float beyond) const noexcept {
    if (is_whole(at)) return load_vector(row + at);
    float all[lanes<float>];
    for (float& lane : all) lane = at < length ? row[at++ * stride] : beyond;
    return load_vector(all);
  }

  WINDROW_INLINE void store(float* row, Index at, Floats value) const noexcept {
    if (is_whole(at)) return store_vector(row + at, value);
    float all[lanes<float>];
    store_vector(all, value);
    for (const float lane : all)
      if (at < length) row[at++ * stride] = lane;
  }

  WINDROW_INLINE float peak(const float* row) const noexcept {
    Floats peaks = splat(*row);
    for (Index at = 0; at < length; at += lanes<float>)
      peaks = lane_max(peaks, load(row, at, *row));
    return max_of_lanes(peaks);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
