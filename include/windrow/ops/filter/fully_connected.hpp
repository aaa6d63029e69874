/// \file
/// FULLY_CONNECTED, in float and int8.
#pragma once

#include <windrow/ops/filter/convolution_step.hpp>

namespace windrow {

/// The options of FULLY_CONNECTED.
struct FullyConnectedDescriptor {
  Activation activation = Activation::None;
  /// Not 0 to keep the input's leading axes in the output, which is otherwise `[rows, O]`.
  std::int32_t keep_axes = 0;
  /// Not 0 if the weights are `[K, O]`, and not `[O, K]`.
  std::int32_t outputs_last = 0;

  /// \cond
  detail::BiasUse bias = detail::BiasUse::IfPresent;
  /// \endcond
};

namespace ops {
inline namespace WINDROW_ISA {

/// FULLY_CONNECTED, and Arm NN's FullyConnected.
struct FullyConnected {
  using Descriptor = FullyConnectedDescriptor;
  static constexpr Signature signature{.name = "FULLY_CONNECTED",
                                       .builtin = Builtin::FullyConnected,
                                       .layers = {ArmnnLayer::FullyConnected},
                                       .min_inputs = 2,
                                       .max_inputs = 3,
                                       .weights_slot = 1};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    namespace slot = tflite::fully_connected;
    const fb::Table options = node.options(tflite::tag::fully_connected);
    if (node.is_armnn())
      return node.store(Descriptor{
          .outputs_last = options.get<bool>(armnn::fully_connected::transposes_weights) ? 0 : 1,
          .bias = read_bias_use(options, armnn::fully_connected::has_bias)});
    if (const auto format = options.get<std::int8_t>(slot::weights_format); format != 0)
      return Status{Error::Unsupported, Subject::WeightsFormat}.given(format);
    const Result<Activation> activation = node.activation(options, slot::activation);
    WINDROW_TRY(activation);
    return node.store(Descriptor{*activation, options.get<bool>(slot::keep_axes) ? 1 : 0});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const auto options = planner.descriptor<Descriptor>();
    const Value& input = planner.input(0);
    const bool transposed = options.outputs_last != 0 && planner.input(1).rank() == 2;
    const Value weights = transposed ? planner.input(1).transposed({1, 0}) : planner.input(1);
    const auto layer =
        fully_connected_layer(input.shape(), weights.shape(), options.keep_axes != 0);
    WINDROW_TRY(layer);
    return plan_filter(
        planner,
        {*layer, input, weights, transposed ? 1 : 0, options.activation, options.bias, true},
        convolution_kernels<set>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
