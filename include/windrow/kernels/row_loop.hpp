/// \file
/// Walks the rows of a window a vector at a time: for a kernel that `map` cannot say, because it
/// needs its position, updates its output, or covers only part of it.
#pragma once

#include <windrow/kernels/map.hpp>
#include <windrow/tensor/window_iterator.hpp>
#include <windrow/tensor/window_loop.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// `count` elements of a row. Further lanes repeat the last.
template <Index n, typename T>
WINDROW_INLINE auto gather_batch(Grid<T> row, Index count) noexcept {
  std::remove_const_t<T> elements[static_cast<std::size_t>(n)];
  for (Index lane = 0; lane < n; ++lane)
    elements[lane] = row.at[min_of(lane, count - 1) * row.step];
  return load_batch<n>(elements);
}

template <typename Body, typename Out, typename... In>
WINDROW_INLINE void run_window_row(const Body& body, Coordinates point, Index length, Index step,
                                   Grid<Out> out, Grid<const In>... in) {
  constexpr Index n = shared_lanes<Out, In...>();
  const Index last_axis = max_of<Index>(point.rank() - 1, 0);
  const Index start = point[last_axis];
  const auto call = [&](Index i, auto result, const auto&... x) WINDROW_INLINE_LAMBDA {
    if constexpr (std::is_invocable_v<const Body&, decltype(x)..., decltype(result)&>) {
      body(x..., result);
    } else {
      static_assert(
          std::is_invocable_v<const Body&, const Coordinates&, decltype(x)..., decltype(result)&>,
          "the body takes one Batch of each tensor, after optional Coordinates");
      point[last_axis] = start + i * step;
      body(std::as_const(point), x..., result);
    }
    return result;
  };
  Index i = 0;
  if (((in.step == 1) && ... && (out.step == 1)))
    for (; i + n <= length; i += n)
      call(i, load_batch<n>(out.at + i), load_batch<n>(in.at + i)...).store(out.at + i);
  for (; i < length; i += n) {
    const Index count = min_of(n, length - i);
    const auto result =
        call(i, gather_batch<n>(out.from(0, i), count), gather_batch<n>(in.from(0, i), count)...);
    const Spilled<std::remove_const_t<decltype(result)>> lanes{result};
    for (Index lane = 0; lane < count; ++lane) out.at[(i + lane) * out.step] = lanes[lane];
  }
}

template <typename Body, TensorLike Out, TensorLike... In>
Status run_window_rows(const Window& window, const Body& body, const Scheduler& scheduler,
                       const Out out, const In... in) {
  Status status = window.validate();
  Index slot = 0;
  if (!status || !((status = check_inside(window, in.layout(), slot++)) && ... &&
                   (status = check_inside(window, out.layout(), slot))))
    return status;
  WINDROW_TRY(check_memory(out, in...));
  if (window.iterations() == 0) return {};

  // A unit is a fixed stretch of a row, so threads never change which lanes go together.
  constexpr Index stretch = 4096;
  const Index length = window.x().iterations();
  const Index per_row = ceil_div(length, stretch);
  const auto position = [&](Index unit) {
    return unit / per_row * length + unit % per_row * stretch;
  };
  const Index step = length > 1 ? window.x().step : 1;
  const auto row_of = [step]<typename T, typename L>(TensorAccessor<T, L> tensor,
                                                     const Coordinates& point) {
    return Grid<T>{&tensor.at(point),
                   tensor.rank() == 0 ? 0 : tensor.stride(tensor.rank() - 1) * step, 0};
  };
  constexpr Index bytes_touched = (sizeof(ValueOf<Out>) + ... + sizeof(ValueOf<In>));
  run_split(scheduler, window.iterations() / length * per_row,
            min_of(length, stretch) * bytes_touched, [&](Range units, Index /*part*/) {
              WindowIterator{window, position(units.begin), position(units.end)}.for_each_row(
                  [&](const Coordinates& point, Index count) {
                    run_window_row(body, point, count, step, row_of(out, point),
                                   row_of(in, point)...);
                  });
            });
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// `execute_row_loop(window, body, inputs..., output)` calls `body` with a `Batch` of each input
/// and a reference to one of the output, whose lanes are neighbouring points of a row of `window`.
/// A body that takes `Coordinates` first is also given the point of the first lane. A `Scheduler`
/// may follow the output.
///
/// Each point is visited once. At a row's end the spare lanes repeat its last point, and are not
/// stored. Refuses what `execute_window_loop` does, and the overlaps that `map` does.
template <typename Body, typename... Arguments>
requires(sizeof...(Arguments) > 0) Status
    execute_row_loop(const Window& window, const Body& body, Arguments&&... arguments) {
  if constexpr (!detail::EndsWithScheduler<Arguments...>) {
    return execute_row_loop(window, body, std::forward<Arguments>(arguments)..., Scheduler{});
  } else {
    const auto run = [&]<typename Output, typename... Inputs>(Output&& output,
                                                              const Scheduler& scheduler,
                                                              const Inputs&... inputs) -> Status {
      detail::require_writable<Output>();
      WINDROW_TRY(detail::first_refusal(inputs..., output));
      return detail::run_window_rows(window, body, scheduler,
                                     TensorAccessor{detail::view_of(output)},
                                     detail::read_only_view(inputs)...);
    };
    return detail::with_last_first<2>(run, std::forward<Arguments>(arguments)...);
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow
