/// \file
/// TANH, in float or quantised. The result may have any quantisation.
#pragma once

#include <windrow/kernels/tanh.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow {

/// The factors of `outer * tanh(inner * x)`, which only Arm NN's files can set.
struct TanhDescriptor {
  float outer = 1;
  float inner = 1;
};

namespace ops {
inline namespace WINDROW_ISA {

/// TANH, and Arm NN's TanH.
struct Tanh {
  using Descriptor = TanhDescriptor;
  static constexpr Signature signature{
      .name = "TANH", .builtin = Builtin::Tanh, .layers = {ArmnnLayer::TanH}};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    if (!node.is_armnn()) return node.store(Descriptor{});
    return node.store(Descriptor{.outer = node.options().get<float>(armnn::activation::a),
                                 .inner = node.options().get<float>(armnn::activation::b)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    const auto [outer, inner] = planner.descriptor<Descriptor>();
    if constexpr (set.has(DataType::Int16))
      if (outer == 1 && inner == 1 && detail::is_int16_sigmoid(planner))
        return detail::plan_int16_sigmoid(planner, true);
    return detail::plan_curve<set>(planner, detail::TanhCurve{outer, inner});
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
