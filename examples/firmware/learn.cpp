/// \file
/// Teaches the demo's network a sixth waveform from four samples. Its int8 layers stay as they are,
/// and its float last layer learns. Four samples of each old class keep it from forgetting those.
#include <algorithm>
#include <board.hpp>
#include <windrow/train.hpp>

#include "../models/waveforms.hpp"
#include "waveforms_tunable.hpp"  // Written by `windrow embed`.

namespace {

constexpr windrow::Training tuning{waveforms_tunable_tflite,
                                   windrow::all_gradients<>,
                                   {.loss = windrow::Loss::CrossEntropy,
                                    .optimizer = windrow::Optimizer::Adam,
                                    .learning_rate = 0.02F,
                                    .last_layers = 1}};
windrow::StaticTrainer<tuning> trainer;  // All the memory that training takes.

constexpr int classes = 6;
constexpr int pulse = 5;  // The spare class.
constexpr int lesson_periods[]{15, 24, 33, 42};

/// A pulse is high for a sixth of its period.
void play(int kind, int period, std::int8_t (&samples)[waveforms::sample_count]) {
  const auto known = kind == pulse ? waveforms::Sawtooth : static_cast<waveforms::Kind>(kind);
  waveforms::synthesise({known, period}, samples);
  if (kind != pulse) return;
  for (std::int8_t& sample : samples)
    sample = static_cast<std::int8_t>((sample > 68 ? 100 : -100) + sample % 3);
}

windrow::Result<float> teach(int kind, int period) {
  std::int8_t samples[waveforms::sample_count];
  play(kind, period, samples);
  float expected[classes]{};
  expected[kind] = 1;
  return trainer.step(samples, expected);
}

/// In percent, over the periods that are no lesson's.
int accuracy(int first_kind, int last_kind) {
  int right = 0;
  int all = 0;
  for (int kind = first_kind; kind <= last_kind; ++kind) {
    for (int period = 12; period <= 48; ++period) {
      if (std::ranges::count(lesson_periods, period) != 0) continue;
      std::int8_t samples[waveforms::sample_count];
      float scores[classes]{};
      play(kind, period, samples);
      if (trainer.predict(samples, scores) && std::ranges::max_element(scores) == scores + kind)
        ++right;
      ++all;
    }
  }
  return 100 * right / all;
}

/// Prints how well it does. True if that is well.
bool examine(const char* when) {
  const int new_class = accuracy(pulse, pulse);
  const int old_classes = accuracy(0, pulse - 1);
  board::print(when, ": pulses ", new_class, "% right, the other waveforms ", old_classes, "%");
  return new_class >= 90 && old_classes >= 90;
}

/// Prints what a step costs beside plain inference. True if it is within a budget: on the Cortex-M4
/// a tenth more instructions, and 1 kB beyond the parameters, their gradients and two moments.
bool measure() {
  static windrow::StaticModel<waveforms_tunable_tflite> network;
  static std::int8_t samples[waveforms::sample_count];
  static float scores[classes];
  play(pulse, 20, samples);
  const auto infer = [] { network(samples, scores); };
  const auto learn = [] { static_cast<void>(trainer.step(samples, scores)); };
  const std::uint32_t instructions[]{board::count_instructions(infer),
                                     board::count_instructions(learn)};
  const std::size_t ram[]{sizeof network + board::measure_stack(infer),
                          sizeof trainer + board::measure_stack(learn)};
  const std::size_t numbers = 4 * trainer.parameters().size_bytes();
  board::print("inference: ", instructions[0], " instructions, ", ram[0], " bytes of RAM");
  board::print("a step: ", instructions[1], " instructions, ", ram[1], " bytes of RAM, with ",
               numbers, " for the layer");
  const bool is_m4 = std::string_view{windrow::back_end} == "dsp";
  return (!is_m4 || 10 * instructions[1] <= 11 * instructions[0]) &&
         ram[1] <= ram[0] + numbers + 1024;
}

}  // namespace

int firmware_main() {
  const bool knew_it = examine("before");
  for (int epoch = 0; epoch < 20; ++epoch)
    for (const int period : lesson_periods)
      for (int kind = 0; kind < classes; ++kind)
        if (!teach(kind, period)) return 1;
  const bool knows_it = examine("after");
  return !knew_it && knows_it && measure() ? 0 : 1;
}
