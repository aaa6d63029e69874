// What a `StaticModel` refuses, and that the error names the cause.
#include <windrow/exec/graph_builder.hpp>
#include <windrow/exec/static_model.hpp>
#include <windrow/tensor/tensor.hpp>

#include "../../examples/models/frame_mix_f32.hpp"
#include "../fixtures/embedded/cycle.hpp"
#include "../fixtures/embedded/unsupported.hpp"

namespace {

using namespace windrow;

constexpr std::span<const Byte> truncated{frame_mix_f32_tflite, 900};

constexpr auto unbroadcastable = [] {
  GraphBuilder<4> graph;
  const LayerId a = graph.input({DataType::Float32, {3}});
  graph.output(graph.add(a, graph.input({DataType::Float32, {4}})));
  return graph;
}();

[[maybe_unused]] void misuse() {
  StaticModel<frame_mix_f32_tflite> model;
  Tensor<float, 64, 40> frames{};
  Tensor<float, 1280> mixed{};
  model(frames, mixed);
  static_assert(!truncated.empty() && sizeof unbroadcastable > 0);
#ifdef MISUSE
  // first lines: Builtin::Atan2, windrow::Builtin::MatrixDiag
  // error: operators that windrow does not support
  StaticModel<unsupported_tflite> unsupported;
  // first lines: Error::Damaged
  // error: windrow refuses this model
  StaticModel<truncated> damaged;
  // first lines: Error::Cycle
  // error: windrow refuses this model
  StaticModel<cycle_tflite> cyclic;
  // first lines: Error::NotBroadcastable, windrow::Subject::Input, windrow::Builtin::Add
  // error: windrow refuses this model
  StaticModel<unbroadcastable> mismatched;

  Tensor<float, 40, 64> turned{};
  Tensor<int, 1280> integers{};
  // error: of the model's element type and of its static shape
  model(turned, mixed);
  // error: of the model's element type and of its static shape
  model(frames, integers);
  // error: give the model's inputs and then its outputs
  model(frames);
#endif
}

}  // namespace
