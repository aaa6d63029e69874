/// \file
/// The model that `MODEL_HEADER` embeds, as a `StaticModel` that holds its input and output.
#include <windrow/exec/static_model.hpp>

#include MODEL_HEADER
#include "subject.hpp"

namespace {

using Model = windrow::StaticModel<embedded_model, windrow::StaticOptions{.io_in_arena = true}>;

Model model;

}  // namespace

// The model needs no set-up. This only tells the harness where its tensors are.
bool subject::set_up(std::span<std::byte> /*spare*/, Tensors& tensors) {
  constexpr std::size_t input_bytes = Model::input_info<>.bytes();
  constexpr std::size_t output_bytes = Model::output_info<>.bytes();
  tensors.input = {reinterpret_cast<std::byte*>(model.input().data()), input_bytes};
  tensors.output = {reinterpret_cast<std::byte*>(model.output().data()), output_bytes};
  tensors.input_is_float = Model::input_info<>.type == windrow::DataType::Float32;
  return true;
}

void subject::run() { model(); }
