/// \file
/// A small pool of threads that serves as a `Scheduler`. It is built for short jobs in quick
/// succession: the caller works too, and a worker spins briefly before it sleeps.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>
#include <windrow/kernels/scheduler.hpp>

namespace windrow {

/// Runs numbered tasks on a fixed set of threads. Pass it wherever a `Scheduler` is taken.
class ThreadPool {
 public:
  /// The most threads in one pool.
  static constexpr Index max_threads = 1024;

  /// `threads` counts the caller, so 1 starts none; the default is one for each processor. If the
  /// system refuses a thread, the pool makes do with those it has.
  explicit ThreadPool(Index threads = static_cast<Index>(std::thread::hardware_concurrency())) {
    const Index workers = detail::clamp<Index>(threads, 1, max_threads) - 1;
    workers_.reserve(static_cast<std::size_t>(workers));
    while (std::ssize(workers_) < workers && start_worker()) {
    }
  }

  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  ~ThreadPool() {
    stopping_ = true;
    wake(idle_);
    for (std::thread& worker : workers_) worker.join();
  }

  /// How many threads share a job, the caller's included.
  [[nodiscard]] Index threads() const noexcept { return std::ssize(workers_) + 1; }

  /// Calls `task(i)` for each `i` in `[0, count)`, and returns when all are done. It allocates
  /// nothing. A task must not throw. A call made while the pool is busy, from another thread or
  /// from inside a task, runs on its own thread alone.
  void operator()(Index count, Task task) noexcept {
    if (count <= 1 || workers_.empty() || busy_.exchange(true, std::memory_order_acquire))
      return Scheduler{}(count, task);
    task_ = &task;
    count_ = count;
    unfinished_.store(count - 1, std::memory_order_relaxed);
    // The caller keeps task 0, so that from job to job the same data meets the same cache.
    unclaimed_ = count - 1;
    if (idle_.sleepers > 0 && is_worth_waking(task.cost())) wake(idle_);
    task(0);
    run_unclaimed();
    wait(finishing_, [this] { return unfinished_ == 0; });
    busy_.store(false, std::memory_order_release);
  }

 private:
  /// Where threads sleep until a condition holds.
  struct Room {
    std::atomic<int> sleepers{0};
    std::condition_variable changed;
  };

  /// Longer than the gap between two steps of a model, and short beside a scheduler's time slice.
  static constexpr std::chrono::microseconds spin_time{200};

  /// Waking a thread costs the caller microseconds. This much work takes twenty times as long.
  static constexpr Index cost_to_wake = Index{4} << 20;

  /// Small jobs add up while they follow each other closely, as a model's steps do.
  bool is_worth_waking(Index cost) noexcept {
    const auto now = std::chrono::steady_clock::now();
    if (now - std::exchange(last_job_, now) > spin_time) cost_while_asleep_ = 0;
    cost_while_asleep_ += detail::clamp<Index>(cost, 0, cost_to_wake);
    if (cost_while_asleep_ < cost_to_wake) return false;
    cost_while_asleep_ = 0;
    return true;
  }

  bool start_worker() {
#if __cpp_exceptions
    try {
      workers_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      return false;
    }
#else
    workers_.emplace_back([this] { serve(); });
#endif
    return true;
  }

  void serve() noexcept {
    while (!stopping_) {
      run_unclaimed();
      wait(idle_, [this] { return unclaimed_ > 0 || stopping_; });
    }
  }

  /// A claim comes first, and the job is read after it: until that task is done, the job cannot
  /// change. So the caller never waits for a worker that has not woken.
  void run_unclaimed() noexcept {
    for (Index left = unclaimed_; left > 0;) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      (*task_)(count_ - left);
      if (--unfinished_ == 0) wake(finishing_);
      left = unclaimed_;
    }
  }

  /// The sleeper count and the conditions are sequentially consistent, so either the sleeper sees
  /// the change or `wake` sees the sleeper.
  template <typename Condition>
  void wait(Room& room, Condition ready) noexcept {
    if (ready()) return;
    const auto deadline = std::chrono::steady_clock::now() + spin_time;
    do {
      for (int look = 0; look < 1024; ++look)
        if (ready()) return;
      std::this_thread::yield();  // The awaited thread may need this processor.
    } while (std::chrono::steady_clock::now() < deadline);

    std::unique_lock lock{mutex_};
    ++room.sleepers;
    room.changed.wait(lock, ready);
    --room.sleepers;
  }

  void wake(Room& room) noexcept {
    if (room.sleepers == 0) return;
    // Taking the lock waits for a sleeper that has counted itself but is not yet asleep.
    std::unique_lock{mutex_}.unlock();
    room.changed.notify_all();
  }

  // Workers poll the first cache line, and the caller polls the second.
  alignas(64) std::atomic<Index> unclaimed_{0};
  std::atomic<bool> stopping_{false};
  const Task* task_ = nullptr;
  Index count_ = 0;
  alignas(64) std::atomic<Index> unfinished_{0};
  alignas(64) std::atomic<bool> busy_{false};
  std::chrono::steady_clock::time_point last_job_;
  Index cost_while_asleep_ = 0;
  std::mutex mutex_;
  Room idle_;
  Room finishing_;
  std::vector<std::thread> workers_;
};

}  // namespace windrow
