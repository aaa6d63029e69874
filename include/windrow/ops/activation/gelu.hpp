/// \file
/// GELU, in float or quantised.
#pragma once

#include <windrow/kernels/elementwise/exponentials.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow {

/// The options of GELU.
struct GeluDescriptor {
  bool approximate = false;  ///< Whether `tanh` of a cubic stands for the error function.
};

}  // namespace windrow

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// GELU, and Arm NN's Gelu.
struct Gelu {
  using Descriptor = GeluDescriptor;
  static constexpr Signature signature{
      .name = "GELU", .builtin = Builtin::Gelu, .layers = {ArmnnLayer::Gelu}};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    return node.store(Descriptor{
        !node.is_armnn() && node.options(tflite::tag::gelu).get<bool>(tflite::gelu::approximate)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_curve<set>(planner,
                                   detail::GeluCurve{planner.descriptor<Descriptor>().approximate});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
