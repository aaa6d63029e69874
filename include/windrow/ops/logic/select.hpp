/// \file
/// SELECT and SELECT_V2: one of two elements of any type, by a condition.
#pragma once

#include <windrow/kernels/elementwise/logic.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// That for elements of this size, if the set has one of these types.
template <TypeSet set, typename T, DataType... same_size>
constexpr void offer_picking(DataType type, PointwiseKernel& kernel) noexcept {
  if constexpr ((set.has(same_size) || ...))
    if (((type == same_size) || ...))
      kernel = retyped(kernel_of<Picking<T>, Engine::Lean>(), type, DataType::Bool, type);
}

template <TypeSet set>
WINDROW_RARE constexpr Status plan_select(Planner& planner, const Value& condition) noexcept {
  using enum DataType;
  const Value& a = planner.input(1);
  const Value& b = planner.input(2);
  if (Status second = expect_same_numbers(Subject::Input, b.info(), a.info()); !second)
    return second.in_slot(2);
  WINDROW_TRY(expect_same_numbers(Subject::Output, planner.declared_output(), a.info()));
  PointwiseKernel kernel{};
  offer_picking<set, std::int8_t, Int8, UInt8, Bool>(a.type, kernel);
  offer_picking<set, std::int16_t, Int16, Float16>(a.type, kernel);
  offer_picking<set, std::int32_t, Float32, Int32, UInt32>(a.type, kernel);
  offer_picking<set, std::int64_t, Int64, UInt64, Complex64>(a.type, kernel);
  if (kernel.arity == 0) return Status{Error::UnsupportedType}.given(a.type);
  return planner.set_output(planner.map(Mapping<NoDescriptor>{kernel, {}}, {&condition, &a, &b}));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// SELECT. The condition has the shape of the others, or is a scalar, or picks along their axis 0.
struct Select {
  static constexpr Signature signature{
      .name = "SELECT", .builtin = Builtin::Select, .min_inputs = 3};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    Value condition = planner.input(0);
    if (condition.rank() == 1)
      while (condition.rank() < planner.input(1).rank()) condition.layout.push_back(1, 1);
    return detail::plan_select<set>(planner, condition);
  }
};

/// SELECT_V2, whose three inputs broadcast.
struct SelectV2 {
  static constexpr Signature signature{
      .name = "SELECT_V2", .builtin = Builtin::SelectV2, .min_inputs = 3};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_select<set>(planner, planner.input(0));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
