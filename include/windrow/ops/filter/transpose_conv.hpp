/// \file
/// TRANSPOSE_CONV, as an ordinary convolution at stride 1. Results whose coordinates are equal
/// modulo the stride use the same taps, so each such phase gets filters of its own. Their results
/// are then interleaved.
#pragma once

#include <windrow/ops/filter/convolution_step.hpp>

namespace windrow {

/// The options of TRANSPOSE_CONV.
struct TransposeConvDescriptor {
  Padding padding{};  ///< That of the CONV_2D whose input has this result's shape.
  Size2d stride{};
  Activation activation = Activation::None;

  /// \cond
  detail::BiasUse bias = detail::BiasUse::IfPresent;
  std::int16_t channels_first = 0;
  /// \endcond
};

namespace detail {

/// One axis of a transposed convolution.
struct Upsampling {
  Index taps;
  Index stride;
  Index before;  ///< Results that are cut off.
  Index output;

  static constexpr Result<Upsampling> of(Index output, Index taps, Index stride, Index before,
                                         Padding::Mode mode) noexcept {
    const auto same = slide(WindowAxis{output, 0, taps, stride, 1, 0, 0}, Padding::Mode::Same);
    WINDROW_TRY(same);
    if (mode == Padding::Mode::Same) before = same->before;
    if (before < 0 || before > max_bytes / 4)
      return Status{Error::OutOfRange, Subject::Padding}.given(before);
    // A longer stride would only add phases that are cut off.
    return Upsampling{taps, clamp<Index>(before + output, 1, stride), before, output};
  }

  [[nodiscard]] constexpr Index phase_taps() const noexcept { return ceil_div(taps, stride); }

  /// Of the ordinary convolution.
  [[nodiscard]] constexpr WindowAxis window(Index input) const noexcept {
    const Index positions = ceil_div(before + output, stride);
    return {input,
            positions,
            phase_taps(),
            1,
            1,
            phase_taps() - 1,
            max_of<Index>(positions - input, 0)};
  }

  /// Which of the file's taps that convolution has here. It may lie past their end.
  [[nodiscard]] constexpr Index source(Index phase, Index tap) const noexcept {
    return phase + (phase_taps() - 1 - tap) * stride;
  }
};

/// The recipe of that convolution's weights. A unit of work is one tap of one filter.
struct PhaseWeights {
  Upsampling y;
  Upsampling x;
  Index filters;
  Index tap_bytes;
  Index zero;  ///< The byte that stands for a weight of 0.

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {y.stride * x.stride * filters * y.phase_taps() * x.phase_taps(), tap_bytes};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range taps) const noexcept {
    for (Index tap = taps.begin; tap < taps.end; ++tap, out += tap_bytes) {
      const Index filter = tap / x.phase_taps() / y.phase_taps();
      const Index phase = filter / filters;
      const Index row = y.source(phase / x.stride, tap / x.phase_taps() % y.phase_taps());
      const Index column = x.source(phase % x.stride, tap % x.phase_taps());
      if (row < y.taps && column < x.taps) {
        const Byte* const from =
            sources.weights + ((filter % filters * y.taps + row) * x.taps + column) * tap_bytes;
        for (Index i = 0; i < tap_bytes; ++i) out[i] = from[i];
      } else {
        for (Index i = 0; i < tap_bytes; ++i) out[i] = static_cast<Byte>(zero);
      }
    }
  }
};

/// The recipe of a plain copy.
struct CopiedBytes {
  Index bytes;

