/// \file
/// LEAKY_RELU, in float or quantised.
#pragma once

#include <windrow/kernels/leaky_relu.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow {

/// The options of LEAKY_RELU.
struct LeakyReluDescriptor {
  float alpha = 0;  ///< The factor for negative values.
};

namespace ops {
inline namespace WINDROW_ISA {

/// LEAKY_RELU, and Arm NN's LeakyReLu.
struct LeakyRelu {
  using Descriptor = LeakyReluDescriptor;
  static constexpr Signature signature{
      .name = "LEAKY_RELU", .builtin = Builtin::LeakyRelu, .layers = {ArmnnLayer::LeakyReLu}};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const int slot = node.is_armnn() ? armnn::activation::a : tflite::leaky_relu::alpha;
    return node.store(Descriptor{node.options(tflite::tag::leaky_relu).get<float>(slot)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    const float alpha = planner.descriptor<Descriptor>().alpha;
    return detail::plan_curve<set>(planner, detail::LeakyRectifier{alpha});
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
