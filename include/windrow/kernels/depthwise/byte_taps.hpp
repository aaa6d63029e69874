/// \file
/// An int8 depthwise convolution through products of bytes: the rows under four taps are
/// interleaved, so that one instruction does all four.
///
/// The band is staged so that neighbouring results read neighbouring bytes under every tap. A
/// register then takes whatever follows in a row of the output: part of a pixel, or several pixels.
#pragma once

#include <windrow/kernels/convolution/channel_table.hpp>
#include <windrow/kernels/depthwise/spans.hpp>
#include <windrow/simd/lane_products.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Which taps share a product: the three of a filter row, or else any four in turn.
struct TapGroups {
  Index taps;
  Index size;

  static constexpr TapGroups of(const SlidingWindow& window) noexcept {
    return {window.taps(), window.x.taps == 3 && window.y.taps == 3 ? 3 : 4};
  }
  [[nodiscard]] constexpr Index count() const noexcept { return ceil_div(taps, size); }
};

/// The recipe of the weights: for each register of a span, each group of taps, interleaved.
struct InterleavedTaps {
  static constexpr FilterSources::Use reads{.weights = true};

  TapGroups groups;
  Index channels;
  Index registers;

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {registers * groups.count(), 4 * register_bytes};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range units) const noexcept {
    for (Index unit = units.begin; unit < units.end; ++unit) {
      const Index tap = unit % groups.count() * groups.size;
      const Index present = min_of(groups.size, groups.taps - tap);
      const Index first = unit / groups.count() * register_bytes;
      for (Index part = 0; part < 4; ++part)
        for (Index lane = 0; lane < ChannelBlock::width; ++lane) {
          const Index at = tap * channels + (first + byte_of_lane(part, lane)) % channels;
          for (Index i = 0; i < 4; ++i)
            *out++ = i < present ? sources.weights[at + i * channels] : Byte{0};
        }
    }
  }
};

/// The recipe of four `ChannelBlock` for each register of a span.
struct InterleavedTable {
  static constexpr FilterSources::Use reads{true, true, true};

  ChannelNumbers numbers;
  Index taps;
  Index channels;
  Index registers;

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {4 * registers, sizeof(ChannelBlock), taps};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range blocks) const noexcept {
    for (Index block = blocks.begin; block < blocks.end; ++block, out += sizeof(ChannelBlock))
      for (Index lane = 0; lane < ChannelBlock::width; ++lane) {
        const Index channel =
            (block / 4 * register_bytes + byte_of_lane(block % 4, lane)) % channels;
        numbers.write(sources, channel, {sources.weights + channel, taps, channels}, out, lane);
      }
  }
};

template <typename Steps>
class ByteTaps : public Spans<std::int8_t, Steps> {
  using Staged = typename Steps::Staged;
  using Layout = Spans<std::int8_t, Steps>;

 public:
  using Element = std::int8_t;

  static constexpr InterleavedTaps packing(const FilterLayer& layer) noexcept {
    return {TapGroups::of(layer.problem.window), layer.problem.filters, Layout{layer}.registers()};
  }

  static constexpr InterleavedTable table(const FilterLayer& layer) noexcept {
    return {ChannelNumbers::of(layer.numbers, staging_offset<Steps>), layer.problem.window.taps(),
            layer.problem.filters, Layout{layer}.registers()};
  }

  constexpr explicit ByteTaps(const FilterLayer& layer) noexcept
      : Layout{layer}, arithmetic_{layer.numbers.integers} {}

  void run(const FilterOperands<Element>& operands, Byte* scratch, Range rows) const noexcept {
    const WindowAxis& y = this->shape().window.y;
    const TapGroups groups = TapGroups::of(this->shape().window);
    const auto& [zero_point, low, high] = arithmetic_.stage;
    const ByteResults results{zero_point, low, high};
    const Index count = groups.count();
    const bool slides = groups.size == 3 && y.dilation == 1 && y.stride <= 2;
    this->for_each_line(
        operands, arithmetic_.input_zero_point, scratch, rows, [&](const Line& line) {
          const Constants constants{
              results, reinterpret_cast<const ChannelBlock*>(operands.table) + 4 * line.index,
              operands.weights + line.index * count * 4 * register_bytes};
          if (slides && line.is_column)
            return y.stride == 1 ? slide<1>(line, constants) : slide<2>(line, constants);
          any_taps(line, groups, constants);
        });
  }

