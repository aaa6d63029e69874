/// \file
/// The steps of a dot product, in `float` and in exact `int8`. `Dot<T>` has:
///
/// | Name | Meaning |
/// |---|---|
/// | `Operand`, `depth` | `depth` elements, ready to be multiplied |
/// | `load(from)` | An operand, from any element's address |
/// | `load(from, offset(zero_point))` | The same less the zero point |
/// | `keep_first(operand, count)` | With zeros from `count` on |
/// | `Sum`, `zero()`, `accumulate(sum, a, b)` | Partial sums of products; integers wrap |
/// | `to_lanes(sum)` | Those as a plain vector |
///
/// On application cores, each lane of a sum also has a meaning of its own: it takes `group`
/// neighbouring elements of an operand. Outer products are built from that, and from:
///
/// | Name | Meaning |
/// |---|---|
/// | `Staged` | An operand's element in memory |
/// | `repeat(from)` | One group of those, for every lane |
/// | `from_lanes(vector)` | The inverse of `to_lanes` |
#pragma once

#include <windrow/simd/lane_group.hpp>

/// Before a loop over the registers of a tile, which stay registers only if it is unrolled.
#define WINDROW_UNROLLED _Pragma("GCC unroll 16")

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// 0, 1, 2 and so on: comparing a vector of these with a count masks a tail.
template <typename T>
inline constexpr T lane_numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

template <typename T>
WINDROW_INLINE Vector<T> keep_first_lanes(Vector<T> value, Index count) noexcept {
  return lane_select(load_vector(lane_numbers<T>) < splat(static_cast<T>(count)), value,
                     splat<T>(0));
}

#ifdef WINDROW_SIMD_X86
/// The sums of neighbours in `a`, then those in `b`. Neighbours are first lanes within 128 bits,
/// which is cheap, and then, for more than four vectors, whole blocks of 128 bits.
template <Index vectors, typename T>
WINDROW_INLINE Vector<T> add_neighbours(Vector<T> a, Vector<T> b) noexcept {
  const auto x = lane_bit_cast<float>(a).data;
  const auto y = lane_bit_cast<float>(b).data;
  const auto add = [](Floats even, Floats odd) {
    return lane_bit_cast<T>(even) + lane_bit_cast<T>(odd);
  };
#if WINDROW_SIMD_X86 == 512
  if constexpr (vectors > 4)
    return add(_mm512_shuffle_f32x4(x, y, 0x88), _mm512_shuffle_f32x4(x, y, 0xDD));
#elif WINDROW_SIMD_X86 == 256
  if constexpr (vectors > 4)
    return add(_mm256_blend_ps(x, y, 0xF0), _mm256_permute2f128_ps(x, y, 0x21));
#endif
  return add(WINDROW_MM(shuffle_ps)(x, y, 0x88), WINDROW_MM(shuffle_ps)(x, y, 0xDD));
}
#elif defined(WINDROW_SIMD_NEON)
template <Index vectors, typename T>
WINDROW_INLINE Vector<T> add_neighbours(Vector<T> a, Vector<T> b) noexcept {
  if constexpr (std::is_floating_point_v<T>)
    return vpaddq_f32(a, b);
  else
    return vpaddq_s32(a, b);
}
#endif

/// Lane `i` of the result is the sum of all lanes of `vectors[i]`.
template <typename T, Index count = lanes<T>>
WINDROW_INLINE Vector<T> lane_totals(const Vector<T>* vectors) noexcept {
  if constexpr (count == 1) {
    return *vectors;
  } else {
#ifdef WINDROW_SIMD_XSIMD
    return add_neighbours<count>(lane_totals<T, count / 2>(vectors),
                                 lane_totals<T, count / 2>(vectors + count / 2));
#else
    T totals[static_cast<std::size_t>(count)];
    WINDROW_UNROLLED
    for (Index i = 0; i < count; ++i) totals[i] = sum_of_lanes(vectors[i]);
    return load_vector(totals);
#endif
  }
}

template <typename T>
struct Dot;

template <>
struct Dot<float> {
  using Operand = Floats;
  using Sum = decltype(Floats::data);  // Bare: GCC keeps a second copy of a wrapped one.
  using Staged = float;
  struct Offset {};
  static constexpr Index depth = lanes<float>;
  static constexpr Index group = 1;

