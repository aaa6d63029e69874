/// \file
/// A convolution called outside a graph: what a plan would derive once is derived on each call,
/// into the caller's workspace.
#pragma once

#include <windrow/kernels/convolution/inner_products.hpp>
#include <windrow/kernels/convolution/outer_products.hpp>
#include <windrow/kernels/filter_quantization.hpp>
#include <windrow/kernels/scheduler.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Returns `use(method, bytes of packed weights)` for the method that is quicker for one call.
template <typename T>
constexpr auto with_direct_method(const Convolution& problem, const FilterArithmetic<T>& arithmetic,
                                  const auto& use) {
  if constexpr (is_application_core) {
    constexpr Index positions_to_repay_packing = 16;
    if (OuterProducts<T>::suits(problem) &&
        problem.window.positions() >= positions_to_repay_packing) {
      const OuterProducts<T> method{problem, arithmetic};
      return use(method, method.packing().steps() * PackedWeights<T>::step_bytes);
    }
  }
  return use(InnerProducts<T>{problem, arithmetic}, Index{0});
}

/// The parts of a workspace, in order: multipliers, packed weights, and each thread's scratch.
struct WorkspaceLayout {
  Index weights;
  Index scratch;
  Index scratch_pitch;
  Index bytes;
};

template <typename T>
constexpr Result<WorkspaceLayout> lay_out_workspace(const Convolution& problem,
                                                    Index threads) noexcept {
  static_assert(OneOf<T, float, std::int8_t>, "a convolution is of float or of int8_t");
  const auto lay_out = [&](const auto& method, Index packed_bytes) -> Result<WorkspaceLayout> {
    const Index blocks = std::is_same_v<T, float> ? 0 : ceil_div(problem.filters, filter_lanes);
    WorkspaceLayout layout{};
    layout.weights = round_up(blocks * Index{sizeof(MultiplierBlock)}, workspace_alignment);
    layout.scratch_pitch = round_up(method.scratch_bytes(), workspace_alignment);
    layout.scratch = layout.weights;
    layout.bytes = layout.scratch_pitch;
    if (!checked_add(layout.scratch, packed_bytes) ||
        !checked_multiply(layout.bytes, max_of<Index>(threads, 1)) ||
        !checked_add(layout.bytes, layout.scratch) || layout.bytes > max_bytes)
      return Status{Error::TooLarge, Subject::Scratch};
    if (layout.bytes > 0) layout.bytes += workspace_alignment;
    return layout;
  };
  return with_direct_method<T>(problem, {}, lay_out);
}

template <typename T>
constexpr Result<std::size_t> workspace_bytes(const Result<ConvolutionLayer>& layer,
                                              Index threads) noexcept {
  WINDROW_TRY(layer);
  const auto layout = lay_out_workspace<T>(layer->problem, threads);
  WINDROW_TRY(layout);
  return static_cast<std::size_t>(layout->bytes);
}

/// What a direct call takes besides its tensors.
struct DirectOptions {
  Activation activation;
  FilterQuantization quantization;
  bool fully_connected;
  std::span<Byte> workspace;
  Scheduler scheduler;
};

/// Runs on checked tensors, in a workspace that starts at `memory`.
template <typename T>
Status convolve(const Convolution& problem, ConvolutionOperands<T> operands,
                const DirectOptions& options, const WorkspaceLayout& layout, Byte* memory) {
  FilterArithmetic<T> arithmetic{};
  if constexpr (std::is_same_v<T, float>) {
    arithmetic.bounds = bounds_of<float>(options.activation);
  } else {
    const FilterQuantization& quantization = options.quantization;
    auto scales = scales_of(quantization, problem.filters);
    WINDROW_TRY(scales);
    scales->float_product = options.fully_connected && scales->per_channel == nullptr;
    const auto made = FilterArithmetic<T>::make(quantization.input, quantization.output, *scales,
                                                problem.filters, options.activation);
    WINDROW_TRY(made);
    arithmetic = *made;
    derive_multipliers(*scales, problem.filters, memory, {0, arithmetic.blocks(problem.filters)});
    operands.multipliers = reinterpret_cast<const MultiplierBlock*>(memory);
  }
  return with_direct_method(problem, arithmetic, [&](const auto& method, Index /*packed_bytes*/) {
    if constexpr (requires { method.packing(); }) {
      method.packing().pack(reinterpret_cast<const Byte*>(operands.weights),
                            memory + layout.weights, {0, method.packing().steps()});
      operands.weights = reinterpret_cast<const T*>(memory + layout.weights);
    }
    run_split(options.scheduler, method.units(), method.cost_per_unit(),
              [&](Range units, Index part) {
                method.run(operands, memory + layout.scratch + part * layout.scratch_pitch, units);
              });
    return Status{};
  });
}

template <TensorLike Input, TensorLike Weights, TensorLike Bias, TensorLike Output>
Status convolve(const Result<ConvolutionLayer>& layer, const Input& input, const Weights& weights,
                const Bias& bias, Output& output, const DirectOptions& options) {
  using T = ValueOf<Input>;
  static_assert(std::is_same_v<T, ValueOf<Weights>> && std::is_same_v<T, ValueOf<Output>>,
                "the input, the weights and the output must have one element type");
  WINDROW_TRY(layer);
  WINDROW_TRY(check_dense(output, Subject::Output));
  WINDROW_TRY(expect_shape(Subject::Output, output.layout(), layer->output));
  WINDROW_TRY(check_apart(output, input, Subject::Input));
  WINDROW_TRY(check_apart(output, weights, Subject::Weights));
  const auto biases = bias_of<SumLane<T>>(output, bias, layer->problem.filters);
  WINDROW_TRY(biases);
  const auto layout = lay_out_workspace<T>(layer->problem, options.scheduler.threads());
  WINDROW_TRY(layout);
  const auto memory =
      claim_workspace(options.workspace, layout->bytes, input, weights, bias, output);
  WINDROW_TRY(memory);
  return convolve<T>(layer->problem,
                     {input.data(), weights.data(), *biases, nullptr, output.data()}, options,
                     *layout, *memory);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
