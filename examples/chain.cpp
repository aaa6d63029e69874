/// \file
/// A float .tflite model that feeds an int8 .circle one. The edge quantises.
#include <iostream>
#include <windrow/host.hpp>

namespace {

namespace wr = windrow;

constexpr const wr::OperatorSet& needed =
    wr::operators_for<wr::types<float, std::int8_t>, wr::ops::Add, wr::ops::StridedSlice,
                      wr::ops::Reshape, wr::ops::Quantize>;

wr::Failure run_chain() {
  const auto front = wr::read_file("tests/fixtures/models/six_by_six.tflite");
  const auto back = wr::read_file("tests/fixtures/models/diamond_int8.circle");
  WINDROW_TRY(front);
  WINDROW_TRY(back);

  const std::span<const wr::Byte> files[]{*front, *back};
  const wr::Edge edges[]{{.from = {.model = 0, .port = 0}, .to = {.model = 1, .port = 0}}};
  const auto model = wr::OwnedModel::load(wr::Chain{files, edges}, needed);
  WINDROW_TRY(model);

  auto session = wr::Session::create(*model);
  WINDROW_TRY(session);
  const float samples[36]{0.25F, -0.5F};
  WINDROW_TRY(session->set_input(0, samples, sizeof samples));
  WINDROW_TRY(session->execute());
  std::cout << "36 floats became " << session->output(0)->info.shape << " int8\n";
  return {};
}

}  // namespace

int main() {
  const wr::Failure failure = run_chain();
  std::cerr << failure.message();
  return failure.ok() ? 0 : 1;
}
