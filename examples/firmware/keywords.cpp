/// \file
/// A keyword spotter, from 16-bit samples to a detection, hop by hop. Both of its models come from
/// `../keywords/train.py`, and the speech that they were trained on and that they hear is
/// synthetic.
#include <algorithm>
#include <board.hpp>
#include <windrow/exec/static_model.hpp>
#include <windrow/kernels/reductions.hpp>

#include "features.hpp"  // These two are written by `windrow embed`.
#include "spotter.hpp"

// Stands in for a microphone: the samples of a .wav file, after its header.
extern "C" const std::int16_t speech_begin[], speech_end[];
asm(".pushsection .rodata\n"
    ".balign 2\n"
    "speech_begin: .incbin \"speech.wav\", 44\n"
    "speech_end:\n"
    ".popsection");

namespace {

constexpr int hop = 320;  // 20 ms at 16 kHz.
constexpr std::string_view phrases[]{"", "lights on", "lights off"};

class Listener {
 public:
  /// Takes the next hop of samples, and gives the phrase that ends in it, if any.
  std::string_view hear(const std::int16_t* samples) {
    std::copy_n(samples, hop, std::shift_left(std::begin(window_), std::end(window_), hop));
    std::int8_t features[32];
    windrow::Tensor<std::int8_t, 3> scores;
    front_end_(window_, features);
    spotter_(features, scores);  // It remembers the last 0.8 s.

    const windrow::Index best = argmax(scores);
    const windrow::Index sure_of = scores[best] > threshold ? best : 0;
    run_ = sure_of == sure_of_ ? std::min(run_ + 1, needed_run + 1) : 1;
    sure_of_ = sure_of;
    return phrases[run_ == needed_run ? sure_of : 0];
  }

 private:
  static constexpr int threshold = 256 * 4 / 5 - 128;  // A score of 0.8.
  static constexpr int needed_run = 3;                 // Hops in a row.

  windrow::StaticModel<features_tflite> front_end_{};
  windrow::StaticModel<spotter_tflite> spotter_{};
  std::int16_t window_[480]{};
  windrow::Index sure_of_ = 0;
  int run_ = 0;
};

constinit Listener listener;

}  // namespace

int firmware_main() {
  constexpr std::string_view said[]{"lights on", "lights off"};  // With "coffee" in between.
  std::size_t heard = 0;
  std::uint32_t most_instructions = 0;
  for (const std::int16_t* at = speech_begin; speech_end - at >= hop; at += hop) {
    std::string_view phrase;
    const std::uint32_t instructions =
        board::count_instructions([&] { phrase = listener.hear(at); });
    most_instructions = std::max(most_instructions, instructions);
    if (phrase.empty()) continue;
    board::print("at ", (at - speech_begin) / 16, " ms: ", phrase);
    if (heard == std::size(said) || phrase != said[heard++]) return 1;
  }
  board::print(sizeof listener, " bytes of RAM, and at most ", most_instructions,
               " instructions a hop");
  return heard == std::size(said) ? 0 : 1;
}
