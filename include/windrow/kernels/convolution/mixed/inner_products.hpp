/// \file
/// The mixed kinds by inner products of halfwords. It suits any layer, and reads the weights as the
/// file has them, so int4 stays packed.
#pragma once

#include <windrow/kernels/convolution/mixed/kind.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A unit of work is a pair of positions with one block of filters.
class MixedInnerProducts {
  static constexpr Index columns = 16;  ///< Filters in a block.

  /// The sums of one or two patches with a block of filters.
  struct Products {
    const std::int16_t* patches;
    Index count;
    Index depth;
    Range filters;
    std::int64_t offsets[2];  ///< What the weights' zero point adds to a patch's sums.
    std::int32_t low[2][columns];
    std::int32_t high[2][columns];
  };

  template <typename W, std::size_t rows>
  WINDROW_INLINE static void multiply_rows(const Byte* weights, Products& job) noexcept {
    for (Index filter = job.filters.begin, i = 0; filter < job.filters.end; ++filter, ++i) {
      std::int64_t sums[rows];
      dot_halfwords<W, rows>(job.patches, job.depth, weights, filter * job.depth, sums);
      WINDROW_UNROLLED
      for (std::size_t row = 0; row < rows; ++row) {
        const std::int64_t sum = sums[row] - job.offsets[row];
        job.low[row][i] = static_cast<std::int32_t>(sum);
        job.high[row][i] = static_cast<std::int32_t>((sum - job.low[row][i]) >> 32);
      }
    }
  }

  template <typename W>
  static void multiply(const Byte* weights, Products& job) noexcept {
    if (job.count == 2) return multiply_rows<W, 2>(weights, job);
    multiply_rows<W, 1>(weights, job);
  }

 public:
  static constexpr bool reads_totals = false;

  struct Routines {
    Widening widen;
    void (*multiply)(const Byte* weights, Products&);
  };
  template <typename In, typename W>
  static constexpr Routines routines{widen_run<In>, multiply<W>};

  static constexpr bool suits(const MixedLayer& /*layer*/) noexcept { return true; }
  static constexpr Index terms(const MixedLayer& layer) noexcept { return layer.problem.depth(); }
  static constexpr Index staged_zero(const MixedLayer& /*layer*/) noexcept { return 0; }

  constexpr explicit MixedInnerProducts(const MixedLayer& layer) noexcept
      : problem_{layer.problem},
        arithmetic_{layer.arithmetic},
        in_place_{layer.input == DataType::Int16 && layer.problem.is_pointwise() ? 1 : 0} {}

  [[nodiscard]] constexpr Index units() const noexcept {
    return ceil_div<Index>(problem_.window.positions(), 2) * blocks();
  }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept {
    return problem_.cost(8, columns);  // Several times that of bytes.
  }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return in_place_ != 0 ? 0
                          : 2 * min_of<Index>(problem_.window.positions(), 2) * problem_.depth();
  }

  WINDROW_NOINLINE void run(const Routines& kind, MixedFinish finish, const MixedTensors& operands,
                            Byte* scratch, Range range) const noexcept {
    Products job{};
    job.depth = problem_.depth();
    for (Index unit = range.begin; unit < range.end;) {
      const Index first = unit / blocks() * 2;
      auto* const gathered = reinterpret_cast<std::int16_t*>(scratch);
      job.count = min_of<Index>(problem_.window.positions() - first, 2);
      job.patches = in_place_ != 0
                        ? reinterpret_cast<const std::int16_t*>(operands.input) + first * job.depth
                        : gathered;
      for (Index row = 0; row < job.count; ++row) {
        if (in_place_ == 0) gather(kind.widen, operands, first + row, gathered + row * job.depth);
        job.offsets[row] = offset_of(job.patches + row * job.depth);
      }
      const Index end = min_of(range.end, (unit / blocks() + 1) * blocks());
      for (Index filter = unit % blocks() * columns; unit < end; ++unit, filter += columns) {
        job.filters = {filter, min_of(filter + columns, problem_.filters)};
        kind.multiply(operands.weights, job);
        finish(arithmetic_, operands,
               {reinterpret_cast<const std::int32_t*>(job.low),
                reinterpret_cast<const std::int32_t*>(job.high),
                std::int64_t{1} << 32,
                nullptr,
                columns,
                {first, first + job.count},
                job.filters});
      }
    }
  }

 private:
  [[nodiscard]] constexpr Index blocks() const noexcept {
    return ceil_div(problem_.filters, columns);
  }

  [[nodiscard]] std::int64_t offset_of(const std::int16_t* patch) const noexcept {
    if (arithmetic_.weights_zero_point == 0) return 0;
    std::int64_t total = 0;
    for (Index k = problem_.depth(); k-- > 0;) total += patch[k];
    return total * arithmetic_.weights_zero_point;
  }

  /// Widens the patch at `position`, less the zero point.
  WINDROW_NOINLINE void gather(Widening widen, const MixedTensors& operands, Index position,
                               std::int16_t* patch) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    const Index channels = problem_.channels;
    const std::int32_t zero_point = arithmetic_.zero_point_at(operands, position);
    const Index line = position / x.output;
    const Range rows = y.taps_inside(line % y.output);
    const Range taps = x.taps_inside(position % x.output);
    if (rows.end - rows.begin < y.taps || taps.end - taps.begin < x.taps)
      fill_run<std::int16_t>(patch, problem_.depth(), 0);
    const Index top = line / y.output * y.input + y.origin(line % y.output);
    const Index together = x.dilation == 1 ? taps.end - taps.begin : 1;
    for (Index tap = taps.begin; tap < taps.end; tap += together) {
      const Index left = x.origin(position % x.output) + tap * x.dilation;
      for (Index row = rows.begin; row < rows.end; ++row)
        widen(operands.input, ((top + row * y.dilation) * x.input + left) * channels,
              together * channels, zero_point, patch + (row * x.taps + tap) * channels);
    }
  }

  Convolution problem_;
  MixedArithmetic arithmetic_;
  Index in_place_;  ///< Not 0 if the input's pixels are the patches as they are.
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
