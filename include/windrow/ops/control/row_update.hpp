/// \file
/// Keras's loops write row t of their result as `concatenate(rows[:t], row, rows[t + 1:])`. The
/// shapes of those slices change on each pass, but the whole is one step that writes one row.
#pragma once

#include <windrow/ops/control/markers.hpp>
#include <windrow/ops/shape/concatenation.hpp>
#include <windrow/ops/shape/slice.hpp>

namespace windrow::detail {

/// That of the marker whose results are a loop's values, as its body gets them.
inline constexpr Signature start_of_body = signature_of_call("WHILE", Builtin::While);

/// The step. Its inputs are the new rows, and the begin and the size of each slice.
struct RowUpdate {
  Shape shape;
  Index axis;
  Index rows;       ///< How many are new.
  Index blocks;     ///< Over the axes before `axis`.
  Index row_bytes;  ///< Over those after it.

  static void run(const Call& call) noexcept {
    const auto& [shape, axis, rows, blocks, row_bytes] = call.parameters<RowUpdate>();
    const auto* const size = call.in<std::int32_t>(2);
    const Index first = size[axis] == -1 ? shape[axis] : size[axis];
    if (first < 0 || first > shape[axis] - rows)
      return call.fail(Status{Error::OutOfRange, Subject::Size}.on_axis(axis).expecting(
          shape[axis] - rows, first));
    for (const Index slot : {1, 3}) {
      const auto* const begins = call.in<std::int32_t>(slot);
      const auto* const sizes = call.in<std::int32_t>(slot + 1);
      for (Index at = 0; at < shape.rank(); ++at) {
        const Index begin = at == axis && slot == 3 ? first + rows : 0;
        const Index end = at == axis && slot == 1 ? first : shape[at];
        if (begins[at] != begin || (sizes[at] == -1 ? shape[at] - begin : sizes[at]) != end - begin)
          return call.fail(Status{Error::Unsupported, Subject::ChangingShape}.on_axis(at));
      }
    }
    for (Index block = 0; block < blocks; ++block)
      move_down(call.output + (block * shape[axis] + first) * row_bytes,
                call.inputs[0] + block * rows * row_bytes, rows * row_bytes);
  }
};

/// Whether `node` joins a slice of a tensor, something else, and another slice of that tensor.
constexpr bool joins_two_slices(const Graph& graph, const Node& node) noexcept {
  if (!is_same_address(node.op->signature, &ops::Concatenation::signature) || node.inputs != 3)
    return false;
  std::int32_t sliced[3]{};
  for (const Index slot : {0, 2}) {
    const std::int32_t part = graph.edges[node.first_edge + slot];
    if (part == none || graph.tensors[part].readers != 1 || graph.tensors[part].producer == none)
      return false;
    const Node& slice = graph.nodes[graph.tensors[part].producer];
    if (!is_same_address(slice.op->signature, &ops::Slice::signature)) return false;
    sliced[slot] = graph.edges[slice.first_edge];
  }
  return sliced[0] == sliced[2];
}

/// Whether the result of SLICE number `index` goes to such a join, soon after it.
constexpr bool feeds_such_a_join(const Graph& graph, Index index) noexcept {
  constexpr Index reach = 64;  // Keeps the time linear.
  const std::int32_t result = graph.outputs_of(graph.nodes[index])[0];
  for (const Index end = min_of(index + reach, graph.nodes.size); ++index < end;) {
    const Node& node = graph.nodes[index];
    if (joins_two_slices(graph, node) &&
        (graph.inputs_of(node)[0] == result || graph.inputs_of(node)[2] == result))
      return true;
  }
  return false;
}

/// Whether the tensor that the node slices is a value of the loop, which only the two slices and
/// the loop's own end read.
constexpr bool can_update_in_place(const Graph& graph, const Node& join) noexcept {
  const Node& slice = graph.nodes[graph.tensors[graph.inputs_of(join)[0]].producer];
  const StoredTensor& rows = graph.tensors[graph.inputs_of(slice)[0]];
  return rows.readers == 3 && rows.producer != none &&
         is_same_address(graph.nodes[rows.producer].op->signature, &start_of_body);
}

constexpr Result<RowUpdate> describe_update(const Value& rows, const Value& row,
                                            Index given_axis) noexcept {
  const Result<Index> axis = resolve_axis(given_axis, rows.rank());
  WINDROW_TRY(axis);
  Shape wanted = rows.shape();
  if (row.rank() == rows.rank()) wanted[*axis] = row.extent(*axis);
  WINDROW_TRY(Status{expect_shape(Subject::Input, row.shape(), wanted).in_slot(1)});
  RowUpdate update{rows.shape(), *axis, wanted[*axis], 1, size_of(rows.type)};
  for (Index at = 0; at < rows.rank(); ++at)
    if (at != *axis) (at < *axis ? update.blocks : update.row_bytes) *= wanted[at];
  if (row.size() == 0) update.blocks = 0;
  return update;
}

/// For a node that `joins_two_slices`.
constexpr Status plan_row_update(Planner& planner) noexcept {
  const Graph& graph = planner.writer().graph();
  const Node& node = graph.nodes[planner.context().node];
  const Producer before = planner.producer(0);
  const Producer after = planner.producer(2);
  const Value rows = before.input(0);
  const Value operands[]{planner.dense(planner.input(1)), planner.dense(before.input(1)),
                         planner.dense(before.input(2)), planner.dense(after.input(1)),
                         planner.dense(after.input(2))};
  if (!operands[0].present()) return Status{Error::Missing}.about(Subject::Input, 1);
  for (const Value* value : {&rows, &operands[0]})
    WINDROW_TRY(expect_same_numbers(Subject::Input, value->info(), planner.declared_output()));
  for (const Value& bounds : std::span{operands}.subspan(1)) {
    if (!bounds.present()) return Status{Error::Missing, Subject::Size};
    WINDROW_TRY(expect_type(Subject::Size, bounds.type, DataType::Int32));
    WINDROW_TRY(expect_count(Subject::Size, bounds.size(), rows.rank()));
  }
  const auto update =
      describe_update(rows, operands[0], planner.descriptor<ConcatenationDescriptor>().axis);
  WINDROW_TRY(update);

  const bool in_place = can_update_in_place(graph, node);
  const Value result = in_place ? rows : planner.allocate(rows.info());
  if (!in_place) planner.copy(rows, result);
  planner.add_step(
      RowUpdate::run, *update, std::span<const Value>{operands}, result,
      {.cost_per_unit = 2 * operands[0].size() * size_of(rows.type), .can_fail = true});
  return planner.set_output(result);
}

}  // namespace windrow::detail
