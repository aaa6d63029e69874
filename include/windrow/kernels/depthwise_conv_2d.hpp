/// \file
/// Depthwise convolution, in float or in TensorFlow Lite's exact int8 arithmetic.
#pragma once

#include <windrow/kernels/depthwise/kernel.hpp>
#include <windrow/kernels/filter_quantization.hpp>
#include <windrow/kernels/scheduler.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The parts of a workspace: the channel table, then each thread's scratch.
struct DepthwiseWorkspace {
  Index table;
  Index scratch_pitch;
  Index bytes;
};

template <typename T>
constexpr Result<DepthwiseWorkspace> lay_out_depthwise(const DepthwiseShape& shape,
                                                       Index threads) noexcept {
  static_assert(OneOf<T, float, std::int8_t>, "a convolution is of float or of int8_t");
  DepthwiseWorkspace layout{};
  if constexpr (std::is_integral_v<T>) {
    const bool fits =
        with_depthwise_kernel(DepthwisePlan<T>{shape, {}}, [&]<typename Kernel>(Kernel) {
          layout.table = Kernel::table_blocks(shape);
          layout.scratch_pitch = round_up(Kernel::scratch_bytes(shape), workspace_alignment);
          layout.bytes = layout.scratch_pitch;
          return checked_multiply(layout.table, sizeof(typename Kernel::Block)) &&
                 checked_multiply(layout.bytes, max_of<Index>(threads, 1)) &&
                 checked_add(layout.bytes, layout.table) && layout.bytes <= max_bytes;
        });
    if (!fits) return Status{Error::TooLarge, Subject::Scratch};
    layout.bytes += workspace_alignment;
  }
  return layout;
}

/// Runs on checked tensors, in a workspace that starts at `memory`. The constants are the bias.
template <typename T>
Status convolve_depthwise(const DepthwiseShape& shape, DepthwiseOperands<T> operands,
                          Activation activation, const FilterQuantization& quantization,
                          const DepthwiseWorkspace& layout, const Scheduler& scheduler) {
  const auto run = [&](auto kernel, const DepthwisePlan<T>& plan) {
    run_split(scheduler, shape.rows(), shape.cost_per_row(), [&](Range rows, Index part) {
      DepthwiseOperands<T> own = operands;
      own.scratch += layout.table + part * layout.scratch_pitch;
      kernel.run(plan, own, rows);
    });
  };
  if constexpr (std::is_same_v<T, float>) {
    const DepthwisePlan<T> plan{shape, {bounds_of<float>(activation)}};
    with_depthwise_kernel(plan, [&](auto kernel) { run(kernel, plan); });
  } else {
    const auto scales = scales_of(quantization, shape.channels());
    WINDROW_TRY(scales);
    const auto arithmetic = FilterArithmetic<T>::make(quantization.input, quantization.output,
                                                      *scales, shape.channels(), activation);
    WINDROW_TRY(arithmetic);
    const DepthwisePlan<T> plan{shape, *arithmetic};
    with_depthwise_kernel(plan, [&](auto kernel) {
      kernel.derive_table(shape, *scales, operands.constants, operands.scratch,
                          {0, kernel.table_blocks(shape)});
      operands.constants = operands.scratch;
      run(kernel, plan);
    });
  }
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// The size of the workspace that `depthwise_conv_2d` needs for elements of type `T`. For float it
/// is 0.
template <typename T>
constexpr Result<std::size_t> depthwise_conv_2d_workspace(const Shape& input, const Shape& weights,
                                                          const Conv2dDescriptor& descriptor,
                                                          Index threads = 1) noexcept {
  const auto shape = detail::shape_depthwise(input, weights, descriptor);
  WINDROW_TRY(shape);
  const auto layout = detail::lay_out_depthwise<T>(*shape, threads);
  WINDROW_TRY(layout);
  return static_cast<std::size_t>(layout->bytes);
}

/// Filters each channel of `input` `[N, H, W, C]` with `M` of the `weights` `[1, KH, KW, C * M]`,
/// adds `bias` `[C * M]` or `no_bias`, and writes `output` `[N, OH, OW, C * M]`, whose channel
/// `c * M + m` comes from input channel `c`. All are dense, and the output and the workspace lie
/// apart from the rest. Only int8 needs a `workspace` and `quantization`.
template <TensorLike Input, TensorLike Weights, TensorLike Bias, WritableTensor Output>
Status depthwise_conv_2d(const Input& input, const Weights& weights, const Bias& bias,
                         Output&& output, const Conv2dDescriptor& descriptor,
                         std::span<Byte> workspace = {},
                         const FilterQuantization& quantization = {},
                         const Scheduler& scheduler = {}) {
  using namespace detail;
  using T = ValueOf<Input>;
  static_assert(std::is_same_v<T, ValueOf<Weights>> && std::is_same_v<T, ValueOf<Output>>,
                "the input, the weights and the output must have one element type");
  const auto shape = shape_depthwise(input.layout().shape(), weights.layout().shape(), descriptor);
  WINDROW_TRY(shape);
  WINDROW_TRY(check_dense(output, Subject::Output));
  WINDROW_TRY(expect_shape(Subject::Output, output.layout(), shape->output()));
  WINDROW_TRY(check_apart(output, input, Subject::Input));
  WINDROW_TRY(check_apart(output, weights, Subject::Weights));
  const auto biases = bias_of<SumLane<T>>(output, bias, shape->channels());
  WINDROW_TRY(biases);
  const auto layout = lay_out_depthwise<T>(*shape, scheduler.threads());
  WINDROW_TRY(layout);
  const auto memory = claim_workspace(workspace, layout->bytes, input, weights, bias, output);
  WINDROW_TRY(memory);
  return convolve_depthwise<T>(*shape,
                               {input.data(), weights.data(),
                                reinterpret_cast<const Byte*>(*biases), output.data(), *memory},
                               descriptor.activation, quantization, *layout, scheduler);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
