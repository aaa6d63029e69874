/// \file
/// Plans functions of int16 as tables. Equal ones share a table.
#pragma once

#include <windrow/kernels/elementwise/int16_tables.hpp>
#include <windrow/kernels/elementwise/quantized_sum.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::detail {

/// What an entry costs a compiler, in the units of `Planner::derive`.
inline constexpr Index table_entry_cost = 64;

template <double (*f)(double)>
WINDROW_RARE constexpr void fill_interpolation(const Call& call) noexcept {
  const auto table = call.copy_of_parameters<Interpolation>();
  for (Index i = call.begin; i < call.end; ++i)
    store(call.output + 2 * (i - call.begin), table.entry(i, f));
}

template <double (*f)(double)>
constexpr Value derive_interpolation(Planner& planner, const Interpolation& table) noexcept {
  return planner.derive(fill_interpolation<f>, table, {}, Interpolation::entries, 2,
                        table_entry_cost);
}

WINDROW_RARE constexpr void fill_sigmoid(const Call& call) noexcept {
  for (Index i = call.begin; i < call.end; ++i)
    store(call.output + 2 * (i - call.begin), Int16Sigmoid::entry(i));
}

constexpr Status check_int16_node(const Planner& planner) noexcept {
  WINDROW_TRY(expect_type(Subject::Output, planner.declared_output().type, DataType::Int16));
  WINDROW_TRY(check_centred<std::int16_t>(planner.input(0).quantization, Subject::Input));
  return check_centred<std::int16_t>(planner.declared_output().quantization, Subject::Output);
}

/// Whether the node is one for which TensorFlow Lite has `Int16Sigmoid`.
constexpr bool is_int16_sigmoid(const Planner& planner) noexcept {
  return planner.input(0).type == DataType::Int16 && !planner.is_armnn() &&
         near_power_of_two(planner.declared_output().quantization.scale) == -15;
}

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Interpolates in the step's second input.
struct InterpolatedLookup {
  const Byte* table;

  static constexpr InterpolatedLookup from(const Call& call) noexcept { return {call.inputs[1]}; }
  constexpr std::int16_t operator()(std::int16_t x) const noexcept {
    return Interpolation::look_up(table, x);
  }
};

struct SigmoidLookup {
  Int16Sigmoid sigmoid;
  const Byte* table;

  static constexpr SigmoidLookup from(const Call& call) noexcept {
    return {call.copy_of_parameters<Int16Sigmoid>(), call.inputs[1]};
  }
  constexpr std::int16_t operator()(std::int16_t x) const noexcept {
    return sigmoid.look_up(table, x);
  }
};

template <double (*f)(double)>
constexpr Status plan_interpolation(Planner& planner) noexcept {
  WINDROW_TRY(check_int16_node(planner));
  const auto step = double(planner.input(0).quantization.scale);
  const double gain = 65536 / (65535 * double(planner.declared_output().quantization.scale));
  const Value table = derive_interpolation<f>(planner, {-32768 * step, 32767 * step, gain});
  return planner.map_node(Mapping<NoDescriptor>{
      kernel_of<InterpolatedLookup, Engine::Lean, NoDescriptor>(), {}, table});
}

template <typename Op = SigmoidLookup>  // A template, so that only its users compile it.
WINDROW_RARE constexpr Status plan_int16_sigmoid(Planner& planner, bool is_tanh) noexcept {
  WINDROW_TRY(check_int16_node(planner));
  const float scale = planner.input(0).quantization.scale;
  const auto sigmoid = Int16Sigmoid::make(is_tanh, scale, near_power_of_two(scale));
  const Value table =
      planner.derive(fill_sigmoid, NoDescriptor{}, {}, Int16Sigmoid::entries, 2, table_entry_cost);
  return planner.map_node(
      Mapping<Int16Sigmoid>{kernel_of<Op, Engine::Lean, Int16Sigmoid>(), sigmoid, table});
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
