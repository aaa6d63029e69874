/// \file
/// Rakes equally shaped tensors into the fewest, longest loops that visit them together.
#pragma once

#include <utility>
#include <windrow/tensor/bounded_layout.hpp>

namespace windrow::detail {

/// A loop nest over `count` tensors, **innermost loop first**. It visits elements in row-major
/// order, so a `Range` of flat positions means the same elements however the axes were merged.
template <std::size_t count>
struct Loops {
  struct Loop {
    Index extent;
    Index stride[count];  ///< In elements, one for each tensor.
  };

  Index size;   ///< Elements in all.
  Index depth;  ///< At least 1. Loops beyond it are zero.
  Loop loop[max_rank];
};

/// Adds an outermost loop, or lengthens the one that it continues in every tensor.
template <std::size_t count>
WINDROW_INLINE constexpr void append_loop(Loops<count>& loops,
                                          const typename Loops<count>::Loop& next) noexcept {
  auto& inner = loops.loop[max_of<Index>(loops.depth - 1, 0)];
  bool continues = loops.depth > 0;
  for (std::size_t i = 0; i < count; ++i)
    continues = continues && next.stride[i] == inner.stride[i] * inner.extent;
  if (continues)
    inner.extent *= next.extent;
  else
    loops.loop[loops.depth++] = next;
}

/// Drops unit axes, and merges neighbours that are jointly contiguous in every layout.
template <Layout First, Layout... Rest>
constexpr Loops<1 + sizeof...(Rest)> merge_axes(const First& first, const Rest&... rest) noexcept {
  constexpr std::size_t count = 1 + sizeof...(Rest);
  Loops<count> loops{.size = 1, .depth = 0, .loop = {}};
  for (Index axis = first.rank(); axis-- > 0;) {
    const typename Loops<count>::Loop next{first.extent(axis),
                                           {first.stride(axis), rest.stride(axis)...}};
    if (next.extent == 1) continue;
    loops.size *= next.extent;
    append_loop(loops, next);
  }
  if (loops.size <= 1) {
    for (; loops.depth > 0; --loops.depth) loops.loop[loops.depth - 1] = {};
    loops.loop[loops.depth++].extent = loops.size;
    for (Index& stride : loops.loop[0].stride) stride = 1;
  }
  return loops;
}

/// The same elements in the order in which tensor number `which` keeps them, with the loops that
/// then continue one another merged. For work whose order is free.
template <std::size_t count>
constexpr void sort_by_stride(Loops<count>& loops, std::size_t which) noexcept {
  // A loop that only repeats the tensor says nothing of its order, and stays in its place.
  const auto precedes = [which](const auto& outer, const auto& inner) {
    return outer.stride[which] != 0 &&
           magnitude(outer.stride[which]) < magnitude(inner.stride[which]);
  };
  bool changed = false;
  for (Index i = 1; i < loops.depth; ++i) {
    for (Index at = i; at > 0 && precedes(loops.loop[at], loops.loop[at - 1]); --at) {
      std::swap(loops.loop[at], loops.loop[at - 1]);
      changed = true;
    }
  }
  if (!changed) return;
  const Index depth = std::exchange(loops.depth, 1);
  for (Index i = 1; i < depth; ++i) append_loop(loops, std::exchange(loops.loop[i], {}));
}

}  // namespace windrow::detail
