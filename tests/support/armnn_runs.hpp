/// \file
/// Arm NN itself, as an oracle and as a writer of files.
#pragma once

#include <armnn/ArmNN.hpp>
#include <armnnSerializer/ISerializer.hpp>
#include <functional>
#include <sstream>

#include "support/model_runs.hpp"

namespace windrow::test {

using AddLayer = std::function<armnn::IConnectableLayer*(armnn::INetwork&)>;

/// Runs a network on the reference back end, and gives its file.
inline Blob run_and_serialize(const armnn::INetwork& network, const armnn::InputTensors& inputs,
                              const armnn::OutputTensors& outputs) {
  const auto serializer = armnnSerializer::ISerializer::Create();
  serializer->Serialize(network);
  std::ostringstream stream;
  REQUIRE(serializer->SaveSerializedToStream(stream));

  const armnn::IRuntimePtr runtime = armnn::IRuntime::Create({});
  armnn::NetworkId id = 0;
  auto optimized = armnn::Optimize(network, {armnn::Compute::CpuRef}, runtime->GetDeviceSpec());
  REQUIRE((runtime->LoadNetwork(id, std::move(optimized)) == armnn::Status::Success));
  REQUIRE((runtime->EnqueueWorkload(id, inputs, outputs) == armnn::Status::Success));
  return bytes_of(stream.str());
}

}  // namespace windrow::test
