/// \file
/// Branches and loops. A plan stays one list of steps, in which markers enclose each region:
///
///     If (then) Else (else) End        Once (start) End        Loop (condition) Test (body) Repeat
#pragma once

#include <windrow/graph/plan.hpp>

namespace windrow {

/// How deeply subgraphs may call each other.
inline constexpr Index max_subgraph_depth = 16;

namespace detail {

/// The parameters of a marker.
struct Leap {
  /// To the next marker of its region; for `Repeat`, back to `Loop`. A leap lands just after that.
  std::int64_t distance = 0;
  std::int64_t work = 0;  ///< For `Repeat`: of one pass.
};

/// What a step in a loop is charged beyond its `Work`, since calling it takes time too.
inline constexpr std::int64_t work_of_a_call = 256;

/// No sum of two such amounts overflows.
inline constexpr std::int64_t most_work = std::int64_t{1} << 61;

constexpr Leap leap_of(const Plan& plan, Index step) noexcept {
  return load<Leap>(plan.parameters.data + plan.steps[step].parameters);
}

inline Status past_work_cap(std::int64_t cap, std::int64_t work) noexcept {
  return Status{Error::TooLarge, Subject::Work}.expecting(cap, work);
}

inline void stay(const Call& /*call*/) noexcept {}

inline void leap(const Call& call) noexcept {
  call.further->course->leap = static_cast<Index>(call.parameters<Leap>().distance);
}

template <bool condition>
void leap_if(const Call& call) noexcept {
  if ((*call.inputs[0] != 0) == condition) leap(call);
}

inline void repeat(const Call& call) noexcept {
  Course& course = *call.further->course;
  const std::int64_t cap = std::int64_t{1} << course.work_cap_bits;
  course.work += call.parameters<Leap>().work;
  if (course.work > cap) return call.fail(past_work_cap(cap, course.work));
  leap(call);
}

/// Gives each marker its `Leap`, once no more steps will be dropped.
constexpr void link_regions(Plan& plan) noexcept {
  struct Region {
    Index start;
    Index marker;  ///< The latest.
    std::int64_t work;
  } open[max_subgraph_depth + 1]{};
  Index depth = 0;
  const auto set = [&](Index step, Leap leap) {
    store(plan.parameters.data + plan.steps[step].parameters, leap);
  };
  for (Index index = 0; index < plan.steps.size; ++index) {
    const Step& step = plan.steps[index];
    std::int64_t work = step.units;
    if (!checked_multiply(work, step.cost_per_unit)) work = most_work;
    work = min_of(work, most_work) + work_of_a_call;
    if (opens_region(step.role)) {
      open[++depth] = {index, index, 0};
    } else if (is_marker(step.role)) {
      Region& region = open[depth];
      set(region.marker, {index - region.marker});
      region.marker = index;
      if (step.role == Role::Repeat) set(index, {region.start - index, region.work});
      if (closes_region(step.role)) work += open[depth--].work;
    }
    open[depth].work = min_of(open[depth].work + work, most_work);
  }
}

}  // namespace detail
}  // namespace windrow
