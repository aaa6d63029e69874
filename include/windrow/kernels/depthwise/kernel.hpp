/// \file
/// The depthwise kernels, and the choice among them. Each reads weights as a file has them.
#pragma once

#include <windrow/kernels/convolution/arithmetic.hpp>
#include <windrow/kernels/depthwise/ends.hpp>
#include <windrow/kernels/depthwise/tiles.hpp>
#include <windrow/kernels/depthwise/widened_bands.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
struct DepthwisePlan {
  DepthwiseShape shape;
  FilterArithmetic<T> arithmetic;
};

/// `shared` is as in `DepthwiseTiles`.
template <typename Products, bool shared>
struct FloatDepthwise {
  using Ends = FloatEnds<Products>;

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
  using Ends = Int8Ends<Products, Rescale>;
  using Block = DepthwiseBlock<Products::width>;
  static constexpr Index width = Products::width;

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
      for (Index i = 0; i < width; ++i, ++channel)
        Block::write(out, Products::slot_of(i),
                     is_given(bias) ? load<std::int32_t>(bias + 4 * channel) : 0,
                     scales.multiplier(scales.of(channel)));
    }
  }

  static constexpr Index scratch_bytes(const DepthwiseShape& shape) noexcept {
    return Ends::in_floats ? WidenedBands{shape}.scratch_bytes() : 0;
  }

  static void run(const DepthwisePlan<std::int8_t>& plan,
                  const DepthwiseOperands<std::int8_t>& operands, Range rows) noexcept {
    using Tiles = DepthwiseTiles<Products, shared, Ends>;
    const DepthwiseShape& shape = plan.shape;
    const Ends ends{reinterpret_cast<const Block*>(operands.constants),
                    plan.arithmetic.input_zero_point, plan.arithmetic.stage};
    if constexpr (Ends::in_floats) {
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
