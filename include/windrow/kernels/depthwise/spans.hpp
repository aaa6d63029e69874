/// \file
/// Makes a depthwise convolution flat, so that few or odd channels fill whole registers.
///
/// A span is a few neighbouring pixels of the output, and its constants are the same everywhere. In
/// the band, each input channel is repeated for its multiplier. If a span has several pixels, the
/// columns of a strided row are also sorted into phases. Under any tap, a span's inputs are then
/// one dense run.
#pragma once

#include <windrow/kernels/convolution/bands.hpp>
#include <windrow/kernels/depthwise/problem.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// What the methods over spans share. A unit of work is one row of the output.
template <typename T, typename Steps>
class Spans {
  using Stage = Staging<T, Steps>;
  using Staged = typename Steps::Staged;
  static constexpr Index width = lanes<T>;

 public:
  using Element = T;

  /// The same register of `count` spans, which follow each other down a column or along a row.
  struct Line {
    const Staged* input;
    const Index* taps;  ///< From `input` to each tap's. Zeros follow, for a last group.
    T* output;
    Index count;
    Index input_step;
    Index output_step;
    Index index;  ///< Which register of a span it is.
    Index width;  ///< The results in it.
    bool is_column;
  };

  static constexpr bool suits(const FilterLayer& layer) noexcept {
    const Convolution& problem = layer.problem;
    const WindowAxis& x = problem.window.x;
    return !layer.frugal && suits_bands(problem.window, problem.filters) &&
           x.stride <= padded_extent(x) &&
           problem.window.y.stride <= padded_extent(problem.window.y);
  }

  constexpr explicit Spans(const FilterLayer& layer) noexcept
      : shape_{DepthwiseShape::of(layer.problem)} {
    const auto& [batches, y, x] = shape_.window;
    const Index channels = shape_.channels();
    // The fewest pixels that waste little of their last register. Sorting phases has its price.
    const auto waste = [&](Index pixels) {
      return (round_up(pixels * channels, width) - pixels * channels) * 64 / (pixels * channels);
    };
    const Index most = min_of(x.output, width);
    for (Index pixels = 2; pixels <= most && waste(pixels_) > (x.stride == 1 ? 8 : 24); ++pixels)
      if (waste(pixels) < waste(pixels_)) pixels_ = pixels;

    phases_ = pixels_ > 1 ? x.stride : 1;
    phase_pitch_ = ceil_div(padded_extent(x), phases_) * channels;
    const Index fitting = first_level_cache * 3 / 4 / Index{sizeof(T)} / pitch() / y.stride;
    height_ = ceil_div(y.output, ceil_div(y.output, max_of<Index>(fitting, 8)));
  }

  [[nodiscard]] constexpr const DepthwiseShape& shape() const noexcept { return shape_; }

  /// In a span.
  [[nodiscard]] constexpr Index registers() const noexcept {
    return ceil_div(pixels_ * shape_.channels(), width);
  }

  [[nodiscard]] constexpr Index units() const noexcept { return shape_.rows(); }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept { return shape_.cost_per_row(); }

