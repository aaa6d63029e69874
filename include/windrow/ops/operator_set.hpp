/// \file
/// Turns operators into the set that a loader takes. A program links what its set names.
#pragma once

#include <windrow/formats/tflite/subgraphs.hpp>
#include <windrow/kernels/movement/copy.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <Index bytes>
void run_copy(const Call& call) noexcept {
  copy_elements<bytes>(*StepLoops<2>{call, 1}, call.inputs[0], call.output, call.range());
}

/// Copies of the types that a set leaves out (shapes, say) are rare and small.
inline void run_any_copy(const Call& call) noexcept {
  Call from_start = call;  // A fold takes its output at the start of its range.
  from_start.output += call.begin * call.parameter_bytes[0];
  fold_copy(from_start);
}

template <TypeSet set, Element... SameSize>
consteval Routine copy_routine() noexcept {
  if constexpr ((set.has(data_type_of<SameSize>) || ...))
    return run_copy<(sizeof(SameSize) | ...)>;
  else
    return run_any_copy;
}

constexpr Status parse_nothing(NodeReader& /*node*/) noexcept { return {}; }

/// Tells the compiler that `plan`, and all that only it calls, runs rarely.
template <auto plan, typename Context>
[[gnu::cold]] constexpr Status rarely(Context& context) noexcept {
  return plan(context);
}

template <TypeSet set, typename Op>
consteval Operator record_of() noexcept {
  Operator record{&Op::signature, parse_nothing, rarely<prepare_of<Op, set>()>};
  if constexpr (requires { &Op::parse; }) record.parse = rarely<&Op::parse>;
  return record;
}

template <TypeSet set, typename... Ops>
inline constexpr Operator records_of[]{record_of<set, Ops>()...};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// These operators, for these element types only:
/// `operators_for<types<std::int8_t>, ops::Add, ops::Reshape>`.
template <TypeSet set, typename... Ops>
inline constexpr OperatorSet operators_for{
    detail::records_of<set, Ops...>,
    {detail::copy_routine<set, std::int8_t, std::uint8_t, bool>(),
     detail::copy_routine<set, std::int16_t, Float16>(),
     detail::copy_routine<set, float, std::int32_t, std::uint32_t>(),
     detail::copy_routine<set, std::int64_t, std::uint64_t, Complex64>()},
    detail::tflite::subgraph_reader<Ops...>()};

/// These operators, for every element type that they support.
template <typename... Ops>
inline constexpr OperatorSet operators = operators_for<TypeSet{}, Ops...>;

}  // namespace WINDROW_ISA
}  // namespace windrow
