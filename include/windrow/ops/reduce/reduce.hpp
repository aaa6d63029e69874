/// \file
/// SUM, and the reductions that are called so, over any axes. They read a view where it lies.
#pragma once

#include <windrow/ops/reduce/reduction.hpp>
#include <windrow/ops/support/reals.hpp>

namespace windrow::detail {

struct ReduceOperator {
  using Descriptor = ReduceDescriptor;

  static constexpr Status parse(NodeReader& node) noexcept { return parse_reduction(node); }

 protected:
  /// `prepare` is the operator's own, for an Arm NN layer, which works on real values.
  WINDROW_RARE static constexpr Status plan(Planner& planner, Status (*prepare)(Planner&),
                                            Reduced what,
                                            std::span<const ReduceKernel> kernels) noexcept {
    const auto descriptor = planner.descriptor<Descriptor>();
    if (computed_type(planner) == planner.input(0).type)
      return plan_reduction_node(planner, what, descriptor, kernels);
    const Value real = planner.convert(planner.input(0), {DataType::Float32});
    return set_real_output(planner,
                           planner.apply(prepare, {&real}, {DataType::Float32}, descriptor));
  }
};

}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// SUM, and Arm NN's ReduceSum.
struct ReduceSum : detail::ReduceOperator {
  static constexpr Signature signature{
      .name = "SUM", .builtin = Builtin::Sum, .layers = {ArmnnLayer::ReduceSum}, .max_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return plan(planner, prepare<set>, detail::Reduced::Sum,
                detail::number_kernels<set, detail::SumOf>);
  }
};

/// REDUCE_PROD, and Arm NN's ReduceProd.
struct ReduceProd : detail::ReduceOperator {
  static constexpr Signature signature{.name = "REDUCE_PROD",
                                       .builtin = Builtin::ReduceProd,
                                       .layers = {ArmnnLayer::ReduceProd},
                                       .max_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return plan(
        planner, prepare<set>, detail::Reduced::Product,
        detail::reduce_kernels<set, detail::ProductOf, 0, float, std::int32_t, std::int64_t>);
  }
};

/// REDUCE_MAX, and Arm NN's ReduceMax. NaNs are passed over.
struct ReduceMax : detail::ReduceOperator {
  static constexpr Signature signature{.name = "REDUCE_MAX",
                                       .builtin = Builtin::ReduceMax,
                                       .layers = {ArmnnLayer::ReduceMax},
                                       .max_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return plan(planner, prepare<set>, detail::Reduced::Max,
                detail::number_kernels<set, detail::MaxOf>);
  }
};

/// REDUCE_MIN, and Arm NN's ReduceMin. NaNs are passed over.
struct ReduceMin : detail::ReduceOperator {
  static constexpr Signature signature{.name = "REDUCE_MIN",
                                       .builtin = Builtin::ReduceMin,
                                       .layers = {ArmnnLayer::ReduceMin},
                                       .max_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return plan(planner, prepare<set>, detail::Reduced::Min,
                detail::number_kernels<set, detail::MaxOf>);
  }
};

/// REDUCE_ANY.
struct ReduceAny : detail::ReduceOperator {
  static constexpr Signature signature{
      .name = "REDUCE_ANY", .builtin = Builtin::ReduceAny, .max_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return plan(planner, prepare<set>, detail::Reduced::Any,
                detail::reduce_kernels<set, detail::MaxOf, 1, bool>);
  }
};

/// REDUCE_ALL.
struct ReduceAll : detail::ReduceOperator {
  static constexpr Signature signature{
      .name = "REDUCE_ALL", .builtin = Builtin::ReduceAll, .max_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return plan(planner, prepare<set>, detail::Reduced::All,
                detail::reduce_kernels<set, detail::MaxOf, 1, bool>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
