/// \file
/// What a convolution does around its sums: what padding stands for, and how a sum becomes a
/// result. This is all that differs between float and int8, apart from `Dot`.
#pragma once

#include <windrow/kernels/convolution/requantization.hpp>
#include <windrow/simd/dot.hpp>
#include <windrow/simd/rescale.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Filters in one vector of sums.
inline constexpr Index filter_lanes = lanes<float>;

/// The multipliers of one vector of filters.
struct MultiplierBlock {
  std::int32_t mantissa[filter_lanes];
  std::int32_t exponent[filter_lanes];
};

/// Writes the `blocks` of a table of `MultiplierBlock`, the first of them at `out`.
constexpr void derive_multipliers(const FilterScales& scales, Index filters, Byte* out,
                                  Range blocks) noexcept {
  for (Index block = blocks.begin; block < blocks.end; ++block, out += sizeof(MultiplierBlock))
    for (Index lane = 0; lane < filter_lanes; ++lane) {
      const float scale = scales.of(min_of(block * filter_lanes + lane, filters - 1));
      const auto [mantissa, exponent] = scales.multiplier(scale);
      store_word(out + 4 * lane, mantissa);
      // Zero is written as a small number, so that it suits either rescaler.
      store_word(out + 4 * (filter_lanes + lane), mantissa != 0 ? exponent : -31);
    }
}

template <typename T>
struct ConvolutionOperands {
  const T* input;
  const T* weights;                    ///< In the order that the method wants.
  const SumLane<T>* bias;              ///< May be null.
  const MultiplierBlock* multipliers;  ///< For int8.
  T* output;
};

/// `finishing<vectors>(multipliers, block, body)` calls `body(finish)`, where `finish(to, sums)`
/// writes the results for that many vectors of sums, whose filters start at vector `block`.
template <typename T>
struct FilterArithmetic;

template <>
struct FilterArithmetic<float> {
  static constexpr std::int32_t input_zero_point = 0;
  Bounds<float> bounds;

  template <Index vectors>
  WINDROW_INLINE void finishing(const MultiplierBlock* /*multipliers*/, Index /*block*/,
                                const auto& body) const noexcept {
    body([low = splat(bounds.low), high = splat(bounds.high)](float* to, const Floats* sums) {
      WINDROW_UNROLLED
      for (Index i = 0; i < vectors; ++i)
        store_vector(to + i * filter_lanes, lane_clamp(sums[i], low, high));
    });
  }
};

template <>
struct FilterArithmetic<std::int8_t> {
  OutputStage stage;
  std::int32_t input_zero_point;
  std::int32_t table_step;  ///< 0 if one `MultiplierBlock` serves all filters, or else 1.
  std::int32_t rectified;   ///< Whether `RectifiedRescaler` will do.

  /// `scales` repeats the scales of `input` and `output`.
  static constexpr Result<FilterArithmetic> make(Quantization input, Quantization output,
                                                 const FilterScales& scales, Index filters,
                                                 Activation activation) noexcept {
    WINDROW_TRY(check_quantization<std::int8_t>(input, Subject::Input));
    const auto stage = OutputStage::make(output, activation);
    WINDROW_TRY(stage);
    const auto largest = scales.largest_multiplier(filters);
    WINDROW_TRY(largest);
    return FilterArithmetic{*stage, input.zero_point, is_given(scales.per_channel) ? 1 : 0,
                            stage->low >= stage->zero_point && largest->exponent <= -2 ? 1 : 0};
  }

  /// The length of the table of multipliers.
  [[nodiscard]] constexpr Index blocks(Index filters) const noexcept {
    return ceil_div(table_step != 0 ? filters : min_of<Index>(filters, 1), filter_lanes);
  }

  template <Index vectors>
  WINDROW_INLINE void finishing(const MultiplierBlock* multipliers, Index block,
                                const auto& body) const noexcept {
    const MultiplierBlock* first = multipliers + block * table_step;
    if (rectified != 0)
      body(finisher<RectifiedRescaler, vectors>(first));
    else
      body(finisher<Rescaler, vectors>(first));
  }

 private:
  template <typename Rescale, Index vectors>
  WINDROW_INLINE auto finisher(const MultiplierBlock* block) const noexcept {
    static_assert(vectors <= 2);
    const MultiplierBlock* next = block + (vectors - 1) * table_step;
    const Rescale first{load_vector(block->mantissa), load_vector(block->exponent)};
    const Rescale second{load_vector(next->mantissa), load_vector(next->exponent)};
    const Int8Store store{stage.zero_point, stage.low, stage.high};
    return [=](std::int8_t* to, const Ints* sums) {
      if constexpr (vectors == 1)
        store(to, first(sums[0]));
      else
        store(to, first(sums[0]), second(sums[1]));
    };
  }
};

/// The biases of one vector of filters, starting at `first`.
template <typename Sum>
WINDROW_INLINE Vector<Sum> load_bias(const Sum* bias, Index first, Index filters) noexcept {
  if (bias == nullptr) return splat<Sum>(0);
  return filter_lanes == 1 || filters - first >= filter_lanes
             ? load_vector(bias + first)
             : load_partial(bias + first, filters - first);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
