/// \file
/// PAD and PADV2: a tensor with a constant border.
#pragma once

#include <windrow/ops/shape/padding.hpp>

namespace windrow {

/// How a tensor is padded.
struct PadDescriptor {
  IndexList amounts{};  ///< Before and after, for each axis in turn. Used if there is no input 1.
  float value = 0;      ///< What the border holds, as stored, if `has_value`.
  std::int32_t has_value = 0;  ///< If 0, the border stands for the real number 0.
};

namespace ops {

/// PAD, and Arm NN's Pad in its constant mode. An input 2 is what the border holds.
struct Pad {
  using Descriptor = PadDescriptor;
  static constexpr Signature signature{
      .name = "PAD", .builtin = Builtin::Pad, .layers = {ArmnnLayer::Pad}, .max_inputs = 3};

  static constexpr Status parse(NodeReader& node) noexcept {
    if (!node.is_armnn()) {
      if (!node.expect_inputs(3)) WINDROW_TRY(node.expect_inputs(2));
      return node.store(Descriptor{});
    }
    namespace slot = detail::armnn::pad;
    const fb::Table options = node.options();
    if (const auto mode = options.get<std::int8_t>(slot::mode); mode != 0)
      return Status{Error::Unsupported, Subject::Padding}.given(mode);
    return node.store(Descriptor{NodeReader::integers(options, slot::amounts),
                                 options.get<float>(slot::value), 1});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    const auto pad = planner.descriptor<Descriptor>();
    const Result<IndexList> amounts = read_amounts(planner, 1, pad.amounts, input.rank());
    WINDROW_TRY(amounts);
    WINDROW_TRY(expect_same_numbers(Subject::Output, planner.declared_output(), input.info()));
    const Result<Value> border = border_value(planner, pad);
    WINDROW_TRY(border);
    return planner.set_output(padded(planner, input, *amounts, *border));
  }

 private:
  static constexpr Result<Value> border_value(Planner& planner, const Descriptor& pad) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    if (planner.input(2).present()) return scalar_input(planner, 2, input.type);
    if (input.type == DataType::Float32)
      return planner.constant({}, [&](Index) { return pad.has_value != 0 ? pad.value : 0.0F; });
    return border_of(planner, input.type,
                     pad.has_value != 0 ? nearest(pad.value) : input.quantization.zero_point);
  }
};

/// PADV2, which is PAD under another code.
struct PadV2 : Pad {
  static constexpr Signature signature{.name = "PADV2", .builtin = Builtin::Padv2, .max_inputs = 3};
};

}  // namespace ops
}  // namespace windrow
