/// \file
/// Resolves references within a file in O(n log n), in a table that was counted like the others.
#pragma once

#include <utility>
#include <windrow/graph/graph.hpp>

namespace windrow::detail {

/// The rows of a table from `first` on. Add, then sort, then find.
class KeyIndex {
 public:
  constexpr KeyIndex(Table<Keyed>& table, Index first) noexcept : table_{table}, first_{first} {}

  constexpr void add(std::int64_t key, Index value) noexcept {
    table_.push({key, static_cast<std::int32_t>(value)});
  }

  /// Empty while counting.
  [[nodiscard]] constexpr std::span<Keyed> rows() const noexcept {
    if (!table_.complete()) return {};
    return {table_.data + first_, static_cast<std::size_t>(table_.size - first_)};
  }

  /// A heap sort: small, in place, and with no bad case for a hostile file to find.
  constexpr void sort() const noexcept {
    const std::span<Keyed> heap = rows();
    for (std::size_t size = heap.size(), unsifted = size / 2; size > 1;) {
      if (unsifted > 0)
        --unsifted;
      else
        std::swap(heap[0], heap[--size]);
      for (std::size_t at = unsifted, child = 0; (child = 2 * at + 1) < size; at = child) {
        if (child + 1 < size && heap[child].key < heap[child + 1].key) ++child;
        if (heap[at].key >= heap[child].key) break;
        std::swap(heap[at], heap[child]);
      }
    }
  }

  /// The value under `key`, or `none`.
  [[nodiscard]] constexpr std::int32_t find(std::int64_t key) const noexcept {
    for (std::span<Keyed> rest = rows(); !rest.empty();) {
      const std::size_t middle = rest.size() / 2;
      if (rest[middle].key == key) return rest[middle].value;
      rest = key < rest[middle].key ? rest.first(middle) : rest.subspan(middle + 1);
    }
    return none;
  }

 private:
  Table<Keyed>& table_;
  Index first_;
};

}  // namespace windrow::detail
