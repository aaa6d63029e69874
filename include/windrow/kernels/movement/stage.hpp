/// \file
/// A tile on the stack, through which a part of a strided tensor reaches a loop that wants it
/// dense.
#pragma once

#include <windrow/kernels/movement/copy.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A few tiles fit the smallest first-level cache with room to spare.
inline constexpr Index tile_bytes = 4096;

template <typename... T>
consteval Index largest_size() noexcept {
  Index largest = 1;
  ((largest = max_of<Index>(largest, sizeof(T))), ...);
  return largest;
}

/// A tensor with its element type erased. An input's elements are only read.
struct Strand {
  Byte* first;
  Index bytes;  ///< Of one element.
  void (*copy)(const Loops<2>&, const Byte*, Byte*, Range) noexcept;
};

template <typename T>
WINDROW_INLINE Strand strand_of(const T* first) noexcept {
  return {reinterpret_cast<Byte*>(const_cast<T*>(first)), sizeof(T), copy_elements<sizeof(T)>};
}

/// A stretch of the three innermost loops that is run at one go.
struct Part {
  Index length;
  Index rows;
  Index layers;

  [[nodiscard]] constexpr Index size() const noexcept { return length * rows * layers; }
};

/// One tensor of a loop nest, and the tile that holds a dense copy of a part of it.
class Stage {
 public:
  /// The strides are those of a part's three axes, in elements.
  void start(const Strand& strand, Index step, Index pitch, Index layer) noexcept {
    strand_ = strand;
    stride_[0] = step;
    stride_[1] = pitch;
    stride_[2] = layer;
    held_at_ = nullptr;
  }

  [[nodiscard]] Index step() const noexcept { return stride_[0]; }
  [[nodiscard]] Index pitch() const noexcept { return stride_[1] * strand_.bytes; }
  [[nodiscard]] Index layer() const noexcept { return stride_[2] * strand_.bytes; }
  [[nodiscard]] Byte* tile() noexcept { return tile_; }
  [[nodiscard]] Index bytes() const noexcept { return strand_.bytes; }

  [[nodiscard]] Byte* at(Index offset, Index column, Index row, Index layer) const noexcept {
    return strand_.first +
           (offset + column * stride_[0] + row * stride_[1] + layer * stride_[2]) * strand_.bytes;
  }

  /// Whether the part is one dense run as it lies.
  [[nodiscard]] bool is_flat(Part part) const noexcept {
    return (part.length == 1 || stride_[0] == 1) && (part.rows == 1 || stride_[1] == part.length) &&
           (part.layers == 1 || stride_[2] == part.length * part.rows);
  }

  [[nodiscard]] bool repeats_one_row(Part part) const noexcept {
    return stride_[1] == 0 && (part.layers == 1 || stride_[2] == 0);
  }

  /// Fills the tile, unless it holds the same already.
  void gather(Part part, const Byte* from) noexcept {
    const bool same_rows = part.rows == held_.rows || (part.rows < held_.rows && part.layers == 1);
    if (from == held_at_ && part.length == held_.length && same_rows && part.layers <= held_.layers)
      return;
    strand_.copy(loops_of(part, 0), from, tile_, {0, part.size()});
    held_at_ = from;
    held_ = part;
  }

  void scatter(Part part, Byte* to) noexcept {
    strand_.copy(loops_of(part, 1), tile_, to, {0, part.size()});
  }

  /// Repeats the last of `size` elements up to `block`, so that an operator sees no value that is
  /// not there.
  void pad(Index size, Index block) noexcept {
    Loops<2> row;
    row.size = block - size;
    row.depth = 1;
    row.loop[0] = {row.size, {0, 1}};
    row.loop[1] = row.loop[2] = {};
    Byte* const end = tile_ + size * strand_.bytes;
    strand_.copy(row, end - strand_.bytes, end, {0, row.size});
    held_at_ = nullptr;
  }

 private:
  /// The loops between the tensor, on side `own`, and the tile. Those that can be are merged.
  [[nodiscard]] Loops<2> loops_of(Part part, std::size_t own) const noexcept {
    const Index extents[]{part.length, part.rows, part.layers};
    Loops<2> loops;  // A copy reads no loop past the third, and clearing them all is slow.
    loops.size = 1;
    loops.depth = 0;
    loops.loop[0] = loops.loop[1] = loops.loop[2] = {};
    for (Index level = 0; level < 3; loops.size *= extents[level++]) {
      if (extents[level] == 1 && (level > 0 || part.size() > 1)) continue;
      auto& inner = loops.loop[max_of<Index>(loops.depth - 1, 0)];
      if (loops.depth > 0 && stride_[level] == inner.stride[own] * inner.extent) {
        inner.extent *= extents[level];
        continue;
      }
      auto& next = loops.loop[loops.depth++];
      next = {extents[level], {loops.size, loops.size}};
      next.stride[own] = stride_[level];
    }
    return loops;
  }

  alignas(cache_line) Byte tile_[tile_bytes + cache_line];  ///< With room to pad a full one.
  Strand strand_;
  Index stride_[3];
  const Byte* held_at_;
  Part held_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
