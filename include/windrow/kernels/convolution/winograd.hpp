/// \file
/// A float 3 x 3 convolution by Winograd's method. A square of 2 x 2 results takes 16 products for
/// each channel instead of 36, and one of 4 x 4 takes 36 instead of 144. Each of those points is a
/// matrix product of its own. For application cores.
#pragma once

#include <windrow/kernels/convolution/tiles.hpp>
#include <windrow/kernels/convolution/winograd_weights.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A unit of work is one strip of squares with one panel of filters.
template <Index side>
class Winograd {
  using Filter = MinimalFilter<side>;
  using Product = RegisterTiles<float, Dot<float>>;
  static constexpr Index points = side + 2;
  static constexpr Index width = lanes<float>;

 public:
  using Element = float;

  static constexpr bool suits(const FilterLayer& layer) noexcept {
    const auto& [window, channels, filters] = layer.problem;
    const auto is_plain = [](const WindowAxis& axis) {
      return axis.taps == 3 && axis.stride == 1 && axis.dilation == 1;
    };
    // With fewer channels the transforms take the gain, and with fewer squares the larger weights
    // do.
    if (!layer.repacks || !is_plain(window.y) || !is_plain(window.x) || channels < 16 ||
        filters < 16 || window.positions() == 0 || squares(window) < (side == 4 ? 16 : 9) ||
        !Shape{filters + width, channels + width, points * points}.check(1024).ok())
      return false;
    // Squares that overhang must leave it a fifth ahead of the next method.
    const std::int64_t rival =
        side == 4 ? 16 * std::int64_t{squares(window, 2)} : 9 * std::int64_t{window.positions()};
    return points * points * std::int64_t{squares(window)} <= rival - rival / 5;
  }

  static constexpr WinogradWeights<side> packing(const FilterLayer& layer) noexcept {
    return {Panels<Dot<float>>::of(layer.problem.filters), layer.problem.channels};
  }

  constexpr explicit Winograd(const FilterLayer& layer) noexcept
      : problem_{layer.problem}, panels_{packing(layer).panels}, arithmetic_{layer.numbers.floats} {
    // As for outer products, the weights decide which cache a strip is made for.
    const Index tile = Product::rows_for(panels_.vectors);
    const Index all = squares(problem_.window);
    const bool weights_stay =
        packing(layer).size().units <= second_level_cache / 2 / register_bytes;
    const Index room = weights_stay ? first_level_cache : second_level_cache;
    const Index fitting =
        max_of(room / 4 / (input_pitch() + product_pitch()), weights_stay ? 8 : 3 * tile);
    Index strips = ceil_div(all, fitting);
    if (strips > 1 || panels_.count() == 1) strips += strips % 2;
    strip_ = ceil_div(all, strips);
    if (strip_ > tile) strip_ = min_of(round_up(strip_, tile / 2), all);
  }

