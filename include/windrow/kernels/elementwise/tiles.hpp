/// \file
/// Brings any loop nest to an element-wise operator's one vector loop. Short rows, repeating
/// operands and odd steps pass through small dense tiles on the stack, by way of the copy kernel.
/// It knows the operator only as a pointer, so a new operator costs no new loops.
#pragma once

#include <windrow/kernels/elementwise/rows.hpp>
#include <windrow/kernels/movement/stage.hpp>
#include <windrow/simd/pieces.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Runs a routine over boxes of a loop nest of `count` tensors, the last of which is the output.
template <std::size_t count>
class Tiler {
 public:
  // NOLINTNEXTLINE(*-member-init): tiles are written before they are read.
  Tiler(const Loops<count>& loops, const RowRoutine& routine, const Strand* strands) noexcept
      : routine_{routine} {
    for (std::size_t i = 0; i < count; ++i) {
      stages_[i].start(strands[i], loops.loop[0].stride[i], loops.loop[1].stride[i],
                       loops.loop[2].stride[i]);
      while (capacity_ * strands[i].bytes > tile_bytes) capacity_ /= 2;
    }
  }

  void run(const Box<count>& box) noexcept {
    const Part whole{box.extent[0], box.extent[1], box.extent[2]};
    const bool joins = wants_joining(whole);
    const Part most = largest_part(whole, joins);
    // Parts that need the same tiles are run at one go: those of a plane, or else whole planes.
    const bool reuses =
        joins && most.length * most.rows >= routine_.block && is_flat_or_repeats(whole);
    Byte* first[count];
    if (reuses && most.rows == whole.rows && repeats_across_layers(whole)) {
      for (std::size_t i = 0; i < count; ++i) first[i] = stages_[i].at(box.offset[i], 0, 0, 0);
      return run_part({whole.length, whole.rows, 1}, true, {whole.layers, true}, first);
    }
    // Columns outermost, so that a repeated row is copied once.
    for (Index column = 0; column < whole.length; column += most.length) {
      for (Index layer = 0; layer < whole.layers; layer += most.layers) {
        for (Index row = 0, times = 1; row < whole.rows; row += times * most.rows) {
          const Part part{min_of(most.length, whole.length - column),
                          min_of(most.rows, whole.rows - row),
                          min_of(most.layers, whole.layers - layer)};
          times = reuses && row == 0 ? whole.rows / most.rows : 1;
          for (std::size_t i = 0; i < count; ++i)
            first[i] = stages_[i].at(box.offset[i], column, row, layer);
          run_part(part, joins || part.length < routine_.block, {times, false}, first);
        }
      }
    }
  }

 private:
  static constexpr std::size_t inputs = count - 1;

  /// How many parts there are in a row of them, each below or each a layer behind the last.
  struct Repeats {
    Index times;
    bool by_layers;
  };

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

  [[nodiscard]] bool repeats_across_layers(Part whole) const noexcept {
    for (const Stage& stage : stages_)
      if (!stage.is_flat({whole.length, whole.rows, 1}) && stage.layer() != 0) return false;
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
      // A transposed tensor is copied in squares, so its tile needs rows.
      const bool is_transposed =
          !joins && stages_[i].pitch() == stages_[i].bytes() && whole.rows >= 16;
      length = min_of(length, is_transposed ? capacity_ / 16 : capacity_);
      rows = min_of(rows, capacity_ / length);
      // Filling a tile with a repeating row should be a small part of the work.
      if (joins && stages_[i].repeats_one_row(whole) && whole.layers == 1)
        rows = min_of(rows, max_of(whole.rows / 16, 4 * routine_.block));
    }
    if (rows == whole.rows) return {length, rows, joins ? capacity_ / (length * rows) : 1};
    return {length, joins && rows > routine_.block ? rows - rows % routine_.block : rows, 1};
  }

  /// Joined rows may be followed by more such parts that need the same tiles.
  void run_part(Part part, bool joins, Repeats repeats, Byte* const* first) noexcept {
    const Plane plane = joins ? Plane{part.size(), repeats.times} : Plane{part.length, part.rows};
    const bool is_short = plane.length < routine_.block;
    Grid<Byte> grids[count];
    for (std::size_t i = 0; i < count; ++i) {
      Stage& stage = stages_[i];
      if (joins ? stage.is_flat(part) && !is_short : stage.step() == 1) {
        grids[i] = {first[i], stage.bytes(),
                    repeats.by_layers ? stage.layer() : stage.pitch() * (joins ? part.rows : 1)};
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

/// Copies of an element of 1, 2 or 4 bytes.
WINDROW_INLINE ByteVector repeated_element(const Byte* element, Index bytes) noexcept {
  const std::uint32_t word = bytes == 4   ? load<std::uint32_t>(element)
                             : bytes == 2 ? load<std::uint16_t>(element) * 0x10001U
                                          : *element * 0x1010101U;
  return __builtin_bit_cast(ByteVector, splat(static_cast<std::int32_t>(word)));
}

/// Does what `run_tiles` would, if the loops are one row of dense tensors and scalars, and says
/// whether they were. The steps of a recurrent cell are so small that the cost of starting them is
/// most of their time.
template <std::size_t count>
WINDROW_INLINE bool try_one_row(const Loops<count>& loops, const RowRoutine& routine,
                                const Strand* strands, Range range) noexcept {
  constexpr Index longest_block = 64;
  const Index length = range.end - range.begin;
  if (loops.depth != 1 || length <= 0 || routine.block > longest_block) return false;
  const bool is_short = length < routine.block;
  const auto& steps = loops.loop[0].stride;

  alignas(cache_line) Byte blocks[count][longest_block * sizeof(std::int64_t)];
  Grid<Byte> grids[count];
  for (std::size_t i = 0; i < count; ++i) {
    const Index bytes = strands[i].bytes;
    grids[i] = {strands[i].first + range.begin * steps[i] * bytes, bytes, 0};
    if (steps[i] == 1) continue;
    if (steps[i] != 0 || i + 1 == count || bytes > 4 || !(is_short || routine.is_light))
      return false;
    const ByteVector copies = repeated_element(strands[i].first, bytes);
    for (Index at = 0; at < routine.block * bytes; at += register_bytes)
      store_bytes(blocks[i] + at, copies);
    grids[i] = {blocks[i], is_short ? bytes : 0, 0};
  }
  if (!is_short) {
    routine.run(routine.op, {length, 1}, grids);
    return true;
  }

  // Less than a block is padded with zeros.
  Byte* const output = std::exchange(grids[count - 1].at, blocks[count - 1]);
  for (std::size_t i = 0; i + 1 < count; ++i) {
    if (steps[i] == 0) continue;
    const Byte* const input = std::exchange(grids[i].at, blocks[i]);
    const Index size = length * grids[i].step;
    for (Index at = 0; at < routine.block * grids[i].step; at += register_bytes)
      store_bytes(blocks[i] + at,
                  at < size ? load_first_bytes(input + at, min_of(size - at, register_bytes))
                            : ByteVector{});
  }
  routine.run(routine.op, {routine.block, 1}, grids);
  for (Index at = 0, size = length * grids[count - 1].step; at < size; at += register_bytes)
    store_pieces<register_bytes, 1>(output + at, 0, load_bytes(blocks[count - 1] + at),
                                    min_of(size - at, register_bytes));
  return true;
}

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
