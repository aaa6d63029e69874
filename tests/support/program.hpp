/// \file
/// The windrow program, as a user calls it. WINDROW_PROGRAM in the environment is its path.
#pragma once

#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/npy.hpp>
#include <windrow/host/save_armnn.hpp>

#include "support/model_runs.hpp"

namespace windrow::test {

struct Program : Scratch {
  [[nodiscard]] Outcome call(const std::string& arguments) const {
    return run("\"$WINDROW_PROGRAM\" " + arguments);
  }

  std::string succeed(const std::string& arguments) const {
    const Outcome outcome = call(arguments);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.out;
  }

  /// The command ends with status 1, names the cause, and leaves no file or folder.
  void check_refused(const std::string& arguments, const std::string& cause,
                     const std::string& before = "") const {
    const auto files = names();
    const Outcome outcome = run(before + "\"$WINDROW_PROGRAM\" " + arguments);
    CHECK(outcome.status == 1);
    CHECK_MESSAGE(contains(outcome.err, cause), "wanted '", cause, "' in '", outcome.err, "'");
    CHECK(names() == files);
  }

  template <typename T = float>
  void save(const std::string& name, const Shape& shape, const std::vector<T>& values) const {
    REQUIRE_OK(write_npy(path() / name, data_type_of<T>, shape, values.data()));
  }

  void save(const std::string& name, const GraphBuilder<>& graph) const {
    REQUIRE_OK(save_armnn(*Loaded{graph}.model, path() / name));
  }

  /// `a + b + b`, and `b` again.
  void save_sum(const TensorInfo& a, const TensorInfo& b, const std::string& name = "b=c") const {
    GraphBuilder graph;
    const LayerId first = graph.input(a, "a");
    const LayerId second = graph.input(b, name);
    graph.output(graph.add(graph.add(first, second, {}, {.name = name}), second), name);
    graph.output(second);
    save("sum", graph);
  }

  void save_float_sum() const {
    save_sum({DataType::Float32, {2}}, {DataType::Float32, {2}});
    save("a.npy", {2}, {1, 2});
    save("b.npy", {2}, {10, 20});
  }

  [[nodiscard]] std::vector<float> output(const std::string& folder = "out") const {
    const auto array = read_npy(path() / folder / "output_0.npy", DataType::Float32);
    REQUIRE_OK(array);
    return values_in<float>(array->bytes);
  }
};

}  // namespace windrow::test
