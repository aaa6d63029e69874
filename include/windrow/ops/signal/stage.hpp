/// \file
/// What the stages of the audio front end share: each has fixed types, and is one step.
#pragma once

#include <windrow/ops/support/custom_options.hpp>

namespace windrow {

/// For a stage whose one option is by how many bits a product is shifted down.
struct ShiftDescriptor {
  std::int32_t shift = 0;
};

namespace detail {

constexpr Status parse_shift(NodeReader& node, std::string_view key) noexcept {
  return parse_custom_options(node, [&](const flex::Value& options) {
    return ShiftDescriptor{options[key].get<std::int32_t>()};
  });
}

WINDROW_COLD constexpr Status expect_input_types(const Planner& planner,
                                                 std::initializer_list<DataType> types) noexcept {
  Index slot = 0;
  for (const DataType type : types) {
    if (const DataType got = planner.input(slot).type; got != type)
      return expect_type(Subject::Input, got, type).in_slot(slot);
    ++slot;
  }
  return {};
}

WINDROW_COLD constexpr Status expect_elements(const Planner& planner, Index slot,
                                              Index count) noexcept {
  const Index got = planner.input(slot).size();
  if (got == count) return {};
  return Status{Error::ElementCountMismatch}.about(Subject::Input, slot).expecting(count, got);
}

/// The extent of input 0's last axis.
constexpr Result<Index> row_length(const Planner& planner) noexcept {
  const Value& input = planner.input(0);
  if (input.rank() == 0) return Status{Error::RankMismatch, Subject::Input}.expecting(1, 0);
  return input.extent(input.rank() - 1);
}

/// Input 0's shape, with rows of another length.
constexpr Shape with_rows_of(const Planner& planner, Index length) noexcept {
  Shape shape = planner.input(0).shape();
  shape[shape.rank() - 1] = length;
  return shape;
}

/// Plans the node as one step on its dense inputs, with a unit of work for each `unit` results.
template <typename Parameters>
constexpr Status plan_stage(Planner& planner, Routine run, const Parameters& parameters,
                            const TensorInfo& info, Index unit = 1) noexcept {
  const Value result = planner.allocate(info);
  if (result.size() > 0)
    planner.add_step(run, parameters, planner.dense_inputs(), result,
                     {result.size() / unit, unit * size_of(info.type)});
  return planner.set_output(result);
}

}  // namespace detail
}  // namespace windrow
