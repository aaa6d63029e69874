/// \file
/// The recipe of a layer's records. A compiler pays for each operation here once for each weight of
/// a model, so a weight is visited once, and again only if its channel is close to a limit.
#pragma once

#include <utility>
#include <windrow/kernels/convolution/method.hpp>
#include <windrow/kernels/packed/record.hpp>

namespace windrow::detail {

template <typename Format>
struct Packing {
  static constexpr FilterSources::Use reads{.weights = true, .bias = true, .scales = true};

  StoredScales scales;
  OutputStage stage;
  std::int32_t input_zero_point;
  Index channels;
  Index depth;
  Index by_taps;  ///< Not 0 if the weights are `[depth, channels]`, as a depthwise filter's are.

  static constexpr Packing of(const FilterLayer& layer, Index depth, bool by_taps) noexcept {
    const FilterNumbers& numbers = layer.numbers;
    return {StoredScales::of(numbers.scales),
            numbers.integers.stage,
            numbers.integers.input_zero_point,
            layer.problem.filters,
            depth,
            by_taps ? 1 : 0};
  }

  /// A depthwise filter's last group steps back to fit. Any other is filled out with zeros.
  static constexpr Index first_channel(Index group, Index channels) noexcept {
    const Index first = group * Format::lanes;
    return Format::step == 1 ? min_of(first, channels - Format::lanes) : first;
  }

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    const Index bytes = Layout{depth}.bytes();
    return {ceil_div(channels, Format::lanes), bytes, bytes + 64 * Format::lanes};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range groups) const noexcept {
    const Index bytes = Layout{depth}.bytes();
    for (Index group = groups.begin; group < groups.end; ++group, out += bytes) {
      // The compiler's arrays are zeros already.
      if (!std::is_constant_evaluated()) __builtin_memset(out, 0, static_cast<std::size_t>(bytes));
      const Index first = first_channel(group, channels);
      unsigned odd_lanes = 0;
      // Downwards, since a high byte and its start depend on the low one.
      for (Index lane = min_of(Format::lanes, channels - first); lane-- > 0;)
        if (!write_channel(sources, first + lane, lane, out)) odd_lanes |= 1U << lane;
      store(out + Layout{depth}.odd_lanes(), static_cast<std::uint16_t>(odd_lanes));
    }
  }

 private:
  using Layout = RecordLayout<Format>;
  using Steps = std::make_integer_sequence<Index, Format::step>;

  template <Index k>
  static constexpr Index place = Format::element_place(k);

  /// One channel's weights, as the file has them.
  struct Column {
    const Byte* first;
    Index step;
  };

  /// False if the loops cannot do the channel.
  constexpr bool write_channel(const FilterSources& sources, Index channel, Index lane,
                               Byte* record) const noexcept {
    const Column column = by_taps != 0 ? Column{sources.weights + channel, channels}
                                       : Column{sources.weights + channel * depth, 1};
    Byte* const weights = record + Layout::weights + Format::lane_place(lane);
    const std::int32_t total = copy_weights(column, weights, Steps{});
    const std::int64_t bias =
        is_given(sources.bias) ? load<std::int32_t>(sources.bias + 4 * channel) : 0;
    const std::int64_t start = bias - std::int64_t{input_zero_point} * total;
    const FilterScales all = scales.with(sources.scales);
    const Multiplier multiplier = all.multiplier(all.of(channel));

    if constexpr (Layout::is_scaled) {
      const bool fits = !Layout::shares_halfwords || lane % 2 == 1 || lend(weights, Steps{});
      return write_scaled(column, total, start, multiplier, fits, lane, record);
    } else {
      const std::int32_t exponent = multiplier.mantissa != 0 ? multiplier.exponent : -1;
      store_word(record + Layout::start(lane), static_cast<std::int32_t>(start));
      store_word(record + Layout{depth}.multiplier(lane), multiplier.mantissa);
      record[Layout{depth}.shift(lane)] = static_cast<Byte>(exponent);
      // Two products of -128 and -128 overflow a halfword.
      return exponent < 0 && (Format::step > 1 || count_lowest(column) < 2);
    }
  }

