/// \file
/// A fully connected layer on a row or two, for application cores. Each weight is used once, so the
/// time goes on fetching them: those of a float input that is zero,
/// as half are after a ReLU, are not read at all.
#pragma once

#include <windrow/kernels/convolution/outer_products.hpp>
#include <windrow/simd/dot_rows.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A unit of work is one panel of filters.
template <typename T, typename Steps>
class MatrixVector {
  using Tiled = OuterProducts<T, Steps>;
  using Staged = typename Steps::Staged;
  using Stage = Staging<T, Steps>;
  static constexpr Index lanes = Panels<Steps>::lanes;
  static constexpr bool skips_zeros = std::is_floating_point_v<T>;
  static constexpr Index look_ahead = 16;  ///< Steps.

  static constexpr bool rescales_alike([[maybe_unused]] const FilterLayer& layer) noexcept {
    if constexpr (std::is_integral_v<T>)
      return !is_given(layer.numbers.scales.per_channel) &&
             ChannelNumbers::of(layer.numbers, 0).is_quick_for_any_sum();
    else
      return false;
  }

 public:
  using Element = T;

  static constexpr bool suits(const FilterLayer& layer) noexcept {
    const Convolution& problem = layer.problem;
    // A few filters do not repay listing the inputs, unless inner products waste a wide vector.
    if (skips_zeros && problem.filters < 32 && lanes < 16) return false;
    return problem.is_pointwise() && problem.window.positions() <= 2 &&
           problem.channels <= highest<std::int32_t> / 4 && Tiled::can_pack(layer);
  }

  static constexpr auto packing(const FilterLayer& layer) noexcept { return Tiled::packing(layer); }
  static constexpr FilterTable table(
      const FilterLayer& layer) noexcept requires std::is_integral_v<T> {
    return Tiled::table(layer);
  }

  constexpr explicit MatrixVector(const FilterLayer& layer) noexcept
      : panels_{packing(layer).panels},
        rows_{layer.problem.window.positions()},
        depth_{layer.problem.channels},
        steps_{packing(layer).steps()},
        table_step_{rescales_alike(layer) ? 0 : 1},
        arithmetic_{layer.numbers.of<T>()} {}

  [[nodiscard]] constexpr Index units() const noexcept { return panels_.count(); }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept {
    return rows_ * depth_ * panels_.width() * Index{sizeof(T)};
  }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return skips_zeros ? 4 * (steps_ + look_ahead) : Stage::band_bytes(depth_);
  }

  void run(const FilterOperands<T>& operands, Byte* scratch, Range panels) const noexcept {
    const Index filters = panels_.filters;
    for (Index row = 0; row < rows_; ++row) {
      const Row input = prepare(operands.input + row * depth_, scratch);
      for (Index panel = panels.begin; panel < panels.end; ++panel) {
        const Index filter = panel * panels_.width();
        const auto ends =
            TileEnds<T>::of(operands, arithmetic_, filter,
                            min_of(panels_.width(), filters - filter), filter * table_step_);
        multiply(input, operands.weights + filter * steps_ * Steps::group, ends,
                 operands.output + row * filters + filter);
      }
    }
  }

 private:
  struct Row {
    const Staged* values;
    const std::int32_t* list;  ///< If `skips_zeros`: the steps to take, and then the next panel's.
    Index count;
    bool is_far;  ///< Whether the weights lie beyond the second-level cache, with gaps to prefetch.

    [[nodiscard]] WINDROW_INLINE Index step(Index i) const noexcept {
      return skips_zeros ? list[i] : i;
    }
  };

  WINDROW_INLINE Row prepare(const T* input, Byte* scratch) const noexcept {
    if constexpr (skips_zeros) {
      auto* const list = reinterpret_cast<std::int32_t*>(scratch);
      const auto steps = static_cast<std::int32_t>(steps_);
      Index count = 0;
      for (std::int32_t k = 0; k < steps; ++k) {
        list[count] = k;
        count += __builtin_bit_cast(std::uint32_t, input[k]) << 1 != 0 ? 1 : 0;
      }
      for (Index i = 0; i < look_ahead; ++i) list[count + i] = list[i] + steps;
      return {input, list, count, depth_ * panels_.filters > second_level_cache / 4};
    } else {
      auto* const staged = reinterpret_cast<Staged*>(scratch);
      Stage::copy(input, depth_, staged);
      if (depth_ % Steps::group != 0) Stage::fill(staged + depth_, 1, {});
      return {staged, nullptr, steps_, false};
    }
  }

  template <Index vectors = Panels<Steps>::most_vectors>
  WINDROW_INLINE static void multiply(Row input, const T* weights, const TileEnds<T>& ends,
                                      T* output) noexcept {
    if constexpr (vectors > 1)
      if (ends.width <= (vectors - 1) * lanes)
        return multiply<vectors - 1>(input, weights, ends, output);

    // Steps take turns on several sets of sums, so that none waits for the one before. Each set
    // has a stretch of its own, since memory serves a few streams faster than one.
    constexpr Index sets = vectors > 2 ? 2 : 4;
    constexpr Index pitch = vectors * Steps::depth;
    typename Steps::Sum sums[sets][std::size_t{vectors}];
    WINDROW_UNROLLED
    for (Index i = 0; i < sets * vectors; ++i)
      sums[i / vectors][i % vectors] =
          Steps::from_lanes(i < vectors ? ends.start(i) : splat<SumLane<T>>(0));
    const auto add = [&](Index i, auto& own) WINDROW_INLINE_LAMBDA {
      if (skips_zeros && input.is_far)
        prefetch_bytes<pitch * sizeof(T)>(weights, input.step(i + look_ahead) * pitch);
      const Index step = input.step(i);
      const auto value = Steps::repeat(input.values + step * Steps::group);
      WINDROW_UNROLLED
      for (Index v = 0; v < vectors; ++v)
        own[v] = Steps::accumulate(own[v], value,
                                   Steps::load(weights + step * pitch + v * Steps::depth));
    };
    const Index share = input.count / sets;
    for (Index i = 0; i < share; ++i) {
      WINDROW_UNROLLED
      for (Index set = 0; set < sets; ++set) add(set * share + i, sums[set]);
    }
    for (Index i = sets * share; i < input.count; ++i) add(i, sums[0]);

    Vector<SumLane<T>> totals[std::size_t{vectors}];
    WINDROW_UNROLLED
    for (Index k = 0; k < sets * vectors; ++k) {
      const auto part = Steps::to_lanes(sums[k / vectors][k % vectors]);
      totals[k % vectors] = k < vectors ? part : totals[k % vectors] + part;
    }
    ends.template finish<1, vectors, lanes>(totals, output, 0);
  }

  Panels<Steps> panels_;
  Index rows_;
  Index depth_;
  Index steps_;
  Index table_step_;  ///< 0 if the first panel's multipliers serve all, and stay in the cache.
  FilterArithmetic<T> arithmetic_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
