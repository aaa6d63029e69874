/// \file
/// Convolution by outer products: a tile of positions by filters stays in registers, while each
/// input element meets a vector of filters. For application cores; it needs repacked weights.
///
/// Patches are never gathered. The rows under a strip of output are staged once, as a band that is
/// padded and, for int8, widened and centred; every patch is then the same few runs of that band.
#pragma once

#include <windrow/kernels/convolution/packed_weights.hpp>
#include <windrow/simd/runs.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A unit of work is one strip of output rows with one panel of two vectors of filters.
template <typename T>
class OuterProducts {
  using Steps = Dot<T>;
  using Staged = typename Steps::Staged;

  // Twelve sums, two operands of weights and one of input leave one of AVX2's registers free.
  static constexpr Index tile_rows = 6;
  static constexpr Index panel_width = 2 * filter_lanes;
  static constexpr Index longest_sweep = 32 * tile_rows;  ///< Positions.
  static constexpr Index band_bytes = 16384;              ///< Half of a first-level cache.
  static constexpr Index staged_bytes = sizeof(Staged);

 public:
  /// Whether there are positions enough for a tile, and the band is not mostly padding.
  static constexpr bool suits(const Convolution& problem) noexcept {
    const auto& [batches, y, x] = problem.window;
    const auto is_modest = [](const WindowAxis& axis) {
      return axis.before + axis.after <= axis.input + 16;
    };
    return problem.channels > 0 && y.output * x.output >= tile_rows / 2 && is_modest(y) &&
           is_modest(x) &&
           Shape{padded(y), padded(x), problem.channels}.check(2 * staged_bytes).ok() &&
           Shape{problem.filters + filter_lanes, problem.depth()}.check(8).ok();
  }

  constexpr OuterProducts(const Convolution& problem,
                          const FilterArithmetic<T>& arithmetic) noexcept
      : problem_{problem},
        packing_{PackedWeights<T>::of(problem)},
        pitch_{padded(problem.window.x) * problem.channels},
        arithmetic_{arithmetic} {
    // Narrow rows go in multiples of a tile, so that only an image's last tile is short.
    const auto& [batches, y, x] = problem.window;
    const Index granule = x.output < 8 * tile_rows ? tile_rows : 1;
    const Index fitting = band_bytes / staged_bytes / pitch_ / y.stride;
    strip_ = min_of(max_of(fitting - fitting % granule, granule), y.output);
  }

