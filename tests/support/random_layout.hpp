/// \file
/// Random shapes and strides, and the naive address arithmetic that oracles use on them.
#pragma once

#include <utility>
#include <vector>
#include <windrow/tensor/bounded_layout.hpp>

#include "support/random.hpp"

namespace windrow::test {

/// Rank 0 to `highest_rank`, with at most about `most` elements. Unit axes are common, and one
/// shape in twenty or so is empty.
inline Shape random_shape(Random& random, Index highest_rank = max_rank, Index most = 600) {
  std::vector<Index> extents(static_cast<std::size_t>(random.between(0, highest_rank)));
  for (auto extent = extents.rbegin(); extent != extents.rend(); ++extent) {
    const Index limit = extent == extents.rbegin() && random.one_in(2) ? 70 : 5;
    *extent = random.one_in(80) ? 0 : random.between(1, limit < most ? limit : most);
    most /= *extent == 0 ? 1 : *extent;
  }
  return Shape{extents};
}

/// A layout inside a buffer of exactly `span` elements, whose first and last it both uses.
struct Placement {
  BoundedLayout layout;
  Index origin = 0;  ///< Where in the buffer the element with all indices 0 lies.
  Index span = 0;
};

/// Distinct elements: dense at times, and otherwise padded, stepped, reversed or transposed.
inline Placement random_placement(Random& random, const Shape& shape) {
  std::vector<Index> inner_first;
  for (Index axis = shape.rank(); axis-- > 0;) inner_first.push_back(axis);
  const bool plain = random.one_in(4);
  if (!plain && random.one_in(4))
    for (Index& axis : inner_first)
      std::swap(axis, inner_first.begin()[random.between(0, shape.rank() - 1)]);

  Placement placed{BoundedLayout{shape}, 0, 1};
  Index stride = plain || random.one_in(2) ? 1 : random.between(2, 5);
  for (const Index axis : inner_first) {
    const bool backwards = !plain && random.one_in(4);
    placed.layout.set_stride(axis, backwards ? -stride : stride);
    if (backwards) placed.origin += stride * (shape[axis] - 1);
    placed.span += stride * (shape[axis] - 1);
    stride = stride * shape[axis] + (!plain && random.one_in(3) ? random.between(1, 3) : 0);
  }
  return shape.size() == 0 ? Placement{placed.layout, 0, 0} : placed;
}

/// The offset of each element from the origin, in row-major order.
inline std::vector<Index> offsets_of(const Layout auto& layout) {
  std::vector<Index> offsets{0};
  for (Index axis = 0; axis < layout.rank(); ++axis) {
    std::vector<Index> deeper;
    for (const Index outer : offsets)
      for (Index i = 0; i < layout.extent(axis); ++i)
        deeper.push_back(outer + i * layout.stride(axis));
    offsets = std::move(deeper);
  }
  return offsets;
}

/// The elements of an accessor or a `Tensor`, in row-major order.
auto values_of(const auto& tensor) {
  std::vector<std::remove_cvref_t<decltype(*tensor.data())>> values;
  for (const Index offset : offsets_of(tensor.layout())) values.push_back(tensor.data()[offset]);
  return values;
}

}  // namespace windrow::test
