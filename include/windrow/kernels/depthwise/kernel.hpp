/// \file
/// The depthwise kernels, and the choice among them. Each reads weights as a file has them.
#pragma once

#include <windrow/kernels/convolution/arithmetic.hpp>
#include <windrow/kernels/depthwise/tiles.hpp>
#include <windrow/kernels/depthwise/widened_bands.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
struct DepthwisePlan {
  DepthwiseShape shape;
  FilterArithmetic<T> arithmetic;
};

template <typename Products, bool shared>
struct FloatDepthwise {
  struct Ends {
    using Out = float;
    using Group = typename Products::Group;

    const float* bias;
    Bounds<float> bounds;

    static constexpr std::int32_t input_zero_point() noexcept { return 0; }

    /// Those of a group of channels, given the first group's.
    [[nodiscard]] Ends of(Index /*group*/, Index channel) const noexcept {
      return {bias != nullptr ? bias + channel : nullptr, bounds};
    }

    WINDROW_INLINE void start(Floats* sums) const noexcept {
      WINDROW_UNROLLED
      for (Index i = 0; i < Products::parts; ++i)
        sums[i] = bias != nullptr ? Group::load(bias + i * Group::width) : splat(0.0F);
    }

    template <Index pixels>
    WINDROW_INLINE void finish(Floats (&sums)[pixels][Products::parts], float* output,
                               Index step) const noexcept {
      WINDROW_UNROLLED
      for (Index pixel = 0; pixel < pixels; ++pixel) {
        WINDROW_UNROLLED
        for (Index i = 0; i < Products::parts; ++i)
          Group::store(output + pixel * step + i * Group::width,
                       lane_clamp(sums[pixel][i], splat(bounds.low), splat(bounds.high)));
      }
    }
  };

  static constexpr Index scratch_bytes(const DepthwiseShape& /*shape*/) noexcept { return 0; }

  static void run(const DepthwisePlan<float>& plan, const DepthwiseOperands<float>& operands,
                  Range rows) noexcept {
    const Ends ends{reinterpret_cast<const float*>(operands.constants), plan.arithmetic.bounds};
    for_each_image(plan.shape, operands, rows, [&](const float* input, float* output, Range part) {
      DepthwiseTiles<Products, shared, Ends>::run(plan.shape, ends, input, 0, operands.weights,
                                                  output, part);
    });
  }
};

/// If `Products` takes floats, the input is widened into scratch, a band of rows at a time.
template <typename Products, bool shared, typename Rescale>
struct Int8Depthwise {
  using Lane = typename Products::Lane;
  using Block = ChannelBlock<Products::width>;
  using Constants = LaneGroup<std::int32_t, Products::Group::width>;
  static constexpr Index width = Products::width;
  static constexpr bool widens = std::is_floating_point_v<Lane>;

  struct Ends {
    using Out = std::int8_t;

    const Block* block;
    std::int32_t zero_point;
    OutputStage stage;

    [[nodiscard]] std::int32_t input_zero_point() const noexcept { return zero_point; }

    [[nodiscard]] Ends of(Index group, Index /*channel*/) const noexcept {
      return {block + group, zero_point, stage};
    }

    WINDROW_INLINE void start(Vector<Lane>* sums) const noexcept {
      WINDROW_UNROLLED
      for (Index i = 0; i < Products::parts; ++i) {
        if constexpr (widens)
          sums[i] = splat(0.0F);  // A float cannot hold every bias.
        else
          sums[i] = Constants::load(block->bias + i * Constants::width);
      }
    }

    template <Index pixels>
    WINDROW_INLINE void finish(Vector<Lane> (&sums)[pixels][Products::parts], std::int8_t* output,
                               Index step) const noexcept {
      Ints results[pixels][Products::parts];
      WINDROW_UNROLLED
      for (Index i = 0; i < Products::parts; ++i) {
        const Index lane = i * Constants::width;
        const Rescale rescale{Constants::load(block->mantissa + lane),
                              Constants::load(block->exponent + lane)};
        WINDROW_UNROLLED
        for (Index pixel = 0; pixel < pixels; ++pixel) {
          if constexpr (widens)
            results[pixel][i] =
                rescale(lane_truncate(sums[pixel][i]) + Constants::load(block->bias + lane));
          else
            results[pixel][i] = rescale(sums[pixel][i]);
        }
      }
      const SumsStore<Products> store{stage.zero_point, stage.low, stage.high};
      WINDROW_UNROLLED
      for (Index pixel = 0; pixel < pixels; ++pixel) store(output + pixel * step, results[pixel]);
    }
  };

