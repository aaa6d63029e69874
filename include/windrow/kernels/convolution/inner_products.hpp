/// \file
/// Convolution by inner products: vectors run along a patch and along a few filters at once. It
/// reads the weights as the file has them, and its scratch is at most a few patches.
#pragma once

#include <windrow/kernels/convolution/method.hpp>
#include <windrow/kernels/convolution/multipliers.hpp>
#include <windrow/simd/dot_rows.hpp>
#include <windrow/simd/runs.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A unit of work is one strip of positions with one block of filters.
template <typename T>
class InnerProducts {
  static constexpr Index columns = dot_columns;  ///< Filters in a block.
  static constexpr Index longest_strip = 16;
  static constexpr Index element_bytes = sizeof(T);

 public:
  using Element = T;

  static constexpr bool suits(const FilterLayer& /*layer*/) noexcept { return true; }

  static constexpr MultiplierTable table(
      const FilterLayer& layer) noexcept requires std::is_integral_v<T> {
    return MultiplierTable::of(layer);
  }

  constexpr explicit InnerProducts(const FilterLayer& layer) noexcept
      : problem_{layer.problem}, arithmetic_{layer.numbers} {
    const Convolution& problem = problem_;
    if (!problem.is_pointwise()) {
      // Enough positions to pay for a block's set-up, within what the target can spare.
      const Index patch_bytes = max_of<Index>(problem.depth() * element_bytes, 1);
      const Index usual = (is_application_core && !layer.frugal ? 16384 : 512) / patch_bytes;
      strip_ = clamp<Index>(usual, patch_bytes <= 1024 ? 4 : 1, longest_strip);
    }
    strip_ = clamp<Index>(problem.window.positions(), 1, strip_);
  }

  [[nodiscard]] constexpr Index units() const noexcept {
    return ceil_div(problem_.window.positions(), strip_) * blocks();
  }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept {
    return problem_.cost(strip_, columns);
  }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return problem_.is_pointwise() ? 0 : strip_ * problem_.depth() * element_bytes;
  }

  WINDROW_NOINLINE void run(const FilterOperands<T>& operands, Byte* scratch,
                            Range range) const noexcept {
    const Index depth = problem_.depth();
    const Index positions = problem_.window.positions();
    const bool pointwise = problem_.is_pointwise();
    for (Index unit = range.begin; unit < range.end;) {
      const Index first = unit / blocks() * strip_;
      const Index count = min_of(strip_, positions - first);
      T* const gathered = reinterpret_cast<T*>(scratch);
      if (!pointwise) gather(operands.input, {first, first + count}, gathered);
      const T* const patches = pointwise ? operands.input + first * depth : gathered;

      // A short strip takes several blocks at a time.
      const Index end = min_of(range.end, (unit / blocks() + 1) * blocks());
      for (Index filter = unit % blocks() * columns; unit < end;) {
        const Index taken = min_of(longest_strip / count, end - unit);
        const Range filters{filter, min_of(filter + taken * columns, problem_.filters)};
        SumLane<T> sums[longest_strip * columns];
        multiply(patches, count, operands.weights, filters, sums);
        finish(operands, sums, count, filters, operands.output + first * problem_.filters);
        filter = filters.end;
        unit += taken;
      }
    }
  }

 private:
  [[nodiscard]] constexpr Index blocks() const noexcept {
    return ceil_div(problem_.filters, columns);
  }

  /// Copies the patches at `positions`, with the zero point for padding.
  WINDROW_FOR_SPEED WINDROW_NOINLINE void gather(const T* input, Range positions,
                                                 T* patch) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    const Index channels = problem_.channels;
    const Index depth = problem_.depth();
    const Index patch_pitch = x.taps * channels;
    for (Index position = positions.begin; position < positions.end;) {
      const Index line = position / x.output;
      const Range rows = y.taps_inside(line % y.output);
      const Index top = line / y.output * y.input + y.origin(line % y.output);
      for (Index column = position % x.output; column < x.output && position < positions.end;
           ++column, ++position, patch += depth) {
        const Range taps = x.taps_inside(column);
        if (rows.end - rows.begin < y.taps || taps.end - taps.begin < x.taps)
          fill_run(patch, depth, static_cast<T>(arithmetic_.input_zero_point));
        const Index together = x.dilation == 1 ? taps.end - taps.begin : 1;
        for (Index tap = taps.begin; tap < taps.end; tap += together) {
          const Index left = x.origin(column) + tap * x.dilation;
          for (Index row = rows.begin; row < rows.end; ++row)
            copy_run(input + ((top + row * y.dilation) * x.input + left) * channels,
                     together * channels, patch + row * patch_pitch + tap * channels);
        }
      }
    }
  }

  /// Writes `[blocks, count, columns]` sums, without the bias.
  [[gnu::flatten]] WINDROW_FOR_SPEED WINDROW_NOINLINE void multiply(
      const T* patches, Index count, const T* weights, Range filters,
      SumLane<T>* sums) const noexcept {
    const Index depth = problem_.depth();
    const T* const last = weights + (problem_.filters - 1) * depth;
    DotRows<T> job{patches, depth, sums, count, arithmetic_.input_zero_point, {}, last + depth};
    const T* filter = weights + filters.begin * depth;
    for (Index first = filters.begin; first < filters.end; first += columns) {
      WINDROW_UNROLLED
      for (const T*& column : job.columns) {
        column = filter;
        if (filter != last) filter += depth;  // A block that overhangs repeats the last filter.
      }
      dot_rows(job);
      job.sums += count * columns;
    }
  }

  /// Turns those sums into results, in the `count` rows that start at `output`.
  [[gnu::flatten]] WINDROW_FOR_SPEED WINDROW_NOINLINE void finish(const FilterOperands<T>& operands,
                                                                  const SumLane<T>* sums,
                                                                  Index count, Range filters,
                                                                  T* output) const noexcept {
    // Copies, since a store of bytes might change anything that is read through a reference.
    const RowArithmetic<T> arithmetic = arithmetic_;
    const Index width = problem_.filters;
    const SumLane<T>* const biases = operands.bias;
    const auto* const multipliers = reinterpret_cast<const MultiplierBlock*>(operands.table);
    for (Index filter = filters.begin; filter < filters.end; filter += filter_lanes) {
      const auto bias = load_bias(biases, filter, width);
      // A vector that overhangs is written aside first.
      const bool whole = filter_lanes == 1 || width - filter >= filter_lanes;
      T aside[longest_strip * filter_lanes];
      const Index pitch = whole ? width : filter_lanes;
      arithmetic.finishing(multipliers, filter / filter_lanes, [&](const auto& write) {
        T* const to = whole ? output + filter : aside;
        Index row = 0;
        do {
          write(to + row * pitch, load_vector(sums + row * columns) + bias);
        } while (++row != count);
      });
      for (Index row = 0; row < count && !whole; ++row)
        for (Index i = 0; i < width - filter; ++i)
          output[row * width + filter + i] = aside[row * pitch + i];
      sums += (filter + filter_lanes) % columns == 0 ? (count - 1) * columns + filter_lanes
                                                     : filter_lanes;
    }
  }

  Convolution problem_;
  Index strip_ = longest_strip;  ///< Positions.
  RowArithmetic<T> arithmetic_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
