#include "data.hpp"

#include <cmath>
#include <windrow/host/print.hpp>

#include "../model.hpp"

namespace windrow::program {
namespace {

float float_at(const Array& array, Index position) {
  return detail::load<float>(array.bytes.data() + 4 * position);
}

/// From `[N, ...]` or `[N, ..., 1]` numbers of classes. Any other array is left as it is.
Failure make_one_hot(Array& array, Shape shape, std::size_t cap) {
  const Index classes = shape[shape.rank() - 1];
  if (array.shape.rank() == 0 || classes == 1) return {};
  const Index rows = shape.size() / classes;
  shape[0] = array.shape[0];
  if (array.shape.size() / rows != shape[0] || array.shape.size() % rows != 0) return {};
  if (!shape.check(4) || static_cast<std::size_t>(4 * shape.size()) > cap)
    return {Error::TooLarge, "is over the memory cap, once each class is a row"};
  std::vector<Byte> bytes(static_cast<std::size_t>(4 * shape.size()));
  for (Index row = 0; row < array.shape.size(); ++row) {
    const float number = float_at(array, row);
    if (!(number >= 0 && number < static_cast<float>(classes)) || number != std::floor(number))
      return {Error::OutOfRange, "sample " + std::to_string(row / rows) +
                                     " has no class from 0 to " + std::to_string(classes - 1)};
    detail::store(bytes.data() + 4 * (row * classes + static_cast<Index>(number)), 1.0F);
  }
  array = {DataType::Float32, shape, std::move(bytes)};
  return {};
}

Failure check_samples(const Array& array, const TensorInfo& one, const std::string& side) {
  Shape wanted = one.shape;
  wanted[0] = array.shape.rank() > 0 ? array.shape[0] : 1;
  if (array.shape != wanted)
    return {Error::ExtentMismatch, "has the shape " + to_string(array.shape) +
                                       ", but the model's " + side + " is " + type_and_shape(one) +
                                       "; the number of samples takes the place of the leading 1"};
  if (wanted[0] == 0) return {Error::Missing, "holds no samples"};
  for (Index i = 0, size = wanted.size(); one.type == DataType::Float32 && i < size; ++i)
    if (!std::isfinite(float_at(array, i)))
      return {Error::NotFinite,
              "sample " + std::to_string(i / one.shape.size()) + " has a value that is not finite"};
  return {};
}

Failure check_probabilities(const Array& array) {
  for (Index i = 0, size = array.shape.size(); i < size; ++i)
    if (float_at(array, i) < 0)
      return {Error::OutOfRange,
              "sample " + std::to_string(i / (size / array.shape[0])) +
                  " has a negative value, but cross-entropy takes probabilities"};
  return {};
}

Result<Array, Failure> decode_samples(std::span<const Byte> file, const TensorInfo& one) {
  const auto header = detail::parse_npy_header(file);
  if (header && header->type.kind == 'f' && one.quantization.is_quantized())
    return Failure{Error::TypeMismatch, "holds " + header->type.name() +
                                            ", but the model's input is quantised " +
                                            name_of(one.type) + "; give its stored values"};
  return decode_npy(file, one.type);
}

Result<Array, Failure> read_samples(const std::string& path, const TensorInfo& one,
                                    const char* side, bool has_class_numbers,
                                    const Options& options) {
  const auto file = read_capped(path, options);
  WINDROW_TRY(file);
  auto array = decode_samples(*file, one);
  Failure failure = array.status();
  if (failure && has_class_numbers) failure = make_one_hot(*array, one.shape, memory_cap(options));
  if (failure) failure = check_samples(*array, one, side);
  if (!failure) return detail::in_file(path, with_advice(failure));
  return array;
}

}  // namespace

Result<Data, Failure> read_data(const Trainer& trainer, const Settings& settings,
                                const Options& options) {
  const TrainFlags& flags = options.train;
  auto inputs = read_samples(flags.input, trainer.input_info(), "input", false, options);
  WINDROW_TRY(inputs);
  auto expected = read_samples(flags.expected, trainer.output_info(), "output",
                               settings.has_class_numbers, options);
  WINDROW_TRY(expected);
  if (settings.options.loss == Loss::CrossEntropy)
    if (const Failure failure = check_probabilities(*expected); !failure)
      return detail::in_file(flags.expected, failure);
  Data data{std::move(*inputs), std::move(*expected)};
  const std::string count = std::to_string(data.size());
  if (data.expected.shape[0] != data.inputs.shape[0])
    return detail::in_file(
        flags.expected,
        {Error::CountMismatch, "has expected values for " + std::to_string(data.expected.shape[0]) +
                                   " samples, but " + detail::printable(flags.input) + " holds " +
                                   count});

  const double share = flags.validation_share;
  const double held_back = std::max(std::round(share * static_cast<double>(data.size())), 1.0);
  data.for_training = data.size() - (share > 0 ? static_cast<std::size_t>(held_back) : 0);
  if (data.for_training > 0) return data;
  return detail::in_file(flags.input, {Error::Missing, "--validation-share leaves none of its " +
                                                           count + " samples to train on"});
}

}  // namespace windrow::program
