/// \file
/// `a * weight_a + b * weight_b + bias` for a block of bytes, with 16 fraction bits. Unsigned
/// bytes count from their middle, 128.
///
/// A back end with more than one lane supplies:
///
/// | Name | Meaning |
/// |---|---|
/// | `weighted_sums<length>(a, b, weights)` | `weighted_sum` for a block |
/// | `any_fraction_up_to(sums, limit)` | Whether the fraction bits of any sum are at most `limit` |
/// | `store_whole_parts(to, sums, low, high)` | Stores the whole part of each sum, clamped |
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Fraction bits of a weight beyond those of the sum, where the back end can afford them.
inline constexpr int extra_weight_bits = is_application_core ? 7 : 0;

/// The weights have `16 + extra_weight_bits` fraction bits and are at most 127 in magnitude. The
/// bias has 16. The sum must fit 32 bits, and it is rounded down.
struct SumWeights {
  std::int32_t a;
  std::int32_t b;
  std::int32_t bias;
};

/// `Short` promises that both weights are multiples of 2^-8, which halves the multiplications.
enum class Weights : std::uint8_t { Short, Long };

/// The stored value that counts as zero.
template <typename T>
inline constexpr std::int32_t middle_of = std::is_signed_v<T> ? 0 : 128;

template <typename T>
constexpr std::int32_t weighted_sum(T a, T b, SumWeights weights) noexcept {
  using Wide = std::conditional_t<(extra_weight_bits > 0), std::int64_t, std::int32_t>;
  const Wide sum = Wide{a - middle_of<T>} * weights.a + Wide{b - middle_of<T>} * weights.b;
  return static_cast<std::int32_t>(sum >> extra_weight_bits) + weights.bias;
}

/// The sums of one block, in an order that only the back end knows.
struct WeightedSums {
  static constexpr Index parts = is_application_core ? 4 : 1;
  static constexpr Index size = parts * lanes<std::int32_t>;
  Ints part[parts];
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/weighted_sum.hpp>
#elif defined(WINDROW_SIMD_NEON)
#include <windrow/simd/neon/weighted_sum.hpp>
#elif defined(WINDROW_SIMD_BUILTIN)
#include <windrow/simd/builtin/weighted_sum.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/weighted_sum.hpp>
#endif
