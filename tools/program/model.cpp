#include "model.hpp"

#include <sstream>
#include <windrow/host/package.hpp>
#include <windrow/host/print.hpp>

namespace windrow::program {
namespace {

OpenOptions open_options(const Options& options) {
  return {.max_bytes = memory_cap(options), .signature = options.signature};
}

}  // namespace

Failure with_advice(const Failure& failure) {
  if (failure.message().find(detail::words_for(Subject::Work)) != std::string::npos)
    return {failure.error(), failure.message() + "; if the loop does end, raise --max-memory"};
  const bool is_capped = failure.error() == Error::TooLarge &&
                         failure.message().find("memory cap") != std::string::npos;
  return is_capped ? Failure{failure.error(), failure.message() + "; raise it with --max-memory"}
                   : failure;
}

std::size_t memory_cap(const Options& options) {
  return options.max_memory != 0 ? options.max_memory : OpenOptions{}.max_bytes;
}

Failure about_model(const Options& options, const Failure& failure) {
  return detail::in_file(options.model, with_advice(failure));
}

Result<std::vector<Byte>, Failure> read_capped(const std::string& path, const Options& options) {
  auto bytes = read_file(detail::path_of(path), memory_cap(options));
  if (!bytes) return with_advice(bytes.status());
  return bytes;
}

Result<OwnedModel, Failure> load_bytes(std::span<const Byte> bytes, const Options& options) {
  auto model = OwnedModel::load(bytes, options.table->operators, open_options(options));
  if (!model) return about_model(options, model.status());
  return model;
}

Result<OwnedModel, Failure> open_model(const Options& options, std::vector<Byte>& bytes) {
  const std::filesystem::path path = detail::path_of(options.model);
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    auto model = open_package(path, options.table->operators, open_options(options));
    if (!model) return with_advice(model.status());
    return model;
  }
  auto file = read_capped(options.model, options);
  WINDROW_TRY(file);
  bytes = std::move(*file);
  return load_bytes(bytes, options);
}

std::string extension_of(const std::string& path) {
  return detail::lower_case(detail::path_of(path).extension().string());
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string_view signature_in_use(std::span<const Byte> file, const Options& options) {
  const SignatureList signatures{file};
  for (Index index = 0; index < signatures.size() && options.signature.empty(); ++index)
    if (signatures[index].subgraph == 0) return signatures[index].name.view();
  return options.signature;
}

std::string type_and_shape(const TensorInfo& info) {
  return name_of(info.type) + to_string(info.shape);
}

std::string describe(const char* side, const PortInfo& port) {
  std::ostringstream text;
  text << side << ' ' << port.index;
  const Name name = port.signature_name.empty() ? port.name : port.signature_name;
  if (!name.empty()) text << ' ' << detail::in_quotes(name.view());
  text << ": " << type_and_shape(port.info);
  if (const Quantization quantization = port.info.quantization; quantization.is_quantized())
    text << ", scale " << quantization.scale << ", zero point " << quantization.zero_point;
  return text.str();
}

}  // namespace windrow::program
