/// \file
/// The model that `MODEL_HEADER` embeds, as a `StaticModel` that holds its inputs and outputs. With
/// `STREAMED`, it asks for its input row by row.
#include <windrow/exec/static_model.hpp>

#include MODEL_HEADER
#include "subject.hpp"

namespace {

#ifdef STREAMED
using Model = windrow::StaticModel<embedded_model, windrow::StaticOptions{.stream_input = true}>;
#else
using Model = windrow::StaticModel<embedded_model, windrow::StaticOptions{.io_in_arena = true}>;
#endif

Model model;

template <windrow::Index i = 0>
std::span<std::byte> input_from(std::size_t index, auto& holder) {
  if constexpr (requires { holder.template input<i>(); })
    return index == i ? std::span{reinterpret_cast<std::byte*>(holder.template input<i>().data()),
                                  Model::input_info<i>.bytes()}
                      : input_from<i + 1>(index, holder);
  return {};
}

template <windrow::Index i = 0>
std::span<const std::byte> output_from(std::size_t index) {
  if constexpr (i < Model::output_count)
    return index == i ? std::span{reinterpret_cast<const std::byte*>(model.output<i>().data()),
                                  Model::output_info<i>.bytes()}
                      : output_from<i + 1>(index);
  return {};
}

void run_or_trap(auto& runner, const auto&... arguments) {
  if constexpr (!Model::can_fail)
    runner(arguments...);
  else if (!runner(arguments...))
    __builtin_trap();
}

}  // namespace

// The model needs no set-up. This only tells the harness where its tensors are.
bool subject::set_up(std::span<std::byte> /*spare*/, Tensors& tensors) {
  tensors.input = input_from(0, model);
  tensors.output = output_from(0);
  tensors.input_is_float = Model::input_info<>.type == windrow::DataType::Float32;
  return true;
}

std::span<std::byte> subject::input(std::size_t index) { return input_from(index, model); }

std::span<const std::byte> subject::output(std::size_t index) { return output_from(index); }

void subject::run() {
#ifdef STREAMED
  run_or_trap(model, [](windrow::Index /*row*/, Model::InputRow<> row) {
    subject::capture(std::as_writable_bytes(row));
  });
#else
  run_or_trap(model);
#endif
}
