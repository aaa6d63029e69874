#include "job.hpp"

#include <algorithm>
#include <iostream>
#include <random>

namespace windrow::program {
namespace {

/// Any stored value for the small integers, and values that keep sums finite for the rest.
template <typename T>
T random_element(std::uint64_t bits) {
  const float unit = static_cast<float>(bits >> 40) * 0x1p-23F - 1;
  if constexpr (std::is_same_v<T, float>)
    return unit;
  else if constexpr (std::is_same_v<T, Float16>)
    return detail::narrow_to_half(unit);
  else if constexpr (std::is_same_v<T, bool>)
    return unit < 0;
  else
    return static_cast<T>(sizeof(T) > 2 ? bits % 100 : bits);
}

/// Whether `given` departs from `own` only where the file leaves the input's extents open.
bool is_allowed_for(const Model& model, Index port, const PortDescription& own,
                    const Shape& given) {
  const detail::Graph& graph = model.internals().graph;
  const unsigned open_axes = graph.tensors[graph.inputs[port].tensor].dynamic_axes;
  if (given.rank() != own.info.shape.rank()) return open_axes == 0xFF;
  constexpr Index from_nchw[]{0, 3, 1, 2};
  for (Index axis = 0; axis < given.rank(); ++axis) {
    const Index in_model = own.layout == DataLayout::NCHW ? from_nchw[axis] : axis;
    if (given[axis] != own.info.shape[axis] && (open_axes >> in_model & 1) == 0) return false;
  }
  return true;
}

}  // namespace

Failure Job::prepare(bool random) {
  const auto model = open_model(options_, bytes_);
  WINDROW_TRY(model);
  auto session = Session::create(*model);
  WINDROW_TRY(about_model(options_, session.status()));
  session_ = std::move(*session);
  session_.set_scheduler(pool_);
  WINDROW_TRY(about_model(options_, adapt_inputs()));

  const auto files = match_files();
  WINDROW_TRY(files);
  for (const std::optional<std::string>& file : *files) {
    const std::size_t port = inputs_.size();
    if (!file && !random)
      return refuse_inputs("input " + std::to_string(port) +
                           " needs --input FILE.npy, or --random-inputs");
    const PortDescription own = *session_.input(port);
    auto array = file ? read_input(*file, own.info) : random_input(own.info);
    WINDROW_TRY(array);
    const Array& input = *array;
    const Memory memory = inputs_.emplace_back(input.bytes.size()).memory();
    if (memory.size() < input.bytes.size()) return detail::out_of_memory(input.bytes.size());
    std::ranges::copy(input.bytes, memory.data());
    if (file) input_files_.push_back(*file);
    if (file && !is_allowed_for(*model, static_cast<Index>(port), own, input.shape))
      warnings_.push_back(detail::printable(*file) + ": input " + std::to_string(port) +
                          " is resized from " + type_and_shape(own.info) + " to " +
                          type_and_shape({input.type, input.shape}) +
                          ", a shape that the model was not made for");
    WINDROW_TRY(detail::in_file(file.value_or(options_.model),
                                session_.set_input_shape(port, input.shape)));
    WINDROW_TRY(session_.set_input(port, memory.data(), memory.size()));
  }
  return about_model(options_, adapt_outputs());
}

/// A refusal after a resize is more likely the input's fault than the model's, so it says both.
Failure Job::execute() {
  const Failure failure = session_.execute();
  if (failure.ok()) return {};
  std::string resized;
  for (Index port = 0; port < session_.model().input_count(); ++port) {
    const TensorInfo own = session_.model().input(port)->info;
    const PortDescription given = *session_.input(port);
    if (given.layout == DataLayout::NHWC && given.info.shape != own.shape)
      resized += "with input " + std::to_string(port) + " resized from " + type_and_shape(own) +
                 " to " + type_and_shape(given.info) + ": ";
  }
  return about_model(options_, {failure.error(), resized + failure.message()});
}

void Job::warn_of_resizing() const {
  for (const std::string& warning : warnings_) std::cerr << "windrow: warning: " << warning << '\n';
}

Failure Job::adapt_inputs() {
  const Model model = session_.model();
  for (Index port = 0; port < model.input_count(); ++port) {
    const TensorInfo info = model.input(port)->info;
    if (options_.float_io && info.quantization.is_quantized())
      WINDROW_TRY(session_.set_input_type(port, DataType::Float32));
    if (options_.layout == "nchw" && info.shape.rank() == 4)
      WINDROW_TRY(session_.set_input_layout(port, DataLayout::NCHW));
  }
  return {};
}

/// Comes after the inputs are bound, since they can decide an output's rank.
Failure Job::adapt_outputs() {
  if (!session_.plan()) return {};  // `execute` will say why.
  const std::vector<PortDescription> outputs(session_.context().desc.outputs.begin(),
                                             session_.context().desc.outputs.end());
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    const TensorInfo& info = outputs[port].info;
    if (options_.float_io && info.quantization.is_quantized())
      WINDROW_TRY(session_.set_output_type(port, DataType::Float32));
    if (options_.layout == "nchw" && info.shape.rank() == 4)
      WINDROW_TRY(session_.set_output_layout(port, DataLayout::NCHW));
  }
  return {};
}