  [[nodiscard]] constexpr Index units() const noexcept {
    return ceil_div(squares(problem_.window), strip_) * panels_.count();
  }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept {
    return problem_.cost(strip_ * side * side, panels_.width());
  }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return 4 * strip_ * (input_pitch() + product_pitch());
  }

  void run(const FilterOperands<float>& operands, Byte* scratch, Range range) const noexcept {
    constexpr Bounds<float> open = bounds_of<float>(Activation::None);
    const Index channels = problem_.channels;
    const Index panels = panels_.count();
    const PatchWalk walk = PatchWalk::rows(channels, channels, input_pitch(), product_pitch());
    auto* const inputs = reinterpret_cast<float*>(scratch);
    float* const products = inputs + strip_ * input_pitch();
    for (Index unit = range.begin; unit < range.end; ++unit) {
      const Index first = unit / panels * strip_;
      const Index count = min_of(strip_, squares(problem_.window) - first);
      const Index filter = unit % panels * panels_.width();
      if (filter == 0 || unit == range.begin)
        for_each_square(first, count, [&](Index i, const Square& square) {
          spread(operands.input, square, inputs + i * input_pitch());
        });

      const auto ends =
          TileEnds<float>::of(operands, arithmetic_, filter,
                              min_of(panels_.width(), problem_.filters - filter), filter);
      const Index padded = round_up(ends.width, width);
      const TileEnds<float> plain{nullptr, open, padded};
      const float* const weights = operands.weights + filter * points * points * channels;
      for (Index point = 0; point < points * points; ++point)
        Product::multiply(walk, plain,
                          {inputs + point * channels, weights + point * channels * padded,
                           products + point * padded, count});
      for_each_square(first, count, [&](Index i, const Square& square) {
        gather(products + i * product_pitch(), ends, square, operands.output + filter);
      });
    }
  }

 private:
  /// Its first result.
  struct Square {
    Index batch;
    Index row;
    Index column;
  };

  static constexpr Index squares(const SlidingWindow& window, Index size = side) noexcept {
    return window.batches * ceil_div(window.y.output, size) * ceil_div(window.x.output, size);
  }

  // Floats for each square. An odd number of vectors spreads a tile's rows over the cache's sets.
  [[nodiscard]] constexpr Index input_pitch() const noexcept {
    return (ceil_div(points * points * problem_.channels, width) | 1) * width;
  }
  [[nodiscard]] constexpr Index product_pitch() const noexcept {
    return points * points * panels_.width() + width;
  }

  WINDROW_INLINE void for_each_square(Index first, Index count, const auto& visit) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    const Index across = ceil_div(x.output, side);
    const Index down = ceil_div(y.output, side);
    Square square{first / across / down, first / across % down * side, first % across * side};
    for (Index i = 0; i < count; ++i) {
      visit(i, square);
      if ((square.column += side) < x.output) continue;
      square.column = 0;
      if ((square.row += side) >= y.output) square.row = 0, ++square.batch;
    }
  }

  /// Writes `[points, points, channels]` factors.
  [[gnu::flatten]] WINDROW_NOINLINE void spread(const float* input, const Square& square,
                                                float* to) const noexcept {
    const auto [batches, y, x] = problem_.window;
    const Index channels = problem_.channels;
    const Index top = y.origin(square.row);
    const Index left = x.origin(square.column);
    const Index corner = ((square.batch * y.input + top) * x.input + left) * channels;
    const auto is_within = [](Index at, Index extent) {
      return static_cast<std::size_t>(at) < static_cast<std::size_t>(extent);
    };
    for (Index next = 0; next < channels; next += width) {
      const Index channel = min_of(next, channels - width);
      Floats rows[points][points];
      for (Index i = 0; i < points; ++i) {
        const Index present = is_within(top + i, y.input) ? x.input : 0;
        const Index first = corner + i * x.input * channels + channel;
        Floats row[points];
        WINDROW_UNROLLED
        for (Index j = 0; j < points; ++j)
          row[j] = is_within(left + j, present) ? load_vector(input + (first + j * channels))
                                                : splat(0.0F);
        Filter::spread(row);
        WINDROW_UNROLLED
        for (Index j = 0; j < points; ++j) rows[i][j] = row[j];
      }
      for (Index j = 0; j < points; ++j) {
        Floats column[points];
        WINDROW_UNROLLED
        for (Index i = 0; i < points; ++i) column[i] = rows[i][j];
        Filter::spread(column);
        WINDROW_UNROLLED
        for (Index i = 0; i < points; ++i)
          store_vector(to + (i * points + j) * channels + channel, column[i]);
      }
    }
  }

  /// Turns one panel's `[points, points, whole vectors]` products into results.
  [[gnu::flatten]] WINDROW_NOINLINE void gather(const float* products, const TileEnds<float>& given,
                                                const Square& square,
                                                float* output) const noexcept {
    const auto [batches, y, x] = problem_.window;
    const TileEnds<float> ends = given;
    const Index filters = problem_.filters;
    const Index padded = round_up(ends.width, width);
    const Index height = min_of(side, y.output - square.row);
    const Index length = min_of(side, x.output - square.column);
    output += ((square.batch * y.output + square.row) * x.output + square.column) * filters;
    for (Index first = 0; first < padded; first += width) {
      Floats rows[side][points];
      WINDROW_UNROLLED
      for (Index j = 0; j < points; ++j) {
        Floats column[points];
        WINDROW_UNROLLED
        for (Index i = 0; i < points; ++i)
          column[i] = load_vector(products + (i * points + j) * padded + first);
        Filter::gather(column);
        WINDROW_UNROLLED
        for (Index i = 0; i < side; ++i) rows[i][j] = column[i];
      }
      const Floats bias = ends.start(first / width);
      const TileEnds<float> vector{nullptr, ends.bounds, min_of(ends.width - first, width)};
      WINDROW_UNROLLED
      for (Index i = 0; i < side; ++i) {
        Filter::gather(rows[i]);
        WINDROW_UNROLLED
        for (Index j = 0; j < side; ++j)
          if (Floats sum = rows[i][j] + bias; i < height && j < length)
            vector.finish<1, 1, width>(&sum, output + (i * x.output + j) * filters + first, 0);
      }
    }
  }

  Convolution problem_;
  Panels<Dot<float>> panels_;
  Index strip_ = 0;  ///< Squares.
  FilterArithmetic<float> arithmetic_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
