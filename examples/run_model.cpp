/// \file
/// Loads a model and runs it with no heap, and then with another input shape and type.
#include <cstdio>
#include <windrow/windrow.hpp>

#include "models/frame_mix_f32.hpp"

namespace {

namespace wr = windrow;

// Only these are linked. Leave the set out of `load_model` to have every operator.
constexpr const wr::OperatorSet& chosen =
    wr::operators_for<wr::types<float, std::int8_t>, wr::ops::Add, wr::ops::StridedSlice,
                      wr::ops::Reshape, wr::ops::Dequantize>;

wr::Byte storage[16 * 1024];       // The model's tables.
wr::Byte memory[16 * 1024];        // One execution's arena.
wr::Byte plan_storage[16 * 1024];  // Only for an execution that departs from the model.
wr::Tensor<float, 64, 40> frames;
wr::Tensor<float, 1280> mixed;

wr::Status run() {
  const auto model = wr::load_model(frame_mix_f32_tflite, storage, chosen);
  WINDROW_TRY(model);
  auto execution = wr::Execution::create(*model, memory);
  WINDROW_TRY(execution);
  WINDROW_TRY(execution->set_input(0, frames));
  WINDROW_TRY(execution->set_output(0, mixed));
  WINDROW_TRY(execution->execute());
  std::printf("%zu bytes of storage, %zu of arena\n", model->storage_bytes(), model->arena_bytes());

  // The model takes the first 64 frames, however many there are. These are int8.
  static std::int8_t longer[80 * 40] = {6};
  execution->set_plan_storage(plan_storage);
  WINDROW_TRY(execution->set_input_shape(0, {1, 80, 40}));
  WINDROW_TRY(execution->set_input_type(0, wr::DataType::Int8, {.scale = 0.5F}));
  WINDROW_TRY(execution->set_input(0, longer, sizeof longer));
  return execution->execute();
}

}  // namespace

int main() {
  const wr::Status status = run();
  char text[200];
  std::puts(wr::format_message(status, text).data());
  return status.ok() && mixed.at(0) == 3 ? 0 : 1;
}
