/// \file
/// The logarithm of a softmax. That of bytes is bit for bit TensorFlow Lite's.
#pragma once

#include <windrow/kernels/elementwise/scale_ratios.hpp>
#include <windrow/kernels/softmax.hpp>

namespace windrow::detail {

template <typename T>
WINDROW_RARE constexpr Result<SoftmaxPlan> plan_log_softmax(const Shape& shape,
                                                            SoftmaxDescriptor descriptor,
                                                            Quantization input,
                                                            Quantization output) noexcept {
  Result<SoftmaxPlan> plan = plan_softmax<float>(shape, descriptor, {}, {});
  if constexpr (std::is_integral_v<T>) {
    WINDROW_TRY(plan);
    WINDROW_TRY(check_quantization<T>(input, Subject::Input));
    WINDROW_TRY(expect_quantization(output, {1.0F / 16, highest<T>}));
    plan->quantized = QuantizedSoftmax::make(input.scale, descriptor.beta);
  }
  return plan;
}

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline void log_softmax_row(const SoftmaxPlan& plan, const float* input, float* output) noexcept {
  const FloatRow row{plan.length, plan.stride};
  const float peak = row.peak(input);
  const auto below_peak = [&](Index at) WINDROW_INLINE_LAMBDA {
    return (row.load(input, at, peak) - splat(peak)) * splat(plan.beta);
  };
  Floats totals = splat(0.0F);
  for (Index at = 0; at < row.length; at += lanes<float>) {
    row.store(output, at, lane_exp(below_peak(at)));
    totals = totals + row.load(output, at, 0);
  }
  const Floats log_total = lane_log(splat(sum_of_lanes(totals)));
  for (Index at = 0; at < row.length; at += lanes<float>)
    row.store(output, at, below_peak(at) - log_total);
}

template <std::integral T>
void log_softmax_row(const SoftmaxPlan& plan, const T* input, T* output) noexcept {
  const Index end = plan.length * plan.stride;
  T peak = input[0];
  for (Index i = plan.stride; i < end; i += plan.stride) peak = max_of(peak, input[i]);

  std::int64_t total = 0;
  for (Index i = 0; i < end; i += plan.stride)
    total += rounding_shift(plan.quantized[peak - input[i]], 12);
  std::int64_t log_total = 0;
  for (; total > highest<std::int32_t>; total /= 2) log_total += 46516320;  // ln 2 * 2^26
  log_total += fixed_log(static_cast<std::int32_t>(total));

  for (Index i = 0; i < end; i += plan.stride) {
    const std::int32_t distance = peak - input[i];
    output[i] = distance > plan.quantized.farthest
                    ? lowest<T>
                    : nearest_value<T>(
                          shift_wide(rescale(-distance, plan.quantized.step) - log_total, -22) +
                          highest<T>);
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