  /// The channel table has a `Block` for each group of channels.
  static constexpr Index table_blocks(const DepthwiseShape& shape) noexcept {
    return shared ? shape.input_channels * ceil_div(shape.multiplier, width)
                  : ceil_div(shape.input_channels, width);
  }

  /// Writes some of those `blocks`, the first of them at `out`. `bias` may be null.
  static constexpr void derive_table(const DepthwiseShape& shape, const FilterScales& scales,
                                     const Byte* bias, Byte* out, Range blocks) noexcept {
    const Index run = shared ? shape.multiplier : shape.input_channels;
    const Index per_run = ceil_div(run, width);
    for (Index block = blocks.begin; block < blocks.end; ++block, out += sizeof(Block)) {
      Index channel = block / per_run * run + min_of(block % per_run * width, run - width);
      for (Index i = 0; i < width; ++i, ++channel) {
        Multiplier multiplier = scales.multiplier(scales.of(channel));
        if (multiplier.mantissa == 0) multiplier.exponent = -31;  // So it suits either rescaler.
        store_channel<width>(out, Products::slot_of(i), folded_bias(bias, channel), multiplier);
      }
    }
  }

  static constexpr Index scratch_bytes(const DepthwiseShape& shape) noexcept {
    return widens ? WidenedBands{shape}.scratch_bytes() : 0;
  }

  static void run(const DepthwisePlan<std::int8_t>& plan,
                  const DepthwiseOperands<std::int8_t>& operands, Range rows) noexcept {
    using Tiles = DepthwiseTiles<Products, shared, Ends>;
    const DepthwiseShape& shape = plan.shape;
    const Ends ends{reinterpret_cast<const Block*>(operands.constants),
                    plan.arithmetic.input_zero_point, plan.arithmetic.stage};
    if constexpr (widens) {
      WidenedBands{shape}.run(plan.arithmetic.input_zero_point, operands, rows,
                              [&](auto... band) { Tiles::run(shape, ends, band...); });
    } else {
      for_each_image(shape, operands, rows, [&](auto* input, auto* output, Range part) {
        Tiles::run(shape, ends, input, 0, operands.weights, output, part);
      });
    }
  }
};

/// Returns `use(kernel)` for the kernel that suits `plan`, an empty object.
constexpr auto with_depthwise_kernel(const DepthwisePlan<float>& plan, const auto& use) {
  const DepthwiseShape& shape = plan.shape;
  constexpr Index width = lanes<float>;
  if constexpr (is_application_core)
    if (shape.multiplier == 1 && shape.input_channels >= 2 * width)
      return use(FloatDepthwise<LaneProducts<float, 2 * width>, false>{});
  if (shape.multiplier == 1 && shape.input_channels >= width)
    return use(FloatDepthwise<LaneProducts<float>, false>{});
  if (shape.multiplier >= width) return use(FloatDepthwise<LaneProducts<float>, true>{});
  return use(FloatDepthwise<LaneProducts<float, 1>, true>{});
}

/// The same for int8. Its table and its scratch depend on the shape alone.
constexpr auto with_depthwise_kernel(const DepthwisePlan<std::int8_t>& plan, const auto& use) {
  const DepthwiseShape& shape = plan.shape;
  const bool rectified = plan.arithmetic.rectified != 0;
  using Products = std::conditional_t<floats_multiply_faster, LaneProducts<float>, Int8Products>;
  if (!floats_multiply_faster || WidenedBands::suit(shape)) {
    if constexpr (floats_multiply_faster) {
      using Wide = LaneProducts<float, 2 * lanes<float>>;
      if (shape.multiplier == 1 && shape.input_channels >= Wide::width)
        return rectified ? use(Int8Depthwise<Wide, false, RectifiedRescaler>{})
                         : use(Int8Depthwise<Wide, false, Rescaler>{});
    }
    if (shape.multiplier == 1 && shape.input_channels >= Products::width)
      return rectified ? use(Int8Depthwise<Products, false, RectifiedRescaler>{})
                       : use(Int8Depthwise<Products, false, Rescaler>{});
    if (shape.multiplier >= Products::width) return use(Int8Depthwise<Products, true, Rescaler>{});
  }
  return use(Int8Depthwise<LaneProducts<std::int8_t, 1>, true, Rescaler>{});
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
