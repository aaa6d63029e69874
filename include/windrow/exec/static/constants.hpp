/// \file
/// The only data of a `StaticModel` that reaches the program: each constant that a step reads,
/// copied or derived by the compiler into an array of its own, and each step's parameters.
#pragma once

#include <windrow/exec/static/compilation.hpp>

namespace windrow::detail {

/// A constant is made in pieces of about this size, one evaluation each, so that no size of tensor
/// runs into a compiler's limits.
inline constexpr Index piece_bytes = 4096;

template <Index size>
using ByteArray = RawBytes<static_cast<std::size_t>(size > 0 ? size : 1)>;

template <Index size>
constexpr ByteArray<size> copy_of(const Byte* bytes) noexcept {
  ByteArray<size> copy{};
  for (Index i = 0; i < size; ++i) copy.bytes[i] = bytes[i];
  return copy;
}

/// Pieces side by side. Joining them into one array would cost a step for each byte.
template <typename Piece, std::size_t count, typename Last>
struct Pieces {
  Piece whole[count];
  Last last;
};

/// How one buffer, constant or derived, is made.
template <typename Input, std::int32_t index>
struct ConstantMaker {
  static constexpr const Plan& plan = compiled_plan<Input>.plan;
  static constexpr const Buffer& buffer = plan.buffers[index];
  static constexpr bool is_derived = buffer.space == Space::Derived;
  static constexpr Index units = is_derived ? plan.recipes[buffer.first].units : buffer.bytes;
  static constexpr Index unit_bytes = buffer.bytes / units;
  static constexpr Index cost = is_derived ? plan.recipes[buffer.first].cost_per_unit : 1;
  static constexpr Index piece_units = max_of<Index>(piece_bytes / max_of(unit_bytes, cost), 1);
  static constexpr Index whole_pieces = (units - 1) / piece_units;
};

template <typename Input, std::int32_t index>
struct Contiguous;

/// Where a recipe reads operand number `index` of the plan.
template <typename Input, Index index>
consteval const Byte* recipe_input() noexcept {
  constexpr const Plan& plan = compiled_plan<Input>.plan;
  constexpr Operand operand = plan.operands[index];
  if constexpr (operand.buffer == none)
    return nullptr;
  else if constexpr (plan.buffers[operand.buffer].space != Space::Derived)
    return plan.buffers[operand.buffer].data + operand.offset;
  else if constexpr (plan.buffers[operand.buffer].bytes == 0)
    return nullptr;
  else
    return Contiguous<Input, holder_of(plan, operand.buffer)>::array.bytes + operand.offset;
}

/// A step's operands, where their addresses are at hand: the inputs, and then the outputs.
struct ListedOperands : Further {
  Byte* const* addresses;
  Index inputs;

  constexpr ListedOperands(Byte* const* listed, Index input_count, Status* status) noexcept
      : Further{find, status}, addresses{listed}, inputs{input_count} {}

  static constexpr Byte* find(const Further& further, Subject side, Index slot) noexcept {
    const auto& self = static_cast<const ListedOperands&>(further);
    return self.addresses[side == Subject::Input ? slot : self.inputs + slot];
  }
};

template <typename Input, std::int32_t recipe, Index... slot>
constexpr void run_recipe(Byte* piece, Range units,
                          std::integer_sequence<Index, slot...> /*inputs*/) noexcept {
  constexpr const Plan& plan = compiled_plan<Input>.plan;
  constexpr const Step& step = plan.recipes[recipe];
  Byte* const inputs[sizeof...(slot) + Call::max_inputs]{
      const_cast<Byte*>(recipe_input<Input, step.first_operand + slot>())...};
  const ListedOperands further{inputs, step.inputs, nullptr};
  step.run({plan.parameters.data + step.parameters,
            {inputs[0], inputs[1], inputs[2], inputs[3]},
            piece,
            nullptr,
            units.begin,
            units.end,
            &further});
}

template <typename Input, std::int32_t index, Index number>
constexpr auto make_piece() noexcept {
  using Maker = ConstantMaker<Input, index>;
  constexpr Index first = number * Maker::piece_units;
  constexpr Index units = min_of(Maker::piece_units, Maker::units - first);
  if constexpr (Maker::is_derived) {
    constexpr std::int32_t recipe = Maker::buffer.first;
    ByteArray<units * Maker::unit_bytes> piece{};
    run_recipe<Input, recipe>(
        piece.bytes, {first, first + units},
        std::make_integer_sequence<Index, Maker::plan.recipes[recipe].inputs>{});
    return piece;
  } else {
    return copy_of<units>(Maker::buffer.data + first);
  }
}

template <typename Input, std::int32_t index, Index number>
inline constexpr auto constant_piece = make_piece<Input, index, number>();

template <typename Input, std::int32_t index, Index... numbers>
constexpr auto join_pieces(std::integer_sequence<Index, numbers...> /*whole*/) noexcept {
  constexpr std::size_t count = sizeof...(numbers);
  using Piece = decltype(make_piece<Input, index, 0>());
  using Last = decltype(make_piece<Input, index, count>());
  if constexpr (count == 0)
    return constant_piece<Input, index, 0>;
  else
    return Pieces<Piece, count, Last>{{constant_piece<Input, index, numbers>...},
                                      constant_piece<Input, index, count>};
}

/// The bytes of a buffer that is constant or derived, and not empty.
template <typename Input, std::int32_t index>
alignas(tensor_alignment) inline constexpr auto static_constant = join_pieces<Input, index>(
    std::make_integer_sequence<Index, ConstantMaker<Input, index>::whole_pieces>{});

/// The same as one array, which is what a further recipe needs to read it.
template <typename Input, std::int32_t index>
struct Contiguous {
  static constexpr auto array = __builtin_bit_cast(
      ByteArray<ConstantMaker<Input, index>::buffer.bytes>, static_constant<Input, index>);
};

template <typename Input, Index step>
alignas(8) inline constexpr auto static_parameters =
    copy_of<compiled_plan<Input>.plan.steps[step].parameter_bytes>(
        compiled_plan<Input>.plan.parameters.data +
        compiled_plan<Input>.plan.steps[step].parameters);

/// The name of a node that can fail, copied, since the model's own would link all of its file.
template <typename Input, std::int32_t node>
struct StaticNodeName {
  static constexpr Name original = compiled_graph<Input>.nodes[node].name;
  static constexpr std::size_t size = original.size;
  static constexpr auto text = copy_of<static_cast<Index>(size)>(original.data);
};

}  // namespace windrow::detail
