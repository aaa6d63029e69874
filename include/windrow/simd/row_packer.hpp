/// \file
/// Packs several short rows into a dense run with one shuffle of bytes, whatever their length, step
/// and pitch. A back end supplies `pack_width`, which is 0 if it cannot shuffle, and a
/// `Shuffle<bytes>`, which moves whole elements of that size:
///
/// | Member | Meaning |
/// |---|---|
/// | `Shuffle{index, read, written}` | Byte `i < written` will come from byte `index[i] < read` |
/// | `shuffle(from, to)` | May read `2 * pack_width` bytes and write `pack_width`... |
/// | `Shuffle::is_exact` | ...unless it touches only those that it was told of |
#pragma once

#include <windrow/simd/moves.hpp>

#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512
#include <windrow/simd/x86/shuffle.hpp>
#else

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr Index pack_width = pick_width > 0 ? 16 : 0;

template <Index bytes>
class Shuffle {
 public:
  static constexpr bool is_exact = false;

  WINDROW_INLINE Shuffle(const Byte* index, Index /*read*/, Index /*written*/) noexcept {
    for (Index i = 0; i < 16; ++i) {
      low_[i] = index[i] < 16 ? index[i] : 0x80;
      high_[i] = index[i] < 16 ? 0x80 : index[i] & 15;
    }
  }

  WINDROW_INLINE void operator()(const auto* from, Byte* to) const noexcept {
    const auto packed = look_up(from, low_) | look_up(from + 16, high_);
    __builtin_memcpy(to, &packed, sizeof packed);
  }

 private:
  Byte low_[16];
  Byte high_[16];
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Rows of `length` elements of `bytes` bytes. The step and the pitch count bytes.
template <Index bytes>
struct ShortRows {
  Index length;
  Index step;
  Index pitch;

  /// From the lowest byte of `rows` rows to just past their highest.
  [[nodiscard]] constexpr Index span(Index rows) const noexcept {
    return (rows - 1) * magnitude(pitch) + (length - 1) * magnitude(step) + bytes;
  }

  /// How many of them one shuffle can pack.
  [[nodiscard]] constexpr Index most_at_once() const noexcept {
    if (length * bytes > pack_width || span(1) > 2 * pack_width) return 0;
    const Index written = pack_width / (length * bytes);
    return pitch == 0 ? written
                      : min_of(written, (2 * pack_width - span(1)) / magnitude(pitch) + 1);
  }
};

/// Packs planes of such rows, `group` rows at a time.
template <Index bytes>
class RowPacker {
 public:
  WINDROW_INLINE RowPacker(ShortRows<bytes> rows, Index group) noexcept
      : rows_{rows},
        group_{group},
        lowest_{min_of<Index>((group - 1) * rows.pitch, 0) +
                min_of<Index>((rows.length - 1) * rows.step, 0)},
        shuffle_{indices().at, rows.span(group), group * rows.length * bytes} {
    if constexpr (!Shuffle<bytes>::is_exact) {
      // Rows that lie above a group in memory make it safe to read past it, and later ones to
      // write.
      const Index above =
          rows.pitch == 0 ? 0 : ceil_div(2 * pack_width - rows.span(group), magnitude(rows.pitch));
      front_ = rows.pitch < 0 ? above : 0;
      back_ = max_of(rows.pitch > 0 ? above : 0, ceil_div(pack_width, rows.length * bytes) - group);
    }
  }

  /// The rows of a plane that `pack` can do. It may spoil the target of later rows.
  [[nodiscard]] constexpr Range part_of(Index rows) const noexcept {
    return rows - front_ - back_ < group_ ? Range{0, 0} : Range{front_, rows - back_};
  }

  WINDROW_INLINE void pack(Range rows, const Byte* from, Byte* to) const noexcept {
    const Index run = rows_.length * bytes;
    const Index last = rows.end - group_;
    const RowPacker own = *this;  // No store can seem to change a copy.
    for (Index row = rows.begin; row < last; row += own.group_)
      own.shuffle_(from + row * own.rows_.pitch + own.lowest_, to + row * run);
    own.shuffle_(from + last * own.rows_.pitch + own.lowest_, to + last * run);
  }

 private:
  struct Indices {
    Byte at[max_of<Index>(pack_width, 1)];
  };

  /// Narrow, and with a product for the division, so that compilers vectorise it.
  [[nodiscard]] WINDROW_INLINE Indices indices() const noexcept {
    using Small = std::int32_t;
    const auto length = static_cast<Small>(rows_.length);
    const Small inverse = 4096 / length + 1;
    const auto step = static_cast<Small>(rows_.step);
    const auto pitch = static_cast<Small>(rows_.pitch);
    const auto first = static_cast<Small>(-lowest_);
    Indices result;
    for (Small i = 0; i < Small{pack_width}; ++i) {
      const Small element = i / Small{bytes};
      const Small row = element * inverse >> 12;
      result.at[i] = static_cast<Byte>(first + row * pitch + (element - row * length) * step +
                                       i % Small{bytes});
    }
    return result;
  }

  ShortRows<bytes> rows_;
  Index group_;
  Index lowest_;  ///< From a group's first element to its lowest.
  Shuffle<bytes> shuffle_;
  Index front_ = 0;
  Index back_ = 0;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
