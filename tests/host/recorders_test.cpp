#include <doctest/doctest.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/recorders.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using namespace std::chrono_literals;

const std::string odd_name = "\"twice\"\n\\";

/// Each reading is 1.5 us after the one before.
std::chrono::nanoseconds ticking_clock() {
  static std::chrono::nanoseconds now = 1h;
  return now += 1500ns;
}

/// `x[::-2]` doubled, and then doubled again: a view and two steps that fuse.
GraphBuilder<> quadruple(const TensorInfo& info) {
  GraphBuilder graph;
  const LayerId x = graph.input(info, "x");
  const LayerId odd = graph.strided_slice(
      x, {.begin = {-1}, .end = {0}, .stride = {-2}, .end_mask = 1}, {.name = "odd"});
  const LayerId twice = graph.add(odd, odd, {}, {.name = odd_name});
  graph.output(graph.add(twice, twice, {}, {.name = "result"}));
  return graph;
}

TEST_CASE("a trace holds each run, and within it each step") {
  const auto graph = quadruple({DataType::Float32, {4}});
  const Loaded loaded{graph, {.optimize = false}};
  Running running{loaded};
  TraceRecorder trace{ticking_clock};
  CHECK(nlohmann::json::parse(trace.json())["traceEvents"].empty());
  running->options() = {.trace = true, .observer = trace};
  for (int run = 0; run < 2; ++run) running({Blob(16)});

  const auto events = nlohmann::json::parse(trace.json())["traceEvents"];
  std::vector<std::tuple<std::string, double, double>> spans;
  for (const auto& event : events) {
    CHECK((event["ph"] == "X"));
    spans.emplace_back(event["name"], event["ts"], event["dur"]);
  }
  const decltype(spans) expected{{"execute", 0, 7.5}, {"ADD", 1.5, 1.5},  {"ADD", 4.5, 1.5},
                                 {"execute", 9, 7.5}, {"ADD", 10.5, 1.5}, {"ADD", 13.5, 1.5}};
  CHECK(spans == expected);
  CHECK((events[1]["args"]["result"] == odd_name));
}

TEST_CASE("a profile adds up calls and time by operator, the slowest first") {
  const Blob file = example_model("waveforms_int8.tflite");
  const Loaded loaded{file};
  Running running{loaded};
  ProfileRecorder profile{ticking_clock};
  running->options() = {.profile = true, .observer = profile};
  for (int run = 0; run < 3; ++run) running({Blob(128)});

  const auto rows = profile.rows();
  REQUIRE(rows.size() == 6);
  CHECK(rows[0].name == "CONV_2D");  // The only operator that the network has twice.
  CHECK(rows[0].calls == 6);
  CHECK(rows[0].time == 9us);
  CHECK(rows[5].time == 4500ns);
}

TEST_CASE("a fused group is one row of a profile") {
  const auto graph = quadruple({DataType::Float32, {4}});
  const Loaded loaded{graph};
  Running running{loaded};
  ProfileRecorder profile;
  running->options() = {.profile = true, .observer = profile};
  running({Blob(16)});
  REQUIRE(profile.rows().size() == 1);
  CHECK(profile.rows()[0].name == "ADD +1 fused");
}

nlohmann::json ranges_of(const TensorInfo& info, const std::vector<Blob>& runs) {
  const auto graph = quadruple(info);
  const Loaded loaded{graph};
  Running running{loaded};
  MinMaxRecorder ranges;
  running->options() = {.dump_minmax = true, .observer = ranges};
  for (const Blob& input : runs) running({input});
  nlohmann::json by_name;
  for (const auto& row : nlohmann::json::parse(ranges.json()))
    by_name[row["name"].get<std::string>()] = {row["min"], row["max"], row["not_finite"]};
  return by_name;
}

TEST_CASE("ranges cover views and fused tensors, widen over runs, and skip what is not finite") {
  const auto ranges =
      ranges_of({DataType::Float32, {4}},
                {blob_of<float>({100, 1, -100, 2}), blob_of<float>({0, -0.5F, HUGE_VALF, NAN})});
  const nlohmann::json expected{
      {"x", {-100, 100, 2}}, {"odd", {-0.5, 2, 1}}, {odd_name, {-1, 4, 1}}, {"result", {-2, 8, 1}}};
  CHECK(ranges == expected);
}

TEST_CASE("a quantised range is in real numbers, and an empty one is null") {
  const auto ranges =
      ranges_of({DataType::Int8, {4}, {0.5F, 10}}, {blob_of<std::int8_t>({-128, 12, 127, 6})});
  CHECK(ranges["x"].dump() == "[-69,58.5,0]");
  CHECK(ranges["result"].dump() == "[-8,4,0]");
  CHECK(ranges_of({DataType::Float32, {0}}, {Blob{}})["x"].dump() == "[null,null,0]");
}

}  // namespace
