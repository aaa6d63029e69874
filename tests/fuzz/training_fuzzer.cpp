// Loads any bytes as a model to train, and takes a few steps on what loads. Then it saves the
// model, and a checkpoint, which must restore.
#include <vector>
#include <windrow/host/owned_model.hpp>
#include <windrow/host/trained_file.hpp>
#include <windrow/train.hpp>

#include "require.hpp"

namespace {

using namespace windrow;
using test::require;

/// Also bounds the work in one step, and so keeps each input quick.
constexpr std::size_t memory_cap = std::size_t{1} << 18;

void train(std::span<const Byte> file, const TrainingOptions& options) {
  const auto model = OwnedModel::load(Training{file, all_gradients<>, options}, all_operators<>,
                                      {.max_bytes = memory_cap});
  if (!model) return require(!model.status().message().empty(), "a refusal has a message");
  if (Trainer::memory_bytes(*model) > memory_cap ||
      !detail::check_work(*model->internals().plan, memory_cap))
    return;
  std::vector<Byte> memory(Trainer::memory_bytes(*model));
  Result<Trainer> trainer = Trainer::create(*model, memory);
  if (!trainer) return;

  const TensorInfo& input = trainer->input_info();
  const auto samples = static_cast<std::size_t>(options.batch_size);
  if (input.bytes() > memory_cap) return;
  const std::vector<Byte> inputs(samples * input.bytes(), input.type == DataType::Bool ? 1 : 0x3E);
  const std::vector<float> expected(samples * trainer->output_info().bytes() / 4, 0.25F);
  for (int step = 0; step < 2; ++step)
    if (!trainer->step({input.type, inputs.data(), inputs.size()}, expected)) return;

  std::vector<Byte> saved(trainer->checkpoint_bytes());
  require(trainer->save_checkpoint(saved) && trainer->restore_checkpoint(saved),
          "a checkpoint can be restored");
  const auto trained = trained_file(file, *trainer);
  require(trained || !trained.status().message().empty(), "a refusal has a message");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  train({data, size}, {});
  train({data, size}, {.loss = Loss::CrossEntropy,
                       .optimizer = Optimizer::Adam,
                       .batch_size = 2,
                       .last_layers = 2});
  return 0;
}
