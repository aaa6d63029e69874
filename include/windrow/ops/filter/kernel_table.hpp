/// \file
/// A filter kernel is a row in a table, and one plain function plans a node from any such table.
/// Only the tables depend on the instruction set and on a program's element types.
#pragma once

#include <windrow/ops/filter/filter_operands.hpp>
#include <windrow/ops/support/reach.hpp>

namespace windrow::detail {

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

/// Moves `kernel` on to the first row of the node's kind, and checks the bias against it.
WINDROW_COLD constexpr Status find_kind(const Planner& planner, const FilterNode& node,
                                        const FilterKernel*& kernel,
                                        const FilterKernel* end) noexcept {
  Status found = Status{Error::UnsupportedType}.given(node.input.type);
  for (; kernel != end; ++kernel)
    if (kernel->kind.input == node.input.type && (found = expect_kind(planner, kernel->kind)).ok())
      break;
  WINDROW_TRY(found);

  const Value& bias = planner.input(2);
  if (node.bias == BiasUse::Required && !bias.present())
    return Status{Error::Missing, Subject::Bias};
  if (node.bias == BiasUse::Ignored || !bias.present()) return {};
  WINDROW_TRY(expect_type(Subject::Bias, bias.type, kernel->kind.bias));
  const Index filters = node.layer.problem.filters;
  if (bias.size() == filters) return {};
  return Status{Error::ElementCountMismatch, Subject::Bias}.expecting(filters, bias.size());
}

WINDROW_COLD constexpr Status set_channels_first(Planner& planner, const Value& output) noexcept {
  return planner.set_output(output.transposed(nhwc_to_nchw));
}

/// Plans a node with the first of the `kernels` that is of its kind and suits it. The rows of one
/// kind lie together, and the last of them suits any layer.
constexpr Status plan_filter(Planner& planner, const FilterNode& node,
                             std::span<const FilterKernel> kernels) noexcept {
  const FilterKernel* kernel = kernels.data();
  WINDROW_TRY(find_kind(planner, node, kernel, kernel + kernels.size()));
  const Convolution& problem = node.layer.problem;
  const Value& bias = node.bias == BiasUse::Ignored ? absent : planner.input(2);
  FilterLayer layer{.problem = problem,
                    .repacks = planner.repack_weights() && node.weights.is_constant(),
                    .frugal = planner.writer().options().frugal};
  const Planner::ChannelScales scales = planner.channel_scales(1);
  WINDROW_TRY(kernel->kind.read_numbers(planner, node, scales, layer.numbers));

  while (!kernel->suits(layer)) ++kernel;
  const Value input = planner.dense(node.input);
  const Value weights = planner.dense(node.weights);
  const Value biases = planner.dense(bias);
  const Value output = planner.allocate(node.layer.output);
  kernel->add_steps(planner, {layer, input, weights, biases, scales.values, output});
  return node.channels_first ? set_channels_first(planner, output) : planner.set_output(output);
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

template <typename Recipe>
WINDROW_COLD constexpr Value add_recipe_as_step(Planner& planner, const Recipe& recipe,
                                                const Values& sources) noexcept {
  const RecipeSize size = recipe.size();
  const Value result = planner.allocate({DataType::Int32, {size.units, size.unit_bytes / 4}});
  planner.add_step(run_filter_recipe<Recipe>, recipe, sources, result);
  return result;
}

/// A recipe's result. It is made once, unless what it reads can change between runs.
template <typename Recipe>
WINDROW_COLD constexpr Value add_recipe(Planner& planner, const Recipe& recipe,
                                        const FilterJob& job) noexcept {
  constexpr FilterSources::Use reads = Recipe::reads;
  const Value& bias = reads.bias ? job.bias : absent;
  // An absent operand still takes storage, so the list ends with the last that is read.
  const Value* sources[reads.weights ? 3
                       : reads.bias  ? 2
                                     : 1]{reads.scales ? &job.scales : &absent};
  if constexpr (reads.bias || reads.weights) sources[1] = &bias;
  if constexpr (reads.weights) sources[2] = &job.weights;
  const RecipeSize size = recipe.size();
  if constexpr (reads.weights || reads.bias)
    if ((reads.weights && !job.weights.is_constant()) || (bias.present() && !bias.is_constant()))
      return add_recipe_as_step(planner, recipe, sources);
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

/// A pointwise problem is one column of pixels, but its neighbours count the image's rows. The rows
/// of an image that is one pixel high, as a Conv1D's is, are its pixels.
constexpr SlidingWindow window_by_rows(const FilterJob& job) noexcept {
  const Convolution& problem = job.layer.problem;
  const Value& output = job.output;
  if (const auto& [batches, y, x] = problem.window; y.input == 1 && y.output == 1 && y.taps == 1)
    return {batches, x, y};
  if (!problem.is_pointwise() || output.rank() != 4 || output.extent(1) <= 1) return problem.window;
  const auto whole = [](Index extent) { return WindowAxis{extent, extent, 1, 1, 1, 0, 0}; };
  return {1, whole(output.extent(0) * output.extent(1)), whole(output.extent(2))};
}

template <typename Method>
WINDROW_COLD constexpr void add_filter_step(Planner& planner, const FilterJob& job,
                                            const Values& inputs) noexcept {
  const Method method{job.layer};
  planner.add_step(run_filter<Method>, method, inputs, job.output,
                   {method.units(), method.cost_per_unit(), method.scratch_bytes()});
  if constexpr (WorksInOrder<Method>)
    if (WINDROW_WANTS_REACH) add_reach(planner, window_by_rows(job));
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
      if (recipe.reads.bias) bias = &absent;
      return add_recipe(planner, recipe, job);
    } else {
      return (absent);
    }
  };
  if constexpr (PacksWeights<Method>)
    if (decltype(Method::packing(job.layer))::reads.bias) bias = &absent;
  const Value& ordered = weights();
  const Value& constants = table();
  add_filter_step<Method>(planner, job, {&job.input, &ordered, bias, &constants});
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

/// Whether a node's weights, bias and scales may become records of its own. Weights that nodes
/// share would then take flash for each.
constexpr bool may_pack_records(const Planner& planner) noexcept {
  const Value& bias = planner.input(2);
  return planner.input(0).type == DataType::Int8 && (!bias.present() || bias.is_constant()) &&
         !planner.producer(1).has_other_readers();
}

}  // namespace windrow::detail
