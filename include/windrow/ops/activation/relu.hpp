/// \file
/// RELU, RELU6 and Arm NN's BoundedReLu: clamps, whose int8 result may be on another scale.
#pragma once

#include <windrow/kernels/relu.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow {

/// The range that `ops::BoundedRelu` clamps to.
struct BoundedReluDescriptor {
  float low = 0;
  float high = 6;
};

namespace ops {
inline namespace WINDROW_ISA {

/// RELU, and Arm NN's ReLu.
struct Relu {
  static constexpr Signature signature{
      .name = "RELU", .builtin = Builtin::Relu, .layers = {ArmnnLayer::ReLu}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    return plan_curve<set>(planner, Rectifier{bounds_of<float>(Activation::Relu)});
  }
};

/// RELU6.
struct Relu6 {
  static constexpr Signature signature{.name = "RELU6", .builtin = Builtin::Relu6};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_curve<set>(planner, detail::Rectifier{{0, 6}});
  }
};

/// Arm NN's BoundedReLu.
struct BoundedRelu {
  using Descriptor = BoundedReluDescriptor;
  static constexpr Signature signature{
      .name = "BOUNDED_RELU", .builtin = Builtin::None, .layers = {ArmnnLayer::BoundedReLu}};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    return node.store(Descriptor{.low = node.options().get<float>(armnn::activation::b),
                                 .high = node.options().get<float>(armnn::activation::a)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    const auto [low, high] = planner.descriptor<Descriptor>();
    return detail::plan_curve<set>(planner, detail::Rectifier{{low, high}});
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
