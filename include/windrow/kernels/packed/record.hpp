/// \file
/// One group's record, and its arithmetic in plain C++. That is the twin against which the assembly
/// is tested, and it redoes the odd channel for which the assembly's short cuts do not hold.
#pragma once

#include <windrow/kernels/convolution/requantization.hpp>
#include <windrow/kernels/packed/formats.hpp>

namespace windrow::detail {

/// Where the parts of a record lie, for filters of `depth` weights.
template <typename Format>
struct RecordLayout {
  /// Such sums are kept as 256 times their value, and rescaled with an addend.
  static constexpr bool is_scaled = Format::tiles == PackedTiles::Halfwords;
  static constexpr bool shares_halfwords = std::is_same_v<Format, HalfwordFilters>;
  static constexpr Index constants = is_scaled ? 3 : 2;
  static constexpr Index weights = 4 * Format::lanes;

  Index depth;

  static constexpr Index start(Index lane) noexcept { return 4 * Format::slot(lane); }
  [[nodiscard]] constexpr Index multiplier(Index lane) const noexcept {
    const Index slot = Format::slot(lane);
    return weights + Format::weight_bytes(depth) +
           (is_scaled ? 12 * slot : slot / 4 * 32 + slot % 4 * 4);
  }
  [[nodiscard]] constexpr Index addend(Index lane) const noexcept { return multiplier(lane) + 4; }
  /// One byte, which is all that a shift reads of its word.
  [[nodiscard]] constexpr Index shift(Index lane) const noexcept {
    return multiplier(lane) + (is_scaled ? 8 : 16);
  }
  /// A halfword that the first shift leaves spare: a bit for each lane that the twin must redo.
  [[nodiscard]] constexpr Index odd_lanes() const noexcept { return shift(0) + 2; }
  [[nodiscard]] constexpr Index bytes() const noexcept {
    return multiplier(0) + 4 * constants * Format::lanes;
  }
};

template <typename Format>
class Record {
  using Layout = RecordLayout<Format>;

 public:
  Record(const Byte* bytes, Index depth) noexcept : bytes_{bytes}, layout_{depth} {}

  [[nodiscard]] unsigned odd_lanes() const noexcept {
    return *reinterpret_cast<const Halfword*>(bytes_ + layout_.odd_lanes());
  }

  /// Whether any of `count` records, from this one on, has such lanes.
  [[nodiscard]] bool any_odd_lanes(Index count) const noexcept {
    unsigned any = 0;
    for (Record each = *this; count-- > 0; each.bytes_ += layout_.bytes()) any |= each.odd_lanes();
    return any != 0;
  }

  /// The saturated result of one channel. `element(k)` is read up to a whole number of steps.
  [[nodiscard]] std::int8_t result(Index lane, std::int32_t zero_point,
                                   const auto& element) const noexcept {
    const Multiplier scale = multiplier(lane);
    if (Layout::is_scaled && scale.mantissa == 0)
      return static_cast<std::int8_t>(word_at(layout_.addend(lane)) >> 8);
    const Byte* const weights = bytes_ + Layout::weights + Format::lane_place(lane);
    const std::int32_t sum = Layout::shares_halfwords && lane % 2 == 0
                                 ? products<true>(weights, element)
                                 : products<false>(weights, element);
    const std::int32_t steps = rescale(wrapping_sum(start(lane), sum), scale);
    return saturate<std::int8_t>(saturate<std::int16_t>(steps) + zero_point);
  }

 private:
  using Halfword [[gnu::may_alias]] = std::uint16_t;

  [[nodiscard]] std::int32_t word_at(Index at) const noexcept {
    return load<std::int32_t>(bytes_ + at);
  }

  [[nodiscard]] Multiplier multiplier(Index lane) const noexcept {
    const auto shift = static_cast<std::int8_t>(bytes_[layout_.shift(lane)]);
    return {word_at(layout_.multiplier(lane)), Layout::is_scaled ? 7 - shift : shift};
  }

  [[nodiscard]] std::int32_t start(Index lane) const noexcept {
    const std::int32_t stored = word_at(Layout::start(lane));
    if constexpr (!Layout::is_scaled) return stored;
    if ((odd_lanes() >> lane & 1) != 0) return word_at(layout_.addend(lane));
    if constexpr (!Layout::shares_halfwords) return stored >> 8;
    if (lane % 2 == 1) return stored;
    const auto low = static_cast<std::uint32_t>(word_at(Layout::start(lane + 1)));
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(stored) - low) >> 8;
  }

  /// A high byte has lent 1 to a low byte that is negative.
  template <bool is_high>
  [[nodiscard]] std::int32_t products(const Byte* weights, const auto& element) const noexcept {
    std::int32_t sum = 0;
    for (Index first = 0; first < layout_.depth; first += Format::step) {
      const Byte* const step = weights + Format::element_place(first);
#pragma GCC unroll 4
      for (Index k = 0; k < Format::step; ++k) {
        const Byte* const at = step + Format::element_place(k);
        sum += static_cast<std::int8_t>(*at + (is_high ? at[-1] >> 7 : 0)) * element(first + k);
      }
    }
    return sum;
  }

  const Byte* bytes_;
  Layout layout_;
};

/// Finishes an activation that is narrower than the loops' saturation.
WINDROW_NOINLINE inline void clamp_results(std::int8_t* results, Index count,
                                           const OutputStage& stage) noexcept {
  const auto low = static_cast<std::int8_t>(stage.low);
  const auto high = static_cast<std::int8_t>(stage.high);
  for (Index i = 0; i < count; ++i) results[i] = clamp(results[i], low, high);
}

constexpr bool needs_clamping(const OutputStage& stage) noexcept {
  return stage.low > lowest<std::int8_t> || stage.high < highest<std::int8_t>;
}

}  // namespace windrow::detail
