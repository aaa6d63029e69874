/// \file
/// Signals for waveforms_int8.tflite to recognise, and the meaning of its scores. In integers, so
/// that a board without floating point can run the demo too.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

namespace waveforms {

inline constexpr int sample_count = 128;

/// The classes, in the order of the model's scores.
enum Kind : std::uint8_t { Sine, Square, Triangle, Sawtooth, Noise };
inline constexpr const char* names[]{"sine", "square", "triangle", "sawtooth", "noise"};

struct Signal {
  Kind kind;
  int period;  ///< In samples. The model knows 12 to 48.
};

inline constexpr Signal demo_signals[]{
    {Sine, 21}, {Square, 34}, {Triangle, 29}, {Sawtooth, 17}, {Noise, 25}};

/// The wave's height in [-256, 256], at a phase in [0, 1024).
constexpr int height(Kind kind, int phase, int random_byte) {
  const int sign = phase < 512 ? 1 : -1;
  // Bhaskara's approximation of a sine's arch.
  const int arch = phase % 512 * (512 - phase % 512);
  switch (kind) {
    case Sine: return sign * 1024 * arch / (5 * 65536 - arch);
    case Square: return sign * 256;
    case Triangle: return sign * (512 - phase) - 256;
    case Sawtooth: return phase / 2 - 256;
    case Noise: break;
  }
  return 2 * random_byte - 255;
}

/// Writes the signal, a little noisy, at about 80% of the range that the model was trained on.
constexpr void synthesise(Signal signal, std::span<std::int8_t, sample_count> samples) {
  std::uint32_t state = 1;
  int time = 0;
  for (std::int8_t& sample : samples) {
    state = state * 1664525U + 1013904223U;
    const int random_byte = static_cast<int>(state >> 24);
    const int phase = time++ * 1024 / signal.period % 1024;
    sample = static_cast<std::int8_t>(height(signal.kind, phase, random_byte) * 2 / 5 +
                                      random_byte % 5 - 2);
  }
}

struct Verdict {
  Kind kind;
  int percent;
};

/// The class with the highest score. A score is its probability times 256, less 128.
constexpr Verdict judge(std::span<const std::int8_t, 5> scores) {
  Kind best = Sine;
  for (const Kind kind : {Square, Triangle, Sawtooth, Noise})
    if (scores[kind] > scores[best]) best = kind;
  return {best, (scores[best] + 128) * 100 / 256};
}

}  // namespace waveforms
