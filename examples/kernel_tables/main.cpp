/// \file
/// A program that starts on any x86-64 CPU, and uses the widest kernels that it can. Run it from
/// the repository's root. This folder is a project of its own, for Meson or for CMake.
#include <iostream>
#include <windrow/host/dispatch.hpp>
#include <windrow/host/session.hpp>

extern const windrow::KernelTable avx512_table, avx2_table, sse2_table;

namespace {

windrow::Failure mix_frames() {
  const auto& table = *windrow::best_table({&avx512_table, &avx2_table, &sse2_table});
  const auto model =
      windrow::OwnedModel::open("examples/models/frame_mix_f32.tflite", table.operators);
  WINDROW_TRY(model);
  auto session = windrow::Session::create(*model);
  WINDROW_TRY(session);

  const std::vector<float> frames(64 * 40, 0.25F);
  float mixed[32 * 40];
  WINDROW_TRY(session->set_input(0, frames.data(), frames.size() * sizeof(float)));
  WINDROW_TRY(session->set_output(0, mixed, sizeof mixed));
  WINDROW_TRY(session->execute());
  std::cout << "0.25 + 0.25 = " << mixed[0] << ", by " << table.instruction_set.name << '\n';
  return {};
}

}  // namespace

int main() {
  const windrow::Failure failure = mix_frames();
  if (!failure.ok()) std::cerr << failure.message() << '\n';
  return failure.ok() ? 0 : 1;
}
