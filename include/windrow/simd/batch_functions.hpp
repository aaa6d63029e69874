/// \file
/// `sqrt`, `exp`, `log` and `tanh` of a `Batch`. Floats take the vector forms that the activation
/// kernels use. Wider types take the maths library's, a lane at a time.
#pragma once

#include <windrow/simd/batch_conversion.hpp>
#include <windrow/simd/exp.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {
namespace lanewise {

/// `Form::of` has an overload for `Floats`, for `double` and for `long double`.
template <typename Form>
struct RealFunction {
  template <Index n>
  WINDROW_INLINE static auto of(auto x) noexcept {
    return as_vectors<float, n>([](Floats all) WINDROW_INLINE_LAMBDA { return Form::of(all); }, x);
  }

  template <IsBatch B>
  WINDROW_INLINE auto operator()(const B& x) const noexcept {
    using T = typename B::value_type;
    static_assert(std::is_floating_point_v<T>,
                  "sqrt, exp, log and tanh take floating-point elements: use cast<float>(x)");
    if constexpr (std::is_same_v<T, float>)
      return by_register<B, RealFunction>(x);
    else if constexpr (std::is_floating_point_v<T>)
      return by_lane<B::size>([](T lane) { return Form::of(lane); }, Spilled<B>{x});
    else
      return x;
  }
};

struct RootForm {
  WINDROW_INLINE static Floats of(Floats x) noexcept { return lane_sqrt(x); }
  static double of(double x) noexcept { return __builtin_sqrt(x); }
  static long double of(long double x) noexcept { return __builtin_sqrtl(x); }
};

struct ExpForm {
  WINDROW_INLINE static Floats of(Floats x) noexcept { return lane_exp(x); }
  static double of(double x) noexcept { return __builtin_exp(x); }
  static long double of(long double x) noexcept { return __builtin_expl(x); }
};

struct LogForm {
  WINDROW_INLINE static Floats of(Floats x) noexcept { return lane_log(x); }
  static double of(double x) noexcept { return __builtin_log(x); }
  static long double of(long double x) noexcept { return __builtin_logl(x); }
};

struct TanhForm {
  WINDROW_INLINE static Floats of(Floats x) noexcept { return lane_tanh(x); }
  static double of(double x) noexcept { return __builtin_tanh(x); }
  static long double of(long double x) noexcept { return __builtin_tanhl(x); }
};

struct Sqrt : RealFunction<RootForm> {
  using RealFunction::operator();

#if defined(WINDROW_SIMD_XSIMD) && !defined(WINDROW_SIMD_ARMV7)
  template <Index n>
  WINDROW_INLINE static auto of(auto x) noexcept {
    return as_vectors<double, n>([](Vector<double> all) { return xsimd::sqrt(all); }, x);
  }

  template <Index n>
  WINDROW_INLINE auto operator()(const Batch<double, n>& x) const noexcept {
    return by_register<Batch<double, n>, Sqrt>(x);
  }
#endif
};

using Exp = RealFunction<ExpForm>;
using Log = RealFunction<LogForm>;
using Tanh = RealFunction<TanhForm>;

}  // namespace lanewise
}  // namespace WINDROW_ISA
}  // namespace windrow::detail
