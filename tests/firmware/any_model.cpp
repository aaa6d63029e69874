/// \file
/// Loads the model that model_checks.py has put in the board's external RAM. Prints the memory that
/// it needs, or else runs it and prints a checksum of each output.
#include <board.hpp>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/loader.hpp>
#include <windrow/ops/all.hpp>

#include "../../examples/firmware/measure/samples.hpp"

struct Request {
  std::uint32_t file_bytes;
  std::uint32_t should_run;
  alignas(16) unsigned char storage[1 << 20];
  unsigned char memory[1 << 20];
  unsigned char file[12 << 20];
};

extern "C" Request request;  // The linker is told its address.

namespace {

windrow::Result<windrow::Model> load(windrow::PlanOptions options) {
  const std::span<const unsigned char> file{request.file, request.file_bytes};
  return windrow::load_model(file, request.storage, windrow::all_operators<>, options);
}

windrow::Status print_sizes() {
  for (const bool io_in_arena : {false, true}) {
    const auto model = load({.io_in_arena = io_in_arena});
    WINDROW_TRY(model);
    board::print(model->storage_bytes(), " ", model->execution_bytes(), " ", model->arena_bytes());
  }
  return {};
}

windrow::Status print_checksums() {
  const auto model = load({.io_in_arena = true});
  WINDROW_TRY(model);
  auto execution = windrow::Execution::create(*model, request.memory);
  WINDROW_TRY(execution);
  const auto bytes = [](const windrow::PortDescription& port) {
    return std::span{static_cast<std::byte*>(port.buffer), port.size};
  };
  const windrow::IoDescription& ports = execution->context().desc;
  for (std::byte& byte : bytes(ports.inputs[0])) byte = std::byte(samples::next_element());
  WINDROW_TRY(execution->execute());
  for (const auto& output : ports.outputs) board::print(samples::crc32(bytes(output)));
  return {};
}

}  // namespace

int firmware_main() {
  if (!(request.should_run != 0 ? print_checksums() : print_sizes())) board::print("refused");
  return 0;
}
