/// \file
/// How work reaches other threads. The library starts none itself: it hands its tasks to a
/// callable of the user's choice.
#pragma once

#include <concepts>
#include <type_traits>
#include <windrow/tensor/share.hpp>

namespace windrow {

/// A reference to a job of numbered parts: `task(i)` does part `i`. It is cheap to copy, and
/// valid until the scheduler that received it returns.
class Task {
 public:
  template <std::invocable<Index> Job>
  // NOLINTNEXTLINE(*-explicit-*)
  constexpr Task(const Job& job, Index cost = detail::highest<Index>) noexcept
      : job_{&job}, run_{run_as<Job>}, cost_{cost} {}

  void operator()(Index part) const { run_(job_, part); }

  /// A rough size of the whole job, in bytes touched or quarters of the multiply-adds. It is the
  /// largest `Index` if unknown.
  [[nodiscard]] constexpr Index cost() const noexcept { return cost_; }

 private:
  template <typename Job>
  static void run_as(const void* job, Index part) {
    (*static_cast<const Job*>(job))(part);
  }

  const void* job_;
  void (*run_)(const void*, Index);
  Index cost_;
};

class Scheduler;

namespace detail {

template <typename Pool>
concept ThreadSource = !std::same_as<std::remove_const_t<Pool>, Scheduler> &&
                       std::invocable<Pool&, Index, Task> && requires(Pool & pool) {
  pool.threads();
};

}  // namespace detail

/// A reference to any callable `run(count, task)` that calls `task(i)` once for each `i` in
/// `[0, count)`, in any order and on any threads, and returns when all are done. The callable must
/// outlive the scheduler.
class Scheduler {
 public:
  /// Keeps all work on the calling thread.
  constexpr Scheduler() noexcept = default;

  /// Cuts work into at most `threads` parts.
  template <std::invocable<Index, Task> Callable>
  constexpr Scheduler(Callable& callable, Index threads) noexcept
      : callable_{const_cast<std::remove_const_t<Callable>*>(&callable)},
        run_{[](void* erased, Index count, Task task) {
          (*static_cast<Callable*>(erased))(count, task);
        }},
        threads_{detail::max_of<Index>(threads, 1)} {}

  /// From a callable that knows its own `threads()`, such as `ThreadPool`.
  template <detail::ThreadSource Pool>
  constexpr Scheduler(Pool& pool) noexcept  // NOLINT(*-explicit-*)
      : Scheduler{pool, static_cast<Index>(pool.threads())} {}

  /// The most parts that a kernel asks for. At least 1.
  [[nodiscard]] constexpr Index threads() const noexcept { return threads_; }

  /// Calls `task(i)` for each `i` in `[0, count)`, and returns when all are done.
  void operator()(Index count, Task task) const {
    if (threads_ > 1 && count > 1) return run_(callable_, count, task);
    for (Index part = 0; part < count; ++part) task(part);
  }

 private:
  void* callable_ = nullptr;
  void (*run_)(void*, Index, Task) = nullptr;
  Index threads_ = 1;
};

namespace detail {

/// The least that is worth handing to another thread, as `Task::cost` counts: a few microseconds.
inline constexpr Index min_part_cost = Index{128} * 1024;

/// Covers `[0, work)` with calls of `run(range, part)`, where `part < scheduler.threads()`.
template <typename Run>
void run_split(const Scheduler& scheduler, Index work, Index cost_per_unit, const Run& run) {
  Index cost = work;
  if (!checked_multiply(cost, max_of<Index>(cost_per_unit, 1))) cost = highest<Index>;
  const Index least_units =
      scheduler.threads() == 1 ? work : ceil_div(min_part_cost, max_of<Index>(cost_per_unit, 1));
  // Joining the threads has a price of its own, which two of the least parts do not win back.
  if (work / 2 < least_units || cost < 4 * min_part_cost) {
    run(Range{0, work}, Index{0});
    return;
  }
  const Index parts = min_of(scheduler.threads(), work / least_units);
  // Many small units are dealt in blocks, so that parts share no cache line and end in no tail.
  const Index block = work / parts >= 4096 ? 64 : 1;
  const auto run_part = [&](Index part) {
    const Range blocks = share_of(ceil_div(work, block), part, parts);
    run(Range{blocks.begin * block, min_of(blocks.end * block, work)}, part);
  };
  scheduler(parts, Task{run_part, cost});
}

}  // namespace detail
}  // namespace windrow
