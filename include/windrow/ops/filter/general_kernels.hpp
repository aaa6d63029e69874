/// \file
/// Makes the rows of a `GeneralKernels` table: of float's and int8's own methods, and of the mixed
/// methods with each kind.
#pragma once

#include <windrow/kernels/convolution/mixed/dynamic_range.hpp>
#include <windrow/kernels/convolution/mixed/results.hpp>
#include <windrow/ops/filter/features.hpp>
#include <windrow/ops/filter/general_filter.hpp>

namespace windrow::detail {

/// Whether a set's filters have more than `plan_filter` can do.
constexpr bool has_general_filters(TypeSet set) noexcept {
  using namespace features;
  return set.has(DataType::UInt8) || set.has(DataType::Int16) || set.has(int4_weights) ||
         set.has(dynamic_range) || set.has(weight_zero_points) || set.has(grouped_convolution);
}

/// The result of one of a method's recipes, for all groups.
template <typename Recipe>
[[gnu::cold]] constexpr Value add_group_recipe(Planner& planner, const Recipe& recipe,
                                               const GeneralFilter& filter,
                                               FilterSources::Use reads = Recipe::reads) noexcept {
  return derive_parts(planner, repeated<fill_filter_recipe<Recipe>>, recipe, filter.groups,
                      {filter.by_filter(reads.scales ? filter.scales : absent),
                       filter.by_filter(reads.bias ? filter.bias : absent),
                       filter.parted(reads.weights ? filter.weights : absent)});
}

template <typename Packing>
[[gnu::cold]] WINDROW_NOINLINE constexpr Value add_packing(Planner& planner, const Packing& packing,
                                                           const GeneralFilter& filter) noexcept {
  if constexpr (requires { from_halves(packing); })
    if (filter.halves.present())
      return derive_parts(planner, repeated<fill_filter_recipe<decltype(from_halves(packing))>>,
                          from_halves(packing), filter.groups,
                          {{absent}, {absent}, filter.parted(filter.halves)});
  return add_group_recipe(planner, packing, filter);
}

/// Packs the weights if `Method` does, and adds its step.
template <typename Method>
[[gnu::cold]] WINDROW_NOINLINE constexpr void add_group_step(
    Planner& planner, Routine run, const GeneralFilter& filter, const Value& input,
    const Parted& third, const Value& table, const Value& output) noexcept {
  Value weights = filter.weights;
  if constexpr (requires { Method::packing(filter.layer); })
    weights = add_packing(planner, Method::packing(filter.layer), filter);
  const Method method{filter.layer};
  const auto pitch = [&](const Value& value) { return filter.parted(value).pitch(); };
  const Repetition repetition{
      method.units(), {pitch(input), pitch(weights), third.pitch(), pitch(table)}, pitch(output)};
  planner.add_step(
      run, Repeated<Method>{repetition, method}, {&input, &weights, &third.value, &table}, output,
      {filter.groups * method.units(), method.cost_per_unit(), method.scratch_bytes()});
}

/// The row of a method of float or of int8.
template <typename Method>
struct GeneralRow {
  using Input = typename Method::Element;
  static constexpr DataType weights = data_type_of<Input>;

  static constexpr bool suits(const MixedLayer& layer) noexcept {
    return layer.arithmetic.weights_zero_point == 0 && Method::suits(layer);
  }

