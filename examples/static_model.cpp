/// \file
/// A model that the compiler reads. Its header was written by `windrow embed`.
#include <cstdio>
#include <windrow/windrow.hpp>

#include "models/frame_mix_f32.hpp"

namespace wr = windrow;

int main() {
  // A kernel on views: the even rows plus the odd rows, in one pass.
  wr::Tensor<float, 64, 40> frames{};
  wr::Tensor<float, 32, 40> sums;
  frames.at(0, 0) = frames.at(1, 0) = 21;
  wr::add(wr::slice(frames, wr::step<0, 64, 2>), wr::slice(frames, wr::step<1, 64, 2>), sums);

  // The same from a .tflite file. A bad model or a wrong shape would not compile.
  wr::StaticModel<frame_mix_f32_tflite> model;
  wr::Tensor<float, 1280> mixed;
  model(frames, mixed);
  static_assert(model.arena_bytes == 0);

  std::printf("%g %g\n", sums.at(0, 0), mixed.at(0));
  return sums.at(0, 0) == 42 && mixed.at(0) == 42 ? 0 : 1;
}
