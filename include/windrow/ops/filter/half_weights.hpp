/// \file
/// Packs float16 weights from the file, so that the floats of the DEQUANTIZE between them and their
/// filter need not be kept as well.
#pragma once

#include <windrow/kernels/convolution/packed_weights.hpp>
#include <windrow/ops/quantize/dequantize.hpp>

namespace windrow::detail {

/// The dense float16 constant that a node's input 1 was widened from, or an absent value.
[[gnu::cold]] WINDROW_NOINLINE constexpr Value half_weights(const Planner& planner) noexcept {
  const Producer producer = planner.producer(1);
  if (!planner.repack_weights() || !producer.is<ops::Dequantize>()) return absent;
  const Value halves = producer.input(0);
  const bool suits = halves.type == DataType::Float16 && halves.is_constant() &&
                     is_dense(halves.layout) && is_dense(planner.input(1).layout);
  return suits ? halves : absent;
}

inline namespace WINDROW_ISA {

/// The recipe of `PackedWeights<float, Steps>`, from float16.
template <typename Steps>
struct PackedHalves {
  static constexpr FilterSources::Use reads{.weights = true};

  PackedWeights<Float16, Steps> halves;

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {halves.size().units, 2 * halves.size().unit_bytes};
  }

  /// Packs them at the front, and widens them from the back.
  constexpr void fill(const FilterSources& sources, Byte* out, Range operands) const noexcept {
    halves.fill(sources, out, operands);
    for (Index i = (operands.end - operands.begin) * Steps::depth; i-- > 0;)
      store_word(out + 4 * i, __builtin_bit_cast(std::int32_t, widen(load<Float16>(out + 2 * i))));
  }
};

template <typename Steps>
constexpr PackedHalves<Steps> from_halves(const PackedWeights<float, Steps>& packing) noexcept {
  return {{packing.panels, packing.runs, packing.length}};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
