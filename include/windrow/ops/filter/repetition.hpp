/// \file
/// Runs one routine on several equal parts of its operands, as one step or one recipe. So the
/// groups of a convolution and the matrices of a batch need no kernels of their own.
#pragma once

#include <windrow/kernels/convolution/method.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// Distances are in bytes.
struct Repetition {
  Index units;                     ///< Of one part.
  Index inputs[Call::max_inputs];  ///< From one part to the next.
  Index output;
  Index unit_bytes = 0;  ///< Instead, for a routine that takes its output at its range's start.
  Index is_recipe = 0;   ///< Not 0 if it is given its output in the same way.
};

/// The parameters of such a step.
template <typename Parameters>
struct Repeated {
  Repetition repetition;
  Parameters part;
};

WINDROW_NOINLINE constexpr void repeat(const Call& call, Routine routine) noexcept {
  const auto each = call.copy_of_parameters<Repetition>();
  for (Index unit = call.begin; unit < call.end;) {
    const Index index = unit / each.units;
    const Index first = index * each.units;
    Call part = call;
    part.parameter_bytes += sizeof each;
    for (Index slot = 0; slot < Call::max_inputs; ++slot)
      if (each.inputs[slot] != 0) part.inputs[slot] += index * each.inputs[slot];
    part.output += index * each.output + (unit - each.is_recipe * call.begin) * each.unit_bytes;
    part.begin = unit - first;
    part.end = min_of(call.end - first, each.units);
    routine(part);
    unit = first + part.end;
  }
}

template <Routine routine>
constexpr void repeated(const Call& call) noexcept {
  repeat(call, routine);
}

/// An operand of a repeated routine, which is cut into `parts` or else is the same for all.
struct Parted {
  const Value& value;
  Index parts = 1;

  [[nodiscard]] constexpr Index pitch() const noexcept {
    return parts == 1 || !value.present() ? 0 : bytes_for(value.type, value.size()) / parts;
  }
};

/// The bytes that `fill` writes, for `count` parts in turn. They are made once, unless the sources
/// can change between runs. `fill` is a `repeated` recipe, whose parameters are `recipe`.
template <typename Recipe>
[[gnu::cold]] constexpr Value derive_parts(Planner& planner, Routine fill, const Recipe& recipe,
                                           Index count, const Parted (&sources)[3]) noexcept {
  const RecipeSize size = recipe.size();
  const Shape shape{count, size.units, size.unit_bytes};
  if (!shape.check()) return planner.allocate(shape);  // Which refuses it.
  Repeated<Recipe> all{{size.units, {}, 0, size.unit_bytes, 1}, recipe};
  for (Index slot = 0; slot < 3; ++slot) {
    const Value& source = sources[slot].value;
    all.repetition.inputs[slot] = sources[slot].pitch();
    if (source.present() && !source.is_constant()) all.repetition.is_recipe = 0;
  }
  const Value* const inputs[]{&sources[0].value, &sources[1].value, &sources[2].value};
  const Index units = size.unit_bytes == 0 ? 0 : count * size.units;
  if (all.repetition.is_recipe != 0)
    return planner.derive(fill, all, inputs, units, size.unit_bytes, size.bytes_read);
  const Value result = planner.allocate({DataType::UInt8, shape});
  planner.add_step(fill, all, inputs, result, {units, size.unit_bytes + size.bytes_read});
  return result;
}

/// The `bytes` of a recipe, as the dense tensor that they are.
constexpr Value as_tensor(Value bytes, DataType type, const Shape& shape,
                          Quantization quantization = {}) noexcept {
  if (bytes.size() == 0 && !(shape.check().ok() && shape.size() == 0)) return bytes;  // Refused.
  bytes.type = type;
  bytes.quantization = quantization;
  bytes.layout = BoundedLayout{shape};
  return bytes;
}

}  // namespace windrow::detail
