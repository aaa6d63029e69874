/// \file
/// A model that arrives after the firmware was built: verified and planned on the board, with no
/// heap. An update that was cut short is refused, and the whole one runs.
#include <board.hpp>
#include <windrow/core/message.hpp>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/loader.hpp>
#include <windrow/ops/all.hpp>

#include "frame_mix_int8.hpp"  // Stands in for the flash page that an update is written to.

namespace {

namespace ops = windrow::ops;

// Only these operators are linked, and only for int8.
constexpr const windrow::OperatorSet& operators =
    windrow::operators_for<windrow::types<std::int8_t>, ops::Add, ops::StridedSlice, ops::Reshape>;

unsigned char storage[6144];  // The graph and the plan.
unsigned char memory[512];    // The arena, and a record of each input and output.
std::int8_t frames[64 * 40];
std::int8_t mixed[32 * 40];

windrow::Status run(std::span<const unsigned char> bytes) {
  const windrow::FileIn<windrow::Format::Tflite> file{bytes};  // Links one format's reader.
  const auto model = windrow::load_model(file, storage, operators);
  WINDROW_TRY(model);
  auto execution = windrow::Execution::create(*model, memory);
  WINDROW_TRY(execution);
  WINDROW_TRY(execution->set_input(0, frames, sizeof frames));
  WINDROW_TRY(execution->set_output(0, mixed, sizeof mixed));
  return execution->execute();
}

/// Prints the outcome. This call is what links the text of the messages.
bool report(const char* what, const windrow::Status& status) {
  char text[160];
  board::print(what, ": ", status.ok() ? "ran" : windrow::format_message(status, text));
  return status.ok();
}

}  // namespace

int firmware_main() {
  const std::span<const unsigned char> update{frame_mix_int8_tflite};
  const bool half_ran = report("half an update", run(update.first(update.size() / 2)));
  const bool whole_ran = report("the whole update", run(update));
  return whole_ran && !half_ran ? 0 : 1;
}
