/// \file
/// Opens a small int8 network, plays it five signals, and prints what it recognised. Run it from
/// the repository's root. examples/firmware/ runs the same network on a microcontroller.
#include "models/waveforms.hpp"

#include <cstdint>
#include <iostream>
#include <windrow/host.hpp>

namespace {

windrow::Failure recognise_signals(int& mistakes) {
  const auto model = windrow::open("examples/models/waveforms_int8.tflite");
  WINDROW_TRY(model);
  auto session = windrow::Session::create(*model);
  WINDROW_TRY(session);

  std::int8_t samples[waveforms::sample_count];
  std::int8_t scores[std::size(waveforms::names)];
  WINDROW_TRY(session->set_input(0, samples, sizeof samples));
  WINDROW_TRY(session->set_output(0, scores, sizeof scores));

  for (const waveforms::Signal signal : waveforms::demo_signals) {
    waveforms::synthesise(signal, samples);
    WINDROW_TRY(session->execute());
    const auto [kind, percent] = waveforms::judge(scores);
    std::cout << "played " << waveforms::names[signal.kind] << ", recognised "
              << waveforms::names[kind] << " (" << percent << "%)\n";
    mistakes += kind == signal.kind ? 0 : 1;
  }
  return {};
}

}  // namespace

int main() {
  int mistakes = 0;
  const windrow::Failure failure = recognise_signals(mistakes);
  if (!failure.ok()) std::cerr << failure.message() << '\n';
  return failure.ok() && mistakes == 0 ? 0 : 1;
}
