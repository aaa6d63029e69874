/// \file
/// The rectifiers: clamps, whose quantised result may be on another scale.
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

/// RELU_N1_TO_1.
struct ReluN1To1 {
  static constexpr Signature signature{.name = "RELU_N1_TO_1", .builtin = Builtin::ReluN1To1};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_curve<set>(planner, detail::Rectifier{{-1, 1}});
  }
};

/// RELU_0_TO_1.
struct Relu0To1 {
  static constexpr Signature signature{.name = "RELU_0_TO_1", .builtin = Builtin::Relu0To1};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_curve<set>(planner, detail::Rectifier{{0, 1}});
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
