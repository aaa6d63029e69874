// The resizes against their definitions, one element at a time.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <windrow/host/thread_pool.hpp>
#include <windrow/ops/resize/all.hpp>

#include "support/one_node.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using namespace windrow::test::one_node;

/// Where index `i` of `to` lies among `from`.
double source_of(Index i, Index from, Index to, const ResizeDescriptor& how, bool is_nearest,
                 bool in_steps) {
  const Index p = how.align_corners && to > 1 ? from - 1 : from;
  const Index q = how.align_corners && to > 1 ? to - 1 : to;
  if (in_steps) {
    const Index step = (1024 * p + q / 2) / q;
    const Index steps = i * step + (how.half_pixel_centers ? step / 2 - 512 : 0);
    return static_cast<double>(steps) / 1024;
  }
  const float half = how.half_pixel_centers ? 0.5F : 0;
  const volatile float scaled =
      (static_cast<float>(i) + half) * (static_cast<float>(p) / static_cast<float>(q));
  if (!is_nearest) return scaled - half;
  return how.align_corners ? std::round(scaled) : std::floor(scaled);
}

template <typename T>
void check_resize(Random& random, const Shape& from, const ResizeDescriptor& how, bool is_nearest) {
  std::vector<T> input(static_cast<std::size_t>(from.size()));
  random.fill(input);
  const Results outcome = is_nearest ? run_node<ops::ResizeNearest>({{from, input}}, how)
                                     : run_node<ops::ResizeBilinear>({{from, input}}, how);
  REQUIRE(outcome->info.shape == Shape{from[0], how.height, how.width, from[3]});
  const bool in_steps = !is_nearest && std::is_integral_v<T> && std::is_signed_v<T>;
  int wrong = 0;
  Index position = 0;
  for (const T got : outcome->as<T>()) {
    const Index pixel = position / from[3];
    const double y =
        source_of(pixel / how.width % how.height, from[1], how.height, how, is_nearest, in_steps);
    const double x = source_of(pixel % how.width, from[2], how.width, how, is_nearest, in_steps);
    double real = 0;
    for (const double row : {std::floor(y), std::floor(y) + 1}) {
      for (const double column : {std::floor(x), std::floor(x) + 1}) {
        const Index at = (pixel / how.width / how.height * from[1] +
                          std::clamp<Index>(std::lround(row), 0, from[1] - 1)) *
                             from[2] +
                         std::clamp<Index>(std::lround(column), 0, from[2] - 1);
        real += input.data()[at * from[3] + position % from[3]] * (1 - std::abs(y - row)) *
                (1 - std::abs(x - column));
      }
    }
    const double slack = is_nearest || in_steps ? 0 : std::is_integral_v<T> ? 0.5001 : 1e-5;
    wrong += std::abs(got - (in_steps ? std::round(real) : real)) <= slack ? 0 : 1;
    ++position;
  }
  CHECK(wrong == 0);
}

TEST_CASE_TEMPLATE("resizes follow their definitions", T, float, std::int8_t, std::uint8_t,
                   std::int16_t) {
  for (std::uint64_t seed = 0; seed < 64; ++seed) {
    CAPTURE(seed);
    Random random{seed};
    // Some have more columns than a strip holds, and some more channels.
    const bool is_deep = seed % 16 == 5;
    const Index depth = is_deep ? 1540 : random.pick<Index>({1, 1, 2, 3, 8, 21, 33, 70});
    const Index most = is_deep ? 3 : 7;
    const auto extent = [&] { return static_cast<std::int32_t>(random.between(1, most)); };
    const Shape from{random.between(1, 2), extent(), extent(), depth};
    const ResizeDescriptor how{extent(), depth == 1 ? 40 * extent() : extent(), random.one_in(2),
                               random.one_in(2)};
    check_resize<T>(random, from, how, seed % 3 == 0);
  }
}

TEST_CASE("threads may split a resize anywhere") {
  NodeBuilder graph;
  const LayerId image = graph.input({DataType::Int8, {2, 19, 23, 24}, {1, 0}});
  graph.output(graph.layer<ops::ResizeBilinear>({image}, {70, 100}));
  graph.output(graph.layer<ops::ResizeNearest>({image}, {70, 100}));
  Blob input(2 * 19 * 23 * 24);
  Random{1}.fill(input);
  const Loaded model{graph};
  ThreadPool pool{3};
  Running shared{model, 3};
  shared->set_scheduler(pool);
  CHECK((shared({input}) == Running{model}({input})));
}

TEST_CASE("a resize needs an image and a size") {
  const Data pixel{{1, 1, 1, 1}, std::vector{1.0F}};
  CHECK(contains(run_node<ops::ResizeBilinear>({pixel, constant_of({2, 0})}).refusal,
                 "must be positive"));
  CHECK(contains(run_node<ops::ResizeNearest>({pixel, constant_of({2})}).refusal,
                 "size: wrong count"));
  CHECK(contains(
      run_node<ops::ResizeNearest>({{{1, 0, 1, 1}, std::vector<float>{}}, constant_of({2, 2})})
          .refusal,
      "must not be 0"));
  CHECK(contains(
      run_node<ops::ResizeNearest>({{{1}, std::vector{1.0F}}, constant_of({2, 2})}).refusal,
      "rank"));
}

}  // namespace
