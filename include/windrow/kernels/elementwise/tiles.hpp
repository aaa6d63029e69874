/// \file
/// Brings any loop nest to an element-wise operator's one vector loop. Short rows, repeating
/// operands and odd steps pass through small dense tiles on the stack, by way of the copy kernel.
/// It knows the operator only as a pointer, so a new operator costs no new loops.
#pragma once

#include <windrow/kernels/elementwise/rows.hpp>
#include <windrow/kernels/movement/copy.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A few tiles fit the smallest first-level cache with room to spare.
inline constexpr Index tile_bytes = 4096;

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
  template <std::size_t count>
  void start(const Strand& strand, const Loops<count>& loops, std::size_t which) noexcept {
    strand_ = strand;
    for (Index level = 0; level < 3; ++level) stride_[level] = loops.loop[level].stride[which];
    held_at_ = nullptr;
  }

  [[nodiscard]] Index step() const noexcept { return stride_[0]; }
  [[nodiscard]] Index pitch() const noexcept { return stride_[1] * strand_.bytes; }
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

  /// Repeats the last of `size` elements, so that an operator sees no value that is not there.
  void pad(Index size, Index block) noexcept {
    for (Index i = size * strand_.bytes; i < block * strand_.bytes; ++i)
      tile_[i] = tile_[i - strand_.bytes];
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

  alignas(cache_line) Byte tile_[tile_bytes];
  Strand strand_;
  Index stride_[3];
  const Byte* held_at_;
  Part held_;
};

/// Runs a routine over boxes of a loop nest of `count` tensors, the last of which is the output.
template <std::size_t count>
class Tiler {
 public:
  // NOLINTNEXTLINE(*-member-init): tiles are written before they are read.
  Tiler(const Loops<count>& loops, const RowRoutine& routine, const Strand* strands) noexcept
      : routine_{routine} {
    for (std::size_t i = 0; i < count; ++i) {
      stages_[i].start(strands[i], loops, i);
      while (capacity_ * strands[i].bytes > tile_bytes) capacity_ /= 2;
    }
  }

  void run(const Box<count>& box) noexcept {
    const Part whole{box.extent[0], box.extent[1], box.extent[2]};
    const bool joins = wants_joining(whole);
    const Part most = largest_part(whole, joins);
    const bool reuses_tiles = joins && most.size() >= routine_.block && is_flat_or_repeats(whole);
    // Columns outermost, so that a repeated row is copied once.
    for (Index column = 0; column < whole.length; column += most.length) {
      for (Index layer = 0; layer < whole.layers; layer += most.layers) {
        for (Index row = 0, times = 1; row < whole.rows; row += times * most.rows) {
          const Part part{min_of(most.length, whole.length - column),
                          min_of(most.rows, whole.rows - row),
                          min_of(most.layers, whole.layers - layer)};
          times = reuses_tiles && row == 0 ? whole.rows / most.rows : 1;
          Byte* first[count];
          for (std::size_t i = 0; i < count; ++i)
            first[i] = stages_[i].at(box.offset[i], column, row, layer);
          run_part(part, joins || part.length < routine_.block, times, first);
        }
      }
    }
  }

 private:
  static constexpr std::size_t inputs = count - 1;

  /// Whether the routine can take rows of this tensor as they lie.
  [[nodiscard]] bool is_direct(std::size_t i) const noexcept {
    return stages_[i].step() == 1 || (stages_[i].step() == 0 && i < inputs && routine_.is_light);
  }

  /// Whether short rows are better joined end to end: always if they fill no block. If they fill a
  /// few, when that saves much heavy work, or copies nothing but repeating rows.
  [[nodiscard]] bool wants_joining(Part whole) const noexcept {
    if (whole.length < routine_.block) return true;
    if (whole.length >= 4 * routine_.block) return false;
    if (!routine_.is_light && 2 * round_up(whole.length, routine_.block) >= 3 * whole.length)
      return true;
    return whole.rows >= 256 && is_flat_or_repeats(whole);
  }

  /// Whether each tensor's plane is one dense run, or one row over and over.
  [[nodiscard]] bool is_flat_or_repeats(Part whole) const noexcept {
    for (const Stage& stage : stages_)
      if (!stage.is_flat({whole.length, whole.rows, 1}) &&
          !stage.repeats_one_row({whole.length, whole.rows, 1}))
        return false;
    return true;
  }

  [[nodiscard]] Part largest_part(Part whole, bool joins) const noexcept {
    Index rows = whole.rows;
    Index length = whole.length;
    for (std::size_t i = 0; i < count; ++i) {
      if (!joins && stages_[i].step() == 1) continue;
      if (!joins && is_direct(i)) {
        rows = min_of(rows, capacity_ / routine_.block);
        continue;
      }
      length = min_of(length, capacity_);
      rows = min_of(rows, capacity_ / length);
      // Filling a tile with a repeating row should be a small part of the work.
      if (joins && stages_[i].repeats_one_row(whole) && whole.layers == 1)
        rows = min_of(rows, max_of(whole.rows / 16, 4 * routine_.block));
    }
    if (rows == whole.rows) return {length, rows, joins ? capacity_ / (length * rows) : 1};
    return {length, joins && rows > routine_.block ? rows - rows % routine_.block : rows, 1};
  }

  /// Joined rows may be followed by more such parts, `times` in all, that need the same tiles.
  void run_part(Part part, bool joins, Index times, Byte* const* first) noexcept {
    const Plane plane = joins ? Plane{part.size(), times} : Plane{part.length, part.rows};
    const bool is_short = plane.length < routine_.block;
    Grid<Byte> grids[count];
    for (std::size_t i = 0; i < count; ++i) {
      Stage& stage = stages_[i];
      if (joins ? stage.is_flat(part) && !is_short : stage.step() == 1) {
        grids[i] = {first[i], stage.bytes(), stage.pitch() * (joins ? part.rows : 1)};
      } else if (!joins && is_direct(i)) {
        const Part copies{routine_.block, part.rows, 1};
        stage.gather(copies, first[i]);
        grids[i] = {stage.tile(), 0, routine_.block * stage.bytes()};
      } else {
        if (i < inputs) stage.gather(part, first[i]);
        if (i < inputs && is_short) stage.pad(plane.length, routine_.block);
        grids[i] = {stage.tile(), stage.bytes(), joins ? 0 : part.length * stage.bytes()};
      }
    }
    routine_.run(routine_.op, is_short ? Plane{routine_.block, 1} : plane, grids);
    if (grids[inputs].at != first[inputs]) stages_[inputs].scatter(part, first[inputs]);
  }

  Stage stages_[count];
  RowRoutine routine_;
  Index capacity_ = tile_bytes;
};

/// Runs `routine` for the row-major positions in `range`. The last tensor is the output.
template <std::size_t count>
WINDROW_NOINLINE void run_tiles(const Loops<count>& loops, const RowRoutine& routine,
                                const Strand* strands, Range range) noexcept {
  Tiler<count> tiler{loops, routine, strands};
  while (range.begin < range.end) {
    // The usual case needs no division.
    const bool is_all = range.end - range.begin == loops.size && loops.depth <= Box<count>::depth;
    const Box<count> box = is_all ? whole_box(loops) : first_box(loops, range);
    tiler.run(box);
    range.begin += box.extent[0] * box.extent[1] * box.extent[2];
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
