/// \file
/// Checks the tensors of an expression against an output, and writes it there.
#pragma once

#include <windrow/kernels/elementwise/binary_operands.hpp>
#include <windrow/kernels/map/expression.hpp>
#include <windrow/kernels/map/mapped.hpp>
#include <windrow/kernels/map/quick_plane.hpp>
#include <windrow/kernels/placement_status.hpp>
#include <windrow/kernels/scheduler.hpp>

namespace windrow::detail {

/// Whether the types leave it possible that `In` broadcasts to `Out`.
template <Layout In, Layout Out>
consteval bool may_broadcast() noexcept {
  if constexpr (FixedRankLayout<In> && FixedRankLayout<Out>)
    return check_broadcast(pattern_of<In>, pattern_of<Out>).ok();
  return true;
}

/// The loops over inputs that broadcast to the output, in the order in which it lies.
template <Layout Out, Layout... In>
WINDROW_INLINE constexpr Loops<sizeof...(In) + 1> map_loops(const Out& out,
                                                            const In&... in) noexcept {
  Loops<sizeof...(In) + 1> loops = merge_axes(BroadcastLayout{in, out}..., out);
  sort_by_stride(loops, sizeof...(In));
  return loops;
}

/// A reference to what does a range of some loops, so that one `check_and_run` serves all
/// functions.
template <std::size_t count>
struct LoopsJob {
  void (*run)(const void* function, const Loops<count>& loops, Range range,
              const void* const* tensors) noexcept;
  const void* function;
};

template <TensorLike Out, TensorLike... In>
WINDROW_NOINLINE Status check_and_run(LoopsJob<sizeof...(In) + 1> job, const Scheduler& scheduler,
                                      const Out out, const In... in) {
  WINDROW_TRY(check_memory(out, in...));
  Status status;
  Index slot = -1;
  if (!((++slot, status = check_broadcast(in.layout(), out.layout())) && ...))
    return status.about(Subject::Input, slot);

  const auto loops = map_loops(out.layout(), in.layout()...);
  const void* const tensors[]{in.data()..., out.data()};
  constexpr Index bytes_touched = (sizeof(ValueOf<Out>) + ... + sizeof(ValueOf<In>));
  run_split(scheduler, loops.size, bytes_touched,
            [&](Range range, Index /*part*/) { job.run(job.function, loops, range, tensors); });
  return {};
}

inline namespace WINDROW_ISA {

template <typename Function, typename Out, typename... In>
void run_map_job(const void* function, const Loops<sizeof...(In) + 1>& loops, Range range,
                 const void* const* tensors) noexcept {
  [&]<std::size_t... i>(std::index_sequence<i...>) WINDROW_INLINE_LAMBDA {
    map_elements(loops, *static_cast<const Function*>(function), range,
                 static_cast<Out*>(const_cast<void*>(tensors[sizeof...(In)])),
                 static_cast<const In*>(tensors[i])...);
  }
  (std::index_sequence_for<In...>{});
}

/// On copies, so that the quick case of `map_tensors` keeps its own in registers.
template <typename Function, TensorLike Out, TensorLike... In>
WINDROW_INLINE Status map_checked(const Function function, const Scheduler& scheduler, Out& out,
                                  const In&... in) {
  return check_and_run({run_map_job<Function, ValueOf<Out>, ValueOf<In>...>, &function}, scheduler,
                       TensorAccessor{out}, TensorAccessor{in}...);
}

/// Maps tensors that are plainly one row, or plainly one plane of long rows, and says if they were.
template <typename Function, TensorLike Out, TensorLike... In>
WINDROW_INLINE bool try_quick_map(const Function& function, Out& out, const In&... in) noexcept {
  constexpr Index n = shared_lanes<ValueOf<Out>, ValueOf<In>...>();
  if (const Index length = length_as_one_row(out, in...); length >= n) {
    map_rows(function, {length, 1}, Grid<ValueOf<Out>>{out.data(), 1, 0},
             Grid<const ValueOf<In>>{in.data(), 1, 0}...);
    return true;
  }
  if constexpr (is_application_core && (AtMostTwoAxes<Out> && ... && AtMostTwoAxes<In>)) {
    const Plane plane = plane_of(out);
    const auto target = rows_of(out);
    if (plane.length < (plane.rows < 256 ? n : 4 * n) || !fills_plane(out, plane, 1) ||
        (plane.rows > 1 && target.pitch < plane.length) ||
        ((in.layout().rank() > out.layout().rank()) || ...) ||
        !((fills_plane(in, plane, step_to_pick<n, ValueOf<In>, LayoutOf<In>>()) &&
           is_apart_or_same(plane, rows_of(in), target)) &&
          ...))
      return false;
    if constexpr (((step_to_pick<n, ValueOf<In>, LayoutOf<In>>() == 1) && ...))
      map_rows(function, plane, target, rows_of(in)...);
    else
      map_picked_rows<step_to_pick<n, ValueOf<In>, LayoutOf<In>>()...>(function, plane, target,
                                                                       rows_of(in)...);
    return true;
  }
  return false;
}

/// Stands for a `Scheduler` that was not given.
struct ThisThread {};

template <typename Function, typename Threads, TensorLike Out, TensorLike... In>
WINDROW_INLINE auto map_tensors(const Function& function, const Threads& threads, Out& out,
                                const In&... in) {
  constexpr bool fits = (may_broadcast<LayoutOf<In>, LayoutOf<Out>>() && ...);
  static_assert(fits, "each operand's shape must equal the output's, or broadcast to it");
  if constexpr (!fits) {
    return Ok{};
  } else if constexpr (!std::is_same_v<Threads, ThisThread>) {
    return map_checked(function, threads, out, in...);
  } else if constexpr (AllStatic<Out, In...>) {
    constexpr auto loops = map_loops(LayoutOf<Out>{}, LayoutOf<In>{}...);
    constexpr std::index_sequence_for<In...> inputs;
    if constexpr (AllTensors<Out, In...>) {
      map_constant<loops>(inputs, function, out.data(), in.data()...);
      return Ok{};
    } else {
      const Status status = check_memory(out, in...);
      if (status) [[likely]]
        map_constant<loops>(inputs, function, out.data(), in.data()...);
      return PlacementStatus{status};
    }
  } else {
    return try_quick_map(function, out, in...) ? Status{}
                                               : map_checked(function, Scheduler{}, out, in...);
  }
}

/// Writes the elements of `source`, converted as by `cast`, to `output`.
template <typename Source, typename Output, typename Threads>
WINDROW_INLINE auto evaluate(const Source& source, Output&& output, const Threads& threads) {
  require_writable<Output>();
  const auto run = [&]() WINDROW_INLINE_LAMBDA {
    return with_parts<Status>(source,
                              [&](const auto& function, const auto&... in) WINDROW_INLINE_LAMBDA {
                                decltype(auto) out = view_of(output);
                                return map_tensors(function, threads, out, in...);
                              });
  };
  if constexpr (!WritableOperand<Output>)
    return Ok{};
  else if constexpr (TensorResult<Output>)
    return output.ok() ? Status{run()} : Status{output.status()};
  else
    return run();
}

template <typename T, typename Output>
constexpr auto require_element() noexcept {
  if constexpr (Viewable<Output>)
    static_assert(std::is_same_v<T, ValueOf<ViewOf<Output>>>,
                  "the result and the output have different element types: use cast<T>(x)");
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
