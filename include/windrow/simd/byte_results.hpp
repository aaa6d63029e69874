/// \file
/// From four vectors of an int8 filter's sums to one register of results, exactly as `rescale`
/// would have it.
///
/// `QuickRescaler` serves most channels, with constants that are worked out beforehand:
///
/// | Name | Meaning |
/// |---|---|
/// | `words` | How many constants a channel has. The first is never negative. |
/// | `prepare(multiplier, results, sums, out)` | Writes them, or returns false. See below. |
/// | `QuickRescaler{constants}(sums)` | Given a vector of each word in turn, what `narrow` takes |
/// | `from_exact(results)` | The same, from the results of any other rescaler |
///
/// `results` are the bounds of the clamp, less the zero point, and include 0. `sums()` gives the
/// bounds of the channel's sum, and is called only if they matter.
///
/// `ByteResults{zero_point, low, high}.narrow(a, b, c, d)` adds the zero point and clamps. Its
/// bytes lie as `byte_of_lane` says, and `in_order` puts them in the order of the lanes.
#pragma once

#include <windrow/simd/pieces.hpp>
#include <windrow/simd/rescale.hpp>

#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/byte_results.hpp>
#elif defined(WINDROW_SIMD_NEON)
#include <windrow/simd/neon/byte_results.hpp>
#elif defined(WINDROW_SIMD_WASM)
#include <windrow/simd/wasm/byte_results.hpp>
#elif defined(WINDROW_SIMD_RVV)
#include <windrow/simd/rvv/byte_results.hpp>
#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

#if !defined(WINDROW_SIMD_X86) || WINDROW_SIMD_X86 != 512

class QuickRescaler {
 public:
  static constexpr Index words = 2;

  static constexpr bool prepare(Multiplier multiplier, Bounds<std::int32_t> results,
                                const auto& /*sums*/, std::int32_t* out) noexcept {
    out[0] = multiplier.mantissa;
    out[1] = multiplier.mantissa != 0 ? multiplier.exponent : -31;
    return std::is_same_v<RectifiedRescaler, Rescaler> || (results.low == 0 && out[1] <= -2);
  }

  WINDROW_INLINE explicit QuickRescaler(const std::int32_t* constants) noexcept
      : rescale_{load_vector(constants), load_vector(constants + lanes<std::int32_t>)} {}

  WINDROW_INLINE Ints operator()(Ints sums) const noexcept { return rescale_(sums); }
  WINDROW_INLINE static Ints from_exact(Ints results) noexcept { return results; }

 private:
  RectifiedRescaler rescale_;
};

#endif

#if !defined(WINDROW_SIMD_X86) && !defined(WINDROW_SIMD_NEON) && !defined(WINDROW_SIMD_BUILTIN)

class ByteResults {
 public:
  WINDROW_INLINE ByteResults(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : store_{zero_point, low, high} {}

  [[nodiscard]] WINDROW_INLINE ByteVector narrow(Ints a, Ints b, Ints c, Ints d) const noexcept {
    std::int8_t all[register_bytes];
    store_(all, a, b);
    store_(all + register_bytes / 2, c, d);
    return load_bytes(all);
  }
  WINDROW_INLINE static ByteVector in_order(ByteVector narrowed) noexcept { return narrowed; }

 private:
  Int8Store store_;
};

#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
