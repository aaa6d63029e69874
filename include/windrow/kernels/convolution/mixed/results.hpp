/// \file
/// How the mixed kinds turn sums into bytes, int16 or floats. Each struct has:
///
/// | Name | Meaning |
/// |---|---|
/// | `Block` | The constants of one vector of filters |
/// | `write(table, sources, filter, total, block, lane)` | Sets a filter's, given its weights' sum
/// | | `finish` | A `MixedFinish` |
#pragma once

#include <windrow/kernels/convolution/channel_table.hpp>
#include <windrow/kernels/convolution/mixed/kind.hpp>
#include <windrow/simd/lane_products.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// What a table of `Block`s depends on.
struct MixedChannels {
  ChannelNumbers numbers;
  Index filters;
  Index depth;  ///< Of a filter, if the sums have a part to be taken out. Else 0.
  Index weights_zero_point;
  Index is_unsigned;  ///< Of the weights.
  Index bias_bytes;
  std::int32_t rounds_twice;
  std::int32_t reach;  ///< For int16: the most that the products can add up to, if that fits.

  /// A sum has `terms` products.
  static constexpr MixedChannels of(const MixedLayer& layer, Index terms, Index staged_zero,
                                    bool reads_weights) noexcept {
    const auto& [zero_point, low, high] = layer.arithmetic.stage;
    const int bits = layer.weights == DataType::Int4    ? 18
                     : layer.weights == DataType::Int16 ? 30
                                                        : 22;
    return {{StoredScales::of(layer.numbers.scales),
             {low - zero_point, high - zero_point},
             staged_zero},
            layer.problem.filters,
            reads_weights ? terms : 0,
            layer.arithmetic.weights_zero_point,
            layer.weights == DataType::UInt8 ? 1 : 0,
            size_of(layer.bias),
            static_cast<std::int32_t>(layer.arithmetic.rounds_twice),
            terms < 1 << (31 - bits) ? static_cast<std::int32_t>(terms) << bits
                                     : highest<std::int32_t>};
  }

  /// Of a filter's weights, less their zero point.
  [[nodiscard]] constexpr std::int64_t total(const Byte* weights, Index filter) const noexcept {
    if (depth == 0) return 0;
    const ChannelNumbers::Weights own{weights + filter * depth, depth, 1};
    return (is_unsigned != 0 ? own.total<std::uint8_t>() : own.total<std::int8_t>()) -
           std::int64_t{weights_zero_point} * depth;
  }

  /// The integer bias, less what staged zeros add to the sum. It wraps.
  [[nodiscard]] constexpr std::uint64_t start(const Byte* bias, Index filter,
                                              std::int64_t total) const noexcept {
    const std::int64_t given = !is_given(bias)   ? 0
                               : bias_bytes == 8 ? load<std::int64_t>(bias + 8 * filter)
                                                 : load<std::int32_t>(bias + 4 * filter);
    return static_cast<std::uint64_t>(given) -
           static_cast<std::uint64_t>(numbers.staged_zero) * static_cast<std::uint64_t>(total);
  }

  [[nodiscard]] constexpr Multiplier multiplier(const Byte* scales, Index filter) const noexcept {
    const FilterScales all = numbers.scales.with(scales);
    return all.multiplier(all.of(filter));
  }
};

/// The recipe of a `Results::Block` for each vector of filters.
template <typename Results>
struct MixedTable : MixedChannels {
  static constexpr FilterSources::Use reads{true, true, true};
  static constexpr Index block_bytes = sizeof(typename Results::Block);

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {ceil_div(filters, ChannelBlock::width), block_bytes, depth};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range blocks) const noexcept {
    for (Index block = blocks.begin; block < blocks.end; ++block, out += block_bytes)
      for (Index lane = 0; lane < ChannelBlock::width; ++lane) {
        const Index filter =
            block * ChannelBlock::width + lane;  // A spare lane's result is dropped.
        Results::write(*this, sources, min_of(filter, filters - 1),
                       filter < filters ? total(sources.weights, filter) : 0, out, lane);
      }
  }
};

