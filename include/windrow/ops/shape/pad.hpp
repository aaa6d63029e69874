/// \file
/// PAD: a tensor with a constant border. The border is filled and the inside is copied, so no
/// element is written twice.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow {

/// How a tensor is padded.
struct PadDescriptor {
  IndexList amounts{};  ///< Before and after, for each axis in turn. Used if there is no input 1.
  float value = 0;      ///< What the border holds, as stored, if `has_value`.
  std::int32_t has_value = 0;  ///< If 0, the border stands for the real number 0.
};

namespace ops {

/// PAD, and Arm NN's Pad in its constant mode.
struct Pad {
  using Descriptor = PadDescriptor;
  static constexpr Signature signature{
      .name = "PAD", .builtin = Builtin::Pad, .layers = {ArmnnLayer::Pad}, .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    if (!node.is_armnn()) {
      WINDROW_TRY(node.expect_inputs(2));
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
    const Result<IndexList> amounts = planner.integers_or(1, pad.amounts);
    WINDROW_TRY(amounts);
    WINDROW_TRY(expect_count(Subject::Padding, amounts->size(), 2 * input.rank()));
    if (const Value& pairs = planner.input(1); pairs.present()) {
      if (pairs.rank() != 2)
        return Status{Error::RankMismatch, Subject::Padding}.expecting(2, pairs.rank());
      if (pairs.extent(1) != 2)
        return Status{Error::ExtentMismatch, Subject::Padding}.on_axis(1).expecting(
            2, pairs.extent(1));
    }
    WINDROW_TRY(expect_same_numbers(Subject::Output, planner.declared_output(), input.info()));
    Shape shape = input.shape();
    for (Index i = 0; i < amounts->size(); ++i)
      if ((*amounts)[i] < 0 || !checked_add(shape[i / 2], (*amounts)[i]))
        return Status{Error::OutOfRange, Subject::Padding}.on_axis(i / 2).given((*amounts)[i]);

    const Result<Value> border = border_value(planner, pad);
    WINDROW_TRY(border);
    const Value result = planner.allocate(shape);
    // Peels the border off axis by axis, until what is left is the input's place.
    Value inside = result;
    for (Index axis = 0; axis < input.rank() && inside.size() > 0; ++axis) {
      const auto part = [&](Index start, Index extent) {
        BoundedLayout block = inside.layout;
        block.set_extent(axis, extent);
        return inside.viewed(block, start * block.stride(axis));
      };
      const Index before = (*amounts)[2 * axis];
      const Index after = (*amounts)[2 * axis + 1];
      if (before > 0) planner.copy(*border, part(0, before));
      if (after > 0) planner.copy(*border, part(before + input.extent(axis), after));
      inside = part(before, input.extent(axis));
    }
    if (inside.size() > 0) planner.copy(input, inside);
    return planner.set_output(result);
  }

 private:
  static constexpr Result<Value> border_value(Planner& planner, const Descriptor& pad) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    if (input.type == DataType::Float32)
      return planner.constant({}, [&](Index) { return pad.has_value != 0 ? pad.value : 0.0F; });
    const std::int32_t whole =
        pad.has_value != 0 ? nearest(pad.value) : input.quantization.zero_point;
    const bool fits = visit_type(input.type, [&]<typename T>(T) {
      return std::is_integral_v<T> ? static_cast<std::int64_t>(static_cast<T>(whole)) == whole
                                   : whole == 0;
    });
    if (!fits) return Status{Error::OutOfRange, Subject::Padding}.given(whole);
    return planner.constant({input.type}, [&](Index) { return whole; });
  }
};

}  // namespace ops
}  // namespace windrow
