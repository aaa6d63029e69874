/// \file
/// UNIDIRECTIONAL_SEQUENCE_LSTM, in float, dynamic range, int8 and 16x8. The layer is one step.
#pragma once

#include <windrow/kernels/recurrent/float_cells.hpp>
#include <windrow/kernels/recurrent/integer_cells.hpp>
#include <windrow/ops/filter/features.hpp>
#include <windrow/ops/recurrent/operands.hpp>
#include <windrow/ops/support/int16_tables.hpp>

namespace windrow {

/// The options of UNIDIRECTIONAL_SEQUENCE_LSTM.
struct LstmDescriptor {
  float cell_clip = 0;  ///< If above 0, the cell's state is held to plus or minus this.
  /// Not 0 if the input is `[time, batch, depth]`, and not `[batch, time, depth]`.
  std::int32_t time_major = 0;
  /// For int8 weights on floats: not 0 to round rows with a zero point.
  std::int32_t asymmetric = 0;
};

namespace detail::recurrent {

/// The node's inputs. Each of the first three is the first of four, one for each gate.
namespace lstm_slot {
inline constexpr Index weights = 1, feedback = 5, bias = 12, hidden = 18, carry = 19;
}

/// A node whose shapes were found, but not yet checked against each other.
struct LstmNode {
  LstmDescriptor options;
  LstmShape shape;
  Value hidden;
  Value carry;

  [[nodiscard]] constexpr bool clips() const noexcept {
    return is_at_most(0x1p-126F, options.cell_clip);
  }
};

struct LstmTypes {
  DataType element;
  DataType weight;
  DataType sum;
  DataType carry;
};

WINDROW_COLD constexpr Status read_lstm(Planner& planner, LstmNode& node) noexcept {
  if (planner.input_count() != 20)
    WINDROW_TRY(expect_count(Subject::Input, planner.input_count(), 24));
  bool is_plain = planner.input(lstm_slot::weights).present();
  for (const Index slot : {9, 10, 11, 16, 17, 20, 21, 22, 23})
    is_plain = is_plain && !planner.input(slot).present();
  if (!is_plain) return Status{Error::Unsupported, Subject::LstmVariant};
  WINDROW_TRY(expect_axes(planner, 0, 3, 2));
  WINDROW_TRY(expect_axes(planner, lstm_slot::weights, 2, 0));
  const Value& input = planner.input(0);
  node.options = planner.descriptor<LstmDescriptor>();
  const Index time_major = node.options.time_major != 0 ? 1 : 0;
  node.shape = {input.extent(time_major),
                input.extent(1 - time_major),
                input.extent(2),
                planner.input(lstm_slot::weights).extent(0),
                time_major,
                0};
  node.hidden = planner.variable(lstm_slot::hidden);
  node.carry = planner.variable(lstm_slot::carry);
  return planner.status();
}

WINDROW_COLD constexpr Status check_lstm(const Planner& planner, const LstmNode& node,
                                         LstmTypes kind) noexcept {
  const Index units = node.shape.units;
  for (Index gate = 0; gate < gate_count; ++gate) {
    WINDROW_TRY(
        expect_operand(planner, lstm_slot::weights + gate, kind.weight, {units, node.shape.depth}));
    WINDROW_TRY(expect_operand(planner, lstm_slot::feedback + gate, kind.weight, {units, units}));
    WINDROW_TRY(expect_operand(planner, lstm_slot::bias + gate, kind.sum, {units}));
  }
  for (Index i = 0; i < 2 * gate_count && kind.weight != DataType::Float32; ++i)
    WINDROW_TRY(expect_symmetric(planner, lstm_slot::weights + i));
  WINDROW_TRY(expect_state(node.hidden, lstm_slot::hidden, kind.element, node.shape.batch, units));
  WINDROW_TRY(expect_state(node.carry, lstm_slot::carry, kind.carry, node.shape.batch, units));
  return expect_type(Subject::Output, planner.declared_output().type, kind.element);
}

constexpr float weight_scale(const Planner& planner, Index side, Index gate) noexcept {
  return planner.input(lstm_slot::weights + side * gate_count + gate).quantization.scale;
}

WINDROW_COLD constexpr Status read_numbers(const Planner& planner, const LstmNode& node,
                                           IntegerCellNumbers& numbers) noexcept {
  const Quantization sides[]{planner.input(0).quantization, node.hidden.quantization};
  for (Index side = 0; side < 2; ++side) {
    const Subject subject = side == 0 ? Subject::Input : Subject::Variable;
    WINDROW_TRY(check_quantization<std::int8_t>(sides[side], subject));
    numbers.zero_points[side] = sides[side].zero_point;
    if (node.hidden.type == DataType::Int16 && sides[side].zero_point != 0)
      return Status{Error::Unsupported, Subject::ZeroPoint}.given(sides[side].zero_point);
    for (Index gate = 0; gate < gate_count; ++gate)
      WINDROW_TRY(find_multiplier(weight_scale(planner, side, gate), sides[side].scale, 0x1p-12F,
                                  numbers.to_gate[side][gate]));
  }
  WINDROW_TRY(find_multiplier(0x1p-30F, 1, sides[1].scale, numbers.to_hidden));

  const float scale = node.carry.quantization.scale;
  float& power = numbers.carry_scale = 0x1p-15F;
  for (numbers.carry_exponent = -15; !is_between(scale, 0.999F * power, 1.001F * power); power *= 2)
    if (++numbers.carry_exponent > -9)
      return Status{Error::Unsupported}.about(Subject::Scale, lstm_slot::carry);
  const auto limit = static_cast<std::int32_t>(
      node.clips() ? min_of(quotient(min_of(node.options.cell_clip, 128.0F), scale), 32767.0F) : 0);
  numbers.clip = {limit > 0 ? -limit : -32768, limit > 0 ? limit : 32767};
  return {};
}

/// The inputs of the step. A side's packed weights take the place of its first gate's.
struct LstmInputs {
  static constexpr Index weights = 1, bias = 9, table = 13;
  Value values[table + 1];

