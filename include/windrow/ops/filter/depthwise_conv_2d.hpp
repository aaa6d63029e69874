/// \file
/// DEPTHWISE_CONV_2D, in float and int8. NCHW tensors are transposed on the way in and out.
#pragma once

#include <windrow/kernels/depthwise/kernel.hpp>
#include <windrow/ops/filter/filter_operands.hpp>

namespace windrow::detail {

/// A `Conv2dDescriptor`, and what only a file can add to it.
struct DepthwiseOptions {
  constexpr DepthwiseOptions(const Conv2dDescriptor& given = {}) noexcept  // NOLINT(*-explicit-*)
      : window{given.padding, given.stride, given.dilation, given.activation} {}

  FilterWindow window;
  std::int32_t planar_weights = 0;  ///< Not 0 for [multiplier, input channels, height, width].
};

struct DepthwiseRecipe {
  DepthwiseShape shape;
  StoredScales scales;
};

inline namespace WINDROW_ISA {

template <typename T, typename Kernel>
void run_depthwise(const Call& call) noexcept {
  Kernel::run(call.parameters<DepthwisePlan<T>>(),
              {call.in<T>(0), call.in<T>(1), call.inputs[2], call.out<T>(), call.scratch},
              call.range());
}

template <typename Kernel>
constexpr void fill_depthwise_table(const Call& call) noexcept {
  const auto [shape, scales] = call.copy_of_parameters<DepthwiseRecipe>();
  Kernel::derive_table(shape, scales.with(call.inputs[0]), call.inputs[1], call.output,
                       call.range());
}

/// The same as a step, which has a single unit of work.
template <typename Kernel>
void run_depthwise_table(const Call& call) noexcept {
  Call whole = call;
  whole.end = Kernel::table_blocks(call.parameters<DepthwiseRecipe>().shape);
  fill_depthwise_table<Kernel>(whole);
}

/// The channel table holds the bias. It is made once, unless the bias can change between runs.
template <typename Kernel>
constexpr Value plan_depthwise_table(Planner& planner, const DepthwiseShape& shape,
                                     const NodeScales& scales, const Value& bias) noexcept {
  const DepthwiseRecipe recipe{shape, StoredScales::of(scales.scales)};
  const Index blocks = Kernel::table_blocks(shape);
  constexpr Index block_bytes = sizeof(typename Kernel::Block);
  if (!bias.present() || bias.is_constant())
    return planner.derive(fill_depthwise_table<Kernel>, recipe, {&scales.per_channel, &bias},
                          blocks, block_bytes);
  const Value table = planner.allocate({DataType::Int32, {blocks, block_bytes / 4}});
  planner.emit(run_depthwise_table<Kernel>, recipe, {&scales.per_channel, &bias}, table);
  return table;
}

/// A node, with its operands dense and in the order that the kernels read.
struct DepthwiseNode {
  const DepthwiseShape& shape;
  const Value& input;
  const Value& weights;
  const Value& bias;
  Index channel_axis;  ///< Where the file has the weights' output channels.
  Activation activation;
};

/// Gives the dense result.
template <typename T>
constexpr Result<Value> plan_depthwise(Planner& planner, const DepthwiseNode& node) noexcept {
  const DepthwiseShape& shape = node.shape;
  const auto emit = [&]<typename Kernel>(Kernel, const DepthwisePlan<T>& plan,
                                         const Value& constants) {
    const Value output = planner.allocate(shape.output());
    planner.emit(run_depthwise<T, Kernel>, plan, {&node.input, &node.weights, &constants}, output,
                 {shape.rows(), shape.cost_per_row(), Kernel::scratch_bytes(shape)});
    return output;
  };
  if constexpr (std::is_same_v<T, float>) {
    const DepthwisePlan<T> plan{shape, {bounds_of<float>(node.activation)}};
    return with_depthwise_kernel(plan, [&](auto kernel) { return emit(kernel, plan, node.bias); });
  } else {
    const auto read = read_filter_scales(planner, node.channel_axis, shape.channels());
    WINDROW_TRY(read);
    const auto arithmetic =
        FilterArithmetic<T>::make(node.input.quantization, planner.declared_output().quantization,
                                  read->scales, shape.channels(), node.activation);
    WINDROW_TRY(arithmetic);
    const DepthwisePlan<T> plan{shape, *arithmetic};
    return with_depthwise_kernel(plan, [&]<typename Kernel>(Kernel kernel) {
      return emit(kernel, plan, plan_depthwise_table<Kernel>(planner, shape, *read, node.bias));
    });
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// DEPTHWISE_CONV_2D, and Arm NN's DepthwiseConvolution2d. Takes a `Conv2dDescriptor`. The
/// multiplier follows from the shapes, whatever a file's options say.
struct DepthwiseConv2d {
  using Descriptor = detail::DepthwiseOptions;
  static constexpr Signature signature{.name = "DEPTHWISE_CONV_2D",
                                       .builtin = Builtin::DepthwiseConv2D,
                                       .layers = {ArmnnLayer::DepthwiseConvolution2d},
                                       .min_inputs = 2,
                                       .max_inputs = 3,
                                       .weights_slot = 1};

  static constexpr Status parse(NodeReader& node) noexcept {
    const auto window = detail::read_filter_window(node, 2, 4);
    WINDROW_TRY(window);
    Descriptor options;
    options.window = *window;
    options.planar_weights = node.has_old_depthwise_layout() ? 1 : 0;
    return node.store(options);
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const auto options = planner.descriptor<Descriptor>();
    const FilterWindow& window = options.window;
    const bool transposes = window.channels_first != 0 && planner.input(0).rank() == 4;
    const Value input = transposes ? planner.input(0).transposed(nchw_to_nhwc) : planner.input(0);

    Value weights = planner.input(1);
    Shape filter = weights.shape();
    Index channel_axis = 3;
    if (options.planar_weights != 0 && weights.rank() == 4 && input.rank() == 4) {
      if (filter[1] != input.extent(3))
        return Status{Error::ExtentMismatch, Subject::Weights}.on_axis(1).expecting(input.extent(3),
                                                                                    filter[1]);
      channel_axis = filter[0] > 1 ? 0 : 1;
      filter = {1, filter[2], filter[3], filter[1] * filter[0]};
      weights = weights.transposed({2, 3, 1, 0});
    }

    return with_type<set, float, std::int8_t>(input.type, [&]<typename T>(T) {
      const auto shape =
          shape_depthwise(input.shape(), filter, {window.padding, window.stride, window.dilation});
      WINDROW_TRY(shape);
      const Result<Value> bias = check_filter_operands(planner, shape->channels(), window.bias);
      WINDROW_TRY(bias);
      const Result<Value> output =
          plan_depthwise<T>(planner, {*shape, planner.dense(input), planner.dense(weights), *bias,
                                      channel_axis, window.activation});
      WINDROW_TRY(output);
      return planner.set_output(transposes ? output->transposed(nhwc_to_nchw) : *output);
    });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
