/// \file
/// The container behind every graph and plan. The same code first counts what it needs, with
/// tables that have no room, and then fills tables of exactly that size.
#pragma once

#include <windrow/core/arithmetic.hpp>
#include <windrow/core/standard.hpp>

namespace windrow::detail {

/// How many rows a table has room for, and how many it was given.
struct RowCount {
  Index capacity = 0;
  Index size = 0;

  /// Claims `count` rows from the next multiple of `alignment`, and gives the first one's index.
  /// The size sticks at `max_bytes`, which no storage can satisfy.
  WINDROW_NOINLINE constexpr Index claim(Index count, Index alignment = 1) noexcept {
    const Index first = align_up(size, alignment);
    size = min_of(first + count, max_bytes);
    return first;
  }

  /// Whether every row so far was stored.
  [[nodiscard]] constexpr bool complete() const noexcept { return size <= capacity; }
};

/// A view of a typed array that goes on counting once it is full.
template <typename T>
struct Table : RowCount {
  T* data = nullptr;

  /// Gives the row's index, whether or not there was room for it.
  constexpr std::int32_t push(const T& row) noexcept {
    if (size < capacity) data[size] = row;
    return static_cast<std::int32_t>(size++);
  }

  /// Forgets the rows before `first`.
  constexpr void drop_front(Index first) noexcept {
    data += first;
    capacity = size -= first;
  }

  /// Claims room for `rows`, and copies them in if there is any.
  WINDROW_NOINLINE constexpr Index append(std::span<const T> rows, Index alignment = 1) noexcept {
    const Index first = claim(static_cast<Index>(rows.size()), alignment);
    const T* const from = rows.data();
    const Index count = complete() ? size - first : 0;
    if (std::is_constant_evaluated())
      for (Index i = 0; i < count; ++i) data[first + i] = from[i];
    else if (count > 0)
      __builtin_memcpy(data + first, from, rows.size_bytes());
    return first;
  }

  constexpr T& operator[](Index row) const noexcept { return data[row]; }
  [[nodiscard]] constexpr T* begin() const noexcept { return data; }
  [[nodiscard]] constexpr T* end() const noexcept { return data + size; }
};

/// What tensors in an arena, and derived weights, are aligned to: a cache line on hosts.
inline constexpr Index tensor_alignment = is_roomy ? 64 : 16;

/// Cuts tables out of the caller's bytes, and goes on counting once they run out.
class Storage {
 public:
  /// Only counts.
  constexpr Storage() noexcept = default;

  /// Any alignment will do: the most that aligning can cost is always counted.
  WINDROW_NOINLINE Storage(Byte* bytes, std::size_t size) noexcept
      : capacity_{static_cast<Index>(min_of<std::size_t>(size, max_bytes - 1)) - slack},
        base_{capacity_ < 0 ? bytes : bytes + (-reinterpret_cast<std::uintptr_t>(bytes) & slack)} {}

  /// Gives a table room for the rows that it has counted, and empties it. It may be used only if
  /// the storage still `fits`.
  template <typename T>
  WINDROW_INLINE void place(Table<T>& table) noexcept {
    table.data = static_cast<T*>(make_room(table, sizeof(T)));
  }

  /// The same for a table that only planning needs, and for one that only tools and observers do.
  /// A `LoadingRoom` tells them apart.
  WINDROW_INLINE void place_brief(auto& table) noexcept { place(table); }
  WINDROW_INLINE void place_optional(auto& table) noexcept { place(table); }

  /// The same for tensors' bytes.
  void place_aligned(Table<Byte>& table) noexcept {
    take(0, 1, tensor_alignment);
    place(table);
  }

  /// Room for `count` objects; null if it does not fit.
  WINDROW_NOINLINE void* take(Index count, std::size_t bytes_each, Index alignment = 8) noexcept {
    const Index start = align_up(used_, alignment);
    const bool countable = checked_multiply(count, bytes_each) && count < max_bytes - start;
    used_ = countable ? start + count : max_bytes;
    return fits() ? base_ + start : nullptr;
  }

  /// All that is left, for a table whose size is not known yet. It stays unclaimed.
  [[nodiscard]] constexpr Table<Byte> rest() const noexcept {
    const auto start = align_up(used_, 8);
    return start <= capacity_ ? Table<Byte>{{capacity_ - start, 0}, base_ + start} : Table<Byte>{};
  }

  [[nodiscard]] constexpr bool fits() const noexcept { return used_ <= capacity_; }
  [[nodiscard]] constexpr Index needed() const noexcept { return used_ + slack; }

 private:
  static constexpr Index slack = tensor_alignment - 1;

  WINDROW_NOINLINE void* make_room(RowCount& rows, std::size_t bytes_each) noexcept {
    rows = {rows.size, 0};
    return take(rows.capacity, bytes_each);
  }

  Index capacity_ = -1;
  Byte* base_ = nullptr;
  Index used_ = 0;
};

}  // namespace windrow::detail
