/// \file
/// Views, expressions, and a model that the compiler reads. Its header was written by `windrow
/// embed`.
#include <cstdio>
#include <windrow/windrow.hpp>

#include "models/frame_mix_f32.hpp"

namespace wr = windrow;

int main() {
  wr::Tensor<float, 64, 40> frames{};
  frames.at(0, 0) = frames.at(1, 0) = 21;

  // Views copy nothing, and an expression is one pass with no temporary.
  const auto even = wr::slice(frames, wr::step<0, 64, 2>);
  const auto odd = wr::slice(frames, wr::step<1, 64, 2>);
  wr::Tensor<float, 32, 40> out;
  wr::copy(wr::max((even - odd) * 2 + 0.5F, 0.0F), out);
  wr::map([](auto x, auto y) { return wr::min(x + y, 100.0F); }, even, odd, out);  // On vectors.
  const float energy = wr::sum(out * out);

  // A .tflite file, read by the compiler. A bad model or a wrong shape would not compile.
  wr::StaticModel<frame_mix_f32_tflite> model;
  wr::Tensor<float, 1280> mixed;
  model(frames, mixed);

  std::printf("%g %g\n", energy, mixed.at(0));
  return energy == 42 * 42 && mixed.at(0) == 42 ? 0 : 1;
}
