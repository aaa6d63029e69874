/// \file
/// The loops of a depthwise convolution. A tile is a few pixels of a patch by a group of channels.
/// It is summed in registers, and loads each weight once for all of its pixels.
#pragma once

#include <windrow/kernels/depthwise/patches.hpp>
#include <windrow/simd/lane_products.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Sums with `Products`. `Ends` gives a tile its first sums, and turns its last into results.
///
/// Output channels come in groups of `Products::width`. If `shared`, each group reads a single
/// input channel; if not, the multiplier is 1. The last group of a run steps back over the one
/// before it.
template <typename Products, bool shared, typename Ends>
class DepthwiseTiles {
  using In = typename Products::Element;
  using Out = typename Ends::Out;

 public:
  /// Writes some `rows` of one `output` image. `input` starts at row `top` of its image.
  static void run(const DepthwiseShape& shape, const Ends& ends, const In* input, Index top,
                  const In* weights, Out* output, Range rows) noexcept {
    const WindowAxis& x = shape.window.x;
    for (Index row = rows.begin; row < rows.end;) {
      const Stretch down = Stretch::at(shape.window.y, row, rows.end);
      for (Index column = 0; column < x.output;) {
        const Stretch across = Stretch::at(x, column, x.output);
        const DepthwisePatch patch = make_patch(shape, down, across, top, tile_pixels);
        for (Index line = 0; line < patch.across.count; ++line)
          run_line(shape, patch, ends,
                   {input + patch.input + line * patch.across.input, weights + patch.weights,
                    output + patch.output + line * patch.across.output},
                   patch.along.count);
        column = across.end();
      }
      row = down.end();
    }
  }

 private:
  /// Half of the registers hold sums. The rarer kernels get fewer sizes of tile, to keep them
  /// small.
  static constexpr Index tile_pixels =
      clamp<Index>(vector_registers / 2 / Products::parts, 1, shared ? 4 : 8);

  struct Corner {
    const In* input;
    const In* weights;
    Out* output;
  };

  template <Index pixels>
  WINDROW_INLINE static void run_tile(const DepthwisePatch& patch, const Products& products,
                                      const Ends& ends, Index channels, Corner at) noexcept {
    Vector<typename Products::Lane> sums[pixels][Products::parts];
    WINDROW_UNROLLED
    for (auto& pixel : sums) ends.start(pixel);

    for (Index rows = patch.tap_rows; rows != 0; --rows) {
      Index columns = patch.tap_columns;
      do {
        auto weights = Products::weights(at.weights);
        WINDROW_UNROLLED
        for (Index i = 0; i < pixels; ++i) {
          const In* const from = at.input + i * patch.along.input;
          auto inputs = shared ? products.repeated(from) : products.inputs(from);
          Products::accumulate(sums[i], inputs, weights);
        }
        step_over(at.input, patch.tap_step);
        step_over(at.weights, channels);
      } while (--columns != 0);
      step_over(at.input, patch.input_row_skip);
      step_over(at.weights, patch.weight_row_skip);
    }
    ends.finish(sums, at.output, patch.along.output);
  }

  /// Writes `count` pixels, in tiles of `pixels` and then in ever smaller ones.
  template <Index pixels = tile_pixels>
  WINDROW_FOR_SPEED WINDROW_NOINLINE static void run_line(const DepthwiseShape& shape,
                                                          const DepthwisePatch& given_patch,
                                                          const Ends& given_ends,
                                                          const Corner& start,
                                                          Index count) noexcept {
    // Copies, which a store of bytes cannot be suspected of changing.
    DepthwisePatch patch = given_patch;
    Ends ends = given_ends;
    Corner at = start;
    const Products products{ends.input_zero_point};
    const Index runs = shared ? shape.input_channels : 1;
    const Index run_length = shared ? shape.multiplier : shape.input_channels;
    const Index last = run_length - Products::width;

    for (; count >= pixels; count -= pixels) {
      for (Index run = 0, group = 0; run < runs; ++run)
        for (Index i = 0;; i = min_of(i + Products::width, last)) {
          const Index channel = run * run_length + i;
          run_tile<pixels>(
              patch, products, ends.of(group++, channel), runs * run_length,
              {at.input + (shared ? run : i), at.weights + channel, at.output + channel});
          if (i == last) break;
        }
      step_over(at.input, pixels * patch.along.input);
      step_over(at.output, pixels * patch.along.output);
    }
    if constexpr (pixels > 1)
      if (count > 0) run_line<pixels / 2>(shape, given_patch, given_ends, at, count);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
