/// \file
/// A convolution called outside a graph: what a plan would derive once is derived on each call,
/// into the caller's workspace.
#pragma once

#include <windrow/kernels/convolution/method.hpp>
#include <windrow/kernels/filter_quantization.hpp>
#include <windrow/kernels/scheduler.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Weights are packed if there are positions enough to repay that in one call.
constexpr FilterLayer direct_layer(const Convolution& problem) noexcept {
  return {.problem = problem, .repacks = problem.window.positions() >= 16};
}

/// The parts of a workspace, in order: the table, packed weights, and each thread's scratch.
struct WorkspaceLayout {
  Index weights;
  Index scratch;
  Index scratch_pitch;
  Index bytes;
};

template <typename Method>
constexpr Result<WorkspaceLayout> lay_out_workspace(const Method& method, const FilterLayer& layer,
                                                    Index threads) noexcept {
  WorkspaceLayout layout{};
  bool fits = true;
  const auto append = [&](Index count, Index bytes) {
    fits = fits && checked_multiply(bytes, count) && checked_add(layout.bytes, bytes) &&
           layout.bytes <= max_bytes;
    return layout.bytes = fits ? align_up(layout.bytes, workspace_alignment) : 0;
  };
  if constexpr (HasTable<Method>)
    append(Method::table(layer).size().units, Method::table(layer).size().unit_bytes);
  layout.weights = layout.bytes;
  if constexpr (PacksWeights<Method>)
    append(Method::packing(layer).size().units, Method::packing(layer).size().unit_bytes);
  layout.scratch = layout.bytes;
  layout.scratch_pitch = round_up(method.scratch_bytes(), workspace_alignment);
  if (append(max_of<Index>(threads, 1), layout.scratch_pitch) > 0)
    layout.bytes += workspace_alignment;
  if (!fits) return Status{Error::TooLarge, Subject::Scratch};
  return layout;
}

/// For any quantisation.
constexpr Result<WorkspaceLayout> lay_out_workspace(auto methods, const Convolution& problem,
                                                    Index threads) noexcept {
  FilterLayer layer = direct_layer(problem);
  constexpr Byte some_scales[4]{};
  layer.numbers.scales.per_channel = some_scales;
  return with_method(methods, layer,
                     [&](const auto& method) { return lay_out_workspace(method, layer, threads); });
}

template <typename T>
constexpr Result<std::size_t> workspace_bytes(auto methods, const Result<ConvolutionLayer>& layer,
                                              Index threads) noexcept {
  static_assert(OneOf<T, float, std::int8_t>, "a convolution is of float or of int8_t");
  WINDROW_TRY(layer);
  const auto layout = lay_out_workspace(methods, layer->problem, threads);
  WINDROW_TRY(layout);
  return static_cast<std::size_t>(layout->bytes);
}

/// What a direct call takes besides its tensors.
struct DirectOptions {
  Activation activation;
  FilterQuantization quantization;
  bool fully_connected;
  std::span<Byte> workspace;
};

/// Checks the quantisation.
template <typename T>
Result<FilterLayer> direct_layer(const Convolution& problem,
                                 const DirectOptions& options) noexcept {
  FilterLayer layer = direct_layer(problem);
  FilterNumbers& numbers = layer.numbers;
  if constexpr (std::is_same_v<T, float>) {
    numbers.floats = {bounds_of<float>(options.activation)};
  } else {
    const FilterQuantization& given = options.quantization;
    const auto scales = scales_of(given, problem.filters);
    WINDROW_TRY(scales);
    numbers.scales = *scales;
    numbers.scales.float_product = options.fully_connected && scales->per_channel == nullptr;
    WINDROW_TRY(numbers.quantize(given.input, given.output, problem.filters, options.activation));
  }
  return layer;
}

/// Makes the table and the packed weights in `memory`, and points `operands` to them.
template <typename T>
void derive(auto methods, const FilterLayer& layer, FilterOperands<T>& operands,
            const WorkspaceLayout& layout, Byte* memory) noexcept {
  const FilterSources sources{reinterpret_cast<const Byte*>(operands.weights),
                              reinterpret_cast<const Byte*>(operands.bias),
                              layer.numbers.scales.per_channel};
  const auto made = [&](const auto& recipe, Byte* out) {
    recipe.fill(sources, out, {0, recipe.size().units});
    return out;
  };
  with_method(methods, layer, [&]<typename Method>(const Method& /*method*/) {
    if constexpr (HasTable<Method>) operands.table = made(Method::table(layer), memory);
    if constexpr (PacksWeights<Method>)
      operands.weights =
          reinterpret_cast<T*>(made(Method::packing(layer), memory + layout.weights));
  });
}

template <TensorLike Input, TensorLike Weights, TensorLike Bias, TensorLike Output>
Result<FilterOperands<ValueOf<Input>>> checked_operands(const Result<ConvolutionLayer>& layer,
                                                        const Input& input, const Weights& weights,
                                                        const Bias& bias, Output& output) noexcept {
  using T = ValueOf<Input>;
  static_assert(OneOf<T, float, std::int8_t>, "a convolution is of float or of int8_t");
  static_assert(std::is_same_v<T, ValueOf<Weights>> && std::is_same_v<T, ValueOf<Output>>,
                "the input, the weights and the output must have one element type");
  WINDROW_TRY(layer);
  WINDROW_TRY(expect_shape(Subject::Output, output.layout(), layer->output));
  WINDROW_TRY(check_views_apart(input, output));
  WINDROW_TRY(check_apart(output, weights, Subject::Weights));
  const auto biases = bias_of<SumLane<T>>(output, bias, layer->problem.filters);
  WINDROW_TRY(biases);
  return FilterOperands<T>{input.data(), weights.data(), *biases, nullptr, output.data()};
}

/// For a dense input and output.
template <TensorLike Input, TensorLike Weights, TensorLike Bias, TensorLike Output>
Status convolve_dense(auto methods, const Result<ConvolutionLayer>& shapes, const Input& input,
                      const Weights& weights, const Bias& bias, Output& output,
                      const DirectOptions& options, const Scheduler& scheduler) {
  auto operands = checked_operands(shapes, input, weights, bias, output);
  WINDROW_TRY(operands);
  const auto layout = lay_out_workspace(methods, shapes->problem, scheduler.threads());
  WINDROW_TRY(layout);
  const auto memory =
      claim_workspace(options.workspace, layout->bytes, input, weights, bias, output);
  WINDROW_TRY(memory);
  const auto layer = direct_layer<ValueOf<Input>>(shapes->problem, options);
  WINDROW_TRY(layer);
  derive(methods, *layer, *operands, *layout, *memory);
  with_method(methods, *layer, [&](const auto& method) {
    run_split(scheduler, method.units(), method.cost_per_unit(), [&](Range units, Index part) {
      method.run(*operands, *memory + layout->scratch + part * layout->scratch_pitch, units);
    });
  });
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