 private:
  using Line = typename Layout::Line;
  using Sum = typename Steps::Sum;

  /// Of one register of a span.
  struct Constants {
    ByteResults results;
    const ChannelBlock* blocks;
    const Element* weights;
  };

  /// The inputs under one group of taps, interleaved.
  struct Group {
    typename Steps::Operand parts[4];

    WINDROW_INLINE static Group at(const Staged* from, Index a, Index b, Index c,
                                   Index d) noexcept {
      const auto* const bytes = reinterpret_cast<const Element*>(from);
      Group group{{Steps::load(bytes + a), Steps::load(bytes + b), Steps::load(bytes + c),
                   Steps::load(bytes + d)}};
      interleave_bytes(group.parts);
      return group;
    }

    WINDROW_INLINE static Group of_weights(const Element* from) noexcept {
      constexpr Index step = register_bytes;
      return {{Steps::load(from), Steps::load(from + step), Steps::load(from + 2 * step),
               Steps::load(from + 3 * step)}};
    }
  };

  struct Sums {
    Sum parts[4];

    WINDROW_INLINE explicit Sums(const ChannelBlock* blocks) noexcept {
      WINDROW_UNROLLED
      for (Index i = 0; i < 4; ++i) parts[i] = Steps::from_lanes(load_vector(blocks[i].start));
    }

    WINDROW_INLINE void add(const Group& inputs, const Group& weights) noexcept {
      WINDROW_UNROLLED
      for (Index i = 0; i < 4; ++i)
        parts[i] = Steps::accumulate(parts[i], inputs.parts[i], weights.parts[i]);
    }

    WINDROW_INLINE void write(const Constants& constants, bool quick, Element* to,
                              Index width) const noexcept {
      Ints all[]{Steps::to_lanes(parts[0]), Steps::to_lanes(parts[1]), Steps::to_lanes(parts[2]),
                 Steps::to_lanes(parts[3])};
      rescale_tile<4, 4>(constants.blocks, quick, all);
      store_pieces<register_bytes, 1>(
          to, 0, constants.results.narrow(all[0], all[1], all[2], all[3]), width);
    }
  };

  /// Goes down a column with a 3 x 3 filter, and interleaves each row only once.
  template <Index stride>
  [[gnu::flatten]] WINDROW_NOINLINE static void slide(const Line& given,
                                                      const Constants& shared) noexcept {
    if (!shared.blocks->are_quick(4)) return any_taps(given, {9, 3}, shared);
    Line line = given;  // Copies, which a store of bytes cannot be suspected of changing.
    const Constants constants = shared;
    const Index second = line.taps[1];
    const Index third = line.taps[2];
    const Index pitch = line.taps[3];
    const auto next_row = [&] {
      const Group group = Group::at(line.input, 0, second, third, third);
      step_over(line.input, pitch);
      return group;
    };
    const Group weights[]{Group::of_weights(constants.weights),
                          Group::of_weights(constants.weights + 4 * register_bytes),
                          Group::of_weights(constants.weights + 8 * register_bytes)};
    Group top = next_row();
    Group middle = stride == 1 ? next_row() : top;
    do {
      Sums sums{constants.blocks};
      sums.add(top, weights[0]);
      if constexpr (stride == 2) middle = next_row();
      sums.add(middle, weights[1]);
      top = middle;
      middle = next_row();
      sums.add(middle, weights[2]);
      if constexpr (stride == 2) top = middle;
      sums.write(constants, true, line.output, line.width);
      step_over(line.output, line.output_step);
    } while (--line.count != 0);
  }

  [[gnu::flatten]] WINDROW_NOINLINE static void any_taps(const Line& given, TapGroups groups,
                                                         const Constants& shared) noexcept {
    Line line = given;
    const Constants constants = shared;
    const bool quick = constants.blocks->are_quick(4);
    do {
      Sums sums{constants.blocks};
      const Element* weights = constants.weights;
      for (const Index* tap = line.taps; tap < line.taps + groups.taps; tap += groups.size) {
        sums.add(Group::at(line.input, tap[0], tap[1], tap[2], tap[3]), Group::of_weights(weights));
        weights += 4 * register_bytes;
      }
      sums.write(constants, quick, line.output, line.width);
      step_over(line.input, line.input_step);
      step_over(line.output, line.output_step);
    } while (--line.count != 0);
  }

  FilterArithmetic<Element> arithmetic_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
