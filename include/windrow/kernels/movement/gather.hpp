/// \file
/// Copies whose places are data. They work on bytes, so each is compiled once for all types.
#pragma once

#include <windrow/core/arithmetic.hpp>
#include <windrow/core/bytes.hpp>
#include <windrow/core/status.hpp>

namespace windrow::detail {

/// `memcpy`, without the call for single elements.
WINDROW_INLINE void copy_run(const Byte* from, Byte* to, Index bytes) noexcept {
  if (bytes == 1)
    *to = *from;
  else if (bytes == 4)
    __builtin_memcpy(to, from, 4);
  else
    __builtin_memcpy(to, from, static_cast<std::size_t>(bytes));
}

/// Element `position` of indices that are `width` bytes each: 4 or 8.
constexpr std::int64_t index_at(const Byte* indices, Index width, Index position) noexcept {
  return width == 4 ? load<std::int32_t>(indices + 4 * position)
                    : load<std::int64_t>(indices + 8 * position);
}

/// Picks runs from a tensor of [batches, outer, extents..., run], by indices of [batches, count,
/// coordinates], into one of [batches, outer, count, run].
struct GatherPlan {
  Index batches = 1;
  Index outer = 1;
  Index count = 0;
  Index run = 0;  ///< In bytes.
  Index index_width = 4;
  Index first_axis = 0;  ///< That of `extents[0]`, for messages.
  Index coordinates = 1;
  Index extents[max_rank]{};
};

constexpr Status index_out_of_range(Index axis, Index extent, std::int64_t index) noexcept {
  return Status{Error::OutOfRange, Subject::Indices}.on_axis(axis).expecting(extent - 1, index);
}

/// Stops at the first index that is out of range. The result may not be empty.
inline Status gather(const GatherPlan& plan, const Byte* input, const Byte* indices,
                     Byte* output) noexcept {
  const Index run = plan.run;
  for (Index block = 0; block < plan.batches * plan.outer; ++block) {
    Index position = block / plan.outer * plan.count * plan.coordinates;
    for (Index i = 0; i < plan.count; ++i, output += run) {
      Index source = block;
      for (Index axis = 0; axis < plan.coordinates; ++axis) {
        const std::int64_t index = index_at(indices, plan.index_width, position++);
        if (index < 0 || index >= plan.extents[axis])
          return index_out_of_range(plan.first_axis + axis, plan.extents[axis], index);
        source = source * plan.extents[axis] + static_cast<Index>(index);
      }
      copy_run(input + source * run, output, run);
    }
  }
  return {};
}

/// Indices of [outer, inner] give a result of [outer, depth, inner].
struct OneHotPlan {
  Index depth;
  Index inner;
  Index element_bytes;
  Index index_width;
};

inline void one_hot(const OneHotPlan& plan, const Byte* indices, const Byte* on, const Byte* off,
                    Byte* output, Range outer) noexcept {
  const Index size = plan.element_bytes;
  for (Index row = outer.begin; row < outer.end; ++row) {
    Byte* const block = output + row * plan.depth * plan.inner * size;
    for (Index i = 0; i < plan.depth * plan.inner; ++i) copy_run(off, block + i * size, size);
    for (Index i = 0; i < plan.inner; ++i)
      if (const std::int64_t hot = index_at(indices, plan.index_width, row * plan.inner + i);
          hot >= 0 && hot < plan.depth)
        copy_run(on, block + (static_cast<Index>(hot) * plan.inner + i) * size, size);
  }
}

/// A block that is written into a tensor of the same rank. Neither is empty.
struct UpdatePlan {
  Index element_bytes;
  Index index_width;
  Index rank;
  Index whole[max_rank];
  Index block[max_rank];
};

/// Each start is held to where the block fits.
inline void update_block(const UpdatePlan& plan, const Byte* block, const Byte* starts,
                         Byte* whole) noexcept {
  Index strides[max_rank]{};
  Index stride = plan.element_bytes;
  Index run = stride;
  Index outer_axes = plan.rank;  // Those that the run does not cover.
  Index runs = 1;
  for (Index axis = plan.rank; axis-- > 0; stride *= plan.whole[axis]) {
    strides[axis] = stride;
    whole +=
        stride * static_cast<Index>(clamp<std::int64_t>(index_at(starts, plan.index_width, axis), 0,
                                                        plan.whole[axis] - plan.block[axis]));
    if (run == stride) outer_axes = axis;
    (run == stride ? run : runs) *= plan.block[axis];
  }
  for (Index i = 0; i < runs; ++i) {
    Index offset = 0;
    for (Index axis = outer_axes, rest = i; axis-- > 0; rest /= plan.block[axis])
      offset += rest % plan.block[axis] * strides[axis];
    copy_run(block + i * run, whole + offset, run);
  }
}

}  // namespace windrow::detail
