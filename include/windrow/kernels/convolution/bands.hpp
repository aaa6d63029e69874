/// \file
/// Stages some rows of an image as a band: with their padding, and as the products want them. Every
/// patch is then the same few runs of the band, so none is ever gathered.
#pragma once

#include <windrow/kernels/convolution/problem.hpp>
#include <windrow/simd/runs.hpp>
#include <windrow/simd/tile_dot.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

constexpr Index padded_extent(const WindowAxis& axis) noexcept {
  return axis.before + axis.input + axis.after;
}

/// Whether a band would be mostly image, and its size cannot overflow.
constexpr bool suits_bands(const SlidingWindow& window, Index channels) noexcept {
  const auto is_modest = [](const WindowAxis& axis) {
    return axis.before + axis.after <= axis.input + 16;
  };
  return channels > 0 && window.y.output > 0 && window.x.output > 0 && is_modest(window.y) &&
         is_modest(window.x) &&
         Shape{padded_extent(window.y), padded_extent(window.x), channels}.check(64).ok();
}

/// The rows of a band that gives so many rows of output.
constexpr Index band_rows(const WindowAxis& y, Index output_rows) noexcept {
  return (output_rows - 1) * y.stride + y.reach();
}

/// Its calls write up to a register past their end, so they must come in the order of the memory.
template <typename T, typename Steps>
struct Staging {
  using Staged = typename Steps::Staged;
  static constexpr Index width = lanes<Staged>;

  WINDROW_INLINE static Staged element(auto value) noexcept {
    return static_cast<Staged>(static_cast<SumLane<T>>(value) + staging_offset<Steps>);
  }

  WINDROW_INLINE static void fill(Staged* to, Index count, Staged value) noexcept {
    for (Index i = 0; i < count; i += width) store_vector(to + i, splat(value));
  }

  /// Of a register of elements that need no widening.
  WINDROW_INLINE static ByteVector converted(ByteVector elements) noexcept {
    return elements ^ static_cast<std::int8_t>(staging_offset<Steps>);
  }

  WINDROW_INLINE static void copy(const T* from, Index count, Staged* to) noexcept {
    const auto whole = [=](Index i) {
      if constexpr (sizeof(Staged) == sizeof(T))
        store_bytes(to + i, converted(load_bytes(from + i)));
      else
        store_vector(to + i, Steps::load(from + i));
    };
    if constexpr (has_masked_moves && sizeof(Staged) == sizeof(T)) {
      Index i = 0;
      for (; count - i > width; i += width) whole(i);
      store_bytes(to + i, converted(load_first_bytes(from + i, (count - i) * Index{sizeof(T)})));
    } else {
      cover_run<width>(count, whole, [=](Index i) { to[i] = element(from[i]); });
    }
  }

  /// Joins `count` short runs that lie `step` apart, each a whole number of pieces of `bytes`.
  template <Index bytes>
  WINDROW_INLINE static void copy_runs(const T* from, Index step, Index count, Index length,
                                       Staged* to) noexcept {
    static_assert(sizeof(Staged) == sizeof(T));
    using Piece [[gnu::vector_size(bytes)]] = std::int8_t;
    for (Index i = 0; i < length; i += bytes / Index{sizeof(T)})
#pragma GCC unroll 4
      for (Index run = 0; run < count; ++run) {
        Piece piece;
        __builtin_memcpy(&piece, from + run * step + i, bytes);
        piece ^= static_cast<std::int8_t>(staging_offset<Steps>);
        __builtin_memcpy(to + run * length + i, &piece, bytes);
      }
  }

  /// Stages `rows` rows of `image` from `top`, which may lie in the padding. A group of padding
  /// follows them, since an odd run is read to the end of its last group.
  static void band(const SlidingWindow& window, Index channels, std::int32_t zero_point,
                   const T* image, Index top, Index rows, Staged* to) noexcept {
    band_from(window, channels, zero_point, top, rows, to,
              [=](Index first, Index count, Staged* at)
                  WINDROW_INLINE_LAMBDA { copy(image + first, count, at); });
  }

  /// The same, with `stage(first, count, to)` to stage a run of the image's elements.
  WINDROW_INLINE static void band_from(const SlidingWindow& window, Index channels,
                                       std::int32_t zero_point, Index top, Index rows, Staged* to,
                                       const auto& stage) noexcept {
    const Index pitch = padded_extent(window.x) * channels;
    const Index left = window.x.before * channels;
    const Index length = window.x.input * channels;
    const Index end = min_of(top + rows, window.y.input);
    const Staged zero = element(zero_point);
    Index written = 0;
    for (Index row = max_of<Index>(top, 0); row < end && length > 0;) {
      const Index together = pitch == length ? end - row : 1;
      const Index start = (row - top) * pitch + left;
      fill(to + written, start - written, zero);
      stage(row * length, together * length, to + start);
      written = start + together * length;
      row += together;
    }
    fill(to + written, rows * pitch + 4 - written, zero);
  }

  static constexpr Index band_bytes(Index elements) noexcept {
    return (elements + 4 + width) * Index{sizeof(Staged)};
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