/// int8 or uint8.
struct MixedBytes {
  using Block = ChannelBlock;
  static constexpr Index width = Block::width;

  static constexpr void write(const MixedChannels& table, const FilterSources& sources,
                              Index filter, std::int64_t total, Byte* block, Index lane) noexcept {
    const auto any = [] {
      return Bounds<std::int64_t>{lowest<std::int64_t>, highest<std::int64_t>};
    };
    table.numbers.write_lane(static_cast<std::int32_t>(table.start(sources.bias, filter, total)),
                             table.multiplier(sources.scales, filter), any, block, lane);
  }

  [[gnu::flatten]] static void finish(const MixedArithmetic& arithmetic,
                                      const MixedTensors& operands,
                                      const MixedSums& sums) noexcept {
    const auto& [zero_point, low, high] = arithmetic.stage;
    const Writer writer{{zero_point, low, high},
                        static_cast<std::int8_t>(arithmetic.flip),
                        sums.offsets,
                        sums.pitch,
                        arithmetic.filters};
    const Index rows = sums.positions.end - sums.positions.begin;
    for (Index filter = sums.filters.begin; filter < sums.filters.end;) {
      const Index left = sums.filters.end - filter;
      const Column column{reinterpret_cast<const Block*>(operands.table) + filter / width,
                          sums.low + (filter - sums.filters.begin),
                          operands.output + sums.positions.begin * arithmetic.filters + filter,
                          rows};
      const Index vectors = left > 3 * width ? 4 : left > width && is_application_core ? 2 : 1;
      const Index taken = min_of(left, vectors * width);
      if (vectors == 4)
        writer.cover<4>(column, taken);
      else if (vectors == 2)
        writer.cover<2>(column, taken);
      else
        writer.cover<1>(column, taken);
      filter += taken;
    }
  }

 private:
  struct Column {
    const Block* blocks;
    const std::int32_t* sums;
    Byte* output;
    Index rows;
  };

  struct Writer {
    ByteResults results;
    std::int8_t flip;
    const std::int32_t* offsets;
    Index pitch;
    Index output_pitch;

    /// Takes as many rows as fill a register of results.
    template <Index vectors>
    WINDROW_INLINE void cover(Column column, Index filters) const noexcept {
      constexpr Index together = 4 / vectors;
      const bool quick = column.blocks->are_quick(vectors);
      for (Index row = 0; row < column.rows; row += together) {
        Ints all[4];
        WINDROW_UNROLLED
        for (Index i = 0; i < 4; ++i) {
          const Index own = i < vectors ? row : min_of(row + i / vectors, column.rows - 1);
          all[i] = load_vector(column.sums + own * pitch + i % vectors * width) +
                   load_vector(column.blocks[i % vectors].start);
          if (offsets != nullptr) all[i] = all[i] - load_vector(offsets + own * width);
        }
        rescale_tile<vectors, 4>(column.blocks, quick, all);
        const ByteVector bytes =
            ByteResults::in_order(results.narrow(all[0], all[1], all[2], all[3])) ^ flip;
        Byte* const to = column.output + row * output_pitch;
        if (column.rows - row >= together)
          store_pieces<vectors * width, together>(to, output_pitch, bytes, filters);
        else
          store_last_rows(to, bytes, vectors * width, column.rows - row, filters);
      }
    }

    WINDROW_NOINLINE void store_last_rows(Byte* to, ByteVector bytes, Index size, Index rows,
                                          Index filters) const noexcept {
      Byte all[2 * register_bytes]{};
      store_bytes(all, bytes);
      for (Index row = 0; row < rows; ++row)
        store_pieces<register_bytes, 1>(to + row * output_pitch, 0, load_bytes(all + row * size),
                                        filters);
    }
  };
};

