/// \file
/// A convolution and its two gradients, each as matrix products over an image that has its padding.
/// A fully connected layer is the case of one line of pixels and one tap.
#pragma once

#include <windrow/kernels/convolution/problem.hpp>
#include <windrow/train/kernels/product.hpp>

namespace windrow::detail::train {

/// Where the patches of a padded image lie. A row of a patch is one run of neighbouring floats, or
/// with dilation one run for each tap. Distances are in floats.
struct Patches {
  Index images;
  Index image_size;
  SumAxis lines;   ///< `a` is in the result, and `b` in the image,
  SumAxis pixels;  ///< and here too.
  Index filters;
  Index filter_rows;
  Index next_row;  ///< In the image, from one row of a patch to the next.
  Index runs;      ///< In a row of a patch.
  Index next_run;
  Index run_length;

  static constexpr Patches of(const Convolution& problem) noexcept {
    auto [images, y, x] = problem.window;
    if (x.before + x.input + x.after == 1) std::swap(y, x);  // Tiles run along lines.
    const Index pitch = (x.before + x.input + x.after) * problem.channels;
    const Index together = x.dilation == 1 ? x.taps : 1;
    return {images,
            (y.before + y.input + y.after) * pitch,
            {y.output, x.output * problem.filters, y.stride * pitch},
            {x.output, problem.filters, x.stride * problem.channels},
            problem.filters,
            y.taps,
            y.dilation * pitch,
            x.taps / together,
            x.dilation * problem.channels,
            together * problem.channels};
  }

  [[nodiscard]] constexpr Index depth() const noexcept { return filter_rows * runs * run_length; }

  /// Calls `visit(in the result, in the image)` with the start of each line.
  WINDROW_INLINE void for_each_line(const auto& visit) const noexcept {
    for (Index image = 0; image < images; ++image)
      for (Index line = 0; line < lines.count; ++line)
        visit((image * lines.count + line) * lines.a, image * image_size + line * lines.b);
  }

  /// Calls `visit(in a patch, in a filter)` with the start of each run.
  WINDROW_INLINE void for_each_run(const auto& visit) const noexcept {
    for (Index row = 0; row < filter_rows; ++row)
      for (Index run = 0; run < runs; ++run)
        visit(row * next_row + run * next_run, (row * runs + run) * run_length);
  }
};

inline namespace WINDROW_ISA {

/// For `[depth, filters]` weights. `bias` may be null.
inline void convolve(const Patches& patches, Bounds<float> bounds, const float* image,
                     const float* weights, const float* bias, float* result) noexcept {
  const Index filters = patches.filters;
  const Index run_weights = patches.run_length * filters;
  const Product product{patches.pixels.count,
                        filters,
                        patches.pixels.b,
                        filters,
                        {patches.run_length, 1, filters},
                        {patches.filter_rows, patches.next_row, patches.runs * run_weights}};
  patches.for_each_line([&](Index in_result, Index in_image) {
    float* const line = result + in_result;
    for (Index pixel = 0; pixel < product.rows; ++pixel)
      for_each_vector(filters, [&](auto place) {
        place.store(line + pixel * filters, bias != nullptr ? place.load(bias) : splat(0.0F));
      });
    for (Index run = 0; run < patches.runs; ++run)
      ProductTiles::add(product, image + in_image + run * patches.next_run,
                        weights + run * run_weights, line);
    const Floats low = splat(bounds.low);
    const Floats high = splat(bounds.high);
    for_each_vector(patches.lines.a, [&](auto place) {
      place.store(line, lane_clamp(place.load(line), low, high));
    });
  });
}

/// Writes the gradient of the padded image, for `[filters, depth]` weights. Each position adds to
/// the patch that it read, so a stride costs nothing.
inline void find_image_gradient(const Patches& patches, const float* gradient, const float* weights,
                                float* image) noexcept {
  const Product product{patches.pixels.count, patches.run_length, patches.filters, patches.pixels.b,
                        SumAxis{patches.filters, 1, patches.depth()}};
  fill_run(image, patches.images * patches.image_size, 0.0F);
  patches.for_each_run([&](Index in_patch, Index in_filter) {
    patches.for_each_line([&](Index in_result, Index in_image) {
      ProductTiles::add(product, gradient + in_result, weights + in_filter,
                        image + in_image + in_patch);
    });
  });
}

/// Adds to the gradient of `[filters, depth]` weights.
inline void add_filter_gradient(const Patches& patches, const float* gradient, const float* image,
                                float* weights) noexcept {
  const Product product{patches.filters, patches.run_length, 1,
                        patches.depth(), patches.pixels,     patches.lines};
  for (Index index = 0; index < patches.images; ++index)
    patches.for_each_run([&](Index in_patch, Index in_filter) {
      ProductTiles::add(product, gradient + index * patches.lines.count * patches.lines.a,
                        image + index * patches.image_size + in_patch, weights + in_filter);
    });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train
