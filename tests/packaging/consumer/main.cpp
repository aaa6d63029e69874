// Someone else's program: it runs frame_mix_f32.tflite, from standard input, and checks the result.
#include <cstdio>
#include <numeric>
#include <span>
#include <windrow/windrow.hpp>

namespace wr = windrow;

namespace {

alignas(16) wr::Byte file[1 << 14];
wr::Byte storage[1 << 16];
wr::Byte arena[1 << 16];
wr::Tensor<float, 1, 64, 40> frames;
wr::Tensor<float, 1, 1280> mixed;

wr::Status run_model(std::span<const wr::Byte> bytes) {
  const auto& operators =
      wr::operators_for<wr::types<float>, wr::ops::Add, wr::ops::Reshape, wr::ops::StridedSlice>;
  const auto model = wr::load_model(bytes, storage, operators);
  WINDROW_TRY(model);
  auto execution = wr::Execution::create(*model, arena);
  WINDROW_TRY(execution);
  WINDROW_TRY(execution->set_input(0, frames));
  WINDROW_TRY(execution->set_output(0, mixed));
  return execution->execute();
}

}  // namespace

int main() {
  std::iota(frames.begin(), frames.end(), 0.F);
  if (const wr::Status status = run_model({file, std::fread(file, 1, sizeof file, stdin)});
      !status) {
    char text[200];
    std::fprintf(stderr, "%s\n", wr::format_message(status, text).data());
    return 1;
  }
  for (int i = 0; i < 1280; ++i)
    if (mixed.at(0, i) != frames.at(0, i / 40 * 2, i % 40) + frames.at(0, i / 40 * 2 + 1, i % 40))
      return 1;
  std::puts(wr::back_end);
  return 0;
}
