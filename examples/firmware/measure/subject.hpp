/// \file
/// What main.cpp measures. Each image links one implementation, compiled apart from the harness.
#pragma once

#include <cstddef>
#include <span>

namespace subject {

/// The first input and the first output of a model that is ready to run.
struct Tensors {
  std::span<std::byte> input;
  std::span<const std::byte> output;
  bool input_is_float = false;
  std::size_t borrowed_bytes = 0;  ///< How much of `spare` the model keeps,
  std::size_t loading_bytes = 0;   ///< and how much it needs while it loads.
};

/// Readies the model, with any memory that it needs from `spare`. False if it is refused.
bool set_up(std::span<std::byte> spare, Tensors& tensors);

/// Any of them; empty past the last.
std::span<std::byte> input(std::size_t index);
std::span<const std::byte> output(std::size_t index);

/// One inference.
void run();

/// The harness's camera: the next bytes of the input.
void capture(std::span<std::byte> row);

}  // namespace subject
