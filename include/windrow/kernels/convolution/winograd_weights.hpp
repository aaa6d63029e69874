/// \file
/// The recipe of the weights for Winograd's method, packed as if each point were a run of a patch.
#pragma once

#include <windrow/kernels/convolution/packed_weights.hpp>
#include <windrow/kernels/convolution/winograd_transforms.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Sums in doubles, which hold each product exactly. So it does not matter whether they are fused,
/// and the compiler gets the same bits as the run time.
template <Index side>
struct WinogradWeights {
  static constexpr FilterSources::Use reads{.weights = true};
  static constexpr Index points = (side + 2) * (side + 2);

  Panels<Dot<float>> panels;
  Index channels;

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {panels.all_vectors() * points * channels, register_bytes, 4 * register_bytes};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range operands) const noexcept {
    if (!std::is_constant_evaluated() && operands.end - operands.begin == size().units)
      return fill_all(sources.weights, out);
    for (Index operand = operands.begin; operand < operands.end; ++operand, out += register_bytes) {
      const auto [step, vector, vectors, first] = panels.place(operand, points * channels);
      const Index filter = first + vector * width;
      const Index present = min_of(panels.filters - filter, width);
      const Byte* const from = sources.weights + 4 * (filter * 9 * channels + step % channels);
      write(step / channels, out, [&](Index tap, double factor, double* sums) {
        for (Index lane = 0; lane < present; ++lane)
          sums[lane] += factor * double(load<float>(from + 4 * (lane * 9 + tap) * channels));
      });
    }
  }

 private:
  static constexpr Index width = lanes<float>;

  /// Writes one operand. `add(tap, factor, sums)` adds a multiple of that tap of each filter.
  static constexpr void write(Index point, Byte* out, const auto& add) noexcept {
    using Filter = MinimalFilter<side>;
    const Index row = point / (side + 2);
    const Index column = point % (side + 2);
    double sums[width]{};
    for (Index tap = 0; tap < 9; ++tap)
      if (const double factor = Filter::taps[row][tap / 3] * Filter::taps[column][tap % 3];
          factor != 0)
        add(tap, factor, sums);
    const double scale = 1 / (Filter::divisors[row] * Filter::divisors[column]);
    float results[width]{};
    for (Index lane = 0; lane < width; ++lane)
      results[lane] = static_cast<float>(sums[lane] * scale);
    store(out, results);
  }

  /// Reads each weight once for all points.
  void fill_all(const Byte* weights, Byte* out) const noexcept {
    for (Index operand = 0; operand < size().units;) {
      const auto panel = panels.place(operand, points * channels);
      for (Index step = 0; step < channels * panel.vectors; ++step) {
        const Index filter = panel.filter + step % panel.vectors * width;
        const Byte* const from = weights + 4 * (filter * 9 * channels + step / panel.vectors);
        double taps[9][width]{};
        for (Index lane = 0; lane < min_of(panels.filters - filter, width); ++lane)
          for (Index tap = 0; tap < 9; ++tap)
            taps[tap][lane] = double(load<float>(from + 4 * (lane * 9 + tap) * channels));
        for (Index point = 0; point < points; ++point)
          write(point, out + (operand + point * channels * panel.vectors + step) * register_bytes,
                [&](Index tap, double factor, double* sums) {
                  WINDROW_UNROLLED
                  for (Index lane = 0; lane < width; ++lane) sums[lane] += factor * taps[tap][lane];
                });
      }
      operand += points * channels * panel.vectors;
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
