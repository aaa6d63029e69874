/// \file
/// The int8 patches of a convolution, one after another, each as a run of bytes.
#pragma once

#include <windrow/kernels/convolution/problem.hpp>
#include <windrow/simd/runs.hpp>

namespace windrow::detail {

/// The positions on an axis whose taps all fall on the image. May be empty.
constexpr Range inner_positions(const WindowAxis& axis) noexcept {
  const Index first = ceil_div(axis.before, axis.stride);
  const Index room = axis.input + axis.before - axis.reach();
  return {first, max_of(first, room < 0 ? 0 : min_of(room / axis.stride + 1, axis.output))};
}

/// Whether windows stay so close to the image that no offset of theirs can overflow.
constexpr bool has_modest_windows(const SlidingWindow& window) noexcept {
  const auto is_modest = [](const WindowAxis& axis) {
    return axis.input > 0 && max_of(axis.before, axis.after) <= 4 * axis.input + 16;
  };
  return is_modest(window.y) && is_modest(window.x);
}

inline namespace WINDROW_ISA {

class PatchGatherer {
 public:
  /// `inner` is `inner_positions` along a row.
  PatchGatherer(const Convolution& problem, Range inner, const std::int8_t* input,
                std::int32_t zero_point) noexcept
      : problem_{problem},
        input_{input},
        inner_{inner},
        padding_{static_cast<std::int8_t>(zero_point)},
        run_{problem.window.x.taps * problem.channels},
        pitch_{problem.window.y.dilation * problem.window.x.input * problem.channels},
        step_{problem.window.x.stride * problem.channels} {}

  /// The patches of `pixel` and the next.
  WINDROW_INLINE void gather_two(Index pixel, std::int8_t* first, std::int8_t* second) noexcept {
    if (pixel < quick_.begin || pixel + 1 >= quick_.end) {
      gather(pixel, first);
      return gather(pixel + 1, second);
    }
    const std::int8_t* const from = input_ + (origin_ + (pixel - first_) * step_);
    const Index pitch = pitch_, rows = rows_.end, run = run_, step = step_;
    copy_runs(from, pitch, rows, run, first, run);
    copy_runs(from + step, pitch, rows, run, second, run);
  }

  /// It is quickest for a pixel in the row of the one before.
  WINDROW_NOINLINE void gather(Index pixel, std::int8_t* patch) noexcept {
    if (pixel < quick_.begin || pixel >= quick_.end) return gather_at_edge(pixel, patch);
    copy_runs(input_ + (origin_ + (pixel - first_) * step_), pitch_, rows_.end, run_, patch, run_);
  }

 private:
  void enter_row(Index line) noexcept {
    const auto& [batches, y, x] = problem_.window;
    first_ = line * x.output;
    rows_ = y.taps_inside(line % y.output);
    const Index top = line / y.output * y.input + y.origin(line % y.output);
    origin_ = (top * x.input - x.before) * problem_.channels;
    const bool is_quick = rows_.end - rows_.begin == y.taps && x.dilation == 1;
    quick_ = is_quick ? Range{first_ + inner_.begin, first_ + inner_.end} : Range{0, 0};
  }

  WINDROW_NOINLINE void gather_at_edge(Index pixel, std::int8_t* patch) noexcept {
    const auto& [batches, y, x] = problem_.window;
    if (first_ < 0 || pixel < first_ || pixel >= first_ + x.output) enter_row(pixel / x.output);
    const Index channels = problem_.channels;
    const Range taps = x.taps_inside(pixel - first_);
    const Index rows = rows_.end - rows_.begin;
    if (rows < y.taps || taps.end - taps.begin < x.taps) fill_bytes(patch, y.taps * run_, padding_);
    if (rows == 0) return;
    const Index corner = origin_ + (pixel - first_) * step_ + rows_.begin * pitch_;
    const Index together = x.dilation == 1 ? taps.end - taps.begin : 1;
    for (Index tap = taps.begin; tap < taps.end; tap += together)
      copy_runs(input_ + (corner + tap * x.dilation * channels), pitch_, rows, together * channels,
                patch + rows_.begin * run_ + tap * channels, run_);
  }

  const Convolution& problem_;
  const std::int8_t* input_;
  Range inner_;
  std::int8_t padding_;
  Index run_;    ///< A row of a patch.
  Index pitch_;  ///< From one such row to the next, in the input.
  Index step_;   ///< From one patch to the next.

  // The current row of the output.
  Index first_ = -1;   ///< Its first pixel.
  Index origin_ = 0;   ///< Where that one's patch starts, perhaps in the padding.
  Range rows_{0, 0};   ///< Of a patch, that fall on the image.
  Range quick_{0, 0};  ///< The pixels whose patches are whole rows of the image.
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
