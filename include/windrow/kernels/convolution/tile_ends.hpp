/// \file
/// What happens at the two ends of a register tile's sums, for one panel of filters.
/// `TileEnds<T>` has:
///
/// | Name | Meaning |
/// |---|---|
/// | `of(operands, arithmetic, filter, width, alike)` | For `width` filters from `filter` on |
/// | `start(vector)` | The first sums |
/// | `finish<rows, vectors, lanes>(sums, output, pitch)` | Writes rows that lie `pitch` apart |
///
/// `alike` is `filter`, or the start of another panel with the same multipliers.
/// A tile's vectors have `lanes` filters each. If that is half a register, two rows share one.
#pragma once

#include <windrow/kernels/convolution/channel_table.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
struct TileEnds;

template <>
struct TileEnds<float> {
  const float* bias;  ///< May be null.
  Bounds<float> bounds;
  Index width;

  WINDROW_INLINE static TileEnds of(const FilterOperands<float>& operands,
                                    const FilterArithmetic<float>& arithmetic, Index filter,
                                    Index width, Index /*alike*/) noexcept {
    return {operands.bias != nullptr ? operands.bias + filter : nullptr, arithmetic.bounds, width};
  }

  [[nodiscard]] WINDROW_INLINE Floats start(Index vector) const noexcept {
    const Index first = vector * lanes<float>;
    if (bias == nullptr) return splat(0.0F);
    if (width - first >= lanes<float>) return load_vector(bias + first);
    return as_lanes<float>(load_first_bytes(bias + first, 4 * (width - first)));
  }

  template <Index rows, Index vectors, Index filters>
  WINDROW_INLINE void finish(Floats* sums, float* output, Index pitch) const noexcept {
    constexpr Index together = min_of(lanes<float> / filters, rows);
    WINDROW_UNROLLED
    for (Index i = 0; i < rows / together * vectors; ++i) {
      const Floats results = lane_clamp(sums[i], splat(bounds.low), splat(bounds.high));
      const Index first = i % vectors * filters;
      float* const to = output + i / vectors * together * pitch + first;
      if (i % vectors + 1 < vectors)
        store_vector(to, results);
      else
        store_pieces<4 * filters, together>(to, 4 * pitch, as_bytes(results), 4 * (width - first));
    }
  }
};

template <>
struct TileEnds<std::int8_t> {
  ByteResults results;
  const ChannelBlock* starts;
  const ChannelBlock* blocks;
  Index width;
  bool quick;

  WINDROW_INLINE static TileEnds of(const FilterOperands<std::int8_t>& operands,
                                    const FilterArithmetic<std::int8_t>& arithmetic, Index filter,
                                    Index width, Index alike) noexcept {
    const auto* const table = reinterpret_cast<const ChannelBlock*>(operands.table);
    const ChannelBlock* const blocks = table + alike / ChannelBlock::width;
    const auto& [zero_point, low, high] = arithmetic.stage;
    return {{zero_point, low, high},
            table + filter / ChannelBlock::width,
            blocks,
            width,
            blocks->are_quick(ceil_div(width, ChannelBlock::width))};
  }

  /// Starts from 0, and writes whole vectors of sums as they are. `pitch` is then in bytes.
  WINDROW_INLINE static TileEnds for_sums(Index width) noexcept {
    static constexpr ChannelBlock zeros[4]{};
    return {{0, 0, 0}, zeros, nullptr, width, false};
  }

  [[nodiscard]] WINDROW_INLINE Ints start(Index vector) const noexcept {
    return load_vector(starts[vector].start);
  }

  template <Index rows, Index vectors, Index filters>
  WINDROW_INLINE void finish(Ints* sums, std::int8_t* output, Index pitch) const noexcept {
    constexpr Index count = ceil_div(rows * vectors * filters, ChannelBlock::width);
    if constexpr (filters == ChannelBlock::width)
      if (!quick && blocks == nullptr) [[unlikely]] {
        WINDROW_UNROLLED
        for (Index i = 0; i < count; ++i)
          store_bytes(output + i / vectors * pitch + i % vectors * register_bytes,
                      as_bytes(sums[i]));
        return;
      }
    rescale_tile<vectors, count>(blocks, quick, sums);
    write<rows, vectors, vectors == 3 ? register_bytes : vectors * filters, count>(sums, output,
                                                                                   pitch);
  }

 private:
  /// Narrows as many rows as fill a register, each into a piece of `size` bytes, and goes on.
  template <Index rows, Index vectors, Index size, Index count>
  WINDROW_INLINE void write(const Ints* sums, std::int8_t* output, Index pitch) const noexcept {
    constexpr Index together = min_of(register_bytes / size, rows);
    constexpr Index taken = min_of<Index>(vectors == 3 ? 3 : 4, count);
    const ByteVector bytes =
        results.narrow(sums[0], sums[1 % taken], sums[2 % taken], sums[3 % taken]);
    store_pieces<size, together>(output, pitch, ByteResults::in_order(bytes), width);
    if constexpr (rows > together)
      write<rows - together, vectors, size, count - taken>(sums + taken, output + together * pitch,
                                                           pitch);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
