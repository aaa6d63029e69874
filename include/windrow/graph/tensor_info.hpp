/// \file
/// What a tensor of a model holds, apart from where it lies.
#pragma once

#include <windrow/core/quantization.hpp>
#include <windrow/tensor/shape.hpp>

namespace windrow {

namespace detail {

/// Of so many dense elements. Those of int4 are two to a byte.
constexpr Index bytes_for(DataType type, Index count) noexcept {
  return count * size_of(type) - (type == DataType::Int4 ? count / 2 : 0);
}

}  // namespace detail

/// A tensor's element type, shape and meaning.
struct TensorInfo {
  DataType type = DataType::Float32;
  Shape shape{};
  Quantization quantization{};

  /// The size of the dense tensor.
  [[nodiscard]] constexpr std::size_t bytes() const noexcept {
    return static_cast<std::size_t>(detail::bytes_for(type, shape.size()));
  }

  constexpr bool operator==(const TensorInfo&) const noexcept = default;
};

}  // namespace windrow
