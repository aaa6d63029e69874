/// \file
/// A network that the compiler has read: plays it five signals, and prints what it recognised.
#include <board.hpp>
#include <windrow/exec/static_model.hpp>

#include "../models/waveforms.hpp"
#include "waveforms_int8.hpp"  // Written by `windrow embed`.

namespace {

windrow::StaticModel<waveforms_int8_tflite> network;  // The arena, and nothing else.

waveforms::Verdict recognise(waveforms::Signal signal) {
  std::int8_t samples[128];
  std::int8_t scores[5];
  waveforms::synthesise(signal, samples);
  network(samples, scores);  // Another size or type would not compile.
  return waveforms::judge(scores);
}

}  // namespace

int firmware_main() {
  int mistakes = 0;
  for (const waveforms::Signal signal : waveforms::demo_signals) {
    const auto [kind, percent] = recognise(signal);
    board::print("played ", waveforms::names[signal.kind], ", recognised ", waveforms::names[kind],
                 " (", percent, "%)");
    mistakes += kind == signal.kind ? 0 : 1;
  }
  return mistakes;
}
