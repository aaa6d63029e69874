/// \file
/// TOPK_V2: the largest values along the last axis, and their indices.
#pragma once

#include <windrow/kernels/reduce/top_k.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

struct TopKPlan {
  Index length;
  Index k;
};

template <typename T>
void top_k_step(const Call& call) noexcept {
  const auto [length, k] = call.parameters<TopKPlan>();
  for (Index row = call.begin; row < call.end; ++row)
    top_k_of_row(call.in<T>(0) + row * length, length, k,
                 reinterpret_cast<std::uint64_t*>(call.scratch), call.out<T>(0) + row * k,
                 call.out<std::int32_t>(1) + row * k);
}

WINDROW_RARE constexpr Status plan_top_k(Planner& planner, Routine run) noexcept {
  const Value input = planner.dense(planner.input(0));
  WINDROW_TRY(expect_same_numbers(Subject::Output, planner.declared_output(), input.info()));
  const Result<Index> axis = resolve_axis(-1, input.rank());
  WINDROW_TRY(axis);
  IndexList given;
  WINDROW_TRY(planner.read_integers(1, given));
  WINDROW_TRY(expect_count(Subject::Size, given.size(), 1));
  const TopKPlan plan{input.extent(*axis), given[0]};
  if (plan.k < 0 || plan.k > plan.length)
    return Status{Error::OutOfRange, Subject::Size}.expecting(plan.length, plan.k);
  constexpr Index longest = min_of<std::int64_t>(highest<std::int32_t>, max_bytes / 8);
  if (plan.length > longest)
    return Status{Error::TooLarge, Subject::Size}.expecting(longest, plan.length);

  Shape shape;
  for (Index i = 0; i <= *axis; ++i) shape.push_back(i < *axis ? input.extent(i) : plan.k);
  WINDROW_TRY(planner.set_output(planner.allocate(shape), 0));
  WINDROW_TRY(planner.set_output(planner.allocate({DataType::Int32, shape}), 1));
  planner.add_step(run, plan, input, planner.outputs(),
                   {plan.k == 0 ? 0 : input.size() / plan.length, 4 * plan.length, 8 * plan.k});
  return {};
}

}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// TOPK_V2. Its second input is how many to take, and its second result is int32.
struct TopkV2 {
  static constexpr Signature signature{
      .name = "TOPK_V2", .builtin = Builtin::TopkV2, .min_inputs = 2, .outputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    return with_type<set, float, std::int8_t, std::uint8_t, std::int16_t, std::int32_t>(
        planner.input(0).type, [&]<typename T>(T) { return plan_top_k(planner, top_k_step<T>); });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
