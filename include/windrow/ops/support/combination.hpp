/// \file
/// What the arithmetic operators share: their one option, and their operands' quantisation.
#pragma once

#include <windrow/kernels/elementwise/combination.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::detail {

/// Stores an `ActivationDescriptor`. `tag` is that of the builtin options.
constexpr Status parse_fused_activation(NodeReader& node, std::uint8_t tag) noexcept {
  const Result<Activation> activation =
      node.activation(node.options(tag), tflite::arithmetic::activation);
  WINDROW_TRY(activation);
  return node.store(ActivationDescriptor{*activation});
}

constexpr BinaryQuantization binary_quantization(const Planner& planner) noexcept {
  return {planner.input(0).quantization, planner.input(1).quantization,
          planner.declared_output().quantization};
}

}  // namespace windrow::detail