  /// Gives their sum.
  template <Index... k>
  constexpr std::int32_t copy_weights(Column column, Byte* to,
                                      std::integer_sequence<Index, k...> /*step*/) const noexcept {
    std::int32_t total = 0;
    const Index whole = Format::step > 1 && column.step == 1 ? depth - depth % Format::step : 0;
    for (Index i = 0; i != whole; i += Format::step) {
      const Byte* const from = column.first + i;
      Byte* const step = to + i * Format::lanes;
      total += (static_cast<std::int8_t>(step[place<k>] = from[k]) + ...);
    }
    for (Index i = whole; i < depth; ++i)
      total +=
          static_cast<std::int8_t>(to[Format::element_place(i)] = column.first[i * column.step]);
    return total;
  }

  /// Makes each halfword `256 * high + low`. False if one overflows, as a high -128 may.
  template <Index... k>
  constexpr bool lend(Byte* high, std::integer_sequence<Index, k...> /*step*/) const noexcept {
    bool overflows = false;
    for (Index left = depth; left > 0; left -= Format::step, high += place<Format::step>)
      ((high[place<k> - 1] > 127 && --high[place<k>] == 127 && (overflows = true)), ...);
    return !overflows;
  }

  [[nodiscard]] constexpr Index count_lowest(Column column) const noexcept {
    Index count = 0;
    for (Index i = 0; i < depth; ++i) count += column.first[i * column.step] == 128 ? 1 : 0;
    return count;
  }

  /// Of any input.
  [[nodiscard]] constexpr Bounds<std::int64_t> bound_sums(Column column, std::int32_t total,
                                                          std::int64_t start) const noexcept {
    std::int64_t above = 0;
    for (Index at = 0, end = depth * column.step; at != end; at += column.step)
      if (column.first[at] < 128) above += column.first[at];
    const std::int64_t below = above - total;
    return {start - 128 * above - 127 * below, start + 127 * above + 128 * below};
  }

  [[nodiscard]] constexpr std::int32_t result_of(std::int64_t sum,
                                                 Multiplier multiplier) const noexcept {
    return clamp(rescale(static_cast<std::int32_t>(sum), multiplier), stage.low - stage.zero_point,
                 stage.high - stage.zero_point) +
           stage.zero_point;
  }

  /// The loops take the top word of `256 * sum * mantissa`, add both roundings and the zero point,
  /// and shift once. That needs a sum of 24 bits, and a shift that leaves room for the zero point.
  constexpr bool write_scaled(Column column, std::int32_t total, std::int64_t start,
                              Multiplier multiplier, bool weights_fit, Index lane,
                              Byte* record) const noexcept {
    constexpr std::int64_t limit = 1 << 23;
    const auto are_within = [](Bounds<std::int64_t> sums, std::int64_t bound) {
      return sums.low >= -bound && sums.high < bound;
    };
    const bool suits = weights_fit && multiplier.exponent < 0 && multiplier.exponent >= -16;
    Bounds<std::int64_t> sums{start - 128 * 128 * depth, start + 128 * 128 * depth};
    if (!suits || !are_within(sums, limit)) sums = bound_sums(column, total, start);

    bool is_quick = suits && are_within(sums, limit);
    std::int32_t shift = 7 - multiplier.exponent;
    auto addend = static_cast<std::int32_t>(start);  // For the twin.
    if (is_quick) {
      addend = 64 + ((2 * stage.zero_point + 1) << (shift - 1));
    } else if (multiplier.mantissa == 0 ||
               (multiplier.exponent <= 0 && are_within(sums, 256 * limit) &&
                result_of(sums.low, multiplier) == result_of(sums.high, multiplier))) {
      // Training leaves dead channels, whose tiny weights give them a huge bias.
      addend = 256 * result_of(sums.low, multiplier) + 255;
      shift = 8;
      multiplier.mantissa = 0;
      is_quick = true;
    }

    if (!Layout::shares_halfwords)
      start *= 256;
    else if (lane % 2 == 0)
      start = 256 * start + load<std::int32_t>(record + Layout::start(lane + 1));
    const Layout layout{depth};
    store_word(record + Layout::start(lane), static_cast<std::int32_t>(start));
    store_word(record + layout.multiplier(lane), multiplier.mantissa);
    store_word(record + layout.addend(lane), addend);
    record[layout.shift(lane)] = static_cast<Byte>(shift);
    return is_quick;
  }
};

}  // namespace windrow::detail
