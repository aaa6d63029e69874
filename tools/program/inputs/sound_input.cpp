/// \file
/// Gives a sound to a model: whole, or hop by hop, and through a front end if there is one.
#include <algorithm>

#include "../job.hpp"
#include "inputs.hpp"

namespace windrow::program {
namespace {

Result<Array, Failure> samples_as(const Sound& sound, TensorInfo info, const Shape& shape) {
  if (info.type == DataType::Int16 && !info.quantization.is_quantized())
    info.quantization.scale = 0x1p-15F;
  if (info.type != DataType::Float32 && !info.quantization.is_quantized())
    return Failure{Error::TypeMismatch, "is sound, but the model takes " + type_and_shape(info)};
  return from_reals(sound.samples, {info.type, shape, info.quantization});
}

/// A sequence of inputs, each of which starts `hop` elements of `stream` after the one before.
Result<Array, Failure> windows_of(const Array& stream, const std::string& what, Index hop,
                                  const TensorInfo& window, std::size_t cap) {
  const Index spare = stream.shape.size() - window.shape.size();
  if (spare < 0 || window.shape.size() == 0)
    return Failure{Error::CountMismatch, "gives " + std::to_string(stream.shape.size()) + ' ' +
                                             what + ", which do not fill " +
                                             type_and_shape(window)};
  Array windows{window.type, Shape{spare / hop + 1}, {}};
  for (const Index extent : window.shape) windows.shape.push_back(extent);
  WINDROW_TRY(windows.shape.check(size_of(window.type)));
  if (const std::size_t bytes = TensorInfo{window.type, windows.shape}.bytes(); bytes > cap)
    return detail::over_cap("cutting the " + what + " into windows", bytes, cap);
  for (Index first = 0; first <= spare; first += std::min(hop, spare + 1))
    std::copy_n(stream.bytes.begin() + first * size_of(window.type), window.bytes(),
                std::back_inserter(windows.bytes));
  return windows;
}

/// The front end's output for each hop. It is a job of its own, on the same file.
Result<Array, Failure> features_of(const std::string& path, const Options& options) {
  const Options own{.model = options.front_end,
                    .max_memory = options.max_memory,
                    .table = options.table,
                    .inputs = {path},
                    .sample_rate = options.sample_rate,
                    .sequence = true,
                    .hop = options.hop};
  Job job{own};
  WINDROW_TRY(job.prepare(false));
  auto outputs = job.results();
  WINDROW_TRY(outputs);
  if (outputs->size() != 1)
    return about_model(own, {Error::CountMismatch, "a front end has one output, and this has " +
                                                       std::to_string(outputs->size())});
  return std::move(outputs->front());
}

}  // namespace

Result<Array, Failure> sound_input(const Sound& sound, const Wanted& wanted,
                                   const Options& options) {
  if (sound.rate != options.sample_rate)
    return Failure{Error::Unsupported,
                   "has " + std::to_string(sound.rate) + " samples a second, and not " +
                       std::to_string(options.sample_rate) +
                       "; resample it, or give the model's own rate with --sample-rate"};
  const Index count = std::ssize(sound.samples);
  if (options.hop > 0) {
    const auto samples = samples_as(sound, wanted.info, {count});
    WINDROW_TRY(samples);
    return windows_of(*samples, "samples", options.hop, wanted.info, memory_cap(options));
  }
  if (const auto shape = wanted.shape_for(count)) return samples_as(sound, wanted.info, *shape);
  return Failure{Error::CountMismatch, "holds " + std::to_string(count) + " samples, which " +
                                           type_and_shape(wanted.info) +
                                           " does not; --hop streams them"};
}

Result<Array, Failure> features_input(const std::string& path, const Wanted& wanted,
                                      const Options& options) {
  const auto features = features_of(path, options);
  WINDROW_TRY(features);
  const TensorInfo& info = wanted.info;
  const Index frame = features->shape.size() / features->shape[0];
  if (features->type != info.type || frame == 0 || info.shape.size() % frame != 0)
    return about_model(options,
                       {Error::TypeMismatch, "takes " + type_and_shape(info) +
                                                 ", which is not frames of the front end's " +
                                                 type_and_shape({features->type, {frame}})});
  auto windows = windows_of(*features, "features", wanted.remembers ? info.shape.size() : frame,
                            info, memory_cap(options));
  if (!windows) return detail::in_file(path, with_advice(windows.status()));
  return windows;
}

}  // namespace windrow::program
