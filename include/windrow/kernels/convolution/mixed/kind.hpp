/// \file
/// The terms of the mixed kinds: every filter that is neither float nor plain int8. Each is integer
/// sums between two ends. So there are few methods, each compiled once, and a kind is the small
/// routines that a method calls at those ends.
///
/// A mixed method is as `method.hpp` describes, but for these:
///
/// | Name | Meaning |
/// |---|---|
/// | `suits(layer)`, `Method{layer}` | Take a `MixedLayer` |
/// | `terms(layer)` | The products in a sum |
/// | `reads_totals` | Whether its table needs the sum of each filter's weights |
/// | `staged_zero(layer)` | What a real 0 counts for in its sums. The table takes that out. |
/// | `routines<In, W>` | What it calls for inputs and weights that are stored as those types |
/// | `run(routines, finish, operands, scratch, units)` | Does any share of the work |
#pragma once

#include <windrow/kernels/convolution/method.hpp>
#include <windrow/simd/halfword_dot.hpp>
#include <windrow/simd/runs.hpp>

namespace windrow::detail {

/// Of a multiplier whose int16 result is rounded once.
inline constexpr std::int32_t largest_wide_exponent = 14;

/// Of one step.
struct MixedTensors {
  const Byte* input;
  const Byte* weights;
  const Quantization* blocks;  ///< For dynamic range: how each block of the input was quantised.
  const Byte* table;
  Byte* output;
};

/// What a step keeps of a mixed layer's arithmetic.
struct MixedArithmetic {
  std::int32_t input_zero_point;
  std::int32_t weights_zero_point;
  OutputStage stage;          ///< For uint8, 128 lower: as for int8, before the top bit is flipped.
  std::int32_t flip;          ///< What a byte of the result is then xored with.
  Bounds<float> bounds;       ///< For dynamic range.
  Index block_positions = 0;  ///< For dynamic range: the positions that read one block. Else 0.
  Index rounds_twice = 0;     ///< For int16: not 0 to rescale 32 bits, as int8 does.
  Index filters = 0;

  /// Of the inputs under a position.
  [[nodiscard]] std::int32_t zero_point_at(const MixedTensors& operands,
                                           Index position) const noexcept {
    return block_positions == 0 ? input_zero_point
                                : operands.blocks[position / block_positions].zero_point;
  }
};

/// Of the base's `numbers`, a mixed method reads only the scales.
struct MixedLayer : FilterLayer {
  MixedArithmetic arithmetic{};
  DataType input{};  ///< As the products see it, which for dynamic range is int8.
  DataType weights{};
  DataType bias{};
};

/// Some rows of sums, for neighbouring positions and filters. Each is `low + high * factor`, less
/// its row's offset. Only int16 results read `high`, and only bytes read `offsets`. Rows may be
/// read to the end of their last vector.
struct MixedSums {
  const std::int32_t* low;
  const std::int32_t* high;
  std::int64_t factor;
  const std::int32_t* offsets;  ///< A vector of equal lanes for each row, or null.
  Index pitch;
  Range positions;
  Range filters;  ///< Starts at a whole vector.
};

/// Writes the results of some sums.
using MixedFinish = void (*)(const MixedArithmetic&, const MixedTensors&, const MixedSums&);

inline namespace WINDROW_ISA {

/// `to[i] = convert(i)`, mostly in loops of a fixed length, which compilers vectorise.
template <typename To>
WINDROW_INLINE void convert_run(Index count, To* to, const auto& convert) noexcept {
  constexpr Index width = lanes < float >> 1 ? register_bytes : 1;
  cover_run<width>(
      count,
      [=](Index first) {
        To piece[width];
        for (Index i = 0; i < width; ++i) piece[i] = static_cast<To>(convert(first + i));
        __builtin_memcpy(to + first, piece, sizeof piece);
      },
      [=](Index i) { to[i] = static_cast<To>(convert(i)); });
}

/// Writes `count` elements from number `first` on, less their zero point.
using Widening = void (*)(const Byte* data, Index first, Index count, std::int32_t zero_point,
                          std::int16_t* to);

template <typename T>
void widen_run(const Byte* data, Index first, Index count, std::int32_t zero_point,
               std::int16_t* to) noexcept {
  convert_run(count, to, [=](Index i) { return stored_element<T>(data, first + i) - zero_point; });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
