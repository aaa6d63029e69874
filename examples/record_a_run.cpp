/// \file
/// Watches a model run: a trace for Perfetto, the time by operator, and each tensor's range. Run it
/// from the repository's root.
#include <iostream>
#include <windrow/host/recorders.hpp>
#include <windrow/host/session.hpp>
#include <windrow/ops/add.hpp>
#include <windrow/ops/operator_set.hpp>
#include <windrow/ops/reshape.hpp>
#include <windrow/ops/strided_slice.hpp>

namespace {

namespace wr = windrow;

constexpr const wr::OperatorSet& operators =
    wr::operators_for<wr::types<float>, wr::ops::Add, wr::ops::StridedSlice, wr::ops::Reshape>;

wr::Failure record() {
  const auto model = wr::OwnedModel::open("examples/models/frame_mix_f32.tflite", operators);
  WINDROW_TRY(model);
  auto session = wr::Session::create(*model);
  WINDROW_TRY(session);
  const std::vector<float> frames(64 * 40, 0.25F);
  WINDROW_TRY(session->set_input(0, frames.data(), frames.size() * sizeof(float)));

  wr::TraceRecorder trace;
  session->options() = {.trace = true, .observer = trace};
  WINDROW_TRY(session->execute());
  std::cout << trace.json();

  wr::ProfileRecorder profile;
  session->options() = {.profile = true, .observer = profile};
  for (int run = 0; run < 100; ++run) WINDROW_TRY(session->execute());
  for (const auto& [name, calls, time] : profile.rows())
    std::cout << name << ": " << time.count() / calls << " ns a call\n";

  wr::MinMaxRecorder ranges;
  session->options() = {.dump_minmax = true, .observer = ranges};
  WINDROW_TRY(session->execute());
  std::cout << ranges.json();
  return {};
}

}  // namespace

int main() {
  const wr::Failure failure = record();
  if (!failure.ok()) std::cerr << failure.message() << '\n';
  return failure.ok() ? 0 : 1;
}
