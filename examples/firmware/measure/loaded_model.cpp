/// \file
/// A model that is verified and planned on the board, into the least memory.
#include "loaded_model.hpp"

#include <windrow/exec/compact_model.hpp>

#include "subject.hpp"

#ifndef FILE_FORMAT
#define FILE_FORMAT Tflite
#endif

namespace {

constinit windrow::CompactModel model;

std::span<std::byte> bytes_of(const windrow::PortDescription& port) {
  return {static_cast<std::byte*>(port.buffer), port.size};
}

}  // namespace

bool subject::set_up(std::span<std::byte> spare, Tensors& tensors) {
  const windrow::FileIn<windrow::Format::FILE_FORMAT> file{subject::model_file()};
  auto loaded = windrow::CompactModel::load(file, spare, subject::operators());
  if (!loaded) {
    if (loaded.status().error == windrow::Error::TooSmall)
      tensors.borrowed_bytes = spare.size() + 1;
    return false;
  }
  model = std::move(*loaded);
  tensors.borrowed_bytes = model.bytes();
  tensors.loading_bytes = model.loading_bytes();
  const windrow::PortDescription first = model.input(0);
  tensors.input = bytes_of(first);
  tensors.input_is_float = first.info.type == windrow::DataType::Float32;
  tensors.output = bytes_of(model.output(0));
  return true;
}

std::span<std::byte> subject::input(std::size_t index) {
  return bytes_of(model.input(static_cast<windrow::Index>(index)));
}

std::span<const std::byte> subject::output(std::size_t index) {
  return bytes_of(model.output(static_cast<windrow::Index>(index)));
}

void subject::run() {
  if (!model.run()) __builtin_trap();
}
