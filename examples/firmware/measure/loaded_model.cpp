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

// Loading and starting are kept out of line, so that their results are never on the stack together.

[[gnu::noinline]] std::optional<windrow::Model> load(std::span<std::byte> storage) {
  const windrow::FileIn<windrow::Format::Tflite> file{subject::model_file()};
  const auto model =
      windrow::load_model(file, storage, subject::operators(), {.io_in_arena = true});
  return model ? std::optional{*model} : std::nullopt;
}

[[gnu::noinline]] bool start(windrow::Model model, std::span<std::byte> memory) {
  auto created = windrow::Execution::create(model, memory);
  if (created) execution.emplace(std::move(*created));
  return created.ok();
}

}  // namespace

bool subject::set_up(std::span<std::byte> spare, Tensors& tensors) {
  const std::optional<windrow::Model> model = load(spare);
  if (!model || model->input_count() != 1 || model->output_count() != 1) return false;
  const std::size_t storage_bytes = model->storage_bytes();
  tensors.borrowed_bytes = storage_bytes + model->execution_bytes();
  if (tensors.borrowed_bytes > spare.size() ||
      !start(*model, spare.first(tensors.borrowed_bytes).subspan(storage_bytes)))
    return false;

  const windrow::IoDescription& ports = execution->context().desc;
  tensors.input = bytes_of(ports.inputs[0]);
  tensors.output = bytes_of(ports.outputs[0]);
  tensors.input_is_float = ports.inputs[0].info.type == windrow::DataType::Float32;
  return true;
}

std::span<std::byte> subject::input(std::size_t index) {
  const auto ports = execution->context().desc.inputs;
  return index < ports.size() ? bytes_of(ports[index]) : std::span<std::byte>{};
}

std::span<const std::byte> subject::output(std::size_t index) {
  const auto ports = execution->context().desc.outputs;
  return index < ports.size() ? bytes_of(ports[index]) : std::span<std::byte>{};
}

void subject::run() {
  if (!execution || !execution->execute()) __builtin_trap();
}
