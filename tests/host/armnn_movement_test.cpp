// Layers that move elements, as Arm NN's own serializer writes them and its reference back end runs
// them.
#include <doctest/doctest.h>

#include <cmath>

#include "support/armnn_runs.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using Extents32 = std::vector<unsigned>;

armnn::TensorInfo armnn_info(const Extents32& shape,
                             armnn::DataType type = armnn::DataType::Float32) {
  return {static_cast<unsigned>(shape.size()), shape.data(), type};
}

/// The layer's inputs are floats of the shape `from`, if it has one, and then `integers`, if any.
void check_layer(const AddLayer& add, const Extents32& from, const std::vector<Extents32>& to,
                 const std::vector<std::int32_t>& integers = {}) {
  const armnn::INetworkPtr network = armnn::INetwork::Create();
  armnn::IConnectableLayer* const layer = add(*network);
  const auto feed = [&](armnn::IConnectableLayer* source, const armnn::TensorInfo& info,
                        unsigned slot) {
    source->GetOutputSlot(0).SetTensorInfo(info);
    source->GetOutputSlot(0).Connect(layer->GetInputSlot(slot));
  };
  std::vector<Blob> inputs;
  armnn::InputTensors bound_inputs;
  if (!from.empty()) {
    std::vector<float> values(armnn_info(from).GetNumElements());
    Random{1}.fill(values);
    feed(network->AddInputLayer(0), armnn_info(from), 0);
    bound_inputs.emplace_back(
        0, armnn::ConstTensor{armnn_info(from), inputs.emplace_back(blob_of(values)).data()});
  }
  if (!integers.empty()) {
    const auto info =
        armnn_info({static_cast<unsigned>(integers.size())}, armnn::DataType::Signed32);
    feed(network->AddConstantLayer({info, integers.data()}), info, from.empty() ? 0 : 1);
  }
  std::vector<std::vector<float>> theirs;
  armnn::OutputTensors bound_outputs;
  for (unsigned slot = 0; slot < to.size(); ++slot) {
    const armnn::TensorInfo info = armnn_info(to[slot]);
    layer->GetOutputSlot(slot).SetTensorInfo(info);
    layer->GetOutputSlot(slot).Connect(
        network->AddOutputLayer(static_cast<int>(slot))->GetInputSlot(0));
    bound_outputs.emplace_back(
        slot, armnn::Tensor{info, theirs.emplace_back(info.GetNumElements()).data()});
  }
  const Blob file = run_and_serialize(*network, bound_inputs, bound_outputs);
  const Loaded loaded{file};
  const std::vector<Blob> ours = Running{loaded}(inputs);
  for (std::size_t slot = 0; slot < to.size(); ++slot)
    CHECK(std::ranges::equal(values_in<float>(ours.at(slot)), theirs[slot],
                             [](float a, float b) { return std::abs(a - b) < 1e-5F; }));
}

TEST_CASE("Arm NN moves blocks and resizes images as we do, in both layouts") {
  for (const auto layout : {armnn::DataLayout::NHWC, armnn::DataLayout::NCHW}) {
    const bool is_planar = layout == armnn::DataLayout::NCHW;
    CAPTURE(is_planar);
    const auto image = [&](unsigned n, unsigned h, unsigned w, unsigned c) {
      return is_planar ? Extents32{n, c, h, w} : Extents32{n, h, w, c};
    };
    const armnn::SpaceToDepthDescriptor depth{2, layout};
    check_layer([&](auto& n) { return n.AddSpaceToDepthLayer(depth); }, image(1, 4, 6, 3),
                {image(1, 2, 3, 12)});
    check_layer([&](auto& n) { return n.AddDepthToSpaceLayer(depth); }, image(2, 2, 3, 12),
                {image(2, 4, 6, 3)});
    armnn::SpaceToBatchNdDescriptor stack{{2, 3}, {{1, 0}, {0, 2}}};
    stack.m_DataLayout = layout;
    check_layer([&](auto& n) { return n.AddSpaceToBatchNdLayer(stack); }, image(2, 3, 7, 2),
                {image(12, 2, 3, 2)});
    armnn::BatchToSpaceNdDescriptor spread{{2, 3}, {{1, 0}, {0, 2}}};
    spread.m_DataLayout = layout;
    check_layer([&](auto& n) { return n.AddBatchToSpaceNdLayer(spread); }, image(12, 2, 3, 2),
                {image(2, 3, 7, 2)});

    for (const int choice : {0, 1, 2, 3, 4, 5}) {
      CAPTURE(choice);
      armnn::ResizeDescriptor resize;
      resize.m_TargetHeight = 8;
      resize.m_TargetWidth = 4;
      resize.m_DataLayout = layout;
      resize.m_Method =
          choice % 2 == 0 ? armnn::ResizeMethod::Bilinear : armnn::ResizeMethod::NearestNeighbor;
      resize.m_AlignCorners = choice / 2 == 1;
      resize.m_HalfPixelCenters = choice / 2 == 2;
      check_layer([&](auto& n) { return n.AddResizeLayer(resize); }, image(2, 3, 5, 2),
                  {image(2, 8, 4, 2)});
    }
  }
}

TEST_CASE("Arm NN splits, gathers and fills as we do") {
  for (const Extents32& sizes : {Extents32{2, 1, 3}, Extents32(18, 1)}) {
    armnn::ViewsDescriptor views{static_cast<unsigned>(sizes.size()), 3};
    std::vector<Extents32> parts;
    unsigned first = 0;
    for (unsigned part = 0; part < sizes.size(); first += sizes[part++]) {
      parts.push_back({2, sizes[part], 3});
      views.SetViewOriginCoord(part, 1, first);
      for (unsigned axis = 0; axis < 3; ++axis) views.SetViewSize(part, axis, parts[part][axis]);
    }
    check_layer([&](auto& n) { return n.AddSplitterLayer(views); }, {2, first, 3}, parts);
  }
  check_layer([](auto& n) { return n.AddGatherLayer(armnn::GatherDescriptor{}); }, {4, 3}, {{3, 3}},
              {3, 0, 1});
  check_layer([](auto& n) { return n.AddFillLayer(armnn::FillDescriptor{2.5F}); }, {},
              {{2, 1, 3, 2}}, {2, 1, 3, 2});
}

}  // namespace
