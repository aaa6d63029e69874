/// \file
/// A model that is verified and planned on the board, with its input and output in its arena.
#include "loaded_model.hpp"

#include <optional>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/loader.hpp>

#include "subject.hpp"

namespace {

constinit std::optional<windrow::Execution> execution;

std::span<std::byte> bytes_of(const windrow::PortDescription& port) {
  return {static_cast<std::byte*>(port.buffer), port.size};
}

}  // namespace

bool subject::set_up(std::span<std::byte> spare, Tensors& tensors) {
  const auto model = windrow::load_model(model_file(), spare, operators(), {.io_in_arena = true});
  if (!model || model->input_count() != 1 || model->output_count() != 1) return false;
  tensors.borrowed_bytes = model->storage_bytes() + model->execution_bytes();
  if (tensors.borrowed_bytes > spare.size()) return false;

  auto created = windrow::Execution::create(
      *model, spare.subspan(model->storage_bytes(), model->execution_bytes()));
  if (!created) return false;
  const windrow::IoDescription& ports = execution.emplace(std::move(*created)).context().desc;
  tensors.input = bytes_of(ports.inputs[0]);
  tensors.output = bytes_of(ports.outputs[0]);
  tensors.input_is_float = ports.inputs[0].info.type == windrow::DataType::Float32;
  return true;
}

void subject::run() {
  if (!execution || !execution->execute()) __builtin_trap();
}
