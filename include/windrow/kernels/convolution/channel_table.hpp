/// \file
/// The constants of each channel of an int8 filter on an application core, and how a tile of sums
/// is rescaled with them.
#pragma once

#include <utility>
#include <windrow/kernels/convolution/method.hpp>
#include <windrow/simd/byte_results.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// For one vector of channels.
struct ChannelBlock {
  static constexpr Index width = lanes<std::int32_t>;

  std::int32_t start[width];  ///< The bias, less what staged zeros add to a sum.
  std::int32_t quick[QuickRescaler::words * width];
  std::int32_t mantissa[width];
  std::int32_t exponent[width];

  /// Whether `QuickRescaler` serves all the channels of `count` blocks from this one on.
  [[nodiscard]] WINDROW_INLINE bool are_quick(Index count) const noexcept {
    std::int32_t signs = 0;
    for (Index i = 0; i < count; ++i) signs |= this[i].quick[0];
    return signs >= 0;
  }
};

/// What a recipe of `ChannelBlock` needs besides its sources.
struct ChannelNumbers {
  StoredScales scales;
  Bounds<std::int32_t> results;  ///< Less the zero point.
  Index staged_zero;             ///< What a real 0 is once it is staged.

  static constexpr ChannelNumbers of(const FilterNumbers& numbers, Index staging_offset) noexcept {
    const auto& [zero_point, low, high] = numbers.integers.stage;
    return {StoredScales::of(numbers.scales),
            {low - zero_point, high - zero_point},
            numbers.integers.input_zero_point + staging_offset};
  }

  /// With one scale for all channels: whether they all get the same constants from `QuickRescaler`.
  [[nodiscard]] constexpr bool is_quick_for_any_sum() const noexcept {
    const auto any = [] {
      return Bounds<std::int64_t>{lowest<std::int64_t>, highest<std::int64_t>};
    };
    std::int32_t words[QuickRescaler::words]{};
    return QuickRescaler::prepare(scales.with(nullptr).multiplier(scales.weights), results, any,
                                  words);
  }

  /// The weights of one channel.
  struct Weights {
    const Byte* first;
    Index count;
    Index step;

    /// A compiler pays for each statement, so one adds several.
    template <typename T, bool magnitudes, Index... several>
    constexpr std::int64_t add_up(
        std::integer_sequence<Index, several...> /*terms*/) const noexcept {
      constexpr int negative = magnitudes ? -1 : 1;
      constexpr int least = lowest<T>;
      std::int64_t total = 0;
      Index i = 0;
      if (std::is_constant_evaluated())
        for (; count - i >= Index{sizeof...(several)}; i += Index{sizeof...(several)})
          total += ((static_cast<T>(first[(i + several) * step]) *
                     (magnitudes && first[(i + several) * step] >= 128 ? negative : 1)) +
                    ...);
      else if (!magnitudes && step == 1)
        for (; count - i >= 64; i += 64) {  // A fixed length, which compilers vectorise.
          std::uint32_t part = 0;
          for (Index j = 0; j < 64; ++j) part += static_cast<Byte>(first[i + j] ^ least);
          total += std::int64_t{part} + std::int64_t{64} * least;
        }
      for (; i < count; ++i)
        total += static_cast<T>(first[i * step]) * (first[i * step] >= 128 ? negative : 1);
      return total;
    }

    /// Of the weights as `T`, or of their magnitudes.
    template <typename T, bool magnitudes = false>
    [[nodiscard]] constexpr std::int64_t total() const noexcept {
      return add_up<T, magnitudes>(std::make_integer_sequence<Index, 16>{});
    }
  };

  /// Writes one `lane` of the block at `out`. Lane 0 must come first. `sums()` gives their bounds.
  constexpr void write_lane(std::int32_t start, Multiplier multiplier, const auto& sums, Byte* out,
                            Index lane) const noexcept {
    std::int32_t words[QuickRescaler::words]{};
    const bool is_quick = QuickRescaler::prepare(multiplier, results, sums, words);

    constexpr Index pitch = 4 * ChannelBlock::width;
    Byte* at = out + 4 * lane;
    store_word(at, start);
    for (const std::int32_t word : words) store_word(at += pitch, word);
    store_word(at + pitch, multiplier.mantissa);
    store_word(at + 2 * pitch, multiplier.exponent);
    if (!is_quick) store_word(out + pitch, -1);
  }

  /// The same for a `channel` with int8 weights.
  constexpr void write(const FilterSources& sources, Index channel, Weights weights, Byte* out,
                       Index lane) const noexcept {
    const FilterScales all = scales.with(sources.scales);
    const std::int64_t bias =
        is_given(sources.bias) ? load<std::int32_t>(sources.bias + 4 * channel) : 0;
    const auto sums = [&]() -> Bounds<std::int64_t> {
      const std::int64_t reach = weights.total<std::int8_t, true>();
      return {bias - 255 * reach, bias + 255 * reach};
    };
    write_lane(static_cast<std::int32_t>(bias - staged_zero * weights.total<std::int8_t>()),
               all.multiplier(all.of(channel)), sums, out, lane);
  }
};

/// The rare and exact way, for `[rows, vectors]` sums.
WINDROW_NOINLINE inline void rescale_slowly(const ChannelBlock* blocks, std::int32_t* sums,
                                            Index rows, Index vectors) noexcept {
  for (Index v = 0; v < vectors; ++v) {
    const Rescaler rescale{load_vector(blocks[v].mantissa), load_vector(blocks[v].exponent)};
    for (Index row = 0; row < rows; ++row) {
      std::int32_t* const at = sums + (row * vectors + v) * ChannelBlock::width;
      store_vector(at, QuickRescaler::from_exact(rescale(load_vector(at))));
    }
  }
}

/// Makes `count` sums, in rows of `vectors`, ready for `ByteResults`. `quick` is `are_quick`.
template <Index vectors, Index count>
WINDROW_INLINE void rescale_tile(const ChannelBlock* blocks, bool quick, Ints* sums) noexcept {
  if (quick) [[likely]] {
    WINDROW_UNROLLED
    for (Index v = 0; v < vectors; ++v) {
      const QuickRescaler rescale{blocks[v].quick};
      WINDROW_UNROLLED
      for (Index i = v; i < count; i += vectors) sums[i] = rescale(sums[i]);
    }
    return;
  }
  constexpr Index width = ChannelBlock::width;
  alignas(Ints) std::int32_t aside[std::size_t{count * width}];
  WINDROW_UNROLLED
  for (Index i = 0; i < count; ++i) store_vector(aside + i * width, sums[i]);
  rescale_slowly(blocks, aside, count / vectors, vectors);
  WINDROW_UNROLLED
  for (Index i = 0; i < count; ++i) sums[i] = load_vector(aside + i * width);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
