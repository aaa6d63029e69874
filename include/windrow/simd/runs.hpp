/// \file
/// Copies and fills for runs of a few vectors, where a call of `memcpy` would cost more than the
/// copy, and where a small C library would go byte by byte.
#pragma once

#include <windrow/simd/vector.hpp>

#if defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/runs.hpp>
#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Covers `[0, count)` with `step(i)` for `[i, i + width)`, the last of which may overlap the one
/// before. A run shorter than `width` gets `single(i)` for each element.
template <Index width>
WINDROW_INLINE void cover_run(Index count, const auto& step, const auto& single) noexcept {
  if (count < width) {
    for (Index i = 0; i < count; ++i) single(i);
    return;
  }
  for (Index i = 0; i < count - width; i += width) step(i);
  step(count - width);
}

/// The runs may not overlap.
template <typename T>
WINDROW_INLINE void copy_run(const T* from, Index count, T* to) noexcept {
  constexpr std::size_t bytes = sizeof(Floats);  // A vector, and at least a word.
  cover_run<bytes / sizeof(T)>(
      count,
      [=](Index i) {
        if constexpr (sizeof(Vector<T>) == bytes)
          store_vector(to + i, load_vector(from + i));
        else
          __builtin_memcpy(to + i, from + i, bytes);
      },
      [=](Index i) { to[i] = from[i]; });
}

template <typename T>
WINDROW_INLINE void fill_run(T* to, Index count, T value) noexcept {
  cover_run<lanes<T>>(
      count, [=](Index i) { store_vector(to + i, splat(value)); }, [=](Index i) { to[i] = value; });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
