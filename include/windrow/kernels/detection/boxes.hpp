/// \file
/// The boxes of an SSD detector: decoded from offsets and anchors, and compared by their overlap.
#pragma once

#include <windrow/core/data_type.hpp>
#include <windrow/core/exponential.hpp>
#include <windrow/core/quantization.hpp>

namespace windrow::detail {

/// How the rows of a matrix of float, int8 or uint8 are stored.
struct RowFormat {
  std::int32_t columns;
  std::int32_t type;  ///< A `DataType`, as wide as its neighbours so that there is no padding.
  Quantization quantization;
};

/// Such a matrix, read as real numbers.
struct RealMatrix {
  RowFormat format;
  const Byte* data;

  [[nodiscard]] float at(Index row, Index column) const noexcept {
    const Index i = row * format.columns + column;
    if (is(DataType::Float32)) return reinterpret_cast<const float*>(data)[i];
    return real(is(DataType::Int8) ? static_cast<std::int8_t>(data[i]) : data[i]);
  }

  /// The largest of a row's values from `first` on, of which there must be one.
  [[nodiscard]] float largest(Index row, Index first) const noexcept {
    const Index count = format.columns - first;
    if (is(DataType::Float32)) {
      const float* const values =
          reinterpret_cast<const float*>(data) + row * format.columns + first;
      float best = values[0];
      for (Index i = 1; i < count; ++i) best = max_of(best, values[i]);
      return best;
    }
    // Compilers give a block of a fixed length to the vector unit. The last one overlaps.
    constexpr Index block = 16;
    const Byte* const values = data + row * format.columns + first;
    const Byte sign = is(DataType::Int8) ? 0x80 : 0;
    Byte best = 0;
    for (Index i = 0; i < count && count < block; ++i) best = max_of<Byte>(best, values[i] ^ sign);
    for (Index start = 0; start < count && count >= block; start += block) {
      const Byte* const part = values + min_of(start, count - block);
      for (Index i = 0; i < block; ++i) best = max_of<Byte>(best, part[i] ^ sign);
    }
    return real(best - sign);
  }

 private:
  [[nodiscard]] bool is(DataType type) const noexcept {
    return format.type == static_cast<std::int32_t>(type);
  }
  [[nodiscard]] float real(std::int32_t stored) const noexcept {
    return static_cast<float>(stored - format.quantization.zero_point) * format.quantization.scale;
  }
};

/// The edges along y and then x: top, left, bottom, right.
struct Edges {
  float low[2];
  float high[2];

  [[nodiscard]] float area() const noexcept {
    return as_rounded((high[0] - low[0]) * (high[1] - low[1]));
  }
};

/// Rows of offsets and of anchors hold y, x, height and width, and `scales` divide the offsets.
inline Edges decode_box(const RealMatrix& offsets, const RealMatrix& anchors, Index row,
                        const float (&scales)[4]) noexcept {
  Edges box{};
  for (const Index axis : {0, 1}) {
    const auto offset = [&](Index i) {
      return quotient(double(offsets.at(row, i)), double(scales[i]));
    };
    const auto size = double(anchors.at(row, axis + 2));
    const auto centre =
        static_cast<float>(as_rounded(offset(axis) * size) + double(anchors.at(row, axis)));
    const double power = offset(axis + 2);
    const auto half = static_cast<float>((power == power ? exponential(power) : power) * size / 2);
    box.low[axis] = centre - half;
    box.high[axis] = centre + half;
  }
  return box;
}

/// The intersection over the union, or 0 if a box has no area.
inline float overlap(const Edges& a, const Edges& b) noexcept {
  const auto shared = [&](Index axis) {
    return max_of(min_of(a.high[axis], b.high[axis]) - max_of(a.low[axis], b.low[axis]), 0.0F);
  };
  if (shared(0) == 0 || shared(1) == 0 || a.area() <= 0 || b.area() <= 0) return 0;
  const float both = as_rounded(shared(0) * shared(1));
  return quotient(both, as_written(a.area() + b.area()) - both);
}

}  // namespace windrow::detail
