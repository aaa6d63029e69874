/// \file
/// ARG_MAX and ARG_MIN: where the first extreme lies along an axis, as int32 or int64.
#pragma once

#include <windrow/ops/reduce/reduction.hpp>

namespace windrow {

/// The options of ARG_MAX and ARG_MIN.
struct ArgMaxDescriptor {
  std::int32_t axis = -1;  ///< Unless a second input gives it. A negative one counts from the end.
};

}  // namespace windrow

namespace windrow::detail {

struct PlaceOperator {
  using Descriptor = ArgMaxDescriptor;

  static constexpr Status parse(NodeReader& node) noexcept {
    if (node.is_armnn())
      return node.store(Descriptor{node.options().get<std::int32_t>(armnn::arg_min_max::axis)});
    WINDROW_TRY(node.expect_inputs(2));
    return node.store(Descriptor{});
  }

 protected:
  static constexpr Status plan(Planner& planner, Reduced what,
                               std::span<const ReduceKernel> kernels) noexcept {
    if (planner.input(1).present())
      WINDROW_TRY(expect_count(Subject::Axis, planner.input(1).size(), 1));
    return plan_reduction_node(planner, what, {{planner.descriptor<Descriptor>().axis}}, kernels);
  }
};

}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// ARG_MAX, and Arm NN's ArgMax.
struct ArgMax : detail::PlaceOperator {
  static constexpr Signature signature{.name = "ARG_MAX",
                                       .builtin = Builtin::ArgMax,
                                       .layers = {ArmnnLayer::ArgMax},
                                       .max_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return plan(planner, detail::Reduced::ArgMax, detail::number_kernels<set, detail::ArgmaxOf, 1>);
  }
};

/// ARG_MIN, and Arm NN's ArgMin.
struct ArgMin : detail::PlaceOperator {
  static constexpr Signature signature{.name = "ARG_MIN",
                                       .builtin = Builtin::ArgMin,
                                       .layers = {ArmnnLayer::ArgMin},
                                       .max_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return plan(planner, detail::Reduced::ArgMin, detail::number_kernels<set, detail::ArgmaxOf, 1>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
