/// \file
/// RANGE: evenly spaced numbers. A short one, such as a list of axes, is a constant of the plan.
#pragma once

#include <windrow/core/strict_float.hpp>
#include <windrow/ops/support/known.hpp>
#include <windrow/ops/support/views.hpp>

namespace windrow::detail {

/// Gives its terms one after another. Floats are summed in turn, as TensorFlow Lite sums them.
template <typename T>
struct Progression {
  T next;
  T delta;
  std::int64_t count;

  /// For terms that are known to be in range: the sum after the last is never formed.
  constexpr T term(Index index) noexcept {
    return index == 0 ? next : next = as_written(static_cast<T>(next + delta));
  }

  static void run(const Call& call) noexcept {
    auto terms = call.parameters<Progression>();
    for (Index i = 0; i < terms.count; ++i) call.out<T>()[i] = terms.term(i);
  }
};

/// How many terms lie before `limit`, if they run towards it.
template <typename T>
constexpr Result<Index> count_terms(T start, T limit, T delta) noexcept {
  if constexpr (std::is_floating_point_v<T>)
    for (const float value : {start, limit, delta})
      if (!is_between(value, -0x1p126F, 0x1p126F)) return Status{Error::OutOfRange, Subject::Input};
  if (delta == 0) return Status{Error::Zero, Subject::Stride};
  if (delta > 0 ? limit < start : limit > start) return Status{Error::OutOfRange, Subject::End};
  if constexpr (std::is_floating_point_v<T>) {
    if (magnitude(limit - start) * 0x1p-30F > magnitude(delta))
      return Status{Error::TooLarge, Subject::Shape};
    const float steps = quotient(limit - start, delta);
    const auto whole = static_cast<Index>(steps);
    return whole + (static_cast<float>(whole) < steps ? 1 : 0);
  } else {
    const auto distance = [](T from, T to) {
      return static_cast<std::uint64_t>(max_of(from, to)) -
             static_cast<std::uint64_t>(min_of(from, to));
    };
    return nearest_value<Index>(ceil_div(distance(start, limit), distance(0, delta)));
  }
}

template <typename T>
WINDROW_COLD constexpr Status plan_range(Planner& planner) noexcept {
  T operands[3]{};
  for (Index slot = 0; slot < 3; ++slot) {
    WINDROW_TRY(scalar_input(planner, slot, data_type_of<T>));
    WINDROW_TRY(expect_known(planner, slot));
    operands[slot] = load<T>(known_element(planner.input(slot)));
  }
  const Result<Index> count = count_terms(operands[0], operands[1], operands[2]);
  WINDROW_TRY(count);
  Progression<T> progression{operands[0], operands[2], *count};
  TensorInfo info{data_type_of<T>};
  info.shape.push_back(*count);
  if (PlanWriter::is_small(info))
    return planner.set_output(planner.constant(info, [&](Index i) { return progression.term(i); }));
  const Value result = planner.allocate(info);
  planner.add_step(Progression<T>::run, progression, {}, result, {1, result.size()});
  return planner.set_output(result);
}

}  // namespace windrow::detail

namespace windrow::ops {

/// RANGE. Its inputs, the start, the limit and the step, must be known when the model is planned.
struct RangeOf {
  static constexpr Signature signature{.name = "RANGE", .builtin = Builtin::Range, .min_inputs = 3};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    // Like other arithmetic on shapes, that of int32 is in every set.
    return with_type<TypeSet{set.bits | types<std::int32_t>.bits}, float, std::int32_t,
                     std::int64_t>(planner.input(0).type,
                                   [&]<typename T>(T) { return plan_range<T>(planner); });
  }
};

}  // namespace windrow::ops