  [[nodiscard]] constexpr const PackedWeights<T>& packing() const noexcept { return packing_; }
  [[nodiscard]] constexpr Index units() const noexcept {
    return problem_.window.batches * strips() * panels();
  }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept {
    return problem_.cost(strip_ * problem_.window.x.output, panel_width);
  }
  /// An odd run is read to the end of its last group, hence the spare element.
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return reads_in_place() ? 0 : (band_rows(strip_) * pitch_ + 1) * staged_bytes;
  }

  WINDROW_NOINLINE void run(const ConvolutionOperands<T>& operands, Byte* scratch,
                            Range range) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    for (Index unit = range.begin; unit < range.end;) {
      const Index batch = unit / panels() / strips();
      const Index row = unit / panels() % strips() * strip_;
      const Index rows = min_of(strip_, y.output - row);
      const Index panel = unit % panels();
      const Index count = min_of(panels() - panel, range.end - unit);
      const T* const image = operands.input + batch * y.input * x.input * problem_.channels;
      multiply(operands, stage(image, y.origin(row), band_rows(rows), scratch), rows * x.output,
               {panel * panel_width, min_of((panel + count) * panel_width, problem_.filters)},
               operands.output + (batch * y.output + row) * x.output * problem_.filters);
      unit += count;
    }
  }

 private:
  static constexpr Index padded(const WindowAxis& axis) noexcept {
    return axis.before + axis.input + axis.after;
  }
  [[nodiscard]] constexpr Index strips() const noexcept {
    return ceil_div(problem_.window.y.output, strip_);
  }
  [[nodiscard]] constexpr Index panels() const noexcept {
    return ceil_div(problem_.filters, panel_width);
  }
  [[nodiscard]] constexpr Index band_rows(Index output_rows) const noexcept {
    return (output_rows - 1) * problem_.window.y.stride + problem_.window.y.reach();
  }
  [[nodiscard]] constexpr bool reads_in_place() const noexcept {
    const auto& [batches, y, x] = problem_.window;
    return std::is_same_v<T, Staged> && padded(y) == y.input && padded(x) == x.input;
  }

  WINDROW_INLINE void stage_run(const T* from, Index count, Staged* to) const noexcept {
    const std::int32_t zero_point = arithmetic_.input_zero_point;
    const auto offset = Steps::offset(zero_point);
    cover_run<Steps::depth>(
        count, [=](Index i) { store_vector(to + i, Steps::load(from + i, offset)); },
        [=](Index i) { to[i] = static_cast<Staged>(from[i] - static_cast<T>(zero_point)); });
  }

  /// The band of `rows` rows of `image` from `top`, which may lie in the padding.
  const Staged* stage(const T* image, Index top, Index rows, Byte* scratch) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    if constexpr (std::is_same_v<T, Staged>)
      if (reads_in_place()) return image + top * pitch_;

    const Index length = x.input * problem_.channels;
    const Index end = min_of(top + rows, y.input);
    auto* const band = reinterpret_cast<Staged*>(scratch);
    Index written = 0;
    for (Index row = max_of<Index>(top, 0); row < end;) {
      const Index together = pitch_ == length ? end - row : 1;
      const Index start = (row - top) * pitch_ + x.before * problem_.channels;
      fill_run(band + written, start - written, Staged{});
      stage_run(image + row * length, together * length, band + start);
      written = start + together * length;
      row += together;
    }
    fill_run(band + written, rows * pitch_ + 1 - written, Staged{});
    return band;
  }

  /// Writes the results of `filters` for the `positions` that a band covers.
  void multiply(const ConvolutionOperands<T>& operands, const Staged* band, Index positions,
                Range filters, T* output) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    const Index next_column = x.stride * problem_.channels;
    const Index next_row = y.stride * pitch_ - x.output * next_column;
    const Index pitch = problem_.filters;
    Index offset = 0;
    Index columns_left = x.output;
    for (Index done = 0; done < positions; done += longest_sweep) {
      const Index count = min_of(positions - done, longest_sweep);
      const Staged* patches[longest_sweep + tile_rows];
      for (Index i = 0; i < count; ++i) {
        patches[i] = band + offset;
        offset += next_column;
        if (--columns_left == 0) offset += next_row, columns_left = x.output;
      }
      for (Index i = 0; i < tile_rows; ++i) patches[count + i] = band;  // For an overhang.

      for (Index first = filters.begin; first < filters.end; first += panel_width) {
        const Sweep all{patches, count, first, output + done * pitch + first, pitch};
        if (filters.end - first > filter_lanes)
          cover<2>(operands, all);
        else
          cover<1>(operands, all);
      }
    }
  }

  /// One panel of filters, at `count` positions.
  struct Sweep {
    const Staged* const* patches;
    Index count;
    Index filter;
    T* output;
    Index pitch;
  };

  /// Takes whole tiles, and then the smallest that will do. What overhangs is written aside first.
  template <Index vectors>
  void cover(const ConvolutionOperands<T>& operands, Sweep all) const noexcept {
    constexpr Index full_width = vectors * filter_lanes;
    const Index width = min_of(problem_.filters - all.filter, full_width);
    for (Index done = 0, count = 0; done < all.count; done += count) {
      const Index left = all.count - done;
      const Index rows = left > tile_rows / 2 ? tile_rows : tile_rows / 2;
      const bool fits = width == full_width && left >= rows;
      count = fits ? left - left % rows : min_of(left, rows);
      T aside[std::size_t{tile_rows * full_width}];
      T* const output = all.output + done * all.pitch;
      const Sweep part{all.patches + done, count, all.filter, fits ? output : aside,
                       fits ? all.pitch : full_width};
      if (rows == tile_rows)
        sweep<tile_rows, vectors>(operands, part);
      else
        sweep<tile_rows / 2, vectors>(operands, part);
      for (Index row = 0; row < count && !fits; ++row)
        copy_run(aside + row * full_width, width, output + row * all.pitch);
    }
  }

  template <Index rows, Index vectors>
  [[gnu::flatten]] WINDROW_NOINLINE void sweep(const ConvolutionOperands<T>& operands,
                                               Sweep part) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    const Index length = packing_.steps_per_run() * Steps::group;
    const Index block_pitch = packing_.runs * length * filter_lanes;
    const T* const panel = operands.weights + part.filter / filter_lanes * block_pitch;
    // From the end of one run to the start of the next: along a filter row, and then down.
    const Index runs_per_row = x.dilation == 1 ? 1 : x.taps;
    const Index across = x.dilation * problem_.channels - length;
    const Index down = y.dilation * pitch_ - (runs_per_row - 1) * (across + length) - length;

    Vector<SumLane<T>> bias[std::size_t{vectors}];
    WINDROW_UNROLLED
    for (Index v = 0; v < vectors; ++v)
      bias[v] = load_bias(operands.bias, part.filter + v * filter_lanes, problem_.filters);

    const auto tile = [&](const Staged* const* patches, T* output, const auto& write) {
      typename Steps::Sum sums[std::size_t{rows}][std::size_t{vectors}];
      WINDROW_UNROLLED
      for (Index i = 0; i < rows * vectors; ++i)
        sums[i / vectors][i % vectors] = Steps::from_lanes(bias[i % vectors]);

      const T* weights = panel;
      Index k = 0;
      Index run = 0;
      do {
        const Index end = k + length;
        do {
          typename Steps::Operand filters[std::size_t{vectors}];
          WINDROW_UNROLLED
          for (Index v = 0; v < vectors; ++v) filters[v] = Steps::load(weights + v * block_pitch);
          WINDROW_UNROLLED
          for (Index row = 0; row < rows; ++row) {
            const auto input = Steps::repeat(patches[row] + k);
            WINDROW_UNROLLED
            for (Index v = 0; v < vectors; ++v)
              sums[row][v] = Steps::accumulate(sums[row][v], input, filters[v]);
          }
          weights += Steps::depth;
        } while ((k += Steps::group) != end);
        if (++run == runs_per_row) run = 0;
        k += run == 0 ? down : across;
      } while (weights != panel + block_pitch);

      WINDROW_UNROLLED
      for (Index row = 0; row < rows; ++row) {
        Vector<SumLane<T>> totals[std::size_t{vectors}];
        WINDROW_UNROLLED
        for (Index v = 0; v < vectors; ++v) totals[v] = Steps::to_lanes(sums[row][v]);
        write(output + row * part.pitch, totals);
      }
    };
    arithmetic_.template finishing<vectors>(
        operands.multipliers, part.filter / filter_lanes, [&](const auto& write) {
          for (Index done = 0; done < part.count; done += rows)
            tile(part.patches + done, part.output + done * part.pitch, write);
        });
  }

  Convolution problem_;
  PackedWeights<T> packing_;
  Index pitch_;      ///< Elements in a row of the band.
  Index strip_ = 0;  ///< Output rows.
  FilterArithmetic<T> arithmetic_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
