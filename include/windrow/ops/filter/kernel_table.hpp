/// \file
/// A filter kernel is a row in a table, and one plain function plans a node from any such table.
/// Only the tables depend on the instruction set and on a program's element types.
#pragma once

#include <windrow/ops/filter/filter_operands.hpp>

namespace windrow::detail {

inline constexpr Value no_operand{};

/// A node on its way to a step: checked, and with dense operands.
struct FilterJob {
  const FilterLayer& layer;
  const Value& input;
  const Value& weights;
  const Value& bias;    ///< May be absent.
  const Value& scales;  ///< For each channel, or absent.
  const Value& output;
};

struct FilterKernel {
  FilterKind kind;
  bool (*suits)(const FilterLayer&);
  /// Adds the recipes and the steps that write the job's output.
  void (*add_steps)(Planner&, const FilterJob&);
};

/// Checks the node's types against those of a kind that has its input's.
constexpr Status expect_kind(const Planner& planner, const FilterKind& kind) noexcept {
  WINDROW_TRY(expect_type(Subject::Weights, planner.input(1).type, kind.weights));
  return expect_type(Subject::Output, planner.declared_output().type, kind.output);
}

/// Plans a node with the first of the `kernels` that is of its kind and suits it. The rows of one
/// kind lie together, and the last of them suits any layer.
constexpr Status plan_filter(Planner& planner, const FilterNode& node,
                             std::span<const FilterKernel> kernels) noexcept {
  Status found = Status{Error::UnsupportedType}.given(node.input.type);
  const FilterKernel* kernel = kernels.data();
  for (const FilterKernel* const end = kernel + kernels.size(); kernel != end; ++kernel)
    if (kernel->kind.input == node.input.type && (found = expect_kind(planner, kernel->kind)).ok())
      break;
  WINDROW_TRY(found);

  const Convolution& problem = node.layer.problem;
  const Value& bias = node.bias == BiasUse::Ignored ? no_operand : planner.input(2);
  if (bias.present()) {
    WINDROW_TRY(expect_type(Subject::Bias, bias.type, kernel->kind.bias));
    if (bias.size() != problem.filters)
      return Status{Error::ElementCountMismatch, Subject::Bias}.expecting(problem.filters,
                                                                          bias.size());
  } else if (node.bias == BiasUse::Required) {
    return Status{Error::Missing, Subject::Bias};
  }
  FilterLayer layer{.problem = problem,
                    .repacks = planner.repack_weights() && node.weights.is_constant()};
  const Planner::ChannelScales scales = planner.channel_scales(1);
  WINDROW_TRY(kernel->kind.read_numbers(planner, node, scales, layer.numbers));

  while (!kernel->suits(layer)) ++kernel;
  const Value input = planner.dense(node.input);
  const Value weights = planner.dense(node.weights);
  const Value biases = planner.dense(bias);
  const Value output = planner.allocate(node.layer.output);
  kernel->add_steps(planner, {layer, input, weights, biases, scales.values, output});
  return node.channels_first ? planner.set_output(output.transposed(nhwc_to_nchw))
                             : planner.set_output(output);
}

// The rest makes rows of methods.

template <typename Recipe>
constexpr void fill_filter_recipe(const Call& call) noexcept {
  call.copy_of_parameters<Recipe>().fill({call.inputs[2], call.inputs[1], call.inputs[0]},
                                         call.output, call.range());
}

/// The same as a step, which has a single unit of work.
template <typename Recipe>
void run_filter_recipe(const Call& call) noexcept {
  Call whole = call;
  whole.end = call.parameters<Recipe>().size().units;
  fill_filter_recipe<Recipe>(whole);
}

/// A recipe's result. It is made once, unless what it reads can change between runs.
template <typename Recipe>
WINDROW_COLD constexpr Value add_recipe(Planner& planner, const Recipe& recipe,
                                        const FilterJob& job) noexcept {
  constexpr FilterSources::Use reads = Recipe::reads;
  const Value& bias = reads.bias ? job.bias : no_operand;
  // An absent operand still takes storage, so the list ends with the last that is read.
  const Value* sources[reads.weights ? 3
                       : reads.bias  ? 2
                                     : 1]{reads.scales ? &job.scales : &no_operand};
  if constexpr (reads.bias || reads.weights) sources[1] = &bias;
  if constexpr (reads.weights) sources[2] = &job.weights;
  const RecipeSize size = recipe.size();
  if constexpr (reads.weights || reads.bias)
    if ((reads.weights && !job.weights.is_constant()) || (bias.present() && !bias.is_constant())) {
      const Value result = planner.allocate({DataType::Int32, {size.units, size.unit_bytes / 4}});
      planner.add_step(run_filter_recipe<Recipe>, recipe, sources, result);
      return result;
    }
  return planner.derive(fill_filter_recipe<Recipe>, recipe, sources, size.units, size.unit_bytes,
                        size.bytes_read);
}

template <typename Method>
void run_filter(const Call& call) noexcept {
  using T = typename Method::Element;
  call.parameters<Method>().run(
      {call.in<T>(0), call.in<T>(1), call.in<SumLane<T>>(2), call.inputs[3], call.out<T>()},
      call.scratch, call.range());
}

template <typename Method>
WINDROW_COLD constexpr void add_filter_steps(Planner& planner, const FilterJob& job) noexcept {
  const auto weights = [&]() -> decltype(auto) {
    if constexpr (PacksWeights<Method>)
      return add_recipe(planner, Method::packing(job.layer), job);
    else
      return job.weights;
  };
  const Value* bias = &job.bias;
  const auto table = [&]() -> decltype(auto) {
    if constexpr (HasTable<Method>) {
      const auto recipe = Method::table(job.layer);
      if (recipe.reads.bias) bias = &no_operand;
      return add_recipe(planner, recipe, job);
    } else {
      return (no_operand);
    }
  };
  const Value& ordered = weights();
  const Value& constants = table();
  const Method method{job.layer};
  planner.add_step(run_filter<Method>, method, {&job.input, &ordered, bias, &constants}, job.output,
                   {method.units(), method.cost_per_unit(), method.scratch_bytes()});
}

template <std::size_t count>
struct FilterKernels {
  FilterKernel rows[count + 1];  // An array may not be empty.

  // NOLINTNEXTLINE(*-explicit-*)
  constexpr operator std::span<const FilterKernel>() const noexcept { return {rows, count}; }
};

template <typename... Method>
consteval FilterKernels<sizeof...(Method)> rows_of(Methods<Method...> /*all*/) noexcept {
  return {{{std::is_same_v<typename Method::Element, float> ? float_filters : int8_filters,
            Method::suits, add_filter_steps<Method>}...}};
}

/// The rows of those methods whose element type is in the set.
template <TypeSet set, auto floats, auto bytes>
inline constexpr auto kernel_table =
    rows_of(std::conditional_t<set.has(DataType::Float32), decltype(floats), Methods<>>{} +
            std::conditional_t<set.has(DataType::Int8), decltype(bytes), Methods<>>{});

}  // namespace windrow::detail
