/// \file
/// How a model file identifies an operator. It is here so that a `Status` can list operators.
#pragma once

#include <windrow/core/name.hpp>
#include <windrow/core/operator_codes.hpp>

namespace windrow {

/// Where a model came from.
enum class Format : std::uint8_t { Tflite, Circle, Armnn, Built };

/// An operator as a file spells it: an Arm NN layer code, or else a TensorFlow Lite builtin code.
struct OperatorId {
  Format format = Format::Tflite;
  std::int32_t code = 0;
  Name custom_name{};  ///< Empty unless it is a custom operator.

  constexpr bool operator==(const OperatorId&) const noexcept = default;
};

}  // namespace windrow
