/// \file
/// NumPy's indexing done the slow way, on lists of offsets, and random index expressions for it.
#pragma once

#include <cstdint>
#include <vector>
#include <windrow/tensor/strided_slice_descriptor.hpp>

#include "support/random_layout.hpp"

namespace windrow::test {

/// A valid descriptor, and what it selects from the layout it was made for.
struct SliceCase {
  StridedSliceDescriptor descriptor;
  Shape shape;
  std::vector<Index> offsets{0};

  /// Extends each offset by every index that is picked from one axis.
  void select(const std::vector<Index>& indices, Index stride) {
    std::vector<Index> deeper;
    for (const Index outer : offsets)
      for (const Index index : indices) deeper.push_back(outer + index * stride);
    offsets = deeper;
  }
};

/// Walks from the first index, as `range(*slice(begin, end, step).indices(extent))` would.
inline std::vector<Index> walk_range(Index extent, const StridedSliceDescriptor& slice,
                                     Index term) {
  const std::int64_t step = slice.stride[term];
  std::int64_t at = slice.begin[term] + std::int64_t{slice.begin[term] < 0 ? extent : 0};
  if ((slice.begin_mask >> term & 1) != 0) at = step > 0 ? 0 : extent - 1;
  if (at < 0) at = step > 0 ? 0 : -1;
  if (at >= extent) at = step > 0 ? extent : extent - 1;
  const std::int64_t stop = slice.end[term] + (slice.offset          ? at
                                               : slice.end[term] < 0 ? extent
                                                                     : 0);
  const bool open = (slice.end_mask >> term & 1) != 0;

  std::vector<Index> indices;
  for (; at >= 0 && at < extent && (open || (step > 0 ? at < stop : at > stop)); at += step)
    indices.push_back(static_cast<Index>(at));
  return indices;
}

/// Appends a term with random numbers and open bounds, and gives its bit.
inline std::int32_t add_random_term(Random& random, StridedSliceDescriptor& slice, Index extent) {
  const auto bound = [&] {
    if (random.one_in(20)) return random.pick<std::int32_t>({INT32_MIN, INT32_MAX});
    return static_cast<std::int32_t>(random.between(-extent - 2, extent + 2));
  };
  const std::int32_t bit = 1 << slice.begin.size();
  slice.begin.push_back(bound());
  slice.end.push_back(bound());
  slice.stride.push_back(random.one_in(20) ? random.pick<std::int32_t>({INT32_MIN, INT32_MAX})
                                           : random.pick<std::int32_t>({1, 1, 1, -1, 2, 3, 4, -2}));
  if (!random.one_in(4)) slice.begin_mask |= bit;
  if (!random.one_in(4)) slice.end_mask |= bit;
  return bit;
}

/// Uses all five masks, and at times sets a weaker bit beside a stronger one.
inline SliceCase random_slice(Random& random, const BoundedLayout& from) {
  SliceCase made;
  StridedSliceDescriptor& slice = made.descriptor;
  slice.offset = random.one_in(5);
  slice.data_layout = random.pick({DataLayout::NHWC, DataLayout::NCHW});
  Index axis = 0;
  const auto take = [&](const std::vector<Index>& indices) {
    made.shape.push_back(std::ssize(indices));
    made.select(indices, from.stride(axis++));
  };
  const auto take_whole = [&] { take(offsets_of(BoundedLayout{Shape{from.extent(axis)}})); };

  // After an ellipsis, terms must run to the last axis.
  while (axis < from.rank() && (slice.ellipsis_mask != 0 || !random.one_in(8))) {
    const Index term = slice.begin.size();
    const Index extent = from.extent(axis);
    const std::int32_t bit = add_random_term(random, slice, extent);
    const Index axes_left = from.rank() - axis;
    if (slice.ellipsis_mask == 0 && random.one_in(8)) {
      slice.ellipsis_mask = bit;
      if (random.one_in(4)) slice.new_axis_mask |= bit;
      for (Index count = random.between(0, axes_left); count > 0; --count) take_whole();
    } else if (made.shape.rank() + axes_left < max_rank && term < 6 && random.one_in(8)) {
      slice.new_axis_mask |= bit;
      if (random.one_in(4)) slice.shrink_axis_mask |= bit;
      made.shape.push_back(1);
    } else if (extent > 0 && random.one_in(6)) {
      slice.shrink_axis_mask |= bit;
      const Index index = random.between(0, extent - 1);
      slice.begin[term] = static_cast<std::int32_t>(random.one_in(2) ? index : index - extent);
      made.select({index}, from.stride(axis++));
    } else {
      take(walk_range(extent, slice, term));
    }
  }
  while (axis < from.rank()) take_whole();
  return made;
}

/// A random shape with `size` elements.
inline Shape random_reshape(Random& random, Index size) {
  Shape shape;
  for (Index axes = random.between(0, max_rank - 1); axes > 0; --axes) {
    Index extent = random.between(1, 12);
    while (size % extent != 0) --extent;
    shape.push_back(extent);
    size /= extent;
  }
  if (size != 1 || random.one_in(2)) shape.push_back(size);
  return shape;
}

}  // namespace windrow::test
