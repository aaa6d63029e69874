/// \file
/// Runs a user's model on the inputs that tools/given_model.py wrote, and prints its costs and its
/// outputs.
#include <board.hpp>
#include <given_inputs.hpp>

#include "subject.hpp"

namespace {

const unsigned char* next_byte = nullptr;

void fill_inputs() {
  next_byte = given_inputs;
  for (std::size_t index = 0; subject::input(index).data() != nullptr; ++index)
    subject::capture(subject::input(index));
}

void print_in_hexadecimal(std::span<const std::byte> bytes) {
  for (std::size_t first = 0; first < bytes.size(); first += 16) {
    char text[32];
    std::size_t length = 0;
    for (std::size_t at = first; at < bytes.size() && length < sizeof text; ++at)
      for (const int shift : {4, 0})
        text[length++] = "0123456789abcdef"[std::to_integer<int>(bytes[at]) >> shift & 15];
    board::write({text, length});
  }
  board::write("\n");
}

}  // namespace

void subject::capture(std::span<std::byte> row) {
  for (std::byte& byte : row) byte = std::byte{*next_byte++};
}

int firmware_main() {
  static subject::Tensors tensors;
  bool ready = false;
  const auto set_up = [&] { ready = subject::set_up(board::spare_memory(), tensors); };
  board::print("set_up_instructions ", board::count_instructions(set_up));
  board::print("stack_bytes ", board::measure_stack(set_up));
  if (!ready) {
    const bool fits = tensors.borrowed_bytes <= board::spare_memory().size();
    board::print(fits ? "the model was refused" : "too little RAM");
    return 1;
  }
  board::print("borrowed_bytes ", tensors.borrowed_bytes);
  board::print("loading_bytes ", tensors.loading_bytes);

  const auto run = [] { subject::run(); };
  fill_inputs();
  board::print("instructions ", board::count_instructions(run));
  for (std::size_t index = 0; subject::output(index).data() != nullptr; ++index) {
    board::write("output ");
    print_in_hexadecimal(subject::output(index));
  }
  fill_inputs();
  board::print("stack_bytes ", board::measure_stack(run));
  return 0;
}
