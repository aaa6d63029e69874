/// \file
/// What the operators with weights share: how files spell a window, and what their weights, bias
/// and scales must be like.
#pragma once

#include <windrow/kernels/convolution/requantization.hpp>
#include <windrow/kernels/sliding_window.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// An Arm NN layer says whether it has a bias; elsewhere the operand's presence does.
enum class BiasUse : std::int32_t { IfPresent, Required, Ignored };

constexpr BiasUse read_bias_use(fb::Table armnn_options, int slot) noexcept {
  return armnn_options.get<bool>(slot) ? BiasUse::Required : BiasUse::Ignored;
}

/// The options of CONV_2D or DEPTHWISE_CONV_2D.
struct FilterWindow {
  Padding padding{};
  Size2d stride{};
  Size2d dilation{};
  Activation activation = Activation::None;
  BiasUse bias = BiasUse::IfPresent;
  std::int32_t channels_first = 0;  ///< Not 0 for NCHW.
};

/// `tag` is that of the builtin options, in which the two dilations follow the activation.
constexpr Result<FilterWindow> read_filter_window(const NodeReader& node, std::uint8_t tag,
                                                  int activation_slot) noexcept {
  const fb::Table options = node.options(tag);
  const auto number = [&](int slot, std::int32_t otherwise = 0) {
    return options.get<std::int32_t>(slot, otherwise);
  };
  if (node.is_armnn()) {
    const auto layout = options.get<std::int8_t>(9, 1);
    if (layout != 0 && layout != 1)
      return Status{Error::Unsupported, Subject::DataLayout}.given(layout);
    return FilterWindow{
        .padding = {.top = number(2), .bottom = number(3), .left = number(0), .right = number(1)},
        .stride = {number(5), number(4)},
        .dilation = {number(7, 1), number(6, 1)},
        .bias = read_bias_use(options, 8),
        .channels_first = layout};
  }
  const auto padding = options.get<std::int8_t>(0);
  if (padding != 0 && padding != 1)
    return Status{Error::Unsupported, Subject::Padding}.given(padding);
  const Result<Activation> activation = node.activation(options, activation_slot);
  WINDROW_TRY(activation);
  return FilterWindow{.padding = padding == 0 ? Padding::same() : Padding::valid(),
                      .stride = {number(2), number(1)},
                      .dilation = {number(activation_slot + 2, 1), number(activation_slot + 1, 1)},
                      .activation = *activation};
}

/// Checks the types of the weights and of the output, which must be the input's. Gives the bias,
/// dense, or an absent value.
constexpr Result<Value> check_filter_operands(Planner& planner, Index channels,
                                              BiasUse use) noexcept {
  const DataType type = planner.input(0).type;
  WINDROW_TRY(expect_type(Subject::Weights, planner.input(1).type, type));
  WINDROW_TRY(expect_type(Subject::Output, planner.declared_output().type, type));
  const Value& bias = planner.input(2);
  if (use == BiasUse::Required && !bias.present()) return Status{Error::Missing, Subject::Bias};
  if (use == BiasUse::Ignored || !bias.present()) return Value{};
  WINDROW_TRY(
      expect_type(Subject::Bias, bias.type, type == DataType::Float32 ? type : DataType::Int32));
  if (bias.size() != channels)
    return Status{Error::ElementCountMismatch, Subject::Bias}.expecting(channels, bias.size());
  return planner.dense(bias);
}

/// The scales of an int8 node, and the operand that gives a recipe the per-channel ones.
struct NodeScales {
  FilterScales scales;
  Value per_channel;
};

/// For weights whose `channels` output channels lie along `axis`.
constexpr Result<NodeScales> read_filter_scales(Planner& planner, Index axis,
                                                Index channels) noexcept {
  const Quantization weights = planner.input(1).quantization;
  if (weights.zero_point != 0)
    return Status{Error::Unsupported, Subject::ZeroPoint}.in_slot(1).given(weights.zero_point);
  const Planner::ChannelScales each = planner.channel_scales(1);
  if (each.values.present() && (each.axis != axis || each.values.extent(0) != channels))
    return Status{Error::Unsupported, Subject::PerChannelScales}.on_axis(each.axis);
  return NodeScales{{planner.input(0).quantization.scale,
                     planner.declared_output().quantization.scale, weights.scale, each.data},
                    each.values};
}

/// `FilterScales` as a recipe's parameters, which may hold no pointer.
struct StoredScales {
  float input;
  float output;
  float weights;
  std::int32_t float_product;

  static constexpr StoredScales of(const FilterScales& scales) noexcept {
    return {scales.input, scales.output, scales.weights, scales.float_product ? 1 : 0};
  }
  [[nodiscard]] constexpr FilterScales with(const Byte* per_channel) const noexcept {
    return {input, output, weights, per_channel, float_product != 0};
  }
};

}  // namespace windrow::detail
