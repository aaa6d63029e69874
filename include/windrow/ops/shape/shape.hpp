/// \file
/// SHAPE and RANK: a tensor's extents, and their number. They are constants of the plan, so they
/// cost nothing to run.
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
    for (Index axis = 0; axis < input.rank() && type == DataType::Int32; ++axis)
      if (const std::int64_t extent = input.extent(axis); extent > highest<std::int32_t>)
        return Status{Error::TooLarge, Subject::Shape}.on_axis(axis).given(extent);
    return planner.set_output(
        planner.constant({type, {input.rank()}}, [&](Index axis) { return input.extent(axis); }));
  }
};

/// RANK, and Arm NN's Rank.
struct RankOf {
  static constexpr Signature signature{
      .name = "RANK", .builtin = Builtin::Rank, .layers = {ArmnnLayer::Rank}};

  static constexpr Status prepare(Planner& planner) noexcept {
    const Index rank = planner.input(0).rank();
    return planner.set_output(planner.constant({DataType::Int32}, [&](Index) { return rank; }));
  }
};

}  // namespace windrow::ops
