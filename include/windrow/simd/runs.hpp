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

/// Copies `rows` runs, which is at least 1, of at least 1 element each.
template <typename T>
WINDROW_INLINE void copy_runs(const T* from, Index from_pitch, Index rows, Index count, T* to,
                              Index to_pitch) noexcept {
  for (;; from += from_pitch, to += to_pitch) {
    copy_run(from, count, to);
    if (--rows == 0) return;
  }
}

inline constexpr Index line_bytes = 16;

/// Both addresses are multiples of `line_bytes`, and differ.
WINDROW_INLINE void move_line(Byte* to, const Byte* from) noexcept {
  struct [[gnu::may_alias]] Line {
    Ints parts[sizeof(Ints) < line_bytes ? line_bytes / sizeof(Ints) : 1];
  };
  if constexpr (sizeof(Line) == line_bytes)
    *reinterpret_cast<Line*>(to) = *reinterpret_cast<const Line*>(from);
  else
    __builtin_memcpy(to, from, line_bytes);
  asm volatile("" ::: "memory");  // Or a loop of these becomes a call of `memmove`.
}

/// `fill_run` by whole words, also where a vector has one lane.
template <typename T>
requires(sizeof(T) == 1) WINDROW_INLINE void fill_bytes(T* to, Index count, T value) noexcept {
  const Ints word = splat(static_cast<std::int32_t>(static_cast<Byte>(value) * 0x01010101U));
  cover_run<sizeof word>(
      count, [=](Index i) { __builtin_memcpy(to + i, &word, sizeof word); },
      [=](Index i) { to[i] = value; });
}

template <typename T>
WINDROW_INLINE void fill_run(T* to, Index count, T value) noexcept {
  cover_run<lanes<T>>(
      count, [=](Index i) { store_vector(to + i, splat(value)); }, [=](Index i) { to[i] = value; });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
