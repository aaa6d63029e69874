/// \file
/// SVDF, in float, and in int8 with a state of int16 or int8.
#pragma once

#include <windrow/kernels/recurrent/svdf.hpp>
#include <windrow/ops/recurrent/operands.hpp>

namespace windrow {

/// The options of SVDF.
struct SvdfDescriptor {
  std::int32_t rank = 1;  ///< How many filters make one result.
  /// For float. In int8 it is ignored, as it is by TensorFlow Lite.
  Activation activation = Activation::None;
};

namespace detail::recurrent {

namespace svdf_slot {
inline constexpr Index features = 1, taps = 2, bias = 3, state = 4;
}

WINDROW_COLD constexpr Status read_svdf_scales(const Planner& planner, const Value& state,
                                               SvdfProblem& problem) noexcept {
  const Quantization input = planner.input(0).quantization;
  const Quantization output = planner.declared_output().quantization;
  WINDROW_TRY(check_quantization<std::int8_t>(input, Subject::Input));
  WINDROW_TRY(check_quantization<std::int8_t>(output, Subject::Output));
  WINDROW_TRY(check_quantization<std::int8_t>(state.quantization, Subject::Variable));
  WINDROW_TRY(expect_symmetric(planner, svdf_slot::features));
  WINDROW_TRY(expect_symmetric(planner, svdf_slot::taps));
  problem.input_zero_point = input.zero_point;
  problem.state_zero_point = state.quantization.zero_point;
  problem.output_zero_point = output.zero_point;
  const auto scale_of = [&](Index slot) { return planner.input(slot).quantization.scale; };
  WINDROW_TRY(find_multiplier(input.scale, scale_of(svdf_slot::features), state.quantization.scale,
                              problem.to_state));
  return find_multiplier(state.quantization.scale, scale_of(svdf_slot::taps), output.scale,
                         problem.to_output);
}

/// Checks all but whether there is a kernel for the types of the input and the state.
WINDROW_COLD constexpr Status read_svdf(const Planner& planner, const Value& state,
                                        SvdfProblem& problem) noexcept {
  const auto options = planner.descriptor<SvdfDescriptor>();
  const Value& input = planner.input(0);
  WINDROW_TRY(expect_axes(planner, 0, 2, 1));
  WINDROW_TRY(expect_axes(planner, svdf_slot::taps, 2, 0));
  const Index filters = planner.input(svdf_slot::taps).extent(0);
  const Index memory = planner.input(svdf_slot::taps).extent(1);
  if (options.rank <= 0 || filters % options.rank != 0)
    return Status{Error::OutOfRange, Subject::Rank}.given(options.rank);
  const bool is_float = input.type == DataType::Float32;
  if (const DataType type = planner.input(svdf_slot::features).type; type != input.type)
    return Status{Error::UnsupportedType, Subject::Weights}.given(type);
  WINDROW_TRY(expect_operand(planner, svdf_slot::features, input.type, {filters, input.extent(1)}));
  WINDROW_TRY(expect_operand(planner, svdf_slot::taps, state.type, {filters, memory}));
  if (planner.input(svdf_slot::bias).present())
    WINDROW_TRY(expect_operand(planner, svdf_slot::bias, is_float ? input.type : DataType::Int32,
                               {filters / options.rank}));
  WINDROW_TRY(expect_state(state, svdf_slot::state, state.type, input.extent(0), filters * memory));
  problem.depth = input.extent(1);
  problem.filters = filters;
  problem.memory = memory;
  problem.rank = options.rank;
  problem.is_packed = planner.repack_weights() ? 1 : 0;
  problem.bounds = bounds_of<float>(options.activation);
  WINDROW_TRY(expect_type(Subject::Output, planner.declared_output().type, input.type));
  return input.type == DataType::Int8 ? read_svdf_scales(planner, state, problem) : Status{};
}

inline namespace WINDROW_ISA {

template <typename T, typename State>
void run_svdf(const Call& call) noexcept {
  const auto& problem = call.parameters<SvdfProblem>();
  const Svdf<T, State> svdf{problem, call.in<T>(1), call.in<State>(2), call.in<SumLane<T>>(3)};
  for (Index row = call.begin; row < call.end; ++row)
    svdf.run(call.in<T>(0) + row * problem.depth,
             call.out<State>(1) + row * problem.filters * problem.memory,
             call.out<T>() + row * (problem.filters / problem.rank), call.scratch);
}

WINDROW_COLD constexpr Status add_svdf_step(Planner& planner, Routine run, const Value& state,
                                            const SvdfProblem& problem) noexcept {
  const Value& taps = planner.input(svdf_slot::taps);
  const Value inputs[]{planner.dense(planner.input(0)),
                       planner.dense(planner.input(svdf_slot::features)),
                       planner.dense(problem.is_packed != 0 ? taps.transposed({1, 0}) : taps),
                       planner.dense(planner.input(svdf_slot::bias))};
  const Index batch = inputs[0].extent(0);
  const Value output = planner.allocate(Shape{batch, problem.filters / problem.rank});
  planner.add_step(run, problem, std::span<const Value>{inputs}, {&output, &state},
                   {batch, cost_of(1, problem.filters, problem.depth + problem.memory),
                    Svdf<float, float>::scratch_bytes(problem.filters)});
  return planner.set_output(output);
}

}  // namespace WINDROW_ISA
}  // namespace detail::recurrent

namespace ops {
inline namespace WINDROW_ISA {

/// SVDF. Its inputs are the rows, the features' weights, the weights in time, an optional bias,
/// and a variable for the state.
struct Svdf {
  using Descriptor = SvdfDescriptor;
  static constexpr Signature signature{.name = "SVDF",
                                       .builtin = Builtin::Svdf,
                                       .min_inputs = 3,
                                       .max_inputs = 5,
                                       .variable_slots = 1U << detail::recurrent::svdf_slot::state};

  static constexpr Status parse(NodeReader& node) noexcept {
    namespace slot = detail::tflite::svdf;
    const fb::Table options = node.options(detail::tflite::tag::svdf);
    const Result<Activation> activation = node.activation(options, slot::activation);
    WINDROW_TRY(activation);
    return node.store(Descriptor{options.get<std::int32_t>(slot::rank), *activation});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    using namespace detail::recurrent;
    const Value state = planner.variable(svdf_slot::state);
    WINDROW_TRY(planner.status());
    SvdfProblem problem{};
    WINDROW_TRY(read_svdf(planner, state, problem));
    return with_type<set, float, std::int8_t>(planner.input(0).type, [&]<typename T>(T) -> Status {
      if constexpr (std::is_integral_v<T>)
        if (state.type == DataType::Int16)
          return add_svdf_step(planner, run_svdf<T, std::int16_t>, state, problem);
      WINDROW_TRY(expect_type(Subject::Variable, state.type, data_type_of<T>));
      return add_svdf_step(planner, run_svdf<T, T>, state, problem);
    });
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
