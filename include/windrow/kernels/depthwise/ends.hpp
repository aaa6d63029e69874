/// \file
/// What happens at the two ends of a tile's sums, for float and for int8. Each struct has:
///
/// | Name | Meaning |
/// |---|---|
/// | `Out`, `input_zero_point` | The type of a result, and the stored value of a real 0 |
/// | `of(group, channel)` | The ends of that group, given those of the first |
/// | `start(sums)` | Sets one pixel's first sums |
/// | `finish(sums, output, step)` | Writes the results of pixels that lie `step` apart |
#pragma once

#include <windrow/kernels/convolution/requantization.hpp>
#include <windrow/simd/lane_products.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename Products>
struct FloatEnds {
  using Out = float;
  using Group = typename Products::Group;
  static constexpr std::int32_t input_zero_point = 0;

  const float* bias;  ///< May be null.
  Bounds<float> bounds;

  [[nodiscard]] WINDROW_INLINE FloatEnds of(Index /*group*/, Index channel) const noexcept {
    return {bias != nullptr ? bias + channel : nullptr, bounds};
  }

  WINDROW_INLINE void start(Floats* sums) const noexcept {
    WINDROW_UNROLLED
    for (Index i = 0; i < Products::parts; ++i)
      sums[i] = bias != nullptr ? Group::load(bias + i * Group::width) : splat(0.0F);
  }

  template <Index pixels>
  WINDROW_INLINE void finish(Floats (&sums)[pixels][Products::parts], float* output,
                             Index step) const noexcept {
    WINDROW_UNROLLED
    for (Index pixel = 0; pixel < pixels; ++pixel) {
      WINDROW_UNROLLED
      for (Index i = 0; i < Products::parts; ++i)
        Group::store(output + pixel * step + i * Group::width,
                     lane_clamp(sums[pixel][i], splat(bounds.low), splat(bounds.high)));
    }
  }
};

/// The constants of one group of int8 channels, in the order of their sums.
template <Index width>
struct DepthwiseBlock {
  std::int32_t bias[width];
  std::int32_t mantissa[width];
  std::int8_t exponent[(width + 3) / 4 * 4];

  /// Sets one `slot` of the block at `bytes`.
  static constexpr void write(Byte* bytes, Index slot, std::int32_t offset,
                              Multiplier multiplier) noexcept {
    store_word(bytes + 4 * slot, offset);
    store_word(bytes + 4 * (width + slot), multiplier.mantissa);
    // Zero is written as a small number, so that it suits either rescaler.
    bytes[8 * width + slot] =
        static_cast<Byte>(multiplier.mantissa != 0 ? multiplier.exponent : -31);
  }
};

/// The sums may be whole numbers held in floats.
template <typename Products, typename Rescale>
struct Int8Ends {
  using Out = std::int8_t;
  using Sums = Vector<typename Products::Lane>;
  using Group = LaneGroup<std::int32_t, Products::Group::width>;
  static constexpr bool in_floats = std::is_same_v<Sums, Floats>;

  const DepthwiseBlock<Products::width>* block;
  std::int32_t input_zero_point;
  OutputStage stage;

  [[nodiscard]] WINDROW_INLINE Int8Ends of(Index group, Index /*channel*/) const noexcept {
    return {block + group, input_zero_point, stage};
  }

  WINDROW_INLINE void start(Sums* sums) const noexcept {
    WINDROW_UNROLLED
    for (Index i = 0; i < Products::parts; ++i) {
      if constexpr (in_floats)
        sums[i] = splat(0.0F);  // A float cannot hold every bias, so that comes last.
      else
        sums[i] = Group::load(block->bias + i * Group::width);
    }
  }

  template <Index pixels>
  WINDROW_INLINE void finish(Sums (&sums)[pixels][Products::parts], std::int8_t* output,
                             Index step) const noexcept {
    Ints results[pixels][Products::parts];
    WINDROW_UNROLLED
    for (Index i = 0; i < Products::parts; ++i) {
      const Index slot = i * Group::width;
      const Rescale rescale{Group::load(block->mantissa + slot),
                            Group::load(block->exponent + slot)};
      WINDROW_UNROLLED
      for (Index pixel = 0; pixel < pixels; ++pixel) {
        if constexpr (in_floats)
          results[pixel][i] =
              rescale(lane_truncate(sums[pixel][i]) + Group::load(block->bias + slot));
        else
          results[pixel][i] = rescale(sums[pixel][i]);
      }
    }
    const SumsStore<Products> store{stage.zero_point, stage.low, stage.high};
    WINDROW_UNROLLED
    for (Index pixel = 0; pixel < pixels; ++pixel) store(output + pixel * step, results[pixel]);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
