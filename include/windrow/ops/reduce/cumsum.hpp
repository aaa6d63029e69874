/// \file
/// CUMSUM: running sums along an axis.
#pragma once

#include <windrow/kernels/axis_rows.hpp>
#include <windrow/kernels/quantize.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow {

/// The options of CUMSUM.
struct CumsumDescriptor {
  bool exclusive = false;  ///< Whether each sum leaves out the value at its own place.
  bool reverse = false;    ///< Whether the sums run from the end.
};

}  // namespace windrow

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct CumsumPlan : AxisRows {
  WideRequantizer<std::int32_t, std::int8_t> rescaling;  ///< For int8.
  std::int16_t is_exclusive;
  std::int16_t is_reversed;
};

template <typename T>
void cumsum_step(const Call& call) noexcept {
  const auto& plan = call.parameters<CumsumPlan>();
  const Index step = plan.is_reversed != 0 ? -plan.stride : plan.stride;
  for (Index row = call.begin; row < call.end; ++row) {
    Index at = plan.row_start(row) + (step < 0 ? (plan.length - 1) * plan.stride : 0);
    std::conditional_t<sizeof(T) == 1, std::int64_t, T> total = 0;
    for (Index i = 0; i < plan.length; ++i, at += step) {
      const auto before = total;
      if constexpr (sizeof(T) == 1) {
        total += call.in<T>(0)[at] - plan.rescaling.in_zero;
        call.out<T>()[at] = plan.rescaling.of_steps(plan.is_exclusive != 0 ? before : total);
      } else {
        total = wrapping_sum(total, call.in<T>(0)[at]);
        call.out<T>()[at] = plan.is_exclusive != 0 ? before : total;
      }
    }
  }
}

WINDROW_RARE constexpr Status plan_cumsum(Planner& planner, Routine run) noexcept {
  const Value input = planner.dense(planner.input(0));
  const TensorInfo& declared = planner.declared_output();
  WINDROW_TRY(expect_type(Subject::Output, declared.type, input.type));
  IndexList given;
  WINDROW_TRY(planner.read_integers(1, given));
  WINDROW_TRY(expect_count(Subject::Axis, given.size(), 1));
  const Result<Index> axis = resolve_axis(given[0], input.rank());
  WINDROW_TRY(axis);
  const auto [exclusive, reverse] = planner.descriptor<CumsumDescriptor>();
  CumsumPlan plan{rows_along(input.shape(), *axis), {}, exclusive, reverse};
  if (input.type == DataType::Int8) {
    WINDROW_TRY(check_quantizations<std::int8_t>(input.quantization, declared.quantization));
    plan.rescaling = decltype(plan.rescaling)::for_sums(input.quantization, declared.quantization);
  }
  const Value output = planner.allocate(input.shape());
  planner.add_step(run, plan, input, output, {plan.rows, plan.length});
  return planner.set_output(output);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// CUMSUM. Its second input is the axis.
struct Cumsum {
  using Descriptor = CumsumDescriptor;
  static constexpr Signature signature{
      .name = "CUMSUM", .builtin = Builtin::Cumsum, .min_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::cumsum);
    return node.store(Descriptor{options.get<bool>(tflite::cumsum::exclusive),
                                 options.get<bool>(tflite::cumsum::reverse)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    return with_type<set, float, std::int8_t, std::int32_t, std::int64_t>(
        planner.input(0).type, [&]<typename T>(T) { return plan_cumsum(planner, cumsum_step<T>); });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
