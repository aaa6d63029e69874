/// \file
/// Loops over floats whose one body serves the whole vectors and the tail.
#pragma once

#include <windrow/simd/pieces.hpp>
#include <windrow/simd/runs.hpp>

namespace windrow::detail::train {
inline namespace WINDROW_ISA {

/// The vector at one position of any array.
struct WholeVector {
  Index at;

  WINDROW_INLINE Floats load(const float* array) const noexcept { return load_vector(array + at); }
  WINDROW_INLINE void store(float* array, Floats value) const noexcept {
    store_vector(array + at, value);
  }
};

/// The same for the first `count` lanes. The others are read as 0.
struct PartOfVector {
  Index at;
  Index count;

  WINDROW_INLINE Floats load(const float* array) const noexcept {
    return as_lanes<float>(load_first_bytes(array + at, 4 * count));
  }
  WINDROW_INLINE void store(float* array, Floats value) const noexcept {
    store_pieces<register_bytes, 1>(array + at, register_bytes, as_bytes(value), 4 * count);
  }
};

/// Calls `visit(place)` with a `WholeVector` or a `PartOfVector`, once for each of `count` floats.
WINDROW_INLINE void for_each_vector(Index count, const auto& visit) noexcept {
  Index at = 0;
  for (; count - at >= lanes<float>; at += lanes<float>) visit(WholeVector{at});
  if constexpr (1 < lanes<float>)
    if (at < count) visit(PartOfVector{at, count - at});
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train
