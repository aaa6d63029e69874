// Filters and pools, as Arm NN's own serializer writes them and its reference back end runs them.
#include <doctest/doctest.h>

#include <cmath>

#include "support/armnn_runs.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using Extents32 = std::vector<unsigned>;
using armnn::DataLayout;

/// A tensor of random values.
struct Filled {
  armnn::TensorInfo info;
  Blob bytes;

  Filled(const Extents32& shape, armnn::DataType type, float scale, std::int32_t offset = 0)
      : info{static_cast<unsigned>(shape.size()), shape.data(), type, scale, offset},
        bytes(info.GetNumBytes()) {
    Random random{bytes.size()};
    random.fill(bytes);
    for (std::size_t at = 0;
         at < bytes.size() && bytes.size() == 4 * std::size_t{info.GetNumElements()}; at += 4)
      if (type == armnn::DataType::Float32)
        detail::store(&bytes[at], random.value<float>());
      else
        detail::store<std::int32_t>(&bytes[at], random.value<std::int16_t>());
  }

  [[nodiscard]] armnn::ConstTensor constant() const { return {info, bytes.data()}; }
};

/// The reference back end computes in float, so a quantised result may be one step away.
template <typename T>
void check_filter(const AddLayer& add, const Filled& input, Filled output) {
  const armnn::INetworkPtr network = armnn::INetwork::Create();
  armnn::IConnectableLayer* const layer = add(*network);
  armnn::IOutputSlot& source = network->AddInputLayer(0)->GetOutputSlot(0);
  source.SetTensorInfo(input.info);
  source.Connect(layer->GetInputSlot(0));
  layer->GetOutputSlot(0).SetTensorInfo(output.info);
  layer->GetOutputSlot(0).Connect(network->AddOutputLayer(0)->GetInputSlot(0));
  const Blob file = run_and_serialize(*network, {{0, input.constant()}},
                                      {{0, {output.info, output.bytes.data()}}});
  const Loaded loaded{file, {.repack_weights = true}};
  CHECK(std::ranges::equal(
      values_in<T>(Running{loaded}({input.bytes})[0]), values_in<T>(output.bytes),
      [](double a, double b) { return std::abs(a - b) <= (sizeof(T) < 4 ? 1 : 1e-3); }));
}

template <typename T>
void check_layers(armnn::DataType type, armnn::DataType weights_type, DataLayout layout) {
  const auto image = [&](unsigned n, unsigned h, unsigned w, unsigned c) {
    return layout == DataLayout::NCHW ? Extents32{n, c, h, w} : Extents32{n, h, w, c};
  };
  constexpr bool is_unsigned = std::is_unsigned_v<T>;
  const float weight_scale = sizeof(T) == 2 ? 0x1p-16F : 0x1p-8F;
  const Filled input{image(1, 4, 5, 3), type, 0.5F, is_unsigned ? 120 : 0};
  const Filled weights{image(6, 3, 2, 3), weights_type, weight_scale,
                       weights_type == type && is_unsigned ? 131 : 0};
  const Filled bias{
      {6}, std::is_integral_v<T> ? armnn::DataType::Signed32 : type, 0.5F * weight_scale};
  const armnn::Optional<armnn::ConstTensor> biases{bias.constant()};
  const auto result = [&](const Extents32& shape) {
    return Filled{shape, type, 1.5F, is_unsigned ? 100 : 0};
  };

  armnn::TransposeConvolution2dDescriptor up;
  up.m_PadTop = up.m_PadRight = 1;
  up.m_StrideY = 2;
  up.m_StrideX = 3;
  up.m_BiasEnabled = true;
  up.m_DataLayout = layout;
  check_filter<T>(
      [&](auto& n) { return n.AddTransposeConvolution2dLayer(up, weights.constant(), biases); },
      input, result(image(1, 8, 13, 6)));

  armnn::Convolution2dDescriptor down;
  down.m_PadTop = down.m_StrideY = down.m_StrideX = 1;
  down.m_BiasEnabled = true;
  down.m_DataLayout = layout;
  check_filter<T>(
      [&](auto& n) { return n.AddConvolution2dLayer(down, weights.constant(), biases); }, input,
      result(image(1, 3, 4, 6)));

  armnn::Pooling2dDescriptor pool;
  pool.m_PoolWidth = pool.m_PoolHeight = pool.m_StrideX = pool.m_StrideY = 2;
  pool.m_PadLeft = 1;
  pool.m_DataLayout = layout;
  using enum armnn::PoolingAlgorithm;
  for (const auto algorithm : {L2, Average, Max})
    for (const auto padding : {armnn::PaddingMethod::Exclude, armnn::PaddingMethod::IgnoreValue}) {
      pool.m_PoolType = algorithm;
      pool.m_PaddingMethod = padding;
      check_filter<T>([&](auto& n) { return n.AddPooling2dLayer(pool); }, input,
                      {image(1, 2, 3, 3), type, 0.5F, input.info.GetQuantizationOffset()});
    }
}

TEST_CASE("Arm NN convolves, transposes a convolution and pools as we do, in each type") {
  using enum armnn::DataType;
  for (const DataLayout layout : {DataLayout::NHWC, DataLayout::NCHW}) {
    check_layers<float>(Float32, Float32, layout);
    check_layers<std::uint8_t>(QAsymmU8, QAsymmU8, layout);
    check_layers<std::uint8_t>(QAsymmU8, QSymmS8, layout);
    check_layers<std::int16_t>(QSymmS16, QSymmS16, layout);
  }
}

}  // namespace