/// Named files go to their inputs, and the rest fill the other inputs in order.
Result<Job::Files, Failure> Job::match_files() const {
  const Model model = session_.model();
  Files files(static_cast<std::size_t>(model.input_count()));
  std::vector<std::string> unnamed;
  for (const std::string& argument : options_.inputs) {
    std::size_t equals = argument.find('=');
    if (std::error_code ignored;
        equals == std::string::npos || std::filesystem::exists(argument, ignored)) {
      unnamed.push_back(argument);
      continue;
    }
    const std::string first_name = argument.substr(0, equals);
    while (equals != std::string::npos && !model.input(argument.substr(0, equals)))
      equals = argument.find('=', equals + 1);  // A name may hold one too.
    if (equals == std::string::npos)
      return refuse_inputs("no input is named " + detail::in_quotes(first_name));
    const Index port = model.input(argument.substr(0, equals))->index;
    if (std::exchange(files[static_cast<std::size_t>(port)], argument.substr(equals + 1)))
      return refuse_inputs("input " + std::to_string(port) + " is given twice");
  }
  auto next = unnamed.begin();
  for (std::optional<std::string>& file : files)
    if (!file && next != unnamed.end()) file = *next++;
  if (next != unnamed.end()) return refuse_inputs("too many --input files");
  return files;
}

Failure Job::refuse_inputs(const std::string& cause) const {
  const Model model = session_.model();
  std::string message =
      cause + (model.input_count() == 0 ? "; the model has no inputs" : "; the model wants:");
  for (Index port = 0; port < model.input_count(); ++port)
    message += "\n  " + describe("input", *model.input(port));
  return about_model(options_, {Error::Unbound, message});
}

Result<Array, Failure> Job::read_input(const std::string& path, const TensorInfo& info) const {
  auto bytes = read_capped(path, options_);
  WINDROW_TRY(bytes);
  const auto header = detail::parse_npy_header(*bytes);
  const std::string extension =
      detail::lower_case(std::filesystem::path{path}.extension().string());
  if ((extension == ".bin" || extension == ".raw") &&
      !detail::as_text(*bytes).starts_with(detail::npy_magic)) {
    if (bytes->size() == info.bytes()) return Array{info.type, info.shape, std::move(*bytes)};
    return detail::in_file(
        path, {Error::CountMismatch, "holds " + std::to_string(bytes->size()) + " bytes, but " +
                                         type_and_shape(info) + " takes " +
                                         std::to_string(info.bytes())});
  }
  // Even whole floats, such as a mask of 0.0 and 1.0, are more likely real values than stored ones.
  if (header && header->type.kind == 'f' && info.quantization.is_quantized())
    return detail::in_file(
        path,
        {Error::TypeMismatch,
         "holds " + header->type.name() + ", but the input is quantised " + name_of(info.type) +
             "; give stored values as integers, or real ones with --float-io"});
  auto array = decode_npy(*bytes, info.type);
  if (!array) return detail::in_file(path, array.status());
  return array;
}

Result<Array, Failure> Job::random_input(const TensorInfo& info) {
  const std::size_t total = random_bytes_ += info.bytes();
  if (total > memory_cap(options_))
    return about_model(options_,
                       detail::over_cap("filling the inputs", total, memory_cap(options_)));

  Array array{info.type, info.shape, std::vector<Byte>(info.bytes())};
  std::mt19937_64 bits{inputs_.size()};
  visit_type(info.type, [&]<typename T>(T) {
    for (std::size_t at = 0; at < array.bytes.size(); at += sizeof(T))
      detail::store(&array.bytes[at], random_element<T>(bits()));
  });
  return array;
}

}  // namespace windrow::program
