#include <doctest/doctest.h>

#include <windrow/exec/chain.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

using Files = std::vector<std::span<const Byte>>;
using Edges = std::vector<Edge>;
using Ports = std::vector<ChainPort>;

std::vector<Blob> run(const auto& source, const std::vector<Blob>& inputs) {
  const Loaded model{source};
  return Running{model}(inputs);
}

Blob ramp(std::size_t count, float step) {
  std::vector<float> values;
  for (std::size_t i = 0; i < count; ++i) values.push_back(static_cast<float>(i) * step);
  return blob_of(values);
}

TEST_CASE("a chain equals its models run one by one, in whatever order they are listed") {
  const Blob file = fixture("sparse_binding_ids.armnn");  // Three inputs; outputs 0 and 2 fit them.
  const std::vector<Blob> inputs{ramp(42, 1), ramp(42, -3), ramp(42, 0.5F), ramp(42, 7)};
  const std::vector<Blob> first = run(file, {inputs[1], inputs[2], inputs[3]});
  const std::vector<Blob> second = run(file, {first[2], inputs[0], first[2]});

  const Files files{file, file};
  const Edges edges{{{1, 2}, {0, 0}}, {{1, 2}, {0, 2}}};
  CHECK(run(Chain{files, edges}, inputs) ==
        std::vector{second[0], second[1], second[2], first[0], first[1]});

  const Ports reordered{{1, 2}, {0, 1}, {1, 0}, {1, 1}};
  const Ports outputs{{1, 2}, {0, 1}};
  CHECK(run(Chain{files, edges, reordered, outputs},
            {inputs[3], inputs[0], inputs[1], inputs[2]}) == std::vector{first[2], second[1]});
}

TEST_CASE("an edge converts between types, and between formats") {
  const Blob floats = fixture("six_by_six.tflite");   // Reshapes 36 floats to [6, 6].
  const Blob bytes = fixture("diamond_int8.circle");  // Takes int8 [6, 6].
  const Quantization scale = Loaded { bytes } -> input(0)->info.quantization;
  std::vector<float> real;
  std::vector<std::int8_t> stored;
  for (int i = 0; i < 36; ++i) {
    stored.push_back(static_cast<std::int8_t>(7 * i - 120));
    real.push_back((static_cast<float>(stored.back() - scale.zero_point) + 0.25F) * scale.scale);
  }
  const Files files{floats, bytes};
  const Edges edges{{{0, 0}, {1, 0}}};
  CHECK(run(Chain{files, edges}, {blob_of(real)}) == run(bytes, {blob_of(stored)}));
}

TEST_CASE("bad edges are refused at load") {
  const Blob file = fixture("sparse_binding_ids.armnn");
  const Files files{file, file};
  const auto refusal = [&](const Edges& edges, const Ports& inputs = {}) {
    return Loaded{Chain{files, edges, inputs}}.message();
  };
  CHECK(contains(refusal({{{0, 1}, {1, 0}}}), "(CONNECT): output 0: the shape has the wrong rank"));
  CHECK(contains(refusal({{{2, 0}, {1, 0}}}), "model index: out of range"));
  CHECK(contains(refusal({{{0, 3}, {1, 0}}}), "output: out of range"));
  CHECK(contains(refusal({{{0, 0}, {1, -1}}}), "input: out of range"));
  CHECK(contains(refusal({{{0, 0}, {1, 0}}, {{0, 2}, {1, 0}}}), "is already"));
  CHECK(contains(refusal({}, {{0, 0}}), "nothing writes it"));
  CHECK(contains(refusal({{{0, 0}, {0, 0}}, {{0, 0}, {0, 1}}, {{0, 0}, {0, 2}}}), "cycle"));
  CHECK(contains(Loaded{Chain{}}.message(), "missing"));
}

}  // namespace