/// int16. Sums have 64 bits, and are rounded once, with a mantissa of 15. With an int32 bias they
/// are rescaled as int8's are instead.
struct MixedHalfwords {
  static constexpr Index width = ChannelBlock::width;

  struct Block {
    std::int32_t start[width];
    std::int32_t start_high[width];
    std::int32_t mantissa[width];
    std::int32_t exponent[width];
    std::int32_t is_wide[width];  ///< The first is not 0 if `round_once` will not do for any lane.
  };

  static constexpr void write(const MixedChannels& table, const FilterSources& sources,
                              Index filter, std::int64_t total, Byte* block, Index lane) noexcept {
    auto [mantissa, exponent] = table.multiplier(sources.scales, filter);
    if (table.rounds_twice == 0)
      mantissa = min_of<std::int32_t>(((mantissa >> 15) + 1) >> 1, 0x7FFF) << 16;
    if (mantissa == 0) exponent = -31;
    const auto bias = static_cast<std::int64_t>(table.start(sources.bias, filter, 0));
    const std::uint64_t start = table.start(sources.bias, filter, total);
    const std::int64_t room = std::int64_t{highest<std::int32_t>} - table.reach;
    store_word(block + 4 * lane, static_cast<std::int32_t>(start));
    store_word(block + 4 * (width + lane), static_cast<std::int32_t>(start >> 32));
    store_word(block + 4 * (2 * width + lane), mantissa);
    store_word(block + 4 * (3 * width + lane), exponent);
    store_word(block + 4 * (4 * width + lane), 0);
    if (exponent > -2 || bias >= room || bias <= -room) store_word(block + 16 * width, 1);
  }

  static void finish(const MixedArithmetic& given, const MixedTensors& operands,
                     const MixedSums& given_sums) noexcept {
    const MixedArithmetic arithmetic =
        given;  // Copies, which no store can be suspected of changing.
    const MixedSums sums = given_sums;
    const auto& [zero_point, low, high] = arithmetic.stage;
    const Ints factor = splat(static_cast<std::int32_t>(sums.factor));
    const Block* block =
        reinterpret_cast<const Block*>(operands.table) + sums.filters.begin / width;
    for (Index filter = sums.filters.begin; filter < sums.filters.end; filter += width, ++block) {
      const Index count = min_of(sums.filters.end - filter, width);
      const Ints mantissa = load_vector(block->mantissa);
      const Ints exponent = load_vector(block->exponent);
      auto* to = reinterpret_cast<std::int16_t*>(operands.output) +
                 sums.positions.begin * arithmetic.filters + filter;
      Index at = filter - sums.filters.begin;
      for (Index row = sums.positions.begin; row < sums.positions.end; ++row, at += sums.pitch) {
        Ints results = load_vector(block->start) + load_vector(sums.low + at) +
                       lane_low_product(load_vector(sums.high + at), factor);
        if (arithmetic.rounds_twice != 0)
          results = lane_rescale(results, mantissa, exponent);
        else if (block->is_wide[0] == 0)
          results = round_once(results, mantissa, exponent);
        else
          results = round_wide(*block, given_sums, at);
        results = lane_clamp(results, splat(low - zero_point), splat(high - zero_point)) +
                  splat(zero_point);
        if (count == width)
          store_narrowed(to, results);
        else
          store_narrowed_partial(to, results, count);
        step_over(to, arithmetic.filters);
      }
    }
  }

 private:
  /// For sums of 32 bits, and exponents of -2 or less. The high product's own rounding is undone.
  /// An odd number is then never halfway, so it makes no odds where the shift sends halves.
  WINDROW_INLINE static Ints round_once(Ints sums, Ints mantissa, Ints exponent) noexcept {
    const Ints one = splat<std::int32_t>(1);
    const Ints floor =
        lane_high_product(sums, mantissa) - (lane_low_product(sums, mantissa) >> 30 & one);
    return lane_rounding_shift(floor | one, splat<std::int32_t>(0) - exponent);
  }

