/// \file
/// SVDF: a fully connected layer, whose results each pass through a filter in time.
#pragma once

#include <windrow/kernels/recurrent/products.hpp>

namespace windrow::detail {

struct SvdfProblem {
  Index depth;  ///< Of a row of the input.
  Index filters;
  Index memory;  ///< Values that each filter keeps.
  Index rank;    ///< Filters that make one result.
  Bounds<float> bounds;
  // The rest is for int8.
  Multiplier to_state;
  Multiplier to_output;
  std::int32_t input_zero_point;
  std::int32_t state_zero_point;
  std::int32_t output_zero_point;
  std::int32_t is_packed;  ///< Not 0 if the weights in time are transposed, as the state is.
};

inline namespace WINDROW_ISA {

/// The state is `[memory, filters]`, so that vectors run across filters.
template <typename T, typename State>
struct Svdf {
  using Sum = SumLane<T>;

  SvdfProblem problem;
  const T* features;
  const State* taps;
  const Sum* bias;  ///< May be null.

  static constexpr Index scratch_bytes(Index filters) noexcept {
    return 2 * padded_sums(filters) * 4;
  }

  /// For one row of the batch.
  WINDROW_INLINE void run(const T* input, State* state, T* output, Byte* scratch) const noexcept {
    const Index filters = problem.filters;
    auto* const newest = reinterpret_cast<Sum*>(scratch);
    Sum* const totals = newest + padded_sums(filters);
    multiply_by_row(features, filters, problem.depth, input, problem.input_zero_point, newest);

    const Index older = (problem.memory - 1) * filters;
    __builtin_memmove(state, state + filters, static_cast<std::size_t>(older) * sizeof(State));
    const auto zero_point = splat(static_cast<Sum>(problem.state_zero_point));
    for_each_lane_group<Sum>(filters, [&](auto group, Index first) WINDROW_INLINE_LAMBDA {
      group.store(state + older + first, stored(group.load(newest + first)));
      if (problem.is_packed == 0) return;
      auto total = splat<Sum>(0);
      for (Index at = first; at < older + filters; at += filters)
        total = total + (group.load(state + at) - zero_point) * group.load(taps + at);
      group.store(totals + first, total);
    });
    if (problem.is_packed == 0) weigh_in_place(state, totals);

    const Index results = filters / problem.rank;
    for (Index unit = 0; unit < results && problem.rank > 1; ++unit) {
      Sum sum = 0;
      for (Index i = 0; i < problem.rank; ++i)
        sum = wrapping_sum(sum, totals[unit * problem.rank + i]);
      totals[unit] = sum;
    }
    for_each_lane_group<Sum>(results, [&](auto group, Index first) WINDROW_INLINE_LAMBDA {
      const auto start = bias != nullptr ? group.load(bias + first) : splat<Sum>(0);
      group.store(output + first, result(group.load(totals + first) + start));
    });
  }

 private:
  /// With the weights in time as the file has them: `[filters, memory]`.
  WINDROW_INLINE void weigh_in_place(const State* state, Sum* totals) const noexcept {
    const auto zero_point = static_cast<Sum>(problem.state_zero_point);
    const State* tap = taps;
    for (Index filter = 0; filter < problem.filters; ++filter) {
      Sum total = 0;
      for (Index age = 0; age < problem.memory; ++age)
        total =
            wrapping_sum<Sum>(total, (state[age * problem.filters + filter] - zero_point) * *tap++);
      totals[filter] = total;
    }
  }

  [[nodiscard]] WINDROW_INLINE Vector<Sum> stored(Vector<Sum> sum) const noexcept {
    if constexpr (std::is_floating_point_v<T>)
      return sum;
    else
      return lane_clamp(lane_rescale(sum, problem.to_state), splat<Sum>(lowest<State>),
                        splat<Sum>(highest<State>)) +
             splat(problem.state_zero_point);
  }

  [[nodiscard]] WINDROW_INLINE Vector<Sum> result(Vector<Sum> sum) const noexcept {
    if constexpr (std::is_floating_point_v<T>)
      return lane_clamp(sum, splat(problem.bounds.low), splat(problem.bounds.high));
    else
      return lane_rescale(sum, problem.to_output) +
             splat(static_cast<Sum>(problem.output_zero_point));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
