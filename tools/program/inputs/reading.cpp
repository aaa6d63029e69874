/// \file
/// Picks the reader of an input's file.
#include <algorithm>
#include <cmath>

#include "inputs.hpp"

namespace windrow::program {
namespace {

Result<Array, Failure> npy_input(std::span<const Byte> file, const TensorInfo& info) {
  const auto header = detail::parse_npy_header(file);
  if (header && header->type.kind == 'f' && info.quantization.is_quantized())
    return refuse_reals(header->type.name(), info);
  return decode_npy(file, info.type);
}

Result<Array, Failure> raw_input(std::vector<Byte> file, const TensorInfo& info) {
  if (file.size() == info.bytes()) return Array{info.type, info.shape, std::move(file)};
  return Failure{Error::CountMismatch, "holds " + std::to_string(file.size()) + " bytes, but " +
                                           type_and_shape(info) + " takes " +
                                           std::to_string(info.bytes())};
}

Result<Array, Failure> decode_input(const InputFile& file, std::vector<Byte> bytes,
                                    const Wanted& wanted, const Options& options) {
  const std::size_t cap = memory_cap(options);
  const std::string_view text = detail::as_text(bytes);
  const std::string extension = extension_of(file.path);
  if (options.hop > 0 && extension != ".wav")
    return Failure{Error::UnknownFormat, "is not a .wav file, which --hop is for"};
  if (!file.member.empty()) {
    const auto member = unzip(bytes, file.member, cap);
    auto array = member ? npy_input(*member, wanted.info) : member.status();
    if (!array) return array.status().in(detail::printable(file.member));
    return array;
  }
  if (text.starts_with(detail::npy_magic)) return npy_input(bytes, wanted.info);
  if (extension == ".bin" || extension == ".raw") return raw_input(std::move(bytes), wanted.info);
  if (const bool is_png = text.starts_with("\x89PNG"); is_png || text.starts_with("\xFF\xD8\xFF")) {
    const auto image = is_png ? decode_png(bytes, cap) : decode_jpeg(bytes, cap);
    WINDROW_TRY(image);
    return image_input(*image, wanted, options);
  }
  if (extension == ".wav") {
    const auto sound = decode_wav(bytes, cap);
    WINDROW_TRY(sound);
    return sound_input(*sound, wanted, options);
  }
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt")
    return csv_input(text, wanted);
  const Failure failure = detail::not_npy(text);
  if (failure.error() != Error::UnknownFormat || extension == ".npy") return failure;
  return Failure{Error::UnknownFormat,
                 "is not a .npy file, nor a .npz, .png, .jpg, .csv or .wav one, nor raw .bin"};
}

}  // namespace

std::optional<Shape> Wanted::shape_for(Index count) const {
  Shape shape = info.shape;
  if (count == 0 || shape.size() == 0) return {};
  for (Index axis = shape.rank(); axis-- > 0 && shape.size() != count;)
    if (const Index rest = shape.size() / shape[axis]; is_open(axis) && count % rest == 0)
      shape[axis] = count / rest;
  return shape.size() == count ? std::optional{shape} : std::nullopt;
}

Result<Array, Failure> read_input(const InputFile& file, const Wanted& wanted,
                                  const Options& options) {
  if (!options.front_end.empty()) return features_input(file.path, wanted, options);
  auto bytes = read_capped(file.path, options);
  WINDROW_TRY(bytes);
  auto array = decode_input(file, std::move(*bytes), wanted, options);
  if (!array) return detail::in_file(file.path, with_advice(array.status()));
  return array;
}

Result<Array, Failure> from_reals(std::vector<float> reals, const TensorInfo& info) {
  const auto [scale, zero_point] = info.quantization;
  const bool is_integer = info.type != DataType::Float32 && info.type != DataType::Float16;
  const auto half_range = std::ldexp(1.0F, 8 * static_cast<int>(size_of(info.type)) - 1);
  const float lowest = info.type == DataType::UInt8 ? 0 : -half_range;
  for (float& real : reals)
    if (info.quantization.is_quantized())
      real = std::clamp(std::round(real / scale) + static_cast<float>(zero_point), lowest,
                        lowest + 2 * half_range - 1);
    else if (is_integer)
      real = std::round(real);
  return decode_npy(encode_npy(DataType::Float32, info.shape, reals.data()), info.type);
}

}  // namespace windrow::program
