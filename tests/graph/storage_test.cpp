// How the storage grows with a model.
#include <doctest/doctest.h>

#include <memory>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/filter/conv_2d.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

using Large = GraphBuilder<1300, 1 << 19>;

TEST_CASE("a node takes at most 500 bytes of storage") {
  for (const Shape& shape : {Shape{64}, Shape{1, 4, 4, 8}}) {
    const auto graph = std::make_unique<Large>();
    const LayerId x = graph->input({DataType::Float32, shape});
    LayerId sum = x;
    for (int i = 0; i < 1000; ++i) sum = graph->add(sum, x, {}, {.shape = shape});
    graph->output(sum);
    CHECK(Loaded { *graph } -> storage_bytes() <= 500 * 1000);
  }
}

TEST_CASE("a filter is packed once, however many nodes use it") {
  constexpr Index channels = 64;
  const auto weights = std::make_unique<Tensor<float, channels, 3, 3, channels>>();
  for (Index i = 0; i < channels; ++i) weights->at(i, 1, 1, (i + 1) % channels) = 1;
  const auto rotating = [&](int nodes, bool reads_result) {
    auto graph = std::make_unique<Large>();
    const LayerId x = graph->input({DataType::Float32, {1, 4, 4, channels}});
    const LayerId filter = graph->constant(*weights);
    LayerId y = x;
    for (int i = 0; i < nodes; ++i)
      y = graph->layer<ops::Conv2d>({y, filter}, Conv2dDescriptor{.padding = Padding::same()});
    graph->output(reads_result ? y : x);
    return graph;
  };
  const auto packed_bytes = [](const Large& graph) {
    return Loaded {
      graph, { .repack_weights = true }
      } -> internals().plan->derived.capacity;
  };
  CHECK(packed_bytes(*rotating(600, true)) == packed_bytes(*rotating(1, true)));
  CHECK(packed_bytes(*rotating(1, true)) >= Index{sizeof *weights});
  CHECK(packed_bytes(*rotating(1, false)) == 0);

  const auto three = rotating(3, true);
  const Loaded model{*three, {.repack_weights = true}};
  std::vector<float> image(16 * channels);
  for (std::size_t i = 0; i < image.size(); ++i) image[i] = static_cast<float>(i % channels);
  const auto result = values_in<float>(Running{model}({blob_of(image)})[0]);
  for (std::size_t i = 0; i < image.size(); ++i)
    CHECK(std::abs(result[i] - static_cast<float>((i + 3) % channels)) < 0.01F);
}

}  // namespace
