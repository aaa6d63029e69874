/// \file
/// Which elements make each result of a reduction, and in what order they are visited. The plan
/// alone fixes that order, so no result depends on how the work is shared.
#pragma once

#include <windrow/tensor/loops.hpp>

namespace windrow::detail {

/// Bit `i` says that a reduction runs over axis `i`.
using AxisSet = std::uint32_t;

/// The most terms that are combined at one go. Twice as many 16-bit numbers cannot overflow 32
/// bits.
inline constexpr Index most_terms = 16384;

/// The bytes of totals that one unit of work keeps on the stack.
inline constexpr Index totals_bytes = 2048;

/// For `count` inputs. The unit of work is a run of results along `results.loop[0]`.
template <std::size_t count>
struct ReductionPlan {
  Loops<count + 1> results;  ///< To each result's first term in the inputs, and last its place.
  Loops<count> terms;        ///< From there to all of its terms.
  Index run;                 ///< The most results in a unit.
  Index is_across;           ///< Whether a vector holds terms of several results, or of one.
  /// Across interleaved channels: how many terms of each lie side by side in one long row, each
  /// with a total of its own. Otherwise 1.
  Index spread;

  [[nodiscard]] constexpr Index runs_in_row() const noexcept {
    return ceil_div(results.loop[0].extent, run);
  }
  [[nodiscard]] constexpr Index units() const noexcept {
    return results.size == 0 ? 0 : results.size / results.loop[0].extent * runs_in_row();
  }
  /// As `run_split` counts it.
  [[nodiscard]] constexpr Index cost_per_unit(Index bytes_per_term) const noexcept {
    Index cost = min_of(run, results.loop[0].extent) * bytes_per_term;
    return checked_multiply(cost, terms.size) ? cost : highest<Index>;
  }
};

/// What a plan needs to know of the kernel that will run it.
struct ReductionKernel {
  Index block;         ///< Lanes in a vector, or 0 to visit one result at a time.
  Index widest_bytes;  ///< Of the inputs' elements and of a total.
  bool needs_order;    ///< Whether terms must come in row-major order.
};

/// `layout` with an extent of 1 on all but `axes`.
template <Layout L>
struct SomeAxes {
  const L& layout;
  AxisSet axes;

  [[nodiscard]] constexpr Index rank() const noexcept { return layout.rank(); }
  [[nodiscard]] constexpr Index stride(Index axis) const noexcept { return layout.stride(axis); }
  [[nodiscard]] constexpr Index extent(Index axis) const noexcept {
    return (axes >> axis & 1) != 0 ? layout.extent(axis) : 1;
  }
};

/// The number of the input that tells most about the order of memory: the first that repeats least.
template <std::size_t count>
constexpr std::size_t leading_input(const Loops<count>& loops, std::size_t inputs) noexcept {
  std::size_t leader = 0;
  Index most = 0;
  for (std::size_t i = 0; i < inputs; ++i) {
    Index moving = 0;
    for (Index level = 0; level < loops.depth; ++level) moving += loops.loop[level].stride[i] != 0;
    if (moving > most) leader = i;
    most = max_of(most, moving);
  }
  return leader;
}

/// The inputs have one shape. `output` has their rank, and its strides on `axes` do not matter.
template <Layout Output, Layout... In>
constexpr ReductionPlan<sizeof...(In)> plan_reduction(ReductionKernel kernel, AxisSet axes,
                                                      const Output& output,
                                                      const In&... in) noexcept {
  constexpr std::size_t count = sizeof...(In);
  ReductionPlan<count> plan{merge_axes(SomeAxes<In>{in, ~axes}..., output),
                            merge_axes(SomeAxes<In>{in, axes}...), 1, 0, 1};
  if (!kernel.needs_order) sort_by_stride(plan.terms, leading_input(plan.terms, count));
  if (kernel.block == 0 || plan.results.size <= 1) return plan;
  sort_by_stride(plan.results, leading_input(plan.results, count));

  const Index most = totals_bytes / kernel.widest_bytes;
  const auto& channels = plan.results.loop[0];
  const Index spread = most / channels.extent / kernel.block * kernel.block;
  bool are_pixels = !kernel.needs_order && channels.extent < kernel.block && spread > 0 &&
                    plan.terms.loop[0].extent >= 2 * spread;
  for (std::size_t i = 0; i < count; ++i)
    are_pixels =
        are_pixels && channels.stride[i] == 1 && plan.terms.loop[0].stride[i] == channels.extent;
  if (are_pixels) return {plan.results, plan.terms, most, 1, spread};

  // Vectors go where they are filled without gathering, and failing that along the longer loop.
  const auto fills = [&](const auto& loops) {
    return loops.loop[0].stride[leading_input(loops, count)] == 1 &&
           loops.loop[0].extent >= kernel.block;
  };
  const Index terms = plan.terms.loop[0].extent;
  plan.is_across =
      !fills(plan.terms) && (fills(plan.results) || plan.results.loop[0].extent > terms);
  const std::size_t leader = leading_input(plan.terms, count);
  const bool interleaves = max_of<Index>(magnitude(plan.results.loop[0].stride[leader]), 1) <
                           magnitude(plan.terms.loop[0].stride[leader]);
  plan.run = plan.is_across != 0 || interleaves
                 ? most
                 : clamp<Index>(most_terms / max_of<Index>(plan.terms.size, 1), 1, most);
  return plan;
}

}  // namespace windrow::detail
