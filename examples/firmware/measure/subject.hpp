/// \file
/// What main.cpp measures. Each image links one implementation, compiled apart from the harness.
#pragma once

#include <cstddef>
#include <span>

namespace subject {

/// The one input and the one output of a model that is ready to run.
struct Tensors {
  std::span<std::byte> input;
  std::span<const std::byte> output;
  bool input_is_float = false;
  std::size_t borrowed_bytes = 0;  ///< How much of `spare` the model took.
};

/// Readies the model, with any memory that it needs from `spare`. False if it is refused.
bool set_up(std::span<std::byte> spare, Tensors& tensors);

/// One inference.
void run();

}  // namespace subject
