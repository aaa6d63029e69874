/// \file
/// A model in sections of its own, fed row by row, and run in slices between the turns of a loop
/// that has a deadline.
#include <algorithm>
#include <board.hpp>
#include <windrow/exec/static_model.hpp>

#include "../models/waveforms.hpp"
#include "waveforms_int8.hpp"  // Written by `windrow embed`.

namespace {

using windrow::StaticOptions;
using Network = windrow::StaticModel<waveforms_int8_tflite,
                                     StaticOptions{.stream_input = true, .placed = true}>;

[[gnu::section(".rodata.external_flash")]] constinit const Network::Weights weights{};
[[gnu::section(".bss.fast_ram")]] windrow::SharedArena<Network> arena;  // Name each model here.
constinit Network network{weights, arena};

std::int8_t samples[128];
int turns = 0;

void control() { ++turns; }

void recognise() {
  const auto sensor = [](windrow::Index row, Network::InputRow<> values) {
    std::copy_n(samples + row * std::ssize(values), values.size(), values.begin());
  };
  windrow::Progress progress;
  do {
    network.run_for(progress, 2'000, sensor);
    control();
  } while (progress.pending());
}

}  // namespace

int firmware_main() {
  waveforms::synthesise({waveforms::Square, 34}, samples);
  recognise();
  std::int8_t scores[5];
  std::copy_n(network.output().data(), 5, scores);
  const waveforms::Verdict verdict = waveforms::judge(scores);
  board::print("recognised ", waveforms::names[verdict.kind], " in ", turns, " slices");
  return verdict.kind == waveforms::Square && turns > 1 ? 0 : 1;
}
