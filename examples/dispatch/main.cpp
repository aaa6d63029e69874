/// \file
/// A program that starts on any x86-64 CPU, and uses AVX2 kernels where it can. Run it from the
/// repository's root.
#include <iostream>
#include <windrow/host/session.hpp>

extern "C" const windrow::OperatorSet sse2_operators;
extern "C" const windrow::OperatorSet avx2_operators;

namespace {

windrow::Failure run() {
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const auto model = windrow::OwnedModel::open("examples/models/frame_mix_f32.tflite",
                                               has_avx2 ? avx2_operators : sse2_operators);
  WINDROW_TRY(model);
  auto session = windrow::Session::create(*model);
  WINDROW_TRY(session);

  const std::vector<float> frames(64 * 40, 0.25F);
  float mixed[32 * 40];
  WINDROW_TRY(session->set_input(0, frames.data(), frames.size() * sizeof(float)));
  WINDROW_TRY(session->set_output(0, mixed, sizeof mixed));
  WINDROW_TRY(session->execute());
  std::cout << "0.25 + 0.25 = " << mixed[0] << (has_avx2 ? ", by AVX2\n" : ", by SSE2\n");
  return {};
}

}  // namespace

int main() {
  const windrow::Failure failure = run();
  if (!failure.ok()) std::cerr << failure.message() << '\n';
  return failure.ok() ? 0 : 1;
}
