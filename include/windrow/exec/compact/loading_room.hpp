/// \file
/// Where a compact model is planned. It stands in for `Storage`.
#pragma once

#include <windrow/exec/memory.hpp>
#include <windrow/graph/table.hpp>

namespace windrow::detail {

/// Brief tables lie at the memory's start, and once planning ends the program is written over
/// them. The others lie in the workspace. What does not fit in the one goes to the other's end.
class LoadingRoom {
 public:
  /// As in `Storage`, the most that aligning can cost is always counted.
  static constexpr Index slack = tensor_alignment - 1;

  LoadingRoom(Memory memory, Memory workspace) noexcept {
    attach(memory_, memory);
    attach(workspace_, workspace);
  }

  template <typename Row>
  WINDROW_INLINE void place(Table<Row>& table) noexcept {
    table.data = static_cast<Row*>(make_room(table, sizeof(Row), false));
  }

  template <typename Row>
  WINDROW_INLINE void place_brief(Table<Row>& table) noexcept {
    table.data = static_cast<Row*>(make_room(table, sizeof(Row), true));
  }

  /// It stays without room, and goes on counting.
  static void place_optional(RowCount& /*table*/) noexcept {}

  /// The derived constants, which end planning and start the program.
  void place_aligned(Table<Byte>& derived) noexcept {
    derived = {{derived.size, 0}, memory_.data};
    fits_ = derived.capacity <= memory_.capacity;
  }

  WINDROW_INLINE void* take(Index count, std::size_t bytes_each) noexcept {
    RowCount rows{0, count};
    return make_room(rows, bytes_each, false);
  }

  /// The larger gap. It stays unclaimed.
  [[nodiscard]] Table<Byte> rest() const noexcept {
    if (gap() <= workspace_.capacity) return workspace_;
    return {{gap(), 0}, memory_.data + memory_.size};
  }

  [[nodiscard]] Table<Byte> room_for_program() const noexcept {
    return {{memory_.capacity, 0}, memory_.data};
  }

  [[nodiscard]] bool fits() const noexcept { return fits_; }

  /// With no workspace.
  [[nodiscard]] Index needed(Index program_bytes = 0) const noexcept {
    return max_of(brief_.size, align_up(program_bytes, 8)) + lasting_.size + slack;
  }

 private:
  WINDROW_NOINLINE static void attach(Table<Byte>& block, Memory memory) noexcept {
    if (memory.size() < slack) return;
    block.capacity =
        (static_cast<Index>(min_of<std::size_t>(memory.size(), max_bytes)) - slack) & -8;
    block.data = memory.data() + (-reinterpret_cast<std::uintptr_t>(memory.data()) & slack);
  }

  [[nodiscard]] Index gap() const noexcept { return memory_.capacity - memory_.size; }

  WINDROW_NOINLINE void* make_room(RowCount& rows, std::size_t bytes_each, bool is_brief) noexcept {
    rows = {rows.size, 0};
    Index bytes = rows.capacity;
    if (!checked_multiply(bytes, bytes_each) || bytes > max_bytes) bytes = max_bytes;
    bytes = align_up(bytes, 8);
    (is_brief ? brief_ : lasting_).claim(bytes);
    if (is_brief && bytes <= gap()) return memory_.data + memory_.claim(bytes);
    Table<Byte>& block = bytes <= workspace_.capacity ? workspace_ : memory_;
    fits_ = fits_ && bytes <= block.capacity - block.size;
    return fits_ ? block.data + (block.capacity -= bytes) : nullptr;
  }

  // A block's capacity shrinks as its end is taken.
  Table<Byte> memory_;
  Table<Byte> workspace_;
  RowCount brief_;  // In bytes, wherever they lie.
  RowCount lasting_;
  bool fits_ = true;
};

}  // namespace windrow::detail
