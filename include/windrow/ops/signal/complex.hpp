/// \file
/// From complex numbers to floats: REAL and IMAG, which are views, and COMPLEX_ABS.
#pragma once

#include <windrow/ops/signal/stage.hpp>
#include <windrow/simd/vector.hpp>

namespace windrow::detail {

/// Makes the real parts of input 0, or with 1 the imaginary ones, the node's output.
WINDROW_COLD constexpr Status plan_complex_part(Planner& planner, Index part) noexcept {
  WINDROW_TRY(expect_input_types(planner, {DataType::Complex64}));
  Value parts = planner.input(0);
  parts.type = DataType::Float32;
  BoundedLayout layout = parts.layout;
  for (Index axis = 0; axis < layout.rank(); ++axis)
    layout.set_stride(axis, 2 * layout.stride(axis));
  return planner.set_output(parts.viewed(layout, layout.size() > 0 ? part : 0));
}

}  // namespace windrow::detail

namespace windrow::ops {

/// REAL.
struct Real {
  static constexpr Signature signature{.name = "REAL", .builtin = Builtin::Real};

  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_complex_part(planner, 0);
  }
};

/// IMAG.
struct Imag {
  static constexpr Signature signature{.name = "IMAG", .builtin = Builtin::Imag};

  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_complex_part(planner, 1);
  }
};

inline namespace WINDROW_ISA {

/// COMPLEX_ABS.
struct ComplexAbs {
  static constexpr Signature signature{.name = "COMPLEX_ABS", .builtin = Builtin::ComplexAbs};

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_input_types(planner, {DataType::Complex64}));
    return plan_stage(planner, run, NoDescriptor{}, {DataType::Float32, planner.input(0).shape()});
  }

 private:
  static void run(const Call& call) noexcept {
    using namespace detail;
    constexpr Index width = lanes<float>;
    const auto sizes = [](const float* parts) WINDROW_INLINE_LAMBDA {
      float real[static_cast<std::size_t>(width)];
      float imag[static_cast<std::size_t>(width)];
      for (Index i = 0; i < width; ++i) {
        real[i] = parts[2 * i];
        imag[i] = parts[2 * i + 1];
      }
      return hypotenuse(load_vector(real), load_vector(imag));
    };
    const auto* const input = call.in<float>(0);
    Index at = call.begin;
    for (; call.end - at >= width; at += width)
      store_vector(call.out<float>() + at, sizes(input + 2 * at));
    float rest[static_cast<std::size_t>(2 * width)]{};
    for (Index i = 0; i < 2 * (call.end - at); ++i) rest[i] = input[2 * at + i];
    store_partial(call.out<float>() + at, sizes(rest), call.end - at);
  }

  /// Very large and very small numbers are scaled, so that their squares are still normal.
  WINDROW_INLINE static detail::Floats hypotenuse(detail::Floats a, detail::Floats b) noexcept {
    using namespace detail;
    const Floats zero = splat(0.0F);
    const Floats size = lane_max(lane_max(a, zero - a), lane_max(b, zero - b));
    const auto by_size = [&](float if_large, float if_tiny) {
      return lane_select(size > splat(0x1p60F), splat(if_large),
                         lane_select(size < splat(0x1p-60F), splat(if_tiny), splat(1.0F)));
    };
    a = lane_as_written(a * by_size(0x1p-80F, 0x1p90F));
    b = lane_as_written(b * by_size(0x1p-80F, 0x1p90F));
    return lane_sqrt(a * a + b * b) * by_size(0x1p80F, 0x1p-90F);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
