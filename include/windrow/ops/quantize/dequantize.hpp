/// \file
/// DEQUANTIZE: to floats, from int4, int8, uint8, int16 or float16. That of weights is done once.
#pragma once

#include <windrow/kernels/dequantize.hpp>
#include <windrow/ops/filter/features.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::detail {

/// Dense int8 or int4 values, with the step's second input as their scales, or else just one.
struct WeightScaling {
  Index run;       ///< Neighbouring values that share a scale.
  Index channels;  ///< 0 if `whole` is for all of them.
  Quantization whole;
  std::int32_t is_int4;
  std::int32_t is_unsigned;
};

constexpr void scale_weights(const Call& call) noexcept {
  const auto how = call.copy_of_parameters<WeightScaling>();
  for (Index at = call.begin; at < call.end;) {
    const float scale = how.channels == 0
                            ? how.whole.scale
                            : load<float>(call.inputs[1] + at / how.run % how.channels * 4);
    for (const Index end = min_of(call.end, at - at % how.run + how.run); at < end; ++at) {
      const Byte byte = call.inputs[0][at >> how.is_int4];
      const int stored = how.is_int4 != 0
                             ? static_cast<std::int8_t>(byte << (at % 2 == 0 ? 4 : 0)) >> 4
                         : how.is_unsigned != 0 ? byte
                                                : static_cast<std::int8_t>(byte);
      store(call.output + 4 * (at - call.begin),
            static_cast<float>(stored - how.whole.zero_point) * scale);
    }
  }
}

/// For int4, and for bytes with a scale for each channel. `run` is `scale_weights` as a step.
WINDROW_RARE constexpr Status plan_weight_scaling(Planner& planner, Routine run) noexcept {
  const Planner::ChannelScales scales = planner.channel_scales(0);
  const Value input = planner.dense(planner.input(0));
  if (size_of(input.type) != 1 || input.type == DataType::Bool)
    return Status{Error::Unsupported, Subject::PerChannelScales};
  WeightScaling how{input.size(), 0, input.quantization, input.type == DataType::Int4,
                    input.type == DataType::UInt8};
  if (scales.values.present()) {
    how.run = BoundedLayout{input.shape()}.stride(scales.axis);
    how.channels = scales.values.extent(0);
    for (Index i = 0; i < how.channels; ++i)
      if (!is_between(load<float>(scales.data + 4 * i), 0, 0x1p40F))
        return Status{Error::BadScale, Subject::Input};
  } else {
    WINDROW_TRY(check_quantization<std::int8_t>(how.whole, Subject::Input));
  }
  if (!input.is_constant()) {
    const Value output = planner.allocate({DataType::Float32, input.shape()});
    planner.add_step(run, how, {&input, &scales.values}, output, {input.size(), 5});
    return planner.set_output(output);
  }
  Value output = planner.derive(scale_weights, how, {&input, &scales.values}, input.size(), 4, 8);
  output.type = DataType::Float32;
  return planner.set_output(output.viewed(BoundedLayout{input.shape()}));
}

}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// DEQUANTIZE, and Arm NN's Dequantize. An operator set needs only the input's type.
struct Dequantize {
  static constexpr Signature signature{.name = "DEQUANTIZE",
                                       .builtin = Builtin::Dequantize,
                                       .layers = {ArmnnLayer::Dequantize},
                                       .weights_slot = 0};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    if constexpr (set.has(features::int4_weights) || set.has(features::channel_dequantization))
      if (input.type == DataType::Int4 || planner.channel_scales(0).values.present())
        return plan_weight_scaling(planner, run_as_fold<scale_weights, 4>);
    const auto plan = [&]<typename T>(T) {
      return plan_elementwise(planner, make_dequantizer<T>(input.quantization));
    };
    return with_type<set, std::int8_t, std::uint8_t, std::int16_t, Float16>(input.type, plan);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
