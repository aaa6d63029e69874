/// \file
/// What a tensor of a model holds, apart from where it lies.
#pragma once

#include <windrow/core/quantization.hpp>
#include <windrow/tensor/shape.hpp>

namespace windrow {

/// A tensor's element type, shape and meaning.
struct TensorInfo {
  DataType type = DataType::Float32;
  Shape shape{};
  Quantization quantization{};

  /// The size of the dense tensor.
  [[nodiscard]] constexpr std::size_t bytes() const noexcept {
    return static_cast<std::size_t>(shape.size() * size_of(type));
  }

  constexpr bool operator==(const TensorInfo&) const noexcept = default;
};

}  // namespace windrow
