/// \file
/// Conversions between element types that no node of a file asks for: at a model's boundary,
/// between the models of a chain, and around a layer that rescales.
#pragma once

#include <windrow/graph/planner.hpp>

namespace windrow::detail {

/// Gives `value` the type and quantisation of `wanted`, through the set's own QUANTIZE or
/// DEQUANTIZE. So it costs a program that leaves them out nothing, and follows its instruction set.
constexpr Status convert(PlanWriter& writer, Value& value, const TensorInfo& wanted) noexcept {
  if (value.type == wanted.type && value.quantization == wanted.quantization) return {};
  const Builtin code = wanted.type == DataType::Float32 ? Builtin::Dequantize : Builtin::Quantize;
  const std::int32_t found = writer.operators().find({.code = static_cast<std::int32_t>(code)});
  if (found == none) return Status{Error::Missing, Subject::Conversion};

  // The converted value replaces the original, so one tensor serves as both operands.
  const GraphTensor tensor{.info = wanted};
  const std::int32_t operand[]{0};
  if (!is_dense(value.layout)) value = writer.clone(value);
  const NodeContext node{&tensor, &value, operand, operand, nullptr, nullptr};
  Planner planner{writer, node};
  WINDROW_TRY(writer.operators().records[static_cast<std::size_t>(found)].prepare(planner));
  writer.forbid_redo();
  return {};
}

}  // namespace windrow::detail
