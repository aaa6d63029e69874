/// \file
/// Plans the step that CONV_2D and FULLY_CONNECTED both come down to, with what it derives from
/// its constants.
#pragma once

#include <windrow/kernels/convolution/inner_products.hpp>
#include <windrow/kernels/convolution/outer_products.hpp>
#include <windrow/ops/filter/filter_operands.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T, typename Method>
void run_convolution(const Call& call) noexcept {
  call.parameters<Method>().run({call.in<T>(0), call.in<T>(1), call.in<SumLane<T>>(2),
                                 call.in<MultiplierBlock>(3), call.out<T>()},
                                call.scratch, call.range());
}

template <typename T>
constexpr void fill_packed_weights(const Call& call) noexcept {
  call.copy_of_parameters<PackedWeights<T>>().pack(call.inputs[0], call.output, call.range());
}

struct MultiplierRecipe {
  StoredScales scales;
  Index filters;
};

constexpr void fill_multipliers(const Call& call) noexcept {
  const auto [scales, filters] = call.copy_of_parameters<MultiplierRecipe>();
  derive_multipliers(scales.with(call.inputs[0]), filters, call.output, call.range());
}

/// A node, with its operands seen in the order that `Convolution` has them.
struct ConvolutionNode {
  const ConvolutionLayer& layer;
  const Value& input;
  const Value& weights;
  Index filter_axis;  ///< Where the file has the weights' output channels.
  Activation activation;
  BiasUse bias;
  bool fully_connected;
};

/// Gives the dense result.
template <typename T>
constexpr Result<Value> plan_convolution(Planner& planner, const ConvolutionNode& node) noexcept {
  const Convolution& problem = node.layer.problem;
  const Result<Value> bias = check_filter_operands(planner, problem.filters, node.bias);
  WINDROW_TRY(bias);

  FilterArithmetic<T> arithmetic{};
  Value multipliers;
  if constexpr (std::is_same_v<T, float>) {
    arithmetic.bounds = bounds_of<float>(node.activation);
  } else {
    auto read = read_filter_scales(planner, node.filter_axis, problem.filters);
    WINDROW_TRY(read);
    auto& [scales, per_channel] = *read;
    scales.float_product = node.fully_connected && !per_channel.present();
    const auto made =
        FilterArithmetic<T>::make(node.input.quantization, planner.declared_output().quantization,
                                  scales, problem.filters, node.activation);
    WINDROW_TRY(made);
    arithmetic = *made;
    multipliers = planner.derive(
        fill_multipliers, MultiplierRecipe{StoredScales::of(scales), problem.filters},
        {&per_channel}, arithmetic.blocks(problem.filters), sizeof(MultiplierBlock));
  }

  const Value input = planner.dense(node.input);
  const Value weights = planner.dense(node.weights);
  const auto emit = [&]<typename Method>(const Method& method, const Value& ordered_weights) {
    const Value output = planner.allocate(node.layer.output);
    planner.emit(run_convolution<T, Method>, method,
                 {&input, &ordered_weights, &*bias, &multipliers}, output,
                 {method.units(), method.cost_per_unit(), method.scratch_bytes()});
    return output;
  };
  if constexpr (is_application_core) {
    if (planner.repack_weights() && weights.is_constant() && OuterProducts<T>::suits(problem)) {
      const OuterProducts<T> method{problem, arithmetic};
      return emit(method, planner.derive(fill_packed_weights<T>, method.packing(), {&weights},
                                         method.packing().steps(), PackedWeights<T>::step_bytes));
    }
  }
  return emit(InnerProducts<T>{problem, arithmetic}, weights);
}

/// Plans the node for its input's type, if that is in the set, and gives `publish` the result.
template <TypeSet set>
constexpr Status plan_convolution(Planner& planner, const ConvolutionNode& node,
                                  const auto& publish) noexcept {
  return with_type<set, float, std::int8_t>(node.input.type, [&]<typename T>(T) {
    const Result<Value> result = plan_convolution<T>(planner, node);
    return result ? publish(*result) : result.status();
  });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
