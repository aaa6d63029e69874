/// \file
/// From quantised integers to the nearest floats, and from half precision to the same numbers.
#pragma once

#include <windrow/core/quantized_value.hpp>
#include <windrow/kernels/elementwise/apply.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
struct Dequantizer {
  using In = T;
  using Out = float;

  Quantization from;

  constexpr float operator()(T x) const noexcept { return dequantize_value(x, from); }

  static constexpr Index block = lanes<float>;
  static constexpr Index unroll = 4;

  WINDROW_INLINE void run_block(const T* in, float* out) const noexcept {
    store_vector(out, to_floats(load_widened(in) - splat(from.zero_point)) * splat(from.scale));
  }
};

/// Half precision is for weights, which are widened once, so it has no vector form.
struct Widener {
  using In = Float16;
  using Out = float;

  constexpr float operator()(Float16 x) const noexcept { return widen(x); }
};

template <typename T>
constexpr auto make_dequantizer(Quantization input) noexcept {
  if constexpr (std::is_same_v<T, Float16>) {
    return Widener{};
  } else {
    const Status status = check_quantization<T>(input, Subject::Input);
    return status ? Result{Dequantizer<T>{input}} : Result<Dequantizer<T>>{status};
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes `input` as floats. It holds `Float16`; or, with a `quantization`, `int8_t`, `uint8_t` or
/// `int16_t`.
template <TensorLike Input, WritableTensor Output>
Status dequantize(const Input& input, Output&& output, Quantization quantization = {},
                  const Scheduler& scheduler = {}) {
  using T = ValueOf<Input>;
  static_assert(detail::OneOf<T, std::int8_t, std::uint8_t, std::int16_t, Float16> &&
                    detail::AllOf<float, Output>,
                "dequantize takes int8_t, uint8_t, int16_t or Float16 to float");
  return detail::apply(detail::make_dequantizer<T>(quantization), scheduler, output, input);
}

WINDROW_ACCEPT_CONTAINERS(dequantize, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
