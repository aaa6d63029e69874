/// \file
/// Sums across lanes.
#pragma once

#include <windrow/simd/dot.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <Index vectors, typename T>
WINDROW_INLINE Vector<T> add_neighbours(Vector<T> a, Vector<T> b) noexcept {
  return Vector<T>{__builtin_shufflevector(a.data, b.data, 0, 2, 4, 6)} +
         Vector<T>{__builtin_shufflevector(a.data, b.data, 1, 3, 5, 7)};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
