/// \file
/// Plans a filter of any kind, in any number of groups. `plan_filter` remains for plain float and
/// int8 layers, so that a program with only those links nothing of this.
#pragma once

#include <windrow/kernels/convolution/mixed/kind.hpp>
#include <windrow/ops/filter/half_weights.hpp>
#include <windrow/ops/filter/kernel_table.hpp>
#include <windrow/ops/filter/repetition.hpp>

namespace windrow::detail {

/// A node on its way to a step. Its operands may be any views, but each has its groups outermost.
struct GeneralFilter {
  Value input;
  Value weights;
  Value bias;
  Value scales{};
  Value halves{};      ///< The `weights` as float16, if the file has them so.
  MixedLayer layer{};  ///< Of one group.
  Index groups = 1;
  /// Whether the groups are a batch of matrices, which share their scales. If not, they are slices
  /// of an image's channels, which for dynamic range are quantised together.
  bool is_batch = false;
  bool is_asymmetric = false;  ///< For dynamic range.

  [[nodiscard]] constexpr Parted parted(const Value& value) const noexcept {
    return {value, groups};
  }
  /// For the bias or the scales.
  [[nodiscard]] constexpr Parted by_filter(const Value& value) const noexcept {
    return {value, is_batch ? 1 : groups};
  }
};

/// A row of a kernel table. The result has the input's type.
struct GeneralKernel {
  DataType input;
  DataType weights;
  bool (*suits)(const MixedLayer&);
  /// Adds the recipes and the steps that write `output`. All operands are dense.
  void (*add_steps)(Planner&, const GeneralFilter&, const Value& output);
};

using GeneralKernels = std::span<const GeneralKernel>;

constexpr bool has_kind(GeneralKernels kernels, DataType input, DataType weights) noexcept {
  for (const GeneralKernel& kernel : kernels)
    if (kernel.input == input && kernel.weights == weights) return true;
  return false;
}

/// Whether a node with an input and weights, in that order, is not for `plan_filter`.
constexpr bool needs_general_filter(const Planner& planner, GeneralKernels kernels) noexcept {
  const DataType type = planner.input(0).type;
  const Value& weights = planner.input(1);
  if (type != DataType::Float32 && type != DataType::Int8) return true;
  if (weights.type == type && weights.quantization.zero_point == 0)
    return type == DataType::Float32 && has_kind(kernels, type, type) &&
           half_weights(planner).present();
  return has_kind(kernels, type, weights.type == DataType::Int4 ? DataType::Int8 : weights.type);
}

/// The recipe of int4 weights as int8. A unit of work is one of their bytes.
constexpr void fill_unpacked(const Call& call) noexcept {
  const Byte* from = call.inputs[0] + call.begin;
  for (Byte *to = call.output, *const end = to + 2 * (call.end - call.begin); to != end; to += 2)
    to[0] = static_cast<Byte>(((*from & 15) ^ 8) - 8),
    to[1] = static_cast<Byte>((*from++ >> 4 ^ 8) - 8);
}

/// The same as a step.
inline void run_unpacked(const Call& call) noexcept {
  Call from_start = call;
  from_start.output += 2 * call.begin;
  fill_unpacked(from_start);
}

/// The same view of int4 `weights`, as int8. It is made once, or else in the arena for `each_run`.
constexpr Value unpacked(Planner& planner, const Value& weights, bool each_run = false) noexcept {
  if (weights.type != DataType::Int4) return weights;
  const Index bytes = weights.place.buffer_bytes;
  Value result = each_run ? planner.allocate({DataType::Int8, {bytes, 2}})
                          : planner.derive(fill_unpacked, NoDescriptor{}, weights, bytes, 2);
  if (each_run) planner.add_step(run_unpacked, NoDescriptor{}, weights, result, {bytes, 4});
  result.type = DataType::Int8;
  result.quantization = weights.quantization;
  result.layout = weights.layout;
  return result;
}

/// What a node's arithmetic depends on, besides its operands.
struct FilterOptions {
  Index filters;      ///< In all groups.
  Index filter_axis;  ///< Where the file has the weights' output channels.
  Activation activation = Activation::None;
  BiasUse bias = BiasUse::IfPresent;
  bool is_product = false;  ///< For FULLY_CONNECTED and BATCH_MATMUL.
};

/// Checks a node's types and quantisation, and fills the numbers of a `GeneralFilter`.
class FilterReader {
 public:
  constexpr FilterReader(Planner& planner, const FilterOptions& options,
                         GeneralFilter& filter) noexcept
      : planner_{planner}, options_{options}, filter_{filter}, layer_{filter.layer} {}

  [[gnu::cold]] WINDROW_NOINLINE constexpr Status read(GeneralKernels kernels) noexcept {
    WINDROW_TRY(read_types(kernels));
    WINDROW_TRY(read_bias());
    layer_.arithmetic.bounds = layer_.numbers.floats.bounds = bounds_of<float>(options_.activation);
    if (layer_.weights == DataType::Float32) return {};
    WINDROW_TRY(read_weights());
    switch (filter_.input.type) {
      case DataType::Float32: return read_dynamic_range();
      case DataType::Int16: return read_halfwords();
      default: return read_bytes();
    }
  }