  [[nodiscard]] constexpr RecipeSize size() const noexcept { return {bytes, 1}; }
  static constexpr void fill(const FilterSources& sources, Byte* out, Range part) noexcept {
    for (Index i = part.begin; i < part.end; ++i) *out++ = sources.weights[i];
  }
};

/// Gives the filter the weights, the bias and the scales of all phases.
[[gnu::cold]] constexpr void split_into_phases(Planner& planner, const Upsampling& y,
                                               const Upsampling& x, const Shape& shape,
                                               GeneralFilter& filter) noexcept {
  const Value weights = planner.dense(filter.weights);
  const PhaseWeights recipe{y, x, weights.extent(0), shape[3] * size_of(weights.type),
                            weights.quantization.zero_point};
  filter.weights = as_tensor(derive_parts(planner, repeated<fill_filter_recipe<PhaseWeights>>,
                                          recipe, 1, {{absent}, {absent}, {weights}}),
                             weights.type, shape, weights.quantization);
  for (Value* each : {&filter.bias, &filter.scales}) {
    if (!each->present()) continue;
    const Value one = planner.dense(*each);
    const Index phases = y.stride * x.stride;
    *each = as_tensor(derive_parts(planner, repeated<fill_filter_recipe<CopiedBytes>>,
                                   CopiedBytes{one.size() * size_of(one.type)}, phases,
                                   {{absent}, {absent}, {one}}),
                      one.type, {phases, one.size()});
  }
}

/// As NHWC. An Arm NN layer has no operand that gives it.
[[gnu::cold]] constexpr Result<Shape> upsampled_shape(const Planner& planner,
                                                      const TransposeConvDescriptor& options,
                                                      const Value& input,
                                                      const Value& weights) noexcept {
  Shape shape{input.extent(0), 0, 0, weights.extent(0)};
  if (planner.is_armnn()) {
    const auto extent = [&](Index axis, std::int64_t stride, std::int64_t before,
                            std::int64_t after) {
      const std::int64_t steps =
          min_of<std::int64_t>(input.extent(axis) - 1, highest<std::int32_t>);
      return nearest_value<Index>(steps * stride + weights.extent(axis) - before - after);
    };
    shape[1] = extent(1, options.stride.height, options.padding.top, options.padding.bottom);
    shape[2] = extent(2, options.stride.width, options.padding.left, options.padding.right);
    return shape;
  }
  const Result<IndexList> given = planner.integers(0);
  WINDROW_TRY(given);
  WINDROW_TRY(expect_count(Subject::Shape, given->size(), 4));
  shape[1] = (*given)[1];
  shape[2] = (*given)[2];
  WINDROW_TRY(expect_shape(Subject::Shape, to_shape(*given), shape));
  return shape;
}

[[gnu::cold]] constexpr Status plan_transpose_conv(Planner& planner,
                                                   GeneralKernels kernels) noexcept {
  const auto options = planner.descriptor<TransposeConvDescriptor>();
  const auto channels_last = [&](const Value& value) {
    return options.channels_first != 0 && value.rank() == 4 ? value.transposed(nchw_to_nhwc)
                                                            : value;
  };
  const bool is_armnn = planner.is_armnn();
  GeneralFilter filter{.input = channels_last(planner.input(is_armnn ? 0 : 2)),
                       .weights = unpacked(planner, channels_last(planner.input(1))),
                       .bias = planner.input(is_armnn ? 2 : 3),
                       .is_asymmetric = true};
  const Shape input = filter.input.shape();
  const Shape weights = filter.weights.shape();
  if (!filter.input.present()) return Status{Error::Missing, Subject::Input}.in_slot(2);
  WINDROW_TRY(check_filter_shape(input, 4, Subject::Input));
  WINDROW_TRY(check_filter_shape(weights, 4, Subject::Weights));
  if (weights[3] != input[3])
    return Status{Error::ExtentMismatch, Subject::Channels}.expecting(input[3], weights[3]);
  const Result<Shape> shape = upsampled_shape(planner, options, filter.input, filter.weights);
  WINDROW_TRY(shape);
  const Padding& padding = options.padding;
  const auto y =
      Upsampling::of((*shape)[1], weights[1], options.stride.height, padding.top, padding.mode);
  WINDROW_TRY(y);
  const auto x =
      Upsampling::of((*shape)[2], weights[2], options.stride.width, padding.left, padding.mode);
  WINDROW_TRY(x);
  const FilterOptions numbers{weights[0], 0, options.activation, options.bias};
  WINDROW_TRY(FilterReader(planner, numbers, filter).read(kernels));

  const SlidingWindow window{input[0], y->window(input[1]), x->window(input[2])};
  const Shape phased{input[0], window.y.output, window.x.output, y->stride, x->stride, weights[0]};
  WINDROW_TRY(phased.check(4));
  WINDROW_TRY(
      (Shape{y->stride, x->stride, weights[0], window.y.taps, window.x.taps, input[3]}.check(8)));
  Convolution problem{window, input[3], y->stride * x->stride * weights[0]};
  split_into_phases(planner, *y, *x, {problem.filters, window.y.taps, window.x.taps, input[3]},
                    filter);
  if (problem.is_pointwise())
    problem = Convolution::pointwise(window.positions(), problem.channels, problem.filters);
  const Result<Value> phases =
      add_general_filter(planner, filter, problem, phased[1] * phased[2], phased, kernels);
  WINDROW_TRY(phases);

  const Value whole = planner.dense(phases->transposed({0, 1, 3, 2, 4, 5}));
  BoundedLayout kept{Shape{input[0], phased[1] * y->stride, phased[2] * x->stride, weights[0]}};
  kept.set_extent(1, y->output);
  kept.set_extent(2, x->output);
  const Value output = whole.viewed(
      kept, kept.size() == 0 ? 0 : y->before * kept.stride(1) + x->before * kept.stride(2));
  return options.channels_first != 0 ? set_channels_first(planner, output)
                                     : planner.set_output(output);
}

}  // namespace detail

namespace ops {
inline namespace WINDROW_ISA {

/// TRANSPOSE_CONV, and Arm NN's TransposeConvolution2d. Takes the result's shape, OHWI weights, an
/// NHWC input and an optional bias.
struct TransposeConv {
  using Descriptor = TransposeConvDescriptor;
  static constexpr std::size_t data_slot =
      2;  ///< The input that a built result is like by default.
  static constexpr Signature signature{.name = "TRANSPOSE_CONV",
                                       .builtin = Builtin::TransposeConv,
                                       .layers = {ArmnnLayer::TransposeConvolution2d},
                                       .min_inputs = 2,
                                       .max_inputs = 4,
                                       .weights_slot = 1};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::transpose_conv);
    const auto number = [&](int slot) { return read_field<std::int32_t>(options, slot); };
    if (node.is_armnn()) {
      namespace slot = armnn::transpose_conv;
      const auto layout = read_field<std::int8_t>(options, slot::layout, 1);
      if (layout != 0 && layout != 1)
        return Status{Error::Unsupported, Subject::DataLayout}.given(layout);
      return node.store(Descriptor{.padding = {number(slot::top), number(slot::bottom),
                                               number(slot::left), number(slot::right)},
                                   .stride = {number(slot::stride_y), number(slot::stride_x)},
                                   .bias = read_bias_use(options, slot::has_bias),
                                   .channels_first = layout});
    }
    const auto padding = read_field<std::int8_t>(options, tflite::window::padding);
    if (padding != 0 && padding != 1)
      return Status{Error::Unsupported, Subject::Padding}.given(padding);
    const Result<Activation> activation =
        node.activation(options, tflite::transpose_conv::activation);
    WINDROW_TRY(activation);
    return node.store(
        Descriptor{padding == 0 ? Padding::same() : Padding::valid(),
                   {number(tflite::window::stride_y), number(tflite::window::stride_x)},
                   *activation,
                   read_bias_type(options, tflite::transpose_conv::bias_type)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_transpose_conv(planner, detail::general_convolution_kernels<set>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
