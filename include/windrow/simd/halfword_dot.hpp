/// \file
/// Dot products of halfwords with weights as a file has them, in 64 bits.
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/core/data_type.hpp>
#include <windrow/simd/pieces.hpp>

namespace windrow::detail {

/// Stands for the type of int4 elements, which lie two to a byte.
struct Nibble;

template <typename W>
inline constexpr DataType stored_type = data_type_of<W>;
template <>
inline constexpr DataType stored_type<Nibble> = DataType::Int4;

/// Element `index` of an array of `W`.
template <typename W>
WINDROW_INLINE constexpr std::int32_t stored_element(const Byte* data, Index index) noexcept {
  if constexpr (std::is_same_v<W, Nibble>)
    return static_cast<std::int8_t>(data[index >> 1] << (~index & 1) * 4) >> 4;
  else
    return load<W>(data + index * Index{sizeof(W)});
}

/// The size of `count` elements, which for `Nibble` is even.
template <typename W>
WINDROW_INLINE constexpr Index stored_bytes(Index count) noexcept {
  if constexpr (std::is_same_v<W, Nibble>)
    return count >> 1;
  else
    return count * Index{sizeof(W)};
}

}  // namespace windrow::detail

// `HalfwordSteps<W>::add(row, pitch, weights, sums)` does `depth` elements of as many rows as there
// are sums. Its products are `2^shift` times too large.
#if defined(WINDROW_SIMD_DSP)
#include <windrow/simd/dsp/halfword_dot.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/halfword_dot.hpp>
#else

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Loops of a fixed length, which compilers vectorise.
template <typename W>
struct HalfwordSteps {
  static constexpr Index depth = lanes<float> > 1 ? 32 : 2;
  static constexpr int shift = 0;

  template <std::size_t rows>
  WINDROW_INLINE static void add(const std::int16_t* row, Index pitch, const Byte* weights,
                                 std::int64_t (&sums)[rows]) noexcept {
    using Partial = std::conditional_t<std::is_same_v<W, std::int16_t>, std::int64_t, std::int32_t>;
    for (std::int64_t& sum : sums) {
      Partial part = 0;
      for (Index k = 0; k < depth; ++k) part += row[k] * stored_element<W>(weights, k);
      sum += part;
      row += pitch;
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Gives the dot products of `rows` dense rows with the `depth` weights from element `first` on.
template <typename W, std::size_t rows>
WINDROW_INLINE void dot_halfwords(const std::int16_t* row, Index depth, const Byte* weights,
                                  Index first, std::int64_t* results) noexcept {
  using Steps = HalfwordSteps<W>;
  const Index head = std::is_same_v<W, Nibble> ? min_of(first & 1, depth) : 0;
  const Index tail = depth - (depth - head) % Steps::depth;
  std::int64_t sums[rows]{};
  const Byte* from = weights + stored_bytes<W>(first + head);
  for (const std::int16_t* at = row + head; at != row + tail; at += Steps::depth) {
    Steps::add(at, depth, from, sums);
    from += stored_bytes<W>(Steps::depth);
  }
  WINDROW_UNROLLED
  for (std::size_t i = 0; i < rows; ++i) sums[i] >>= Steps::shift;

  const auto add_one = [&](Index k) WINDROW_INLINE_LAMBDA {
    const std::int64_t weight = stored_element<W>(weights, first + k);
    WINDROW_UNROLLED
    for (std::size_t i = 0; i < rows; ++i)
      sums[i] += row[static_cast<Index>(i) * depth + k] * weight;
  };
  if (head != 0) add_one(0);
  for (Index k = tail; k < depth; ++k) add_one(k);
  WINDROW_UNROLLED
  for (std::size_t i = 0; i < rows; ++i) results[i] = sums[i];
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
