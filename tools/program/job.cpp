#include "job.hpp"

#include <algorithm>
#include <iostream>
#include <random>

#include "inputs/inputs.hpp"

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
  else if constexpr (std::is_same_v<T, Complex64>)
    return {unit, random_element<float>(bits << 24)};
  else if constexpr (std::is_same_v<T, bool>)
    return unit < 0;
  else
    return static_cast<T>(sizeof(T) > 2 ? bits % 100 : bits);
}

Wanted wanted_by(Session& session, std::size_t port) {
  const Model model = session.model();
  const detail::Graph& graph = model.internals().graph;
  const PortDescription own = *session.input(port);
  unsigned open = graph.tensors[graph.inputs[static_cast<Index>(port)].tensor].dynamic_axes;
  if (own.layout == DataLayout::NCHW) open = (open & ~14U) | (open & 6) << 1 | (open & 8) >> 2;
  return {own.info, model.input(port)->info, open, model.internals().plan->state_bytes > 0};
}

/// Whether `given` departs from the wanted shape only where the file leaves the extents open.
bool is_allowed(const Shape& given, const Wanted& wanted) {
  if (given.rank() != wanted.info.shape.rank()) return wanted.open_axes == 0xFF;
  for (Index axis = 0; axis < given.rank(); ++axis)
    if (given[axis] != wanted.info.shape[axis] && !wanted.is_open(axis)) return false;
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

  const auto files = match_files(*model, options_);
  WINDROW_TRY(files);
  for (const std::optional<InputFile>& file : *files) {
    const std::size_t port = inputs_.size();
    if (!file && !random)
      return refuse_inputs(
          *model, options_,
          "input " + std::to_string(port) + " needs --input FILE.npy, or --random-inputs");
    const Wanted own = wanted_by(session_, port);
    auto array = file ? read_input(*file, own, options_) : random_input(own.info);
    WINDROW_TRY(array);
    Array& input = *array;
    if (file && options_.sequence)
      WINDROW_TRY(detail::in_file(file->path, sequence_.take(port, own.info.shape.rank(), input)));
    const Memory memory = inputs_.emplace_back(input.bytes.size()).memory();
    if (memory.size() < input.bytes.size()) return detail::out_of_memory(input.bytes.size());
    std::ranges::copy(input.bytes, memory.data());
    if (file) input_files_.push_back(file->path);
    if (file && !is_allowed(input.shape, own))
      warnings_.push_back(detail::printable(file->path) + ": input " + std::to_string(port) +
                          " is resized from " + type_and_shape(own.info) + " to " +
                          type_and_shape({input.type, input.shape}) +
                          ", a shape that the model was not made for");
    WINDROW_TRY(detail::in_file(file ? file->path : options_.model,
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

Result<std::vector<Array>, Failure> Job::results() {
  if (options_.sequence) return sequence_.run(*this, options_);
  WINDROW_TRY(execute());
  return outputs_of(session_);
}

void Job::print_notes() const {
  if (options_.signature.empty() && SignatureList{bytes_}.size() > 1) {
    const std::string_view taken = signature_in_use(bytes_, options_);
    std::cerr << "windrow: took " << (taken.empty() ? "subgraph 0" : detail::in_quotes(taken))
              << "; --signature picks from " << detail::list_signatures(bytes_) << '\n';
  }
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

Result<Array, Failure> Job::random_input(const TensorInfo& info) {
  const std::size_t total = random_bytes_ += info.bytes();
  if (total > memory_cap(options_))
    return about_model(options_,
                       detail::over_cap("filling the inputs", total, memory_cap(options_)));

  Array array{info.type, info.shape, std::vector<Byte>(info.bytes())};
  std::mt19937_64 bits{inputs_.size()};
  visit_element(info.type, [&]<typename T>(T) {
    for (std::size_t at = 0; at < array.bytes.size(); at += sizeof(T))
      detail::store(&array.bytes[at], random_element<T>(bits()));
  });
  return array;
}

}  // namespace windrow::program