  WINDROW_INLINE static Offset offset(std::int32_t /*zero_point*/) noexcept { return {}; }
  WINDROW_INLINE static Operand load(const float* from, Offset = {}) noexcept {
    return load_vector(from);
  }
  WINDROW_INLINE static Operand keep_first(Operand a, Index count) noexcept {
    return keep_first_lanes(a, count);
  }
  WINDROW_INLINE static Operand repeat(const float* from) noexcept { return splat(*from); }
  WINDROW_INLINE static Sum zero() noexcept { return splat(0.0F).data; }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return multiply_add(a, b, Floats{sum}).data;
  }
  WINDROW_INLINE static Sum from_lanes(Floats value) noexcept { return value.data; }
  WINDROW_INLINE static Floats to_lanes(Sum sum) noexcept { return Floats{sum}; }
};

#ifdef WINDROW_SIMD_XSIMD

/// Multiplies in 16 bits. The instructions for bytes saturate, or need an extension.
template <>
struct Dot<std::int8_t> {
  using Staged = std::int16_t;
  using Operand = Vector<Staged>;
  using Offset = Operand;
  static constexpr Index depth = lanes<Staged>;
  static constexpr Index group = 2;

#ifdef WINDROW_SIMD_NEON
  /// A lane for each product; the two of a group meet only at the end.
  struct Sum {
    int32x4_t low;
    int32x4_t high;
  };

  WINDROW_INLINE static Operand load(const std::int8_t* from) noexcept {
    return vmovl_s8(vld1_s8(from));
  }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return {vmlal_s16(sum.low, vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(sum.high, a, b)};
  }
  WINDROW_INLINE static Sum from_lanes(Ints value) noexcept {
    return {vzip1q_s32(value, vdupq_n_s32(0)), vzip2q_s32(value, vdupq_n_s32(0))};
  }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept { return vpaddq_s32(sum.low, sum.high); }
#else
  using Sum [[gnu::vector_size(sizeof(Ints))]] = std::uint32_t;

  WINDROW_INLINE static Operand load(const std::int8_t* from) noexcept {
#if WINDROW_SIMD_X86 == 512
    return _mm512_cvtepi8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#elif WINDROW_SIMD_X86 == 256
    return _mm256_cvtepi8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
#else
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(from));
    return _mm_srai_epi16(_mm_unpacklo_epi8(bytes, bytes), 8);
#endif
  }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return sum + from_lanes(WINDROW_MM(madd_epi16)(a, b));
  }
  WINDROW_INLINE static Sum from_lanes(Ints value) noexcept {
    return reinterpret_cast<Sum>(value.data);
  }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept {
    return reinterpret_cast<Ints::register_type>(sum);
  }
#endif

  WINDROW_INLINE static Offset offset(std::int32_t zero_point) noexcept {
    return splat(static_cast<Staged>(zero_point));
  }
  WINDROW_INLINE static Operand load(const std::int8_t* from, Offset zero_point) noexcept {
    return load(from) - zero_point;
  }
  WINDROW_INLINE static Operand keep_first(Operand a, Index count) noexcept {
    return keep_first_lanes(a, count);
  }
  WINDROW_INLINE static Operand repeat(const Staged* from) noexcept {
    std::int32_t pair = 0;
    __builtin_memcpy(&pair, from, sizeof pair);
    return lane_bit_cast<Staged>(splat(pair));
  }
  WINDROW_INLINE static Sum zero() noexcept { return from_lanes(splat<std::int32_t>(0)); }
};

#elif !defined(WINDROW_SIMD_DSP) && !defined(WINDROW_SIMD_HELIUM)  // See `dot_rows.hpp` for those.

template <>
struct Dot<std::int8_t> {
  using Operand = std::int32_t;
  using Offset = std::int32_t;
  using Sum = std::int32_t;
  static constexpr Index depth = 1;

  WINDROW_INLINE static Offset offset(std::int32_t zero_point) noexcept { return zero_point; }
  WINDROW_INLINE static Operand load(const std::int8_t* from, Offset zero_point = 0) noexcept {
    return *from - zero_point;
  }
  WINDROW_INLINE static Operand keep_first(Operand a, Index count) noexcept {
    return count > 0 ? a : 0;
  }
  WINDROW_INLINE static Sum zero() noexcept { return 0; }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return wrapping_sum(sum, a * b);
  }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept { return {sum}; }
};

#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
