#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <thread>
#include <vector>
#include <windrow/host/thread_pool.hpp>

namespace {

using namespace windrow;

/// Plain counters, so that ThreadSanitizer also checks what each job publishes.
bool runs_each_once(ThreadPool& pool, Index count) {
  std::vector<int> runs(static_cast<std::size_t>(count));
  pool(count, [&](Index i) { ++runs[static_cast<std::size_t>(i)]; });
  return runs == std::vector<int>(runs.size(), 1);
}

void outlast_the_spin() { std::this_thread::sleep_for(std::chrono::milliseconds{2}); }

TEST_CASE("a pool runs each task once") {
  for (const Index threads : {-1, 1, 2, 5}) {
    ThreadPool pool{threads};
    CHECK(pool.threads() == (threads < 1 ? 1 : threads));
    for (Index job = 0; job < 2000; ++job) REQUIRE(runs_each_once(pool, job % 9));
  }
}

TEST_CASE("all threads take part, even after they have gone to sleep") {
  ThreadPool pool{3};
  for (int job = 0; job < 10; ++job) {
    std::latch together{3};
    std::atomic<int> finished = 0;
    pool(3, [&](Index i) {
      together.arrive_and_wait();
      if (i == 2) outlast_the_spin();
      ++finished;
    });
    CHECK(finished == 3);
    outlast_the_spin();
  }
}

TEST_CASE("a job too small to wake a thread is still done") {
  ThreadPool pool{3};
  outlast_the_spin();
  std::vector<int> runs(3);
  const auto count = [&](Index i) { ++runs[static_cast<std::size_t>(i)]; };
  for (int job = 0; job < 100; ++job) pool(3, Task{count, 100'000});
  CHECK(runs == std::vector{100, 100, 100});
}

TEST_CASE("a busy pool still serves nested and concurrent calls") {
  ThreadPool pool{3};
  std::atomic<int> failures = 0;
  const auto use = [&] {
    for (int job = 0; job < 200; ++job)
      pool(4, [&](Index) { failures += runs_each_once(pool, 3) ? 0 : 1; });
  };
  std::thread other{use};
  use();
  other.join();
  CHECK(failures == 0);
}

TEST_CASE("a pool converts to a scheduler") {
  ThreadPool pool{2};
  const Scheduler scheduler = pool;
  std::vector<Index> ends(2);
  detail::run_split(scheduler, 1000, 1 << 20, [&](detail::Range range, Index part) {
    ends[static_cast<std::size_t>(part)] = range.end;
  });
  CHECK(ends == std::vector<Index>{500, 1000});
}

}  // namespace