  [[gnu::cold]] static constexpr void add_steps(Planner& planner, const GeneralFilter& filter,
                                                const Value& output) noexcept {
    Value table;
    const Value* bias = &filter.bias;
    if constexpr (HasTable<Method>) {
      const auto recipe = Method::table(filter.layer);
      table = add_group_recipe(planner, recipe, filter);
      if (recipe.reads.bias) bias = &absent;
    }
    add_group_step<Method>(planner, repeated<run_filter<Method>>, filter, filter.input,
                           filter.by_filter(*bias), table, output);
  }
};

inline namespace WINDROW_ISA {

/// A mixed method, for data of type `T` and weights of type `W`.
template <typename Method, typename T, typename W>
struct Mixed;

template <typename Method, typename T, typename W>
void run_mixed(const Call& call) noexcept {
  using Stored = std::conditional_t<std::is_same_v<T, float>, std::int8_t, T>;
  call.parameters<Method>().run(
      Method::template routines<Stored, W>, MixedResults<T>::finish,
      {call.inputs[0], call.inputs[1], call.in<Quantization>(2), call.inputs[3], call.output},
      call.scratch, call.range());
}

inline void run_dynamic_quantizer(const Call& call) noexcept {
  call.parameters<DynamicQuantizer>().run(call.in<float>(0), call.out<std::int8_t>(),
                                          call.out<Quantization>(1), call.range());
}

/// Adds the step that quantises the filter's input, and finds a `Quantization` for each block.
[[gnu::cold]] WINDROW_NOINLINE constexpr void quantize_blocks(Planner& planner,
                                                              const GeneralFilter& filter,
                                                              Value& input,
                                                              Value& blocks) noexcept {
  const MixedLayer& layer = filter.layer;
  const Index own = layer.problem.window.positions() / layer.arithmetic.block_positions;
  const Index pieces = filter.is_batch ? 1 : filter.groups;
  const Index count = own * (filter.groups / pieces);
  const Index length = filter.input.size() / count / pieces;
  input = planner.allocate({DataType::Int8, filter.input.shape()});
  blocks = planner.allocate({DataType::Int32, {count, 2}});
  planner.add_step(run_dynamic_quantizer,
                   DynamicQuantizer{pieces, count, length, filter.is_asymmetric ? 1 : 0},
                   filter.input, {&input, &blocks}, {count, pieces * length + 1});
}

}  // namespace WINDROW_ISA

template <typename Method, typename T, typename W>
struct GeneralRow<Mixed<Method, T, W>> {
  using Input = T;
  static constexpr DataType weights = stored_type<W>;
  static constexpr auto suits = Method::suits;

  [[gnu::cold]] static constexpr void add_steps(Planner& planner, const GeneralFilter& filter,
                                                const Value& output) noexcept {
    Value input = filter.input;
    Value blocks;
    if constexpr (std::is_same_v<T, float>) quantize_blocks(planner, filter, input, blocks);
    const MixedTable<MixedResults<T>> recipe{
        MixedChannels::of(filter.layer, Method::terms(filter.layer),
                          Method::staged_zero(filter.layer), Method::reads_totals)};
    const Value table =
        add_group_recipe(planner, recipe, filter, {Method::reads_totals, true, true});
    add_group_step<Method>(planner, repeated<run_mixed<Method, T, W>>, filter, input,
                           {blocks, filter.is_batch ? filter.groups : 1}, table, output);
  }
};

template <std::size_t count>
struct GeneralRows {
  GeneralKernel rows[count + 1];  // An array may not be empty.

  // NOLINTNEXTLINE(*-explicit-*)
  constexpr operator GeneralKernels() const noexcept { return {rows, count}; }
};

template <typename... Method>
consteval GeneralRows<sizeof...(Method)> general_rows_of(Methods<Method...> /*all*/) noexcept {
  return {{{data_type_of<typename GeneralRow<Method>::Input>, GeneralRow<Method>::weights,
            GeneralRow<Method>::suits, GeneralRow<Method>::add_steps}...}};
}

/// `methods`, if they are `wanted`.
template <bool wanted, typename... Method>
consteval auto only_if(Methods<Method...> /*methods*/) noexcept {
  return methods_if<wanted, Method...>;
}

inline namespace WINDROW_ISA {

/// The mixed kinds of a set, each with the methods that `Family::of<T, W>` lists. An application
/// core has the memory to unpack int4.
template <TypeSet set, typename Family>
consteval auto mixed_methods() noexcept {
  using std::int16_t, std::int8_t, std::uint8_t;
  constexpr bool dynamic = set.has(DataType::Float32) && set.has(features::dynamic_range);
  constexpr bool bytes = set.has(DataType::Int8);
  constexpr bool halfwords = set.has(DataType::Int16);
  constexpr bool packed = set.has(features::int4_weights) && !is_application_core;
  return only_if<dynamic>(Family::template of<float, int8_t>) + only_if < bytes &&
         set.has(features::weight_zero_points) >
             (Family::template of<int8_t, int8_t>)+only_if<set.has(DataType::UInt8)>(
                 Family::template of<uint8_t, uint8_t> + Family::template of<uint8_t, int8_t>) +
                 only_if<halfwords>(Family::template of<int16_t, int8_t>) + only_if <
             packed &&
         dynamic > (Family::template of<float, Nibble>)+only_if < packed &&
         bytes > (Family::template of<int8_t, Nibble>)+only_if < packed &&
         halfwords > (Family::template of<int16_t, Nibble>);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
