/// \file
/// Arm NN lets a pool, a maximum, a minimum or a join give its result another scale than its
/// inputs'. The kernels keep stored values, so such a layer converts around them.
#pragma once

#include <windrow/graph/planner.hpp>

namespace windrow::detail {

/// Converters may leave a result's scale a few bits from its input's, which stored values ignore.
constexpr bool are_nearly_equal(Quantization a, Quantization b) noexcept {
  return a.zero_point == b.zero_point && magnitude(a.scale - b.scale) <= 1e-6F * (1 + a.scale);
}

/// Whether the node is an Arm NN layer that has an input on another scale than its result.
constexpr bool rescales(const Planner& planner) noexcept {
  if (!planner.is_armnn()) return false;
  const TensorInfo& output = planner.declared_output();
  bool differs = false;
  for (Index slot = 0; slot < planner.input_count(); ++slot) {
    if (planner.input(slot).type != output.type) return false;
    differs = differs || planner.input(slot).quantization != output.quantization;
  }
  return differs;
}

/// Plans a node of one input or two as Arm NN's reference back end computes it: on real values.
template <typename Descriptor = NoDescriptor>
WINDROW_COLD constexpr Status plan_in_floats(Planner& planner, Status (*prepare)(Planner&),
                                             const Descriptor& descriptor = {}) noexcept {
  const TensorInfo real{DataType::Float32};  // GCC 16 crashes on `constexpr` here.
  const Value a = planner.convert(planner.input(0), real);
  const Value b = planner.convert(planner.input(1), real);  // An absent value counts as float.
  const Value result = planner.apply(prepare, {&a, &b}, real, descriptor);
  return planner.set_output(planner.convert(result, planner.declared_output()));
}

}  // namespace windrow::detail
