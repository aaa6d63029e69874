/// \file
/// Runs the model that `MODEL_HEADER` embeds in slices, compiled and loaded. For each, prints its
/// instructions in one run, in all slices and in the longest, and whether the outputs agree.
#include <algorithm>
#include <board.hpp>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/loader.hpp>
#include <windrow/exec/static_model.hpp>

#include MODEL_HEADER
#include "../../examples/firmware/measure/samples.hpp"

namespace {

using namespace windrow;
using Compiled = StaticModel<embedded_model>;

constexpr const OperatorSet& network_operators =
    operators_for<types<std::int8_t>, ops::Conv2d, ops::DepthwiseConv2d, ops::FullyConnected,
                  ops::AveragePool2d, ops::MaxPool2d, ops::Softmax, ops::Add, ops::Reshape>;

Compiled compiled;
std::int8_t input[Compiled::input_info<>.bytes()];
std::int8_t output[Compiled::output_info<>.bytes()];

void report(const auto& run, const auto& run_slice) {
  const std::uint32_t whole = board::count_instructions(run);
  const std::uint32_t wanted = samples::crc32(std::as_bytes(std::span{output}));
  std::ranges::fill(output, 0);
  std::uint32_t total = 0;
  std::uint32_t longest = 0;
  Progress progress;
  do {
    const std::uint32_t slice = board::count_instructions([&] { run_slice(progress); });
    total += slice;
    longest = std::max(longest, slice);
  } while (progress.pending());
  board::print(whole, " ", total, " ", longest, " ",
               samples::crc32(std::as_bytes(std::span{output})) == wanted);
}

}  // namespace

int firmware_main() {
  std::ranges::generate(input, samples::next_element);
  report([] { compiled(input, output); },
         [](Progress& progress) { compiled.run_for(progress, 8'000, input, output); });

  const std::span<std::byte> spare = board::spare_memory();
  const auto model = load_model(FileIn<Format::Tflite>{embedded_model}, spare, network_operators);
  if (!model) return 1;
  auto execution = Execution::create(*model, spare.subspan(model->storage_bytes()));
  if (!execution || !execution->set_input(0, input, sizeof input) ||
      !execution->set_output(0, output, sizeof output))
    return 1;
  bool ok = true;
  report([&] { ok = ok && execution->execute(); },
         [&](Progress& progress) { ok = ok && execution->execute_for(progress, 2'000); });
  return ok ? 0 : 1;
}
