/// \file
/// The end of an int8 filter, a vector at a time: exact rescaling with a multiplier for each lane,
/// then the zero point, the clamp and the store. Each class is made once and used for many vectors.
#pragma once

#include <windrow/simd/int8_store.hpp>
#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// `rescale`, for any multipliers.
class Rescaler {
 public:
  WINDROW_INLINE Rescaler(Ints mantissa, Ints exponent) noexcept
      : mantissa_{mantissa}, exponent_{exponent} {}

  WINDROW_INLINE Ints operator()(Ints sum) const noexcept {
    return lane_rescale(sum, mantissa_, exponent_);
  }

 private:
  Ints mantissa_;
  Ints exponent_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

// `RectifiedRescaler` is `rescale` before a ReLU, for exponents of -2 or less: a negative sum gives
// some result that is not positive. For the others both roundings send halves up, so they merge:
// `(sum * mantissa + 2^30 + 2^(30 - exponent)) >> (31 - exponent)`.
#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/rescale.hpp>
#elif defined(WINDROW_SIMD_NEON) || defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/neon/rescale.hpp>
#elif defined(WINDROW_SIMD_WASM)
#include <windrow/simd/wasm/rescale.hpp>
#elif defined(WINDROW_SIMD_RVV)
#include <windrow/simd/rvv/rescale.hpp>
#else
#include <windrow/simd/scalar/rescale.hpp>
#endif
