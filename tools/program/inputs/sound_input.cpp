/// \file
/// Gives a sound's samples to a model.
#include <algorithm>

#include "inputs.hpp"

namespace windrow::program {

Result<Array, Failure> sound_input(const Sound& sound, const Wanted& wanted,
                                   const Options& options) {
  if (sound.rate != options.sample_rate)
    return Failure{Error::Unsupported,
                   "has " + std::to_string(sound.rate) + " samples a second, and not " +
                       std::to_string(options.sample_rate) +
                       "; resample it, or give the model's own rate with --sample-rate"};
  TensorInfo info = wanted.info;
  const auto shape = wanted.shape_for(std::ssize(sound.samples));
  if (!shape)
    return Failure{Error::CountMismatch, "holds " + std::to_string(sound.samples.size()) +
                                             " samples, which " + type_and_shape(info) +
                                             " does not"};
  info.shape = *shape;
  if (info.type == DataType::Int16 && !info.quantization.is_quantized())
    info.quantization.scale = 0x1p-15F;
  if (info.type != DataType::Float32 && !info.quantization.is_quantized())
    return Failure{Error::TypeMismatch, "is sound, but the model takes " + type_and_shape(info)};
  return from_reals(sound.samples, info);
}

}  // namespace windrow::program
