// TFLite_Detection_PostProcess against a version that decodes and sorts everything.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <windrow/ops/detection/all.hpp>

#include "support/one_node.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using namespace windrow::test::one_node;
using Reals = std::vector<float>;
using Box = std::array<float, 4>;

struct Detection {
  std::size_t anchor;
  std::size_t kind;
  float score;
};

void sort_by_score(std::vector<Detection>& list) {
  std::stable_sort(list.begin(), list.end(), [](auto a, auto b) { return a.score > b.score; });
}

double intersection_over_union(const Box& a, const Box& b) {
  const auto area = [](const Box& box) { return double{box[2] - box[0]} * (box[3] - box[1]); };
  const Box both{std::max(a[0], b[0]), std::max(a[1], b[1]), std::min(a[2], b[2]),
                 std::min(a[3], b[3])};
  return both[0] >= both[2] || both[1] >= both[3] ? 0
                                                  : area(both) / (area(a) + area(b) - area(both));
}

std::vector<Detection> thinned(std::vector<Detection> all, const std::vector<Box>& boxes,
                               const DetectionDescriptor& how, std::int32_t most) {
  sort_by_score(all);
  std::vector<Detection> kept;
  for (const Detection& next : all)
    if (next.score >= how.score_threshold && std::ssize(kept) < most &&
        std::none_of(kept.begin(), kept.end(), [&](const Detection& other) {
          return intersection_over_union(boxes[next.anchor], boxes[other.anchor]) >
                 how.overlap_threshold;
        }))
      kept.push_back(next);
  return kept;
}

/// For each detection, its rows. `scores[anchor]` has an entry for each class.
std::vector<std::vector<Detection>> detections_in(std::vector<std::vector<Detection>> scores,
                                                  const std::vector<Box>& boxes,
                                                  const DetectionDescriptor& how) {
  const auto column = [&](std::size_t at) {
    std::vector<Detection> list;
    for (const auto& classes : scores) list.push_back(classes[at]);
    return list;
  };
  std::vector<std::vector<Detection>> found;
  if (how.per_class == 0) {
    for (auto& classes : scores) sort_by_score(classes);
    for (const Detection& best : thinned(column(0), boxes, how, how.max_detections))
      found.emplace_back(
          scores[best.anchor].begin(),
          scores[best.anchor].begin() + std::min(how.classes, how.classes_per_detection));
    return found;
  }
  std::vector<Detection> all;
  for (std::size_t kind = 0; kind < scores[0].size(); ++kind)
    for (const Detection& one : thinned(column(kind), boxes, how, how.detections_per_class))
      all.push_back(one);
  sort_by_score(all);
  for (const Detection& one : all)
    if (std::ssize(found) < how.max_detections) found.push_back({one});
  return found;
}

const std::vector<std::optional<DataType>> four_results(4, DataType::Float32);

TEST_CASE_TEMPLATE("detection keeps the best boxes, and breaks ties by index", T, float,
                   std::uint8_t, std::int8_t) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random{seed};
    const auto draw = [&](Index low, Index high) {
      return static_cast<std::int32_t>(random.between(low, high));
    };
    const DetectionDescriptor how{random.pick({1, 3, 16, 21}),
                                  draw(1, 12),
                                  draw(1, 3),
                                  draw(1, 5),
                                  draw(0, 1),
                                  random.pick({0.0F, 0.5F, 0.875F}),
                                  random.pick({0.137F, 0.613F}),
                                  {10, 8, 5, 4}};
    const Index count = draw(1, 40);
    const Index background = draw(0, 1);
    const std::int32_t zero = std::is_same_v<T, std::int8_t> ? -8 : 0;
    Reals offsets, anchors;
    std::vector<T> stored;
    std::vector<Box> boxes;
    std::vector<std::vector<Detection>> scores(static_cast<std::size_t>(count));
    for (std::size_t anchor = 0; anchor < scores.size(); ++anchor) {
      Box d{}, a{};
      for (float& value : d) offsets.push_back(value = random.value<float>() / 4);
      offsets.push_back(99);  // A key point, say.
      for (float& value : a) anchors.push_back(value = 0.5F + random.value<float>() / 32);
      Box& box = boxes.emplace_back();
      for (const std::size_t i : {0U, 1U}) {
        const float centre = d[i] / how.scales[i] * a[i + 2] + a[i];
        const float half = std::exp(d[i + 2] / how.scales[i + 2]) * a[i + 2] / 2;
        box[i] = centre - half;
        box[i + 2] = centre + half;
      }
      for (Index kind = -background; kind < how.classes; ++kind) {
        const std::int32_t steps = draw(0, 16);
        const float score = static_cast<float>(steps) / 16;
        stored.push_back(std::is_integral_v<T> ? static_cast<T>(steps + zero)
                                               : static_cast<T>(score));
        if (kind >= 0) scores[anchor].push_back({anchor, static_cast<std::size_t>(kind), score});
      }
    }
    const Results got =
        run_node_for<ops::DetectionPostProcess>(four_results,
                                                {{{1, count, 5}, offsets},
                                                 {{1, count, background + how.classes},
                                                  stored,
                                                  {std::is_integral_v<T> ? 0.0625F : 0, zero}},
                                                 {{count, 4}, anchors}},
                                                how);

    const auto found = detections_in(scores, boxes, how);
    const auto pitch = static_cast<std::size_t>(how.classes_per_detection);
    const std::size_t rows = static_cast<std::size_t>(how.max_detections) * pitch;
    Reals edges(4 * rows), kinds(rows), best(rows);
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (std::size_t row = how.per_class != 0 ? i : i * pitch; const Detection& one : found[i]) {
        std::copy_n(boxes[one.anchor].begin(), 4, &edges[4 * row]);
        kinds[row] = static_cast<float>(one.kind);
        best[row++] = one.score;
      }
    }
    CHECK(got[3].as<float>() == Reals{static_cast<float>(found.size())});
    CHECK(got[1].as<float>() == kinds);
    CHECK(got[2].as<float>() == best);
    CHECK(std::ranges::equal(got[0].as<float>(), edges,
                             [](float a, float b) { return std::abs(a - b) < 1e-6F; }));
  }
}

TEST_CASE("detection survives numbers that are not finite, and refuses shapes that do not agree") {
  const Data odd{{1, 2, 4}, Reals{NAN, INFINITY, NAN, 1e30F, -INFINITY, 0, INFINITY, NAN}};
  const Data anchors{{2, 4}, Reals(8, 0.5F)};
  const auto run = [&](const Data& scores, const DetectionDescriptor& how) {
    return run_node_for<ops::DetectionPostProcess>(four_results, {odd, scores, anchors}, how);
  };
  const Data scores{{1, 2, 2}, Reals{1, NAN, NAN, NAN}};
  for (const std::int32_t per_class : {0, 1})
    CHECK(run(scores, {2, 5, 2, 5, per_class})[3].as<float>() == Reals{1});
  CHECK(contains(run(scores, {.classes = 3}).refusal, "input 1, axis 2"));
  CHECK(contains(run({{1, 1, 2}, Reals(2)}, {}).refusal, "input 1, axis 1"));
  CHECK(contains(run(scores, {.max_detections = 0}).refusal, "number of detections"));
}

}  // namespace
