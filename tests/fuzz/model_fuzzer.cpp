// Loads any bytes as a model, in whichever format they have, and runs what loads. Its results may
// not depend on the planner's passes, and it must load in exactly the storage that it asks for.
#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>
#include <windrow/host/session.hpp>
#include <windrow/ops/all.hpp>

#include "require.hpp"

namespace {

using namespace windrow;
using test::require;
using Buffer = std::vector<Byte>;

/// Also bounds the work in one run, and so keeps each input quick.
constexpr std::size_t memory_cap = std::size_t{1} << 18;

/// Small numbers from the end of the file, so that inputs which set shapes are fuzzed too.
Buffer make_input(const TensorInfo& info, std::span<const Byte> file, std::size_t& taken) {
  Buffer input(info.bytes());
  visit_element(info.type, [&]<typename T>(T) {
    for (std::size_t at = 0; at < input.size(); at += sizeof(T)) {
      const auto number = static_cast<std::int8_t>(file[file.size() - 1 - taken++ % file.size()]);
      using Part = std::conditional_t<std::is_same_v<T, Complex64>, float, T>;
      detail::store(&input[at], static_cast<Part>(number));
    }
  });
  return input;
}

/// An output's bytes, with one pattern for every NaN and one for both zeros.
Buffer comparable(const PortDescription& output) {
  const auto* first = static_cast<const Byte*>(output.buffer);
  Buffer bytes(first, first + output.info.bytes());
  if (output.info.type == DataType::Float32 || output.info.type == DataType::Complex64)
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(float)) {
      const auto value = detail::load<float>(&bytes[at]);
      detail::store(&bytes[at], std::isnan(value) ? NAN : value + 0);
    }
  return bytes;
}

std::vector<Buffer> outputs_of(const Session& session) {
  std::vector<Buffer> outputs;
  for (const PortDescription& port : session.context().desc.outputs)
    outputs.push_back(comparable(port));
  return outputs;
}

std::nullopt_t refused(const Failure& failure) {
  require(!failure.message().empty(), "a refusal has a message");
  return std::nullopt;
}

std::optional<std::vector<Buffer>> run(const OwnedModel& model, std::span<const Byte> file) {
  auto session = Session::create(model);
  if (!session) return refused(session.status());
  std::vector<Buffer> inputs;
  std::size_t taken = 0;
  for (Index port = 0; port < model.input_count(); ++port) {
    const TensorInfo info = model.input(port)->info;
    if (taken + info.bytes() > memory_cap) return std::nullopt;
    const Buffer& input = inputs.emplace_back(make_input(info, file, taken));
    require(session->set_input(port, input.data(), input.size()).ok(), "an input can be bound");
  }
  if (const Failure failure = session->execute(); !failure) return refused(failure);
  if (model.state_bytes() == 0) return outputs_of(*session);

  Buffer saved(model.saved_state_bytes());
  require(session->save_state(saved).ok(), "state can be saved");
  std::vector<Buffer> outputs[2];
  for (std::vector<Buffer>& later : outputs) {
    for (int run = 0; run < 3; ++run)
      if (const Failure failure = session->execute(); !failure) return refused(failure);
    later = outputs_of(*session);
    require(session->restore_state(saved).ok(), "saved state can be restored");
  }
  require(outputs[0] == outputs[1], "a restored state gives the same runs");
  return outputs[0];
}

std::optional<std::vector<Buffer>> load_and_run(std::span<const Byte> file, bool optimize,
                                                bool repack) {
  const auto model =
      OwnedModel::load(file, all_operators<>,
                       {.optimize = optimize, .repack_weights = repack, .max_bytes = memory_cap});
  if (!model) return refused(model.status());
  Buffer storage(model->storage_bytes());
  require(
      load_model(file, storage, all_operators<>, {.optimize = optimize, .repack_weights = repack})
          .ok(),
      "a model loads in the storage that it asks for");
  return run(*model, file);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::span<const Byte> file{data, size};
  const bool repack = size % 2 == 0;
  const auto optimized = load_and_run(file, true, repack);
  if (!optimized) return 0;
  // Without the passes it may need more memory than the cap allows.
  const auto plain = load_and_run(file, false, repack);
  require(!plain || *plain == *optimized, "the passes change no result");
  return 0;
}
