/// \file
/// The plan of an execution that departs from its model: in a shape, a type or a layout, or by
/// input values that set shapes. Conversions at the boundary become ordinary steps.
#pragma once

#include <windrow/exec/bindings.hpp>
#include <windrow/exec/make_plan.hpp>
#include <windrow/exec/model.hpp>

namespace windrow::detail {

/// Whether the model's own plan will not do for these ports.
inline bool departs_from(const Plan& plan, const IoDescription& io) noexcept {
  bool departs = plan.pending;
  for (Index index = 0; index < plan.inputs.size + plan.outputs.size; ++index) {
    const PortDescription& port = io.inputs.data()[index];  // The outputs follow.
    const Value& value = plan.port(index);
    departs = departs || port.layout != DataLayout::NHWC || port.info.type != value.type ||
              port.info.quantization != value.quantization ||
              (index < plan.inputs.size && port.info.shape != value.shape());
  }
  return departs;
}

/// Whether the inputs that set shapes still hold the values that the plan was made for.
inline bool holds_planned_values(const Plan& plan, const IoDescription& io) noexcept {
  const PortDescription* port = io.inputs.data();
  for (const Value& input : plan.inputs) {
    const std::size_t bytes = input.place.known ? port->info.bytes() : 0;
    if (bytes > 0 && (port->buffer == nullptr || port->size < bytes ||
                      !same_bytes(input.place.data, static_cast<const Byte*>(port->buffer), bytes)))
      return false;
    ++port;
  }
  return true;
}

/// Gives `value` the type and quantisation of `wanted`.
inline Status convert_at_port(PlanWriter& writer, Value& value, const TensorInfo& wanted,
                              Subject side, Index port) noexcept {
  const NodeContext no_node;
  value = Planner{writer, no_node}.convert(value, wanted);
  if (writer.status().ok()) return {};
  Status& status = writer.refusal();
  return status.subject == Subject::Conversion || status.subject == Subject::Storage
             ? status
             : status.about(side, port);
}

inline Status enter_model(const Boundary& boundary, PlanWriter& writer, Index port,
                          const TensorInfo& own, Value& held) noexcept {
  const auto slot = static_cast<std::size_t>(port);
  const PortDescription& given = boundary.io.inputs[slot];
  const bool is_read = boundary.read_inputs && can_set_shapes(given.info);
  if (is_read) WINDROW_TRY(check_buffer(given, Subject::Input, slot));
  held = is_read ? writer.add_known(given.info) : writer.add_buffer(given.info, Space::Input, port);
  WINDROW_TRY(writer.status());
  if (is_read && held.size() > 0)
    __builtin_memcpy(writer.writable(held), given.buffer, given.info.bytes());
  Value seen = given.layout == DataLayout::NCHW ? held.transposed(nchw_to_nhwc) : held;
  WINDROW_TRY(convert_at_port(writer, seen, own, Subject::Input, port));
  writer.assign(writer.graph().inputs[port].tensor, seen);
  if (seen.shape() != own.shape) writer.progress().resized = true;
  return {};
}

inline Status leave_model(const Boundary& boundary, PlanWriter& writer, Index port,
                          Value& result) noexcept {
  const PortDescription& wanted = boundary.io.outputs[static_cast<std::size_t>(port)];
  WINDROW_TRY(convert_at_port(writer, result, wanted.info, Subject::Output, port));
  if (wanted.layout != DataLayout::NCHW) return {};
  if (result.rank() != 4)
    return Status{Error::RankMismatch}.about(Subject::Output, port).expecting(4, result.rank());
  result = result.transposed(nhwc_to_nchw);
  return {};
}

/// Where an execution's own plan goes. A `Session` has an owner, who can replace the memory.
struct PlanStorage {
  Memory memory{};
  void* owner = nullptr;
  Memory (*grow)(void* owner, std::size_t bytes) = nullptr;
};

/// Leaves `plan` alone on a refusal.
inline Status make_own_plan(const ModelData& model, const IoDescription& io, bool unfused,
                            PlanStorage& room, const Plan*& plan) noexcept {
  const Boundary boundary{io, model.plan->pending, enter_model, leave_model};
  PlanRequest request{model.graph, *model.operators, model.options, &boundary};
  if (unfused) request.options.optimize = false;
  for (;;) {
    Storage storage{room.memory.data(), room.memory.size()};
    Status status;
    const Plan* const made = make_plan(request, storage, status);
    if (!lacks_room(status, storage)) {
      WINDROW_TRY(status);
      if (!has_aligned_weights(*made)) return Status{Error::Misaligned, Subject::Constant};
      plan = made;
      return {};
    }
    const auto needed = static_cast<std::size_t>(storage.needed());
    if (room.owner != nullptr) room.memory = room.grow(room.owner, needed);
    if (room.memory.size() < needed) return too_small(Subject::PlanStorage, needed, room.memory);
  }
}

}  // namespace windrow::detail
