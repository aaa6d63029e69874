/// \file
/// The largest values of a row, in order, by a heap. Among equals the lowest index comes first.
#pragma once

#include <windrow/core/arithmetic.hpp>

namespace windrow::detail {

/// A value and its index as one number, which is larger if it comes earlier.
template <typename T>
constexpr std::uint64_t rank_key(T value, Index index) noexcept {
  std::int32_t order = 0;
  if constexpr (std::is_floating_point_v<T>) {
    const auto bits = std::bit_cast<std::int32_t>(value);
    order = bits < 0 ? lowest<std::int32_t> - bits : bits;  // The two zeros are equal.
  } else {
    order = value;
  }
  return std::uint64_t{static_cast<std::uint32_t>(order) ^ 0x80000000} << 32 |
         ~static_cast<std::uint32_t>(index);
}

/// Puts `key` at `place`, or below it, in a heap whose least key is first.
WINDROW_NOINLINE inline void sink_key(std::uint64_t* heap, Index size, Index place,
                                      std::uint64_t key) noexcept {
  for (Index child = 2 * place + 1; child < size; place = child, child = 2 * child + 1) {
    child += heap[min_of(child + 1, size - 1)] < heap[child] ? 1 : 0;
    if (key < heap[child]) break;
    heap[place] = heap[child];
  }
  heap[place] = key;
}

/// For `0 < k <= length < 2^31`. `heap` has room for `k` keys.
template <typename T>
void top_k_of_row(const T* row, Index length, Index k, std::uint64_t* heap, T* values,
                  std::int32_t* indices) noexcept {
  for (Index i = k; i-- > 0;) sink_key(heap, k, i, rank_key(row[i], i));
  for (Index i = k; i < length; ++i)
    if (const std::uint64_t key = rank_key(row[i], i); key > heap[0]) sink_key(heap, k, 0, key);
  for (Index left = k; left-- > 0;) {
    indices[left] = static_cast<std::int32_t>(~heap[0]);
    values[left] = row[indices[left]];
    sink_key(heap, left, 0, heap[left]);
  }
}

}  // namespace windrow::detail
