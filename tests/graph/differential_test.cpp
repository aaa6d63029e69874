// Random graphs with every pass on, against the same graphs run one naive step at a time.
#include <doctest/doctest.h>

#include <windrow/host/thread_pool.hpp>

#include "support/model_runs.hpp"
#include "support/random.hpp"
#include "support/random_graph.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

template <typename T>
std::vector<std::vector<T>> random_inputs(const RandomGraph& graph, std::uint32_t seed) {
  Random random{seed};
  std::vector<std::vector<T>> inputs(
      2, std::vector<T>(static_cast<std::size_t>(graph.terms[0].size())));
  for (std::vector<T>& input : inputs)
    for (T& value : input)
      value = static_cast<T>(random.value<T>() / (std::is_floating_point_v<T> ? 8 : 1));
  return inputs;
}

/// Runs the graph in every way that there is, and checks each against `expected`.
template <typename Graph>
void check_every_way(const Graph& built, const std::vector<Blob>& inputs,
                     const std::vector<Blob>& expected, bool with_threads) {
  for (const bool optimize : {true, false})
    for (const bool io_in_arena : {false, true}) {
      CAPTURE(optimize);
      CAPTURE(io_in_arena);
      const Loaded model{built, {.optimize = optimize, .io_in_arena = io_in_arena}};
      CHECK(Running{model}(inputs) == expected);
      for (Index threads = 2; with_threads && threads <= 4; ++threads) {
        CAPTURE(threads);
        ThreadPool pool{threads};
        Running run{model, threads};
        run->set_scheduler(pool);
        CHECK(run(inputs) == expected);
      }
    }
}

/// Most graphs are small, some span several tiles, and a few are worth several threads.
int scale_for(std::uint32_t seed) { return seed % 100 == 0 ? 1500 : seed % 10 == 0 ? 60 : 1; }

TEST_CASE("random float graphs equal a naive interpreter") {
  for (std::uint32_t seed = 1; seed <= 600; ++seed) {
    CAPTURE(seed);
    const RandomGraph graph{seed, scale_for(seed)};
    const auto inputs = random_inputs<float>(graph, seed);
    std::vector<Blob> expected;
    for (const std::vector<float>& output : graph.evaluate(inputs))
      expected.push_back(blob_of(output));
    check_every_way(graph.build<float>(), {blob_of(inputs[0]), blob_of(inputs[1])}, expected,
                    seed % 100 == 0);
  }
}

TEST_CASE("random int8 graphs keep the rounding of each step when steps are fused") {
  for (std::uint32_t seed = 1001; seed <= 1400; ++seed) {
    CAPTURE(seed);
    const RandomGraph graph{seed, scale_for(seed)};
    const auto built = graph.build<std::int8_t>();
    const auto values = random_inputs<std::int8_t>(graph, seed);
    const std::vector<Blob> inputs{blob_of(values[0]), blob_of(values[1])};
    const Loaded stepwise{built, {.optimize = false}};
    check_every_way(built, inputs, Running{stepwise}(inputs), seed % 100 == 0);
  }
}

}  // namespace