  /// The taps' offsets, and then the band.
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return offset_bytes() + Stage::band_bytes(band_rows(shape_.window.y, height_) * pitch());
  }

  /// Stages bands, and calls `visit(line)` to cover `rows` of the output.
  void for_each_line(const FilterOperands<T>& operands, std::int32_t zero_point, Byte* scratch,
                     Range rows, const auto& visit) const noexcept {
    const WindowAxis& y = shape_.window.y;
    auto* const taps = reinterpret_cast<Index*>(scratch);
    auto* const band = reinterpret_cast<Staged*>(scratch + offset_bytes());
    find_taps(taps);
    for_each_image(shape_, operands, rows, [&](const T* image, T* output, Range part) {
      for (Index row = part.begin; row < part.end; row += height_) {
        const Index count = min_of(height_, part.end - row);
        if (phases_ == 1 && shape_.multiplier == 1)
          Stage::band(shape_.window, shape_.input_channels, zero_point, image, y.origin(row),
                      band_rows(y, count), band);
        else
          stage_pixels(zero_point, image, y.origin(row), band_rows(y, count), band);
        cover({band, taps, output + row * shape_.output_row(), count, y.stride * pitch(),
               shape_.output_row(), 0, 0, true},
              visit);
      }
    });
  }

 private:
  [[nodiscard]] constexpr Index pitch() const noexcept { return phases_ * phase_pitch_; }
  [[nodiscard]] constexpr Index offset_bytes() const noexcept {
    return round_up((shape_.window.taps() + 3) * Index{sizeof(Index)}, cache_line);
  }

  void find_taps(Index* offsets) const noexcept {
    const auto& [batches, y, x] = shape_.window;
    for (Index tap = 0; tap < x.taps; ++tap) {
      const Index column = tap * x.dilation;
      offsets[tap] = phases_ == 1
                         ? column * shape_.channels()
                         : column % phases_ * phase_pitch_ + column / phases_ * shape_.channels();
    }
    const Index taps = shape_.window.taps();
    for (Index tap = x.taps; tap < taps; ++tap)
      offsets[tap] = offsets[tap - x.taps] + y.dilation * pitch();
    offsets[taps] = offsets[taps + 1] = offsets[taps + 2] = 0;
  }

  /// `corner` is the band's first column.
  WINDROW_INLINE void cover(const Line& corner, const auto& visit) const noexcept {
    const Index span = pixels_ * shape_.channels();
    const Index next_span = phases_ == 1 ? span * shape_.window.x.stride : span;
    const Index length = shape_.output_row();
    const auto each_register = [&](Line line, Index input, Index output, Index results) {
      line.input += input, line.output += output;
      for (; results > 0; results -= width, line.input += width, line.output += width) {
        line.width = min_of(results, width);
        visit(line);
        ++line.index;
      }
    };
    Index done = 0;
    if (shape_.window.y.output == 1) {  // As in a Conv1D.
      done = length / span;
      Line row = corner;
      row.count = done, row.input_step = next_span, row.output_step = span, row.is_column = false;
      each_register(row, 0, 0, span);
    }
    for (; done * span < length; ++done)
      each_register(corner, done * next_span, done * span, min_of(span, length - done * span));
  }

  WINDROW_NOINLINE void stage_pixels(std::int32_t zero_point, const T* image, Index top, Index rows,
                                     Staged* band) const noexcept {
    const auto [batches, y, x] = shape_.window;
    const Index channels = shape_.channels();
    const Staged zero = Stage::element(zero_point);
    for (Index row = top; row < top + rows; ++row)
      for (Index phase = 0; phase < phases_; ++phase, band += phase_pitch_) {
        const Index first = phase - x.before;  // On the image.
        const Index begin = ceil_div(max_of<Index>(-first, 0), phases_);
        const Index end = ceil_div(max_of<Index>(x.input - first, 0), phases_);
        Index written = 0;
        if (row >= 0 && row < y.input && begin < end) {
          Stage::fill(band, begin * channels, zero);
          copy_pixels(image + (row * x.input + first + begin * phases_) * shape_.input_channels,
                      end - begin, band + begin * channels);
          written = end * channels;
        }
        Stage::fill(band + written, phase_pitch_ - written, zero);
      }
  }

  /// Stages every `phases_`th pixel.
  WINDROW_INLINE void copy_pixels(const T* from, Index count, Staged* to) const noexcept {
    const Index channels = shape_.input_channels;
    const Index multiplier = shape_.multiplier;
    const Index step = phases_ * channels;
    if (multiplier > 1) {
      for (Index pixel = 0; pixel < count; ++pixel)
        for (Index i = 0; i < channels; ++i)
          Stage::fill(to + (pixel * channels + i) * multiplier, multiplier,
                      Stage::element(from[pixel * step + i]));
    } else if (channels * Index{sizeof(T)} % 16 == 0) {
      Stage::template copy_runs<16>(from, step, count, channels, to);
    } else if (channels * Index{sizeof(T)} % 8 == 0) {
      Stage::template copy_runs<8>(from, step, count, channels, to);
    } else {
      for (Index pixel = 0; pixel < count; ++pixel)
        Stage::copy(from + pixel * step, channels, to + pixel * channels);
    }
  }

  DepthwiseShape shape_;
  Index pixels_ = 1;  ///< In a span.
  Index phases_ = 1;
  Index phase_pitch_ = 0;  ///< Elements in one phase of a row of the band.
  Index height_ = 0;       ///< Output rows for each band.
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
