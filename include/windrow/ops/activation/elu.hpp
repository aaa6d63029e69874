/// \file
/// ELU, in float or quantised.
#pragma once

#include <windrow/kernels/elementwise/exponentials.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow {

/// The options of ELU, which only Arm NN's files can set.
struct EluDescriptor {
  float alpha = 1;  ///< The factor of `e^x - 1`.
};

}  // namespace windrow

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// ELU, and Arm NN's Elu.
struct Elu {
  using Descriptor = EluDescriptor;
  static constexpr Signature signature{
      .name = "ELU", .builtin = Builtin::Elu, .layers = {ArmnnLayer::Elu}};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    return node.store(
        Descriptor{node.is_armnn() ? node.options().get<float>(armnn::activation::a) : 1});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_curve<set>(planner,
                                   detail::EluCurve{planner.descriptor<Descriptor>().alpha});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
