/// \file
/// DENSIFY: a sparse constant as a dense one, made once.
#pragma once

#include <windrow/formats/tflite/sparsity.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

constexpr void fill_densified(const Call& call) noexcept {
  call.copy_of_parameters<tflite::SparseTensor>().expand(call.inputs[0], call.output, call.range());
}

/// Makes a dense constant of an input, if it is sparse.
[[gnu::cold]] WINDROW_NOINLINE constexpr Status densify_input(Planner& planner,
                                                              Index slot) noexcept {
  if (planner.input(slot).present()) return {};
  const auto [file, position, info] = planner.sparse_input(slot);
  if (info.type == DataType::Int4) return Status{Error::Unsupported, Subject::Sparsity};
  tflite::SparseTensor tensor;
  WINDROW_TRY(
      tensor.read({file.place.data, static_cast<std::size_t>(file.size())}, position, info));
  const Index row = info.shape[info.shape.rank() - 1];
  const Index row_bytes = row * size_of(info.type);
  Value result =
      planner.derive(fill_densified, tensor, file, row == 0 ? 0 : info.shape.size() / row,
                     row_bytes, min_of<Index>(row_bytes, 4096) * 8);
  result.type = info.type;
  result.quantization = info.quantization;
  result.layout = BoundedLayout{info.shape};
  planner.replace_input(slot, result);
  return planner.status();
}

}  // namespace windrow::detail

namespace windrow::ops {

/// DENSIFY. An input that is dense already is passed on.
struct Densify {
  static constexpr Signature signature{
      .name = "DENSIFY", .builtin = Builtin::Densify, .per_channel_slots = 1, .densifies = true};

  static constexpr Status prepare(Planner& planner) noexcept {
    if (planner.input(0).type == DataType::Int4) return Status{Error::Unsupported, Subject::Int4};
    WINDROW_TRY(detail::densify_input(planner, 0));
    return planner.set_output(planner.input(0));
  }
};

}  // namespace windrow::ops
