/// \file
/// Runs the model that `MODEL_HEADER` embeds as a `StaticModel`, and prints a checksum of each
/// output.
#include <board.hpp>
#include <utility>
#include <windrow/exec/static_model.hpp>

#include MODEL_HEADER
#include "../../examples/firmware/measure/samples.hpp"

namespace {

using Model = windrow::StaticModel<embedded_model, windrow::StaticOptions{.io_in_arena = true}>;

Model model;

template <windrow::Index... i>
void print_checksums(std::integer_sequence<windrow::Index, i...> /*outputs*/) {
  const auto print = [](const void* data, std::size_t bytes) {
    board::print(samples::crc32({static_cast<const std::byte*>(data), bytes}));
  };
  (print(model.output<i>().data(), Model::output_info<i>.bytes()), ...);
}

}  // namespace

int firmware_main() {
  const std::span input{model.input().data(), Model::input_info<>.bytes()};
  for (std::int8_t& element : input) element = samples::next_element();
  model();
  print_checksums(std::make_integer_sequence<windrow::Index, Model::output_count>{});
  return 0;
}
