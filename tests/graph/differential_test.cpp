// Random graphs with every pass on, against the same graphs with every term kept whole. Each float
// term of those is checked against its definition.
#include <doctest/doctest.h>

#include <cmath>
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
                     const std::vector<Blob>& expected, bool repack, bool with_threads) {
  for (const bool optimize : {true, false})
    for (const bool io_in_arena : {false, true}) {
      CAPTURE(optimize);
      CAPTURE(io_in_arena);
      const Loaded model{
          built, {.optimize = optimize, .repack_weights = repack, .io_in_arena = io_in_arena}};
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

/// Gives every term.
template <typename T>
std::vector<Blob> check_passes(const RandomGraph& graph, std::uint32_t seed) {
  const auto values = random_inputs<T>(graph, seed);
  const std::vector<Blob> inputs{blob_of(values[0]), blob_of(values[1])};
  const bool repack = seed % 3 != 0;
  const auto whole = graph.build<T>(true);
  const Loaded stepwise{whole, {.optimize = false, .repack_weights = repack}};
  std::vector<Blob> terms = Running{stepwise}(inputs);
  CHECK(std::vector{terms[0], terms[1]} == inputs);
  std::vector<Blob> outputs;
  for (std::size_t at = 0; at < terms.size(); ++at)
    if (graph.terms[at].is_output) outputs.push_back(terms[at]);
  check_every_way(graph.build<T>(), inputs, outputs, repack, seed % 100 == 0);
  return terms;
}

TEST_CASE("random float graphs follow their definitions") {
  for (std::uint32_t seed = 1; seed <= 400; ++seed) {
    CAPTURE(seed);
    const RandomGraph graph{seed, scale_for(seed)};
    std::vector<std::vector<float>> terms;
    for (const Blob& term : check_passes<float>(graph, seed))
      terms.push_back(values_in<float>(term));
    for (std::size_t at = 2; at < terms.size(); ++at) {
      CAPTURE(at);
      int wrong = 0;
      // A softmax along a long axis takes the oracle quadratic time, so large terms are sampled.
      for (int i = 0; i < graph.terms[at].size(); i += 1 + graph.terms[at].size() / 149) {
        const auto [value, error] = graph.element(graph.terms[at], terms, i);
        wrong += std::abs(terms[at][static_cast<std::size_t>(i)] - value) <= error ? 0 : 1;
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("random int8 graphs keep the rounding of each step when steps are fused") {
  for (std::uint32_t seed = 1001; seed <= 1300; ++seed) {
    CAPTURE(seed);
    check_passes<std::int8_t>(RandomGraph{seed, scale_for(seed)}, seed);
  }
}

}  // namespace
