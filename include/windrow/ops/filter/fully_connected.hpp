/// \file
/// FULLY_CONNECTED, in every kind.
#pragma once

#include <windrow/ops/filter/convolution_step.hpp>
#include <windrow/ops/filter/densify.hpp>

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

  /// Not 0 to give float rows a zero point, when they are quantised to meet int8 weights.
  std::int16_t asymmetric_inputs = 0;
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
                                       .weights_slot = 1,
                                       .takes_sparse_weights = true};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    namespace slot = tflite::fully_connected;
    const fb::Table options = node.options(tflite::tag::fully_connected);
    const auto flag = [&](int own) { return read_field<std::int8_t>(options, own) != 0; };
    if (node.is_armnn())
      return node.store(
          Descriptor{.outputs_last = flag(armnn::fully_connected::transposes_weights) ? 0 : 1,
                     .bias = read_bias_use(options, armnn::fully_connected::has_bias)});
    if (const auto format = read_field<std::int8_t>(options, slot::weights_format); format != 0)
      return Status{Error::Unsupported, Subject::WeightsFormat}.given(format);
    const Result<Activation> activation = node.activation(options, slot::activation);
    WINDROW_TRY(activation);
    return node.store(Descriptor{*activation, flag(slot::keep_axes) ? 1 : 0, 0,
                                 read_bias_type(options, slot::bias_type), flag(slot::asymmetric)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const auto options = planner.descriptor<Descriptor>();
    const Value& input = planner.input(0);
    if constexpr (set.has(features::sparse_weights)) WINDROW_TRY(densify_input(planner, 1));
    if (!planner.input(1).present()) return Status{Error::Unsupported, Subject::Sparsity};
    const bool transposed = options.outputs_last != 0 && planner.input(1).rank() == 2;
    const Value weights = transposed ? planner.input(1).transposed({1, 0}) : planner.input(1);
    const auto layer =
        fully_connected_layer(input.shape(), weights.shape(), options.keep_axes != 0);
    WINDROW_TRY(layer);
    const FilterNode node{*layer,       input, weights, transposed ? 1 : 0, options.activation,
                          options.bias, true};
    if constexpr (has_general_filters(set))
      if (needs_general_filter(planner, general_convolution_kernels<set>))
        return plan_general_filter(planner, node, options.asymmetric_inputs != 0,
                                   general_convolution_kernels<set>);
    return plan_filter(planner, node, convolutions_for<set>(planner));
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
