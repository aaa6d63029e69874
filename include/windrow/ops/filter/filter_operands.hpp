/// \file
/// What the operators with weights share: how files spell a window, and what their weights, bias
/// and scales must be like.
#pragma once

#include <windrow/kernels/convolution/method.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// An Arm NN layer says whether it has a bias; elsewhere the operand's presence does. A .tflite
/// node may say that the bias is int32, which decides how int16 is rounded even if there is none.
enum class BiasUse : std::int16_t { IfPresent, Int32IfPresent, Required, Ignored };

// Each read of a field takes some fifty bytes of code, so these are calls.
template <typename T>
WINDROW_NOINLINE constexpr T read_field(const fb::Table& options, int slot,
                                        T otherwise = {}) noexcept {
  return options.get<T>(slot, otherwise);
}

constexpr BiasUse read_bias_type(const fb::Table& options, int slot) noexcept {
  constexpr std::int8_t int32_code = 2;
  return read_field<std::int8_t>(options, slot) == int32_code ? BiasUse::Int32IfPresent
                                                              : BiasUse::IfPresent;
}

constexpr BiasUse read_bias_use(fb::Table armnn_options, int slot) noexcept {
  return read_field<std::int8_t>(armnn_options, slot) != 0 ? BiasUse::Required : BiasUse::Ignored;
}

/// The options of CONV_2D or DEPTHWISE_CONV_2D.
struct FilterWindow {
  Padding padding{};
  Size2d stride{};
  Size2d dilation{};
  Activation activation = Activation::None;
  BiasUse bias = BiasUse::IfPresent;
  std::int16_t channels_first = 0;  ///< Not 0 for NCHW.
};

/// `tag` is that of the builtin options, in which the two dilations follow the activation.
constexpr Result<FilterWindow> read_filter_window(const NodeReader& node, std::uint8_t tag,
                                                  int activation_slot) noexcept {
  const fb::Table options = node.options(tag);
  const auto number = [&](int slot, std::int32_t otherwise = 0) {
    return read_field<std::int32_t>(options, slot, otherwise);
  };
  if (node.is_armnn()) {
    namespace slot = armnn::conv_2d;
    const auto layout = read_field<std::int8_t>(options, slot::layout, 1);
    if (layout != 0 && layout != 1)
      return Status{Error::Unsupported, Subject::DataLayout}.given(layout);
    return FilterWindow{.padding = {number(slot::top), number(slot::bottom), number(slot::left),
                                    number(slot::right)},
                        .stride = {number(slot::stride_y), number(slot::stride_x)},
                        .dilation = {number(slot::dilation_y, 1), number(slot::dilation_x, 1)},
                        .bias = read_bias_use(options, slot::has_bias),
                        .channels_first = layout};
  }
  const auto padding = read_field<std::int8_t>(options, tflite::window::padding);
  if (padding != 0 && padding != 1)
    return Status{Error::Unsupported, Subject::Padding}.given(padding);
  const Result<Activation> activation = node.activation(options, activation_slot);
  WINDROW_TRY(activation);
  return FilterWindow{
      .padding = padding == 0 ? Padding::same() : Padding::valid(),
      .stride = {number(tflite::window::stride_y), number(tflite::window::stride_x)},
      .dilation = {number(activation_slot + 2, 1), number(activation_slot + 1, 1)},
      .activation = *activation,
      .bias = read_bias_type(options, activation_slot + 3)};
}

/// A node, with its operands seen in the order that `Convolution` has them.
struct FilterNode {
  const ConvolutionLayer& layer;
  const Value& input;
  const Value& weights;
  Index filter_axis;  ///< Where the file has the weights' output channels.
  Activation activation;
  BiasUse bias;
  bool fully_connected = false;
  bool channels_first = false;  ///< Whether the result is wanted as NCHW.
};

/// The types of a node's tensors, and how its numbers are read.
struct FilterKind {
  DataType input;
  DataType weights;
  DataType bias;
  DataType output;
  /// Checks the quantisation, and fills the numbers.
  Status (*read_numbers)(const Planner&, const FilterNode&, const Planner::ChannelScales&,
                         FilterNumbers&);
};

constexpr Status read_float_numbers(const Planner& /*planner*/, const FilterNode& node,
                                    const Planner::ChannelScales& /*each*/,
                                    FilterNumbers& numbers) noexcept {
  numbers.floats = {bounds_of<float>(node.activation)};
  return {};
}

constexpr Status read_int8_numbers(const Planner& planner, const FilterNode& node,
                                   const Planner::ChannelScales& each,
                                   FilterNumbers& numbers) noexcept {
  const Index filters = node.layer.problem.filters;
  const Quantization input = node.input.quantization;
  const Quantization weights = node.weights.quantization;
  const Quantization output = planner.declared_output().quantization;
  if (weights.zero_point != 0)
    return Status{Error::Unsupported, Subject::ZeroPoint}.in_slot(1).given(weights.zero_point);
  if (each.values.present() && (each.axis != node.filter_axis || each.values.extent(0) != filters))
    return Status{Error::Unsupported, Subject::PerChannelScales}.on_axis(each.axis);
  numbers.scales = {input.scale, output.scale, weights.scale, each.data,
                    node.fully_connected && !each.values.present()};
  return numbers.quantize(input, output, filters, node.activation);
}

inline constexpr FilterKind float_filters{DataType::Float32, DataType::Float32, DataType::Float32,
                                          DataType::Float32, read_float_numbers};
inline constexpr FilterKind int8_filters{DataType::Int8, DataType::Int8, DataType::Int32,
                                         DataType::Int8, read_int8_numbers};

}  // namespace windrow::detail
