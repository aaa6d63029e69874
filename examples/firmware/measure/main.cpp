/// \file
/// Runs a model on eight pseudo-random inputs, and prints its costs and a checksum of each output.
/// examples/models/record_outputs.py gives the same inputs to TensorFlow Lite.
#include <bit>
#include <board.hpp>
#include <cstdint>

#include "samples.hpp"
#include "subject.hpp"

namespace {

constexpr int runs = 8;

/// The bits of `element / 128.0F`, by integers: a library routine that the harness linked would be
/// missing from the size of a model that needs it too.
std::uint32_t bits_of_fraction(std::int8_t element) {
  if (element == 0) return 0;
  auto size = static_cast<std::uint32_t>(element < 0 ? -element : element);
  std::uint32_t exponent = 127 + 23 - 7;
  for (; size < 1U << 23; size <<= 1) --exponent;
  return (element < 0 ? 1U << 31 : 0) | exponent << 23 | (size & 0x7FFFFF);
}

void fill_input(const subject::Tensors& tensors) {
  const std::size_t width = tensors.input_is_float ? 4 : 1;
  for (std::size_t at = 0; at < tensors.input.size(); at += width) {
    const std::int8_t element = samples::next_element();
    const std::uint32_t bits =
        tensors.input_is_float ? bits_of_fraction(element) : std::bit_cast<std::uint8_t>(element);
    for (std::size_t i = 0; i < width; ++i) tensors.input[at + i] = std::byte(bits >> 8 * i);
  }
}

}  // namespace

void subject::capture(std::span<std::byte> row) {
  for (std::byte& byte : row) byte = std::bit_cast<std::byte>(samples::next_element());
}

int firmware_main() {
  static subject::Tensors tensors;
  bool ready = false;
  const auto set_up = [&] { ready = subject::set_up(board::spare_memory(), tensors); };
  board::print("set_up_instructions ", board::count_instructions(set_up));
  board::print("stack_bytes ", board::measure_stack(set_up));
  if (!ready) {
    board::print("the model was refused");
    return 1;
  }
  board::print("borrowed_bytes ", tensors.borrowed_bytes);
  board::print("loading_bytes ", tensors.loading_bytes);

  for (int i = 0; i < runs; ++i) {
    fill_input(tensors);
    const auto run = [] { subject::run(); };
    if (i == 0)
      board::print("instructions ", board::count_instructions(run));
    else
      board::print("stack_bytes ", board::measure_stack(run));
    board::print("output_crc32 ", samples::crc32(tensors.output));
  }
  return 0;
}
