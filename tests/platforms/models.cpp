/// \file
/// Runs an int8 model on the recorded inputs, and prints the checksum of each output.
///
///     models FILE RUNS
///
/// Compiled together with tests and doctest's runner, it runs those if it is given no argument.
#include <cstdio>
#include <cstdlib>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/loader.hpp>
#include <windrow/ops/all.hpp>

#include "../../examples/firmware/measure/samples.hpp"

#ifdef __wasi__
#include <sched.h>
#endif

/// Called before and after each inference, for counts.py to see.
extern "C" [[gnu::noinline]] void mark() {
#ifdef __wasi__
  sched_yield();
#endif
  asm volatile("" ::: "memory");
}

int main(int count, char** arguments) {
#ifdef DOCTEST_CONFIG_IMPLEMENT
  if (count == 1) return doctest::Context{}.run();
#endif
  using namespace windrow;
  using namespace windrow::ops;
  constexpr const OperatorSet& operators =
      operators_for<types<std::int8_t>, Conv2d, DepthwiseConv2d, FullyConnected, AveragePool2d,
                    MaxPool2d, Softmax, Add, Reshape, StridedSlice>;
  alignas(16) static Byte bytes[1 << 20];
  static Byte storage[4 << 20];
  static Byte memory[4 << 20];

  std::FILE* const file = count == 3 ? std::fopen(arguments[1], "rb") : nullptr;
  if (file == nullptr) return 2;
  const std::span model_file{bytes, std::fread(bytes, 1, sizeof bytes, file)};
  std::fclose(file);
  const auto model =
      load_model(FileIn<Format::Tflite>{model_file}, storage, operators, {.repack_weights = true});
  if (!model) return 3;
  auto execution = Execution::create(*model, memory);
  if (!execution) return 4;

  static std::int8_t input[1 << 16];
  static std::byte output[1 << 16];
  const std::size_t input_size = model->input(0)->info.bytes();
  const std::size_t output_size = model->output(0)->info.bytes();
  if (input_size > sizeof input || output_size > sizeof output) return 5;
  if (!execution->set_input(0, input, input_size).ok() ||
      !execution->set_output(0, output, output_size).ok())
    return 6;

  std::printf("%s\n", back_end);
  for (long runs = std::strtol(arguments[2], nullptr, 10); runs > 0; --runs) {
    for (std::int8_t& element : std::span{input, input_size}) element = samples::next_element();
    mark();
    const Status status = execution->execute();
    mark();
    if (!status.ok()) return 7;
    std::printf("%08x\n", static_cast<unsigned>(samples::crc32({output, output_size})));
  }
}
