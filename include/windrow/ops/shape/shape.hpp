/// \file
/// SHAPE: a tensor's extents. It is a constant of the plan, so it costs nothing to run.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow::ops {

/// SHAPE, and Arm NN's Shape. The result's declared type says whether it is int32 or int64.
struct ShapeOf {
  static constexpr Signature signature{
      .name = "SHAPE", .builtin = Builtin::Shape, .layers = {ArmnnLayer::Shape}};

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    const DataType type = planner.declared_output().type;
    if (type != DataType::Int64) WINDROW_TRY(expect_type(Subject::Output, type, DataType::Int32));
    PlanWriter& writer = PlannerAccess::writer(planner);
    const Value result = writer.add_known({type, {input.rank()}});
    WINDROW_TRY(writer.status());
    for (Index axis = 0; axis < input.rank(); ++axis) {
      Byte* const to = writer.writable(result) + axis * size_of(type);
      const std::int64_t extent = input.extent(axis);
      if (type == DataType::Int64)
        store(to, extent);
      else if (extent <= highest<std::int32_t>)
        store(to, static_cast<std::int32_t>(extent));
      else
        return Status{Error::TooLarge, Subject::Shape}.on_axis(axis).given(extent);
    }
    return planner.set_output(result);
  }
};

}  // namespace windrow::ops
