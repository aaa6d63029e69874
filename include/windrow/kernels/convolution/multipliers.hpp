/// \file
/// How inner products finish their sums, a vector of filters at a time, and the table of
/// multipliers that int8 needs for it.
#pragma once

#include <windrow/kernels/convolution/method.hpp>
#include <windrow/simd/rescale.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Filters in one vector of sums.
inline constexpr Index filter_lanes = lanes<float>;

/// The multipliers of one vector of filters, or of four if that is more. A loader keeps these in
/// RAM, so an exponent takes a byte.
struct MultiplierBlock {
  static constexpr Index width = max_of<Index>(filter_lanes, 4);

  std::int32_t mantissa[width];
  std::int8_t exponent[width];
};

/// The recipe of those. One block serves all filters, unless each has its own scale.
struct MultiplierTable {
  static constexpr FilterSources::Use reads{.scales = true};

  StoredScales scales;
  Index filters;

  static constexpr MultiplierTable of(const FilterLayer& layer) noexcept {
    const FilterScales& scales = layer.numbers.scales;
    const Index filters = layer.problem.filters;
    return {StoredScales::of(scales),
            is_given(scales.per_channel) ? filters : min_of<Index>(filters, 1)};
  }

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {ceil_div(filters, MultiplierBlock::width), sizeof(MultiplierBlock)};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range blocks) const noexcept {
    const FilterScales all = scales.with(sources.scales);
    constexpr Index width = MultiplierBlock::width;
    for (Index block = blocks.begin; block < blocks.end; ++block, out += sizeof(MultiplierBlock))
      for (Index lane = 0; lane < width; ++lane) {
        const float scale = all.of(min_of(block * width + lane, filters - 1));
        const auto [mantissa, exponent] = all.multiplier(scale);
        store_word(out + 4 * lane, mantissa);
        // Zero is written as a small number, so that it suits either rescaler.
        out[4 * width + lane] = static_cast<Byte>(mantissa != 0 ? exponent : -31);
      }
  }
};

/// `finishing(multipliers, block, body)` calls `body(finish)`, where `finish(to, sums)` writes the
/// results for a vector of sums, whose filters are those of `block`.
template <typename T>
struct RowArithmetic;

template <>
struct RowArithmetic<float> : FilterArithmetic<float> {
  constexpr explicit RowArithmetic(const FilterNumbers& numbers) noexcept
      : FilterArithmetic{numbers.floats} {}

  WINDROW_INLINE void finishing(const MultiplierBlock* /*multipliers*/, Index /*block*/,
                                const auto& body) const noexcept {
    body([low = splat(bounds.low), high = splat(bounds.high)](float* to, Floats sums) {
      store_vector(to, lane_clamp(sums, low, high));
    });
  }
};

template <>
struct RowArithmetic<std::int8_t> : FilterArithmetic<std::int8_t> {
  Index table_step;  ///< 0 if one `MultiplierBlock` serves all filters, or else 1.

  constexpr explicit RowArithmetic(const FilterNumbers& numbers) noexcept
      : FilterArithmetic{numbers.integers},
        table_step{is_given(numbers.scales.per_channel) ? 1 : 0} {}

  WINDROW_INLINE void finishing(const MultiplierBlock* multipliers, Index block,
                                const auto& body) const noexcept {
    constexpr auto vectors = std::size_t{MultiplierBlock::width / filter_lanes};
    const auto vector = static_cast<std::size_t>(block * table_step);
    const MultiplierBlock& own = multipliers[vector / vectors];
    const Ints mantissas = load_vector(own.mantissa + vector % vectors);
    const Ints exponents = load_widened(own.exponent + vector % vectors);
    if (rectified != 0)
      finishing_with(RectifiedRescaler{mantissas, exponents}, body);
    else
      finishing_with(Rescaler{mantissas, exponents}, body);
  }

 private:
  WINDROW_INLINE void finishing_with(const auto& rescale, const auto& body) const noexcept {
    const Int8Store store{stage.zero_point, stage.low, stage.high};
    body([=](std::int8_t* to, Ints sums) { store(to, rescale(sums)); });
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
