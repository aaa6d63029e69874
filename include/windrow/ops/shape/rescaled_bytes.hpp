/// \file
/// How TensorFlow Lite brings a uint8 input of a concatenation to the result's scale. It rounds
/// once, in float, so its QUANTIZE would give other halves.
#pragma once

#include <windrow/core/fixed_point.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

constexpr bool needs_rescaling(const Value& input, const TensorInfo& result) noexcept {
  return input.type == DataType::UInt8 && result.type == DataType::UInt8 &&
         input.quantization != result.quantization;
}

struct ByteRescaling {
  Quantization from;
  Quantization to;

  static void run(const Call& call) noexcept {
    const auto [input, output] = call.parameters<ByteRescaling>();
    const float ratio = as_rounded(input.scale * quotient(1.0F, output.scale));
    const float offset = as_rounded(static_cast<float>(-input.zero_point) * ratio);
    Byte table[256];
    for (int x = 0; x < 256; ++x) {
      // The product is exact in double, so this is the reference's fused sum on every target.
      const std::int32_t steps = nearest(static_cast<float>(x * double(ratio) + double(offset)));
      table[x] = static_cast<Byte>(clamp<std::int32_t>(steps + output.zero_point, 0, 255));
    }
    const Byte* const bytes = call.inputs[0];
    Byte* const result = call.output;
    for (Index i = call.begin, end = call.end; i < end; ++i) result[i] = table[bytes[i]];
  }
};

WINDROW_COLD constexpr Value rescaled_bytes(Planner& planner, const Value& input,
                                            Quantization wanted) noexcept {
  const Value result = planner.allocate({input.type, input.shape(), wanted});
  planner.add_step(ByteRescaling::run, ByteRescaling{input.quantization, wanted},
                   planner.dense(input), result, {result.size(), 2});
  return result;
}

}  // namespace windrow::detail