  WINDROW_COLD constexpr explicit LstmInputs(Planner& planner) noexcept {
    for (Index i = 0; i < table; ++i)
      values[i] = planner.dense(planner.input(i < bias ? i : lstm_slot::bias + i - bias));
  }

  [[nodiscard]] constexpr bool has_constant_weights() const noexcept {
    bool constant = true;
    for (Index i = weights; i < bias; ++i) constant = constant && values[i].is_constant();
    return constant;
  }
};

inline LstmOperands lstm_operands(const Call& call, const LstmShape& shape) noexcept {
  LstmOperands operands{call.inputs[0],
                        {{{}, shape.units, shape.depth, shape.is_packed != 0},
                         {{}, shape.units, shape.units, shape.is_packed != 0}},
                        {},
                        call.input(LstmInputs::table),
                        call.output,
                        call.out<Byte>(1),
                        call.out<Byte>(2)};
  for (Index gate = 0; gate < gate_count; ++gate) {
    operands.bias[gate] = call.input(LstmInputs::bias + gate);
    for (Index side = 0; side < 2; ++side)
      operands.weights[side].matrix[gate] =
          call.input(LstmInputs::weights + side * gate_count + gate);
  }
  return operands;
}

inline namespace WINDROW_ISA {

constexpr Status read_numbers(const Planner& /*planner*/, const LstmNode& node,
                              FloatCell& cell) noexcept {
  const float limit = node.clips() ? node.options.cell_clip : unbounded<float>;
  cell.clip = {-limit, limit};
  return {};
}

constexpr Status read_numbers(const Planner& planner, const LstmNode& node,
                              DynamicRangeCell& cell) noexcept {
  for (Index side = 0; side < 2; ++side)
    for (Index gate = 0; gate < gate_count; ++gate)
      cell.scales[side][gate] = weight_scale(planner, side, gate);
  cell.is_asymmetric = node.options.asymmetric;
  return read_numbers(planner, node, static_cast<FloatCell&>(cell));
}

template <typename T>
constexpr void fill_packed_gates(const Call& call) noexcept {
  call.copy_of_parameters<PackedGates<T>>().fill(call.inputs, call.output, call.range());
}

template <typename T>
WINDROW_COLD constexpr void pack_gates(Planner& planner, LstmInputs& inputs) noexcept {
  for (Index side = 0; side < 2; ++side) {
    const std::span<Value> gates{inputs.values + LstmInputs::weights + side * gate_count,
                                 gate_count};
    const PackedGates<T> packing{gates[0].extent(0), gates[0].extent(1)};
    const Value packed =
        planner.derive(fill_packed_gates<T>, packing, std::span<const Value>{gates},
                       packing.all_steps(), packing.step_bytes);
    for (Value& gate : gates) gate = absent;
    gates[0] = packed;
  }
}

template <typename Cell>
void run_lstm(const Call& call) noexcept {
  const auto& lstm = call.parameters<Lstm<Cell>>();
  lstm.run(lstm_operands(call, lstm.shape), call.scratch, call.range());
}

template <typename Cell>
WINDROW_COLD constexpr Status plan_lstm(Planner& planner, const LstmNode& node) noexcept {
  WINDROW_TRY(check_lstm(planner, node,
                         {data_type_of<typename Cell::Element>, data_type_of<typename Cell::Weight>,
                          data_type_of<typename Cell::Sum>, data_type_of<typename Cell::Carry>}));
  Lstm<Cell> lstm{node.shape, {}};
  WINDROW_TRY(read_numbers(planner, node, lstm.cell));
  LstmInputs inputs{planner};
  if constexpr (std::is_same_v<Cell, Int16Cell>) {
    inputs.values[LstmInputs::table] = planner.derive(fill_sigmoid, NoDescriptor{}, {},
                                                      Int16Sigmoid::entries, 2, table_entry_cost);
  } else if constexpr (is_application_core) {
    lstm.shape.is_packed = planner.repack_weights() && inputs.has_constant_weights();
    if (lstm.shape.is_packed != 0) pack_gates<typename Cell::Weight>(planner, inputs);
  }
  const LstmShape& shape = node.shape;
  const Value& input = inputs.values[0];
  const Value output = planner.allocate(Shape{input.extent(0), input.extent(1), shape.units});
  constexpr Index curves = 64;  // What a unit's gates cost, as so many more inputs would.
  planner.add_step(
      run_lstm<Cell>, lstm, std::span<const Value>{inputs.values},
      {&output, &node.hidden, &node.carry},
      {shape.batch, cost_of(shape.time, shape.units, shape.depth + shape.units + curves),
       lstm.scratch_bytes()});
  return planner.set_output(output);
}

}  // namespace WINDROW_ISA
}  // namespace detail::recurrent

namespace ops {
inline namespace WINDROW_ISA {

/// UNIDIRECTIONAL_SEQUENCE_LSTM, with TensorFlow Lite's 20 or 24 inputs: 0 is the sequence, 1 to 4
/// and 5 to 8 are the gates' weights, 12 to 15 their biases, and 18 and 19 the variables h and c.
/// The others must be absent.
struct UnidirectionalSequenceLstm {
  using Descriptor = LstmDescriptor;
  static constexpr Signature signature{
      .name = "UNIDIRECTIONAL_SEQUENCE_LSTM",
      .builtin = Builtin::UnidirectionalSequenceLstm,
      .max_inputs = 24,
      .variable_slots =
          1U << detail::recurrent::lstm_slot::hidden | 1U << detail::recurrent::lstm_slot::carry};

  static constexpr Status parse(NodeReader& node) noexcept {
    namespace slot = detail::tflite::lstm;
    constexpr std::int8_t tanh_code = 4;
    const fb::Table options = node.options(detail::tflite::tag::lstm);
    if (const auto code = options.get<std::int8_t>(slot::activation); code != tanh_code)
      return Status{Error::Unsupported, Subject::Activation}.given(code);
    if (options.get<bool>(slot::diagonal)) return Status{Error::Unsupported, Subject::LstmVariant};
    return node.store(Descriptor{options.get<float>(slot::cell_clip),
                                 options.get<bool>(slot::time_major) ? 1 : 0,
                                 options.get<bool>(slot::asymmetric) ? 1 : 0});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    using namespace detail::recurrent;
    LstmNode node{};
    WINDROW_TRY(read_lstm(planner, node));
    return with_type<set, float, std::int8_t, std::int16_t>(
        planner.input(0).type, [&]<typename T>(T) {
          if constexpr (std::is_same_v<T, float> && set.has(features::dynamic_range))
            if (planner.input(lstm_slot::weights).type == DataType::Int8)
              return plan_lstm<DynamicRangeCell>(planner, node);
          using Integers = std::conditional_t<sizeof(T) == 1, Int8Cell, Int16Cell>;
          return plan_lstm<std::conditional_t<std::is_same_v<T, float>, FloatCell, Integers>>(
              planner, node);
        });
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
