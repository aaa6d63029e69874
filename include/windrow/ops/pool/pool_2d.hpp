/// \file
/// MAX_POOL_2D, AVERAGE_POOL_2D and L2_POOL_2D. NCHW tensors are transposed on the way in and out.
#pragma once

#include <windrow/kernels/pool_2d.hpp>
#include <windrow/ops/support/kernel_table.hpp>
#include <windrow/ops/support/reach.hpp>
#include <windrow/ops/support/rescaling.hpp>

namespace windrow::detail {

/// A `Pool2dDescriptor`, and what only a file can add to it.
struct PoolOptions {
  constexpr PoolOptions(const Pool2dDescriptor& given = {},  // NOLINT(*-explicit-*)
                        bool nchw = false) noexcept
      : pool{given}, channels_first{nchw ? 1 : 0} {}

  Pool2dDescriptor pool;
  std::int32_t channels_first;
};

/// Reads a one-byte enum that has two values.
constexpr Result<bool> read_choice(fb::Table options, int slot, Subject subject) noexcept {
  const auto code = options.get<std::int8_t>(slot);
  if (code != 0 && code != 1) return Status{Error::Unsupported, subject}.given(code);
  return code == 1;
}

constexpr Status parse_tflite_pool(NodeReader& node) noexcept {
  const fb::Table options = node.options(tflite::tag::pool_2d);
  const auto number = [&](int slot) { return options.get<std::int32_t>(slot); };
  const Result<bool> valid = read_choice(options, tflite::window::padding, Subject::Padding);
  WINDROW_TRY(valid);
  const Result<Activation> activation = node.activation(options, tflite::pool_2d::activation);
  WINDROW_TRY(activation);
  return node.store(
      PoolOptions{{.size = {number(tflite::pool_2d::height), number(tflite::pool_2d::width)},
                   .padding = *valid ? Padding::valid() : Padding::same(),
                   .stride = {number(tflite::window::stride_y), number(tflite::window::stride_x)},
                   .activation = *activation}});
}

constexpr Status parse_armnn_pool(NodeReader& node) noexcept {
  using namespace armnn::pool_2d;
  const fb::Table options = node.options();
  const auto number = [&](int slot) { return options.get<std::int32_t>(slot); };
  const Result<bool> ceiling = read_choice(options, rounding, Subject::Options);
  WINDROW_TRY(ceiling);
  const Result<bool> excludes = read_choice(options, padding_method, Subject::Padding);
  WINDROW_TRY(excludes);
  const Result<bool> nchw = read_choice(options, layout, Subject::DataLayout);
  WINDROW_TRY(nchw);

  Pool2dDescriptor pool{
      .size = {number(height), number(width)},
      .padding = {number(top), number(bottom), number(left), number(right)},
      .stride = {number(stride_y), number(stride_x)},
      .rounding =
          *ceiling ? Pool2dDescriptor::Rounding::Ceiling : Pool2dDescriptor::Rounding::Floor,
      .border = *excludes ? Pool2dDescriptor::Border::Skipped : Pool2dDescriptor::Border::Counted};
  // Two strides of 0 ask for the first window alone.
  constexpr std::int32_t beyond_any_image = 1 << 27;
  if (pool.stride.height == 0 && pool.stride.width == 0)
    pool.stride = {beyond_any_image, beyond_any_image};
  return node.store(PoolOptions{pool, *nchw});
}

/// A pool of a whole image has one row. On a small target a unit of its work is so many channels
/// instead, or a run could not pause within it.
inline constexpr Index channels_in_a_unit = 8;

constexpr bool is_cut_by_channels(const SlidingWindow& window) noexcept {
  return !is_roomy && window.positions() == 1;
}

/// A pool's parameters differ by type, so its `plan` adds the step as well.
template <typename T>
WINDROW_COLD constexpr Status add_pool_step(Planner& planner, Routine run,
                                            const Pool2dDescriptor& pool, const Value& input,
                                            Value& output) noexcept {
  const auto plan = plan_pool<T>(input.shape(), pool, planner.declared_output().quantization);
  WINDROW_TRY(plan);
  output = planner.allocate(plan->output_shape());
  Work work{plan->rows(), plan->cost_per_row()};
  if (is_cut_by_channels(plan->window) && work.units > 0) {
    work.units = ceil_div(plan->channels, channels_in_a_unit);
    work.cost_per_unit /= work.units;
  }
  planner.add_step(run, *plan, input, output, work);
  if (WINDROW_WANTS_REACH) add_reach(planner, plan->window);
  return {};
}

using PoolKernel = TypedKernel<decltype(add_pool_step<float>)>;

WINDROW_COLD constexpr Status plan_pool_node(Planner& planner, const PoolOptions& options,
                                             std::span<const PoolKernel> kernels) noexcept {
  const Value& given = planner.input(0);
  const Result<PoolKernel> kernel = find_kernel(kernels, given.type);
  WINDROW_TRY(kernel);
  WINDROW_TRY(expect_type(Subject::Output, planner.declared_output().type, given.type));
  if (!are_nearly_equal(planner.declared_output().quantization, given.quantization))
    return Status{Error::QuantizationMismatch, Subject::Output};
  const bool transposes = options.channels_first != 0 && given.rank() == 4;
  const Value input = planner.dense(transposes ? given.transposed(nchw_to_nhwc) : given);
  Value output;
  WINDROW_TRY(kernel->plan(planner, kernel->run, options.pool, input, output));
  return planner.set_output(transposes ? output.transposed(nhwc_to_nchw) : output);
}

inline namespace WINDROW_ISA {

template <Pooling pooling, typename T>
inline void pool_step(const Call& call) noexcept {
  PoolPlan<T> plan = call.parameters<PoolPlan<T>>();
  const auto& [batches, y, x] = plan.window;
  auto input = Pixels<const T>::dense(call.in<T>(0), y.input, x.input, plan.channels);
  auto output = Pixels<T>::dense(call.out<T>(), y.output, x.output, plan.channels);
  Range rows = call.range();
  if (is_cut_by_channels(plan.window)) {
    const Index first = rows.begin * channels_in_a_unit;
    plan.channels = min_of(rows.end * channels_in_a_unit, plan.channels) - first;
    input.first += first;
    output.first += first;
    rows = {0, 1};
  }
  run_pool<pooling>(plan, input, output, rows);
}

template <Pooling pooling, TypeSet set>
inline constexpr auto pool_kernels =
    rows_for<PoolKernel, pooling == Pooling::L2 ? TypeSet{set.bits & types<float>.bits} : set,
             float, std::int8_t, std::uint8_t, std::int16_t>([]<typename T>(T) {
      return PoolKernel{data_type_of<T>, add_pool_step<T>, pool_step<pooling, T>};
    });

/// All of a pooling operator but its signature.
template <Pooling pooling>
struct PoolOperator {
  using Descriptor = PoolOptions;

  static constexpr Status parse(NodeReader& node) noexcept {
    return node.is_armnn() ? parse_armnn_pool(node) : parse_tflite_pool(node);
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    const auto options = planner.descriptor<PoolOptions>();
    // Arm NN has a quantised L2 pool too.
    const bool is_real = pooling == Pooling::L2 && planner.is_armnn() &&
                         planner.input(0).quantization.is_quantized();
    if (is_real || rescales(planner)) return plan_in_floats(planner, prepare<set>, options);
    return plan_pool_node(planner, options, pool_kernels<pooling, set>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// MAX_POOL_2D, and Arm NN's Pooling2d of type Max. Takes a `Pool2dDescriptor`.
struct MaxPool2d : detail::PoolOperator<detail::Pooling::Max> {
  static constexpr Signature signature{
      .name = "MAX_POOL_2D", .builtin = Builtin::MaxPool2D, .layers = {ArmnnLayer::MaxPooling2d}};
};

/// AVERAGE_POOL_2D, and Arm NN's Pooling2d of type Average. Takes a `Pool2dDescriptor`.
struct AveragePool2d : detail::PoolOperator<detail::Pooling::Average> {
  static constexpr Signature signature{.name = "AVERAGE_POOL_2D",
                                       .builtin = Builtin::AveragePool2D,
                                       .layers = {ArmnnLayer::AveragePooling2d}};
};

/// L2_POOL_2D, and Arm NN's Pooling2d of type L2: the root of the mean square. Takes a
/// `Pool2dDescriptor`.
struct L2Pool2d : detail::PoolOperator<detail::Pooling::L2> {
  static constexpr Signature signature{
      .name = "L2_POOL_2D", .builtin = Builtin::L2Pool2D, .layers = {ArmnnLayer::L2Pooling2d}};
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
