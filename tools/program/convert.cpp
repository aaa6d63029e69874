/// \file
/// `windrow convert`.
#include <windrow/host/save_armnn.hpp>

#include "c_array.hpp"
#include "model.hpp"
#include "sources.hpp"

namespace windrow::program {

namespace {

Result<std::vector<Byte>, Failure> recover(std::span<const Byte> source, const Options& options) {
  auto bytes = model_in_source(detail::as_text(source));
  if (!bytes) return about_model(options, bytes.status());
  const std::string_view identifier = detail::as_text(*bytes).substr(4, 4);
  const std::string format = identifier == "TFL3"   ? ".tflite"
                             : identifier == "CIR0" ? ".circle"
                                                    : ".armnn";
  if (!options.converted.ends_with(format))
    return about_model(options,
                       {Error::OtherFormat, "holds a " + format + " model; name the output so"});
  // A model that windrow cannot run is still worth having.
  if (Failure verdict = load_bytes(*bytes, options).status(); verdict.error() == Error::Damaged)
    return verdict;
  return bytes;
}

Result<std::vector<Byte>, Failure> converted(const Options& options) {
  std::vector<Byte> bytes;
  const auto model = open_model(options, bytes);
  if (!model && detail::is_c_source(detail::as_text(bytes))) return recover(bytes, options);
  WINDROW_TRY(model);
  if (!options.converted.ends_with(".armnn"))
    return about_model(options,
                       {Error::Unsupported, "is no C source, so only .armnn can be written"});
  auto file = encode_armnn(*model);
  if (!file) return about_model(options, file.status());
  return file;
}

}  // namespace

Failure convert(const Options& options) {
  WINDROW_TRY(Sources{options}.protect(detail::path_of(options.converted)));
  const auto file = converted(options);
  WINDROW_TRY(file);
  return write_file(detail::path_of(options.converted), *file);
}

}  // namespace windrow::program
