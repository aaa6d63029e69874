/// \file
/// CONCATENATION: tensors joined along an axis, each by one strided copy.
#pragma once

#include <windrow/ops/shape/rescaled_bytes.hpp>
#include <windrow/ops/support/rescaling.hpp>

namespace windrow {

/// Where tensors are joined.
struct ConcatenationDescriptor {
  std::int32_t axis = 0;  ///< Of the result. Negative counts from the end.
};

namespace detail {

/// Joins `part(0)`, `part(1)`..., one for each input, along `given_axis`. Small constants, such as
/// the pieces of a shape, are joined at once.
template <bool rescales_bytes = false>
constexpr Status plan_join(Planner& planner, Index given_axis, const auto& part) noexcept {
  TensorInfo info = planner.declared_output();
  Index axis = 0;
  const bool converts = rescales(planner);
  bool is_plain = !converts;
  for (Index slot = 0; slot < planner.input_count(); ++slot) {
    if (!planner.input(slot).present()) return Status{Error::Missing, Subject::Input}.in_slot(slot);
    const Result<Value> input = part(slot);
    WINDROW_TRY(input);
    if (slot == 0) {
      const Result<Index> resolved = resolve_axis(given_axis, input->rank());
      WINDROW_TRY(resolved);
      axis = *resolved;
      info.shape = input->shape();
      info.shape[axis] = 0;
    }
    Shape wanted = info.shape;
    if (input->rank() == wanted.rank()) wanted[axis] = input->extent(axis);
    WINDROW_TRY(Status{expect_shape(Subject::Input, input->shape(), wanted).in_slot(slot)});
    if (rescales_bytes && !converts && needs_rescaling(*input, info)) {
      WINDROW_TRY(check_quantization<std::uint8_t>(input->quantization, Subject::Input));
      WINDROW_TRY(check_quantization<std::uint8_t>(info.quantization, Subject::Output));
      is_plain = false;
    } else if (!converts) {
      WINDROW_TRY(Status{expect_same_numbers(Subject::Input, input->info(), info).in_slot(slot)});
    }
    info.shape[axis] = min_of(info.shape[axis] + wanted[axis], max_bytes + 1);
  }

  const Value result = is_plain ? planner.allocate_for_inputs(info) : planner.allocate(info);
  for (Index slot = 0, start = 0; slot < planner.input_count() && result.size() > 0; ++slot) {
    Value input = *part(slot);
    if constexpr (rescales_bytes)
      if (!converts && needs_rescaling(input, info))
        input = rescaled_bytes(planner, input, info.quantization);
    input = planner.convert(input, info);
    WINDROW_TRY(planner.status());
    BoundedLayout block = result.layout;
    block.set_extent(axis, input.extent(axis));
    if (input.size() > 0) planner.copy(input, result.viewed(block, start * block.stride(axis)));
    start += input.extent(axis);
  }
  return planner.set_output(result);
}

}  // namespace detail

namespace ops {

/// CONCATENATION, and Arm NN's Concat and Merger.
struct Concatenation {
  using Descriptor = ConcatenationDescriptor;
  static constexpr Signature signature{.name = "CONCATENATION",
                                       .builtin = Builtin::Concatenation,
                                       .layers = {ArmnnLayer::Concat, ArmnnLayer::Merger},
                                       .max_inputs = max_operands};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::concatenation);
    if (node.is_armnn())
      return parse_origins(node, options.vector<fb::Table>(armnn::concatenation::origins));
    if (const auto activation = options.get<std::int8_t>(tflite::concatenation::activation);
        activation != 0)
      return Status{Error::Unsupported, Subject::Activation}.given(activation);
    return node.store(Descriptor{options.get<std::int32_t>(tflite::concatenation::axis)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_join<set.has(DataType::UInt8)>(
        planner, planner.descriptor<Descriptor>().axis,
        [&](Index slot) { return Result<Value>{planner.input(slot)}; });
  }

  static constexpr Status prepare(Planner& planner) noexcept { return prepare<TypeSet{}>(planner); }

 private:
  /// Arm NN goes by where each input starts, and not by the axis that it also stores. Inputs that
  /// follow each other along one axis are supported.
  static constexpr Status parse_origins(NodeReader& node,
                                        const fb::Vector<fb::Table>& origins) noexcept {
    namespace slot = detail::armnn::concatenation;
    WINDROW_TRY(node.expect_inputs(origins.size()));
    std::int32_t axis = detail::none;
    std::int32_t previous = 0;
    for (Index input = 0; input < origins.size(); ++input) {
      const IndexList origin = NodeReader::integers(origins[input], slot::coordinates);
      for (std::int32_t at = 0; at < origin.size() && at < max_rank; ++at) {
        if (origin[at] != 0 && axis == detail::none && input > 0) axis = at;
        if (at == axis ? origin[at] < std::exchange(previous, origin[at]) : origin[at] != 0)
          return Status{Error::Unsupported, Subject::Begin}.in_slot(input);
      }
    }
    return node.store(
        Descriptor{axis != detail::none ? axis : node.options().get<std::int32_t>(slot::axis)});
  }
};

}  // namespace ops
}  // namespace windrow
