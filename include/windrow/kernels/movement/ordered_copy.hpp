/// \file
/// Copies between tensors that share memory, in an order that reads each element before it is
/// overwritten: `memmove` for any strides.
#pragma once

#include <windrow/kernels/planes.hpp>

namespace windrow::detail {

/// The same elements, with the target's strides positive and growing outwards. A target whose
/// elements are distinct is then visited by rising address. Moves the two offsets to the new start.
constexpr Loops<2> by_rising_target(Loops<2> loops, Index (&offset)[2]) noexcept {
  for (Index i = 0; i < loops.depth; ++i) {
    auto& loop = loops.loop[i];
    for (std::size_t side = 0; side < 2 && loop.stride[1] < 0; ++side) {
      offset[side] += loop.stride[side] * (loop.extent - 1);
      loop.stride[side] = -loop.stride[side];
    }
  }
  sort_by_stride(loops, 1);
  return loops;
}

/// Copies if every element moves down in memory or every one up, as in scrolling, packing and
/// spreading, and says whether that was so. A reversal or a transposition has no such order.
WINDROW_NOINLINE inline bool try_ordered_copy(const Loops<2>& given, Index bytes, const Byte* from,
                                              Byte* to) noexcept {
  Index start[2]{};
  const Loops<2> loops = by_rising_target(given, start);
  from += start[0] * bytes;
  to += start[1] * bytes;

  Index least_fall = from - to;
  Index most_fall = least_fall;
  for (const auto& [extent, stride] : loops.loop) {
    const Index change = (stride[0] - stride[1]) * (extent - 1) * bytes;
    (change < 0 ? least_fall : most_fall) += change;
  }
  if (least_fall < 0 && most_fall > 0) return false;

  const auto [length, step] = loops.loop[0];
  const Index run = step[0] == 1 && step[1] == 1 ? length : 1;
  const auto in_order = [&](Index done, Index count, Index all) {
    return least_fall >= 0 ? done : all - count - done;
  };
  for (Index rows_done = 0; rows_done < loops.size; rows_done += length) {
    const Index first = in_order(rows_done, length, loops.size);
    const Box<2> row = first_box(loops, {first, first + 1});
    for (Index done = 0; done < length; done += run) {
      const Index i = in_order(done, run, length);
      __builtin_memmove(to + (row.offset[1] + i * step[1]) * bytes,
                        from + (row.offset[0] + i * step[0]) * bytes,
                        static_cast<std::size_t>(run * bytes));
    }
  }
  return true;
}

}  // namespace windrow::detail