  /// For any sums. Their product with the mantissa wraps.
  WINDROW_NOINLINE static Ints round_wide(const Block& block, const MixedSums& sums,
                                          Index at) noexcept {
    const auto bits = [](std::int64_t value) { return static_cast<std::uint64_t>(value); };
    std::int32_t results[width];
    for (Index lane = 0; lane < width; ++lane) {
      const std::uint64_t sum =
          (bits(block.start_high[lane]) << 32) + static_cast<std::uint32_t>(block.start[lane]) +
          bits(sums.low[at + lane]) + bits(sums.high[at + lane]) * bits(sums.factor);
      const std::int64_t twice =
          static_cast<std::int64_t>(sum * bits(block.mantissa[lane] >> 16)) >>
          (largest_wide_exponent - block.exponent[lane]);
      results[lane] =
          (static_cast<std::int32_t>(clamp<std::int64_t>(twice, -(1 << 20), 1 << 20)) + 1) >> 1;
    }
    return load_vector(results);
  }
};

/// Floats, for dynamic range.
struct MixedFloats {
  static constexpr Index width = ChannelBlock::width;

  struct Block {
    std::int32_t start[width];
    std::int32_t total[width];  ///< What each step of a block's zero point adds to the sum.
    float scale[width];
    float bias[width];
  };

  static constexpr void write(const MixedChannels& table, const FilterSources& sources,
                              Index filter, std::int64_t total, Byte* block, Index lane) noexcept {
    const float scale = table.numbers.scales.with(sources.scales).of(filter);
    store_word(block + 4 * lane, static_cast<std::int32_t>(table.start(nullptr, filter, total)));
    store_word(block + 4 * (width + lane), static_cast<std::int32_t>(total));
    store_word(block + 4 * (2 * width + lane), __builtin_bit_cast(std::int32_t, scale));
    store_word(block + 4 * (3 * width + lane),
               is_given(sources.bias) ? load<std::int32_t>(sources.bias + 4 * filter) : 0);
  }

  static void finish(const MixedArithmetic& given, const MixedTensors& operands,
                     const MixedSums& given_sums) noexcept {
    const MixedArithmetic arithmetic = given;
    const MixedSums sums = given_sums;
    const Floats low = splat(arithmetic.bounds.low);
    const Floats high = splat(arithmetic.bounds.high);
    for (Index first = sums.positions.begin; first < sums.positions.end;) {
      const Index number = first / arithmetic.block_positions;
      const Index end = min_of((number + 1) * arithmetic.block_positions, sums.positions.end);
      const Quantization input = operands.blocks[number];
      for (Index filter = sums.filters.begin; filter < sums.filters.end; filter += width) {
        const Block& block = reinterpret_cast<const Block*>(operands.table)[filter / width];
        const Ints start =
            load_vector(block.start) - splat(input.zero_point) * load_vector(block.total);
        const Floats scale = splat(input.scale) * load_vector(block.scale);
        const Floats bias = load_vector(block.bias);
        const Index bytes = 4 * min_of(sums.filters.end - filter, width);
        auto* const to = reinterpret_cast<float*>(operands.output) + filter;
        const std::int32_t* const from = sums.low + (filter - sums.filters.begin);
        for (Index row = first; row < end; ++row) {
          const Ints sum = load_vector(from + (row - sums.positions.begin) * sums.pitch) + start;
          const Floats results = lane_clamp(multiply_add(to_floats(sum), scale, bias), low, high);
          store_pieces<register_bytes, 1>(to + row * arithmetic.filters, 0, as_bytes(results),
                                          bytes);
        }
      }
      first = end;
    }
  }
};

/// For a layer whose input and result are of type `T`.
template <typename T>
using MixedResults =
    std::conditional_t<std::is_same_v<T, float>, MixedFloats,
                       std::conditional_t<sizeof(T) == 1, MixedBytes, MixedHalfwords>>;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
