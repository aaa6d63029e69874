/// \file
/// What a quantised integer stands for, and the activations that fuse into an operator.
#pragma once

#include <windrow/core/config.hpp>

namespace windrow {

/// A stored `q` stands for `scale * (q - zero_point)`. A scale of 0 means a plain number.
struct Quantization {
  float scale = 0;
  std::int32_t zero_point = 0;

  [[nodiscard]] constexpr bool is_quantized() const noexcept { return scale != 0; }
  constexpr bool operator==(const Quantization&) const noexcept = default;
};

/// A clamp on an operator's result: none, to [0, inf), to [-1, 1] or to [0, 6].
enum class Activation : std::int32_t { None, Relu, ReluN1To1, Relu6 };

}  // namespace windrow