 private:
  [[gnu::cold]] constexpr Status read_types(GeneralKernels kernels) noexcept {
    const DataType type = filter_.input.type;
    Value& weights = filter_.weights;
    if (!has_kind(kernels, type, DataType::Int4) || !is_dense(weights.layout) ||
        (filter_.groups > 1 && weights.size() / filter_.groups % 2 != 0))
      weights = unpacked(planner_, weights);
    layer_.input = type == DataType::Float32 ? DataType::Int8 : type;
    layer_.weights = weights.type;
    if (has_kind(kernels, type, weights.type))
      return expect_type(Subject::Output, planner_.declared_output().type, type);
    for (const GeneralKernel& kernel : kernels)
      if (kernel.input == type) return expect_type(Subject::Weights, weights.type, kernel.weights);
    return Status{Error::UnsupportedType}.given(type);
  }

  [[gnu::cold]] constexpr Status read_bias() noexcept {
    Value& bias = filter_.bias;
    if (options_.bias == BiasUse::Ignored) bias = absent;
    if (options_.bias == BiasUse::Required && !bias.present())
      return Status{Error::Missing, Subject::Bias};
    const bool is_narrow =
        bias.present() ? bias.type == DataType::Int32 : options_.bias == BiasUse::Int32IfPresent;
    layer_.bias = filter_.input.type == DataType::Float32               ? DataType::Float32
                  : filter_.input.type == DataType::Int16 && !is_narrow ? DataType::Int64
                                                                        : DataType::Int32;
    if (!bias.present()) return {};
    WINDROW_TRY(expect_type(Subject::Bias, bias.type, layer_.bias));
    if (bias.size() == options_.filters) return {};
    return Status{Error::ElementCountMismatch, Subject::Bias}.expecting(options_.filters,
                                                                        bias.size());
  }

  [[gnu::cold]] constexpr Status read_weights() noexcept {
    const auto [scale, zero_point] = filter_.weights.quantization;
    const bool has_offset = layer_.input == filter_.input.type && size_of(layer_.input) == 1;
    const std::int32_t least = layer_.weights == DataType::UInt8 ? 0 : -128;
    if (zero_point != 0 && (!has_offset || zero_point < least || zero_point > least + 255))
      return Status{Error::Unsupported, Subject::ZeroPoint}.in_slot(1).given(zero_point);
    layer_.arithmetic.weights_zero_point = zero_point;
    layer_.arithmetic.input_zero_point = filter_.input.quantization.zero_point;

    const Planner::ChannelScales each = planner_.channel_scales(1);
    const bool is_one = !each.values.present();
    if (!is_one && (each.axis != options_.filter_axis || each.values.extent(0) != options_.filters))
      return Status{Error::Unsupported, Subject::PerChannelScales}.on_axis(each.axis);
    filter_.scales = each.values;
    layer_.numbers.scales = {filter_.input.quantization.scale,
                             planner_.declared_output().quantization.scale, scale, each.data,
                             is_one && (options_.is_product || layer_.input == DataType::UInt8)};
    return {};
  }

  [[gnu::cold]] constexpr Status read_dynamic_range() noexcept {
    FilterScales& scales = layer_.numbers.scales;
    scales.input = scales.output = 1;
    layer_.arithmetic.input_zero_point = 0;
    return scales.largest_multiplier(options_.filters).status();
  }

  /// uint8 is checked as the int8 that it is once its top bit is flipped.
  [[gnu::cold]] constexpr Status read_bytes() noexcept {
    const std::int32_t flip = layer_.input == DataType::UInt8 ? 128 : 0;
    Quantization input = filter_.input.quantization;
    Quantization output = planner_.declared_output().quantization;
    if (flip != 0) {
      WINDROW_TRY(check_quantization<std::uint8_t>(input, Subject::Input));
      WINDROW_TRY(check_quantization<std::uint8_t>(output, Subject::Output));
    }
    input.zero_point -= flip;
    output.zero_point -= flip;
    WINDROW_TRY(layer_.numbers.quantize(input, output, options_.filters, options_.activation));
    layer_.arithmetic.stage = layer_.numbers.integers.stage;
    layer_.arithmetic.flip = flip;
    return {};
  }

