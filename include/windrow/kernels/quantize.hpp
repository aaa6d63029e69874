/// \file
/// From floats to quantised integers, and between two quantisations, with TensorFlow Lite's exact
/// results: halves go away from zero, and both ends saturate.
#pragma once

#include <windrow/core/quantized_value.hpp>
#include <windrow/kernels/elementwise/apply.hpp>
#include <windrow/kernels/elementwise/lookup.hpp>
#include <windrow/kernels/elementwise/scale_ratios.hpp>
#include <windrow/simd/conversions.hpp>
#include <windrow/simd/division.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
concept QuantizedElement = OneOf<T, std::int8_t, std::uint8_t, std::int16_t>;

template <QuantizedElement T>
struct Quantizer {
  using In = float;
  using Out = T;

  Quantization to;

  static constexpr Result<Quantizer> make(Quantization output) noexcept {
    WINDROW_TRY(check_quantization<T>(output, Subject::Output));
    return Quantizer{output};
  }

  constexpr T operator()(float x) const noexcept { return quantize_value<T>(x, to); }

  static constexpr Index block = packed_parts<T> * lanes<float>;

  WINDROW_INLINE void run_block(const float* in, T* out) const noexcept {
    store_packed(out, [&](Index at) WINDROW_INLINE_LAMBDA {
      return lane_nearest(lane_divide(load_vector(in + at), splat(to.scale))) +
             splat(to.zero_point);
    });
  }
};

template <QuantizedElement From, QuantizedElement To>
struct Requantizer {
  using In = From;
  using Out = To;

  Multiplier ratio;
  std::int32_t in_zero;
  std::int32_t out_zero;

  constexpr To operator()(From x) const noexcept {
    return saturate<To>(rescale_held(x - in_zero, ratio) + out_zero);
  }

  static constexpr Index block = lanes<std::int32_t>;

  WINDROW_INLINE void run_block(const From* in, To* out) const noexcept {
    store_narrowed(out,
                   lane_rescale_held(load_widened(in) - splat(in_zero), ratio) + splat(out_zero));
  }
};

/// The same where either side may be `int32_t`.
template <typename From, typename To>
struct WideRequantizer {
  Multiplier ratio;
  std::int32_t in_zero;
  std::int32_t out_zero;
  std::int32_t headroom;  ///< Fraction bits that a value is given before it is rescaled.

  static constexpr WideRequantizer make(Quantization input, Quantization output,
                                        std::int32_t headroom = 0) noexcept {
    return {split(double(input.scale) / double(output.scale) / (std::int32_t{1} << headroom)),
            input.zero_point, output.zero_point, headroom};
  }

  /// As TensorFlow Lite ends a sum of any number of bytes.
  static constexpr WideRequantizer for_sums(Quantization input, Quantization output) noexcept {
    return make(input, output, 19);
  }

  [[nodiscard]] constexpr To of_steps(std::int64_t steps) const noexcept {
    return nearest_value<To>(rescale_wide(steps << headroom, ratio) + out_zero);
  }

  constexpr To operator()(From x) const noexcept { return of_steps(std::int64_t{x} - in_zero); }
};

/// Between bytes it is quicker to look the answers up.
template <typename From, typename To>
constexpr auto make_requantizer(Quantization input, Quantization output) noexcept {
  using Steps = Requantizer<From, To>;
  using Op = std::conditional_t<sizeof(From) == 1 && sizeof(To) == 1, Lookup<From, To>, Steps>;
  if (const Status status = check_quantizations<From, To>(input, output); !status)
    return Result<Op>{status};
  const Steps steps{double_ratio(double(input.scale) / double(output.scale)), input.zero_point,
                    output.zero_point};
  if constexpr (std::is_same_v<Op, Steps>)
    return Result<Op>{steps};
  else
    return Result<Op>{Op::of(steps)};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes float `input` as `int8_t`, `uint8_t` or `int16_t`. NaN becomes the zero point.
template <TensorLike Input, WritableTensor Output>
Status quantize(const Input& input, Output&& output, Quantization quantization,
                const Scheduler& scheduler = {}) {
  static_assert(detail::AllOf<float, Input> && detail::QuantizedElement<ValueOf<Output>>,
                "quantize takes float to int8_t, uint8_t or int16_t");
  return detail::apply(detail::Quantizer<ValueOf<Output>>::make(quantization), scheduler, output,
                       input);
}

/// Writes the numbers of `input` in another quantisation. Each tensor holds `int8_t`, `uint8_t` or
/// `int16_t`.
template <TensorLike Input, WritableTensor Output>
Status requantize(const Input& input, Output&& output, Quantization input_quantization,
                  Quantization output_quantization, const Scheduler& scheduler = {}) {
  using From = ValueOf<Input>;
  using To = ValueOf<Output>;
  static_assert(detail::QuantizedElement<From> && detail::QuantizedElement<To>,
                "requantize takes tensors of int8_t, uint8_t or int16_t");
  return detail::apply(detail::make_requantizer<From, To>(input_quantization, output_quantization),
                       scheduler, output, input);
}

WINDROW_ACCEPT_CONTAINERS(quantize, 2)
WINDROW_ACCEPT_CONTAINERS(requantize, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
