// Arm NN's own deserializer and reference back end, on the files that we write.
#include <doctest/doctest.h>

#include <armnn/ArmNN.hpp>
#include <armnnDeserializer/IDeserializer.hpp>
#include <cmath>
#include <windrow/host/save_armnn.hpp>

#include "host/savable_graphs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

struct ArmnnResult {
  Shape shape;
  Blob bytes;
};

ArmnnResult run_in_armnn(const Blob& file, const std::vector<Blob>& inputs) {
  static const armnn::IRuntimePtr runtime = armnn::IRuntime::Create({});
  const armnn::INetworkPtr network =
      armnnDeserializer::IDeserializer::Create()->CreateNetworkFromBinary(file);
  armnn::NetworkId id = 0;
  std::string error;
  auto optimized = armnn::Optimize(*network, {armnn::Compute::CpuRef}, runtime->GetDeviceSpec());
  REQUIRE(static_cast<bool>(optimized));
  const armnn::Status status = runtime->LoadNetwork(id, std::move(optimized), error);
  REQUIRE_MESSAGE((status == armnn::Status::Success), error);

  armnn::InputTensors bound;
  for (const Blob& input : inputs) {
    const auto binding = static_cast<int>(bound.size());
    bound.emplace_back(binding,
                       armnn::ConstTensor{runtime->GetInputTensorInfo(id, binding), input.data()});
  }
  const armnn::TensorInfo info = runtime->GetOutputTensorInfo(id, 0);
  ArmnnResult result{{}, Blob(info.GetNumBytes())};
  for (unsigned axis = 0; axis < info.GetNumDimensions(); ++axis)
    result.shape.push_back(info.GetShape()[axis]);
  REQUIRE((runtime->EnqueueWorkload(id, bound, {{0, {info, result.bytes.data()}}}) ==
           armnn::Status::Success));
  runtime->UnloadNetwork(id);
  return result;
}

/// The reference back end adds in floating point, so a quantised sum may be one step off.
template <typename T>
void check_close(const Blob& theirs, const Blob& ours) {
  const std::vector<T> a = values_in<T>(theirs);
  const std::vector<T> b = values_in<T>(ours);
  REQUIRE(a.size() == b.size());
  for (std::size_t i = 0; i < a.size(); ++i)
    REQUIRE(std::abs(a[i] - b[i]) <= (sizeof(T) < 4 ? 1 : 0));
}

void check_agrees(const Loaded& loaded, const std::vector<Blob>& inputs) {
  REQUIRE_OK(loaded);
  const auto file = encode_armnn(*loaded.model);
  REQUIRE_OK(file);
  const ArmnnResult theirs = run_in_armnn(*file, inputs);
  const Blob ours = Running{loaded}(inputs).at(0);
  const TensorInfo info = loaded->output(0)->info;
  CHECK(theirs.shape == (info.shape.rank() == 0 ? Shape{1} : info.shape));
  switch (info.type) {
    case DataType::Float32: return check_close<float>(theirs.bytes, ours);
    case DataType::Int8: return check_close<std::int8_t>(theirs.bytes, ours);
    case DataType::UInt8: return check_close<std::uint8_t>(theirs.bytes, ours);
    case DataType::Int16: return check_close<std::int16_t>(theirs.bytes, ours);
    default: CHECK(theirs.bytes == ours);
  }
}

TEST_CASE("Arm NN computes the same from random saved graphs") {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    CAPTURE(seed);
    const SavableGraph made{seed};
    check_agrees(Loaded{made.graph}, made.inputs);
  }
}

TEST_CASE("Arm NN computes the same from converted TensorFlow Lite models") {
  Random random{1};
  std::vector<float> reals(64 * 40);
  std::vector<std::int8_t> integers(reals.size());
  random.fill(reals);
  random.fill(integers);
  const Blob f32 = example_model("frame_mix_f32.tflite");
  const Blob int8 = example_model("frame_mix_int8.tflite");
  check_agrees(Loaded{f32}, {blob_of(reals)});
  check_agrees(Loaded{int8}, {blob_of(integers)});
}

TEST_CASE("Arm NN adds int32 exactly, and reshapes the types that it cannot slice") {
  GraphBuilder sum;
  const LayerId x = sum.input({DataType::Int32, {2}});
  sum.output(sum.add(x, x));
  check_agrees(Loaded{sum}, {blob_of<std::int32_t>({(1 << 29) + 1, -7})});

  for (const DataType type : {DataType::Int32, DataType::Float16}) {
    GraphBuilder graph;
    graph.output(graph.reshape(graph.input({type, {2, 2}}), {{4}}));
    Blob input(static_cast<std::size_t>(4 * size_of(type)));
    input[1] = 1;
    check_agrees(Loaded{graph}, {input});
  }
}

}  // namespace
