// Element-wise and reducing layers that Arm NN itself serialises, against its reference back end.
#include <cmath>
#include <typeinfo>

#include "support/armnn_runs.hpp"
#include "support/one_layer.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using ArmnnType = armnn::DataType;

const armnn::TensorShape image{2, 3, 4, 5};

armnn::TensorInfo described(ArmnnType type, const armnn::TensorShape& shape, float scale) {
  if (type == ArmnnType::QAsymmU8) return {shape, type, scale, 100};
  return {shape, type, type == ArmnnType::QSymmS16 ? scale / 256 : 0.0F, 0};
}

template <typename T>
void check_near(const Blob& ours, const Blob& theirs, double slack) {
  const std::vector<T> a = values_in<T>(ours);
  const std::vector<T> b = values_in<T>(theirs);
  REQUIRE(a.size() == b.size());
  for (std::size_t i = 0; i < a.size(); ++i)
    REQUIRE(std::abs(1.0 * a[i] - b[i]) <= slack * (sizeof(T) == 4 ? 1 + std::abs(1.0 * b[i]) : 1));
}

/// Random data, which is above 0 if it must be.
Blob data_for(const armnn::TensorInfo& info, bool is_positive, Random& random) {
  const auto count = static_cast<Index>(info.GetNumElements());
  const auto made = [&]<typename T>(T least) {
    std::vector<T> values = random_values<T>(random, count);
    for (T& value : values) value = is_positive ? std::max(value, least) : value;
    return blob_of(values);
  };
  if (info.GetDataType() == ArmnnType::Float32) return made(0.5F);
  return info.GetDataType() == ArmnnType::QAsymmU8 ? made(std::uint8_t{110})
                                                   : made(std::int16_t{2000});
}

void check_layer(const AddLayer& add, ArmnnType type, const armnn::TensorInfo& result,
                 bool is_positive = false) {
  const armnn::INetworkPtr network = armnn::INetwork::Create();
  armnn::IConnectableLayer* const layer = add(*network);
  INFO(std::string{typeid(*layer).name()});
  Random random{1};
  std::vector<Blob> inputs;
  armnn::InputTensors bound;
  inputs.reserve(2);
  for (unsigned slot = 0; slot < layer->GetNumInputSlots(); ++slot) {
    const armnn::TensorInfo info =
        slot == 0 ? described(type, image, 0.04F) : described(type, {1, 1, 1, 5}, 0.013F);
    armnn::IOutputSlot& source = network->AddInputLayer(static_cast<int>(slot))->GetOutputSlot(0);
    source.SetTensorInfo(info);
    source.Connect(layer->GetInputSlot(slot));
    bound.emplace_back(
        slot,
        armnn::ConstTensor{info, inputs.emplace_back(data_for(info, is_positive, random)).data()});
  }
  layer->GetOutputSlot(0).SetTensorInfo(result);
  layer->GetOutputSlot(0).Connect(network->AddOutputLayer(0)->GetInputSlot(0));

  Blob theirs(result.GetNumBytes());
  const Blob file = run_and_serialize(*network, bound, {{0, {result, theirs.data()}}});
  const Loaded loaded{file};
  const Blob ours = Running{loaded}(inputs).at(0);
  switch (result.GetDataType()) {
    case ArmnnType::Float32: return check_near<float>(ours, theirs, 1e-6);
    case ArmnnType::QAsymmU8: return check_near<std::uint8_t>(ours, theirs, 1);
    case ArmnnType::QSymmS16: return check_near<std::int16_t>(ours, theirs, 1);
    default: CHECK(ours == theirs);
  }
}

TEST_CASE("Arm NN's element-wise and reducing layers give what Arm NN does") {
  using namespace armnn;
  for (const ArmnnType type : {ArmnnType::Float32, ArmnnType::QAsymmU8, ArmnnType::QSymmS16}) {
    CAPTURE(static_cast<int>(type));
    const armnn::TensorInfo alike = described(type, image, 0.03F);
    armnn::TensorInfo shares = described(type, image, 1.0F / 256);
    shares.SetQuantizationOffset(0);  // Arm NN allows uint8 no other.
    for (const UnaryOperation function :
         {UnaryOperation::Abs, UnaryOperation::Exp, UnaryOperation::Neg, UnaryOperation::Rsqrt}) {
      CAPTURE(static_cast<int>(function));
      check_layer([=](INetwork& network) { return network.AddElementwiseUnaryLayer({function}); },
                  type, alike, function == UnaryOperation::Rsqrt);
    }
    for (const ActivationFunction function :
         {ActivationFunction::Abs, ActivationFunction::Square, ActivationFunction::Elu,
          ActivationFunction::Sigmoid, ActivationFunction::TanH, ActivationFunction::LeakyReLu,
          ActivationFunction::HardSwish}) {
      CAPTURE(static_cast<int>(function));
      check_layer(
          [=](INetwork& network) {
            return network.AddActivationLayer({function, 0.7F, 1.5F});
          },
          type, alike);
    }
    for (int function = 0; function < 6; ++function)
      check_layer(
          [=](INetwork& network) {
            return network.AddComparisonLayer({ComparisonOperation{function}});
          },
          type, {image, ArmnnType::Boolean});
    for (const ArgMinMaxFunction function : {ArgMinMaxFunction::Min, ArgMinMaxFunction::Max}) {
      ArgMinMaxDescriptor descriptor;
      descriptor.m_Function = function;
      descriptor.m_Axis = -3;
      check_layer([=](INetwork& network) { return network.AddArgMinMaxLayer(descriptor); }, type,
                  {{2, 4, 5}, ArmnnType::Signed32});
    }
    for (const armnn::DataLayout layout : {armnn::DataLayout::NCHW, armnn::DataLayout::NHWC}) {
      armnn::L2NormalizationDescriptor descriptor;
      descriptor.m_DataLayout = layout;
      descriptor.m_Eps = 20;
      check_layer([=](INetwork& network) { return network.AddL2NormalizationLayer(descriptor); },
                  type, alike);
    }
    check_layer([](INetwork& network) { return network.AddPreluLayer(); }, type, alike);
    check_layer([](INetwork& network) { return network.AddMultiplicationLayer(); }, type, alike);
    check_layer([](INetwork& network) { return network.AddSoftmaxLayer({}); }, type, shares);
    check_layer(
        [](INetwork& network) {
          return network.AddMeanLayer({{1, 2}, false});
        },
        type, described(type, {2, 5}, 0.03F));
  }
  const armnn::TensorInfo reals{image, ArmnnType::Float32};
  check_layer([](INetwork& network) { return network.AddFloorLayer(); }, ArmnnType::Float32, reals);
  LogSoftmaxDescriptor descriptor;
  descriptor.m_Beta = 0.5F;
  descriptor.m_Axis = 1;
  check_layer([=](INetwork& network) { return network.AddLogSoftmaxLayer(descriptor); },
              ArmnnType::Float32, reals);
}

}  // namespace