  [[gnu::cold]] constexpr Status read_halfwords() noexcept {
    const Quantization input = filter_.input.quantization;
    const Quantization output = planner_.declared_output().quantization;
    // The converter gives a recurrent cell's first state, of zeros, the scale 0, and the weights
    // that read it infinite ones. In TensorFlow Lite every multiplier is then 0, at later steps
    // too.
    const Byte* const scales = layer_.numbers.scales.per_channel;
    bool are_infinite = filter_.scales.present();
    for (Index i = 0; are_infinite && i < filter_.scales.extent(0); ++i)
      are_infinite = load<std::uint32_t>(scales + 4 * i) == 0x7F800000;
    if (are_infinite || (input.scale == 0 && filter_.input.is_constant())) {
      layer_.numbers.scales = {.input = 0, .output = output.scale, .weights = 1};
      filter_.scales = absent;
    } else {
      WINDROW_TRY(check_quantization<std::int16_t>(input, Subject::Input));
    }
    WINDROW_TRY(check_quantization<std::int16_t>(output, Subject::Output));
    if (input.zero_point != 0)
      return Status{Error::Unsupported, Subject::ZeroPoint}.in_slot(0).given(input.zero_point);
    const auto [low, high] = quantized_bounds<std::int16_t>(options_.activation, output);
    layer_.arithmetic.stage = {output.zero_point, low, high};
    // Arm NN's bias is always int32, and its sums do not wrap.
    layer_.arithmetic.rounds_twice = layer_.bias == DataType::Int32 && !planner_.is_armnn() ? 1 : 0;
    const auto largest = layer_.numbers.scales.largest_multiplier(options_.filters);
    WINDROW_TRY(largest);
    if (layer_.arithmetic.rounds_twice != 0 || largest->exponent <= largest_wide_exponent)
      return {};
    return Status{Error::BadScale, Subject::Output};
  }

  Planner& planner_;
  const FilterOptions& options_;
  GeneralFilter& filter_;
  MixedLayer& layer_;
};

/// Adds the steps of a `filter` that a `FilterReader` has read, with the first of the `kernels`
/// that suits its `problem`. The result has `shape`. For dynamic range, `block` positions are
/// quantised together.
[[gnu::cold]] WINDROW_NOINLINE constexpr Result<Value> add_general_filter(
    Planner& planner, GeneralFilter& filter, const Convolution& problem, Index block,
    const Shape& shape, GeneralKernels kernels) noexcept {
  const Value output = planner.allocate(shape);
  WINDROW_TRY(planner.status());
  if (output.size() == 0) return output;
  if (share_memory(filter.weights, planner.input(1)) && is_dense(filter.weights.layout) &&
      filter.weights.size() == planner.input(1).size())
    filter.halves = half_weights(planner);
  for (Value* operand : {&filter.input, &filter.weights, &filter.bias})
    *operand = planner.dense(*operand);
  WINDROW_TRY(planner.status());

  const bool is_float = filter.input.type == DataType::Float32;
  MixedLayer& layer = filter.layer;
  // int8's own methods are the quicker by far, so a layer that is mostly data unpacks for them.
  if (layer.weights == DataType::Int4 && filter.input.type == DataType::Int8 &&
      layer.arithmetic.weights_zero_point == 0 && filter.weights.size() <= output.size()) {
    filter.weights = unpacked(planner, filter.weights, true);
    layer.weights = DataType::Int8;
  }
  layer.problem = problem;
  layer.arithmetic.filters = problem.filters;
  layer.arithmetic.block_positions = is_float ? block : 0;
  // Weights that are computed are packed on each run, which takes a few positions to repay.
  layer.repacks = planner.repack_weights() && (filter.weights.is_constant() ||
                                               problem.window.positions() >= (is_float ? 16 : 4));
  for (const GeneralKernel& kernel : kernels)
    if (kernel.input == filter.input.type && kernel.weights == layer.weights &&
        kernel.suits(layer)) {
      kernel.add_steps(planner, filter, output);
      WINDROW_TRY(planner.status());
      return output;
    }
  if (const std::int32_t zero_point = layer.arithmetic.weights_zero_point; zero_point != 0)
    return Status{Error::Unsupported, Subject::ZeroPoint}.in_slot(1).given(zero_point);
  return Status{Error::TooLarge, Subject::Filter}.given(problem.window.taps());
}

/// `plan_filter`, for a node of any kind. `is_asymmetric` is for dynamic range.
[[gnu::cold]] WINDROW_NOINLINE constexpr Status plan_general_filter(
    Planner& planner, const FilterNode& node, bool is_asymmetric, GeneralKernels kernels) noexcept {
  const auto& [problem, shape] = node.layer;
  GeneralFilter filter{.input = node.input,
                       .weights = node.weights,
                       .bias = planner.input(2),
                       .is_asymmetric = is_asymmetric};
  const FilterOptions options{problem.filters, node.filter_axis, node.activation, node.bias,
                              node.fully_connected};
  WINDROW_TRY(FilterReader(planner, options, filter).read(kernels));
  const Index block = node.fully_connected ? 1 : shape[1] * shape[2];
  const Result<Value> output = add_general_filter(planner, filter, problem, block, shape, kernels);
  WINDROW_TRY(output);
  return node.channels_first ? set_channels_first(planner, *output) : planner.set_output(*output);
}

}  // namespace windrow::detail
