/// \file
/// The reduction engine. A reducer and a function of batches supply the arithmetic, and the engine
/// supplies axes, strides and tails. Rows that are short or not dense pass through tiles.
#pragma once

#include <windrow/kernels/reduce/folds.hpp>
#include <windrow/kernels/reduce/plan.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// `Folds::along` or `Folds::across`, with the types erased.
struct FoldRoutine {
  void (*run)(const void* folds, Part part, const Slab* slabs, Index first, void* totals) noexcept;
  const void* folds;
  Index block;
  Index total_bytes;
};

template <typename F, bool is_across>
WINDROW_NOINLINE void run_fold(const void* folds, Part part, const Slab* slabs, Index first,
                               void* totals) noexcept {
  const F own = *static_cast<const F*>(folds);
  auto* const typed = static_cast<typename F::Total*>(totals);
  if constexpr (is_across) {
    own.across(part, slabs, first, typed);
  } else {
    if constexpr (F::may_square) {
      // Told that the two are one, as in `sum(a * a)`, the compiler loads each vector once.
      if (const Slab both[]{slabs[0], slabs[0]}; slabs[0] == slabs[1])
        return own.along(part, both, first, typed);
    }
    own.along(part, slabs, first, typed);
  }
}

/// Brings the terms of a run of results to a routine. A part's axes are those of the terms and then
/// the results, or for a routine that goes across, the results and then the terms.
template <std::size_t count>
class TermFeeder {
 public:
  // NOLINTNEXTLINE(*-member-init): tiles are written before they are read.
  TermFeeder(const ReductionPlan<count>& plan, const FoldRoutine& routine,
             const Strand* strands) noexcept
      : routine_{routine}, is_across_{plan.is_across != 0} {
    for (std::size_t i = 0; i < count; ++i) {
      const Index result = plan.results.loop[0].stride[i];
      const Index step = plan.terms.loop[0].stride[i];
      const Index pitch = plan.terms.loop[1].stride[i];
      if (is_across_)
        stages_[i].start(strands[i], result, step * plan.spread, pitch);
      else
        stages_[i].start(strands[i], step, pitch, result);
      while (capacity_ * strands[i].bytes > tile_bytes) capacity_ /= 2;
    }
  }

  /// A plane of terms, from number `first` on, for each of `results` results.
  void feed(Plane terms, Index results, const Index* offset, Index first, Byte* totals) noexcept {
    const Part whole = is_across_ ? Part{results, terms.length, terms.rows}
                                  : Part{terms.length, terms.rows, results};
    bool copies = whole.length < routine_.block;
    for (const Stage& stage : stages_) copies = copies || stage.step() != 1;
    const Index room = copies ? capacity_ : is_across_ ? highest<Index> : most_terms;
    Part most{min_of(whole.length, room), whole.rows, whole.layers};
    if (whole.length * whole.rows > room) most.rows = room / most.length;
    if (copies) most.layers = most.rows < whole.rows ? 1 : room / (most.length * most.rows);

    // Terms come in order. Results go innermost, since interleaved ones share their cache lines.
    const Index layers_outside = is_across_ ? most.layers : whole.layers;
    for (Index outer = 0; outer < whole.layers; outer += layers_outside)
      for (Index row = 0; row < whole.rows; row += most.rows)
        for (Index column = 0; column < whole.length; column += most.length)
          for (Index layer = outer; layer < min_of(outer + layers_outside, whole.layers);
               layer += most.layers) {
            const Part part{min_of(most.length, whole.length - column),
                            min_of(most.rows, whole.rows - row),
                            min_of(most.layers, whole.layers - layer)};
            const Byte* at[count];
            for (std::size_t i = 0; i < count; ++i)
              at[i] = stages_[i].at(offset[i], column, row, layer);
            if (is_across_)
              run_part(part, at, first + layer * whole.rows + row, totals);
            else
              run_part(part, at, first + row * whole.length + column,
                       totals + layer * routine_.total_bytes);
          }
  }

 private:
  void run_part(Part part, const Byte* const* at, Index first, Byte* totals) noexcept {
    const bool is_short = part.length < routine_.block;
    Slab slabs[count];
    for (std::size_t i = 0; i < count; ++i) {
      Stage& stage = stages_[i];
      slabs[i] = {at[i], stage.pitch(), stage.layer()};
      if (stage.step() == 1 && !is_short) continue;
      stage.gather(part, at[i]);
      if (is_short) stage.pad(part.size(), part.size() + routine_.block);
      const Index pitch = part.length * stage.bytes();
      slabs[i] = {stage.tile(), pitch, part.rows * pitch};
    }
    if (is_short && !is_across_) part = {part.length * part.rows, 1, part.layers};
    routine_.run(routine_.folds, part, slabs, first, totals);
  }

  Stage stages_[count];
  FoldRoutine routine_;
  bool is_across_;
  Index capacity_ = tile_bytes;
};

/// Adds the terms in `range` to the totals of a run of results, whose first terms are at `start`.
template <std::size_t count>
WINDROW_NOINLINE void feed_terms(const ReductionPlan<count>& plan, const FoldRoutine& routine,
                                 const Strand* strands, const Index* start, Index results,
                                 Range range, void* totals) noexcept {
  TermFeeder<count> feeder{plan, routine, strands};
  Index first = range.begin;
  for_each_plane(plan.terms, range, [&](Plane terms, const Index* offset) WINDROW_INLINE_LAMBDA {
    Index at[count];
    for (std::size_t i = 0; i < count; ++i) at[i] = start[i] + offset[i];
    const Plane whole{terms.length / plan.spread, terms.rows};
    feeder.feed(whole, results * plan.spread, at, first, static_cast<Byte*>(totals));
    if (const Index rest = terms.length % plan.spread; rest > 0) {
      for (Index& place : at) place += (terms.length - rest) * results;
      feeder.feed({1, terms.rows}, results * rest, at, first, static_cast<Byte*>(totals));
    }
    first += terms.length * terms.rows;
  });
}

/// A reduction by `Reducer` of `Function` of the inputs. It has the size of the function and no
/// more, so it can be a step's parameters.
template <typename Reducer, typename Function, typename... In>
struct Reducing {
  static constexpr std::size_t count = sizeof...(In);
  static constexpr Index n = shared_lanes<typename Reducer::Partial, In...>();
  using Total = typename Reducer::Total;
  static constexpr ReductionKernel kernel{is_application_core ? n : 0, largest_size<Total, In...>(),
                                          FindsPlace<Reducer>};
  Folds<Reducer, Function, n, In...> folds;

  /// Adds about `most_terms` terms at most, from number `first` on, in dense rows of a block or
  /// more.
  WINDROW_INLINE void add_plane(Total& total, Index first, Plane plane,
                                Grid<const In>... in) const noexcept {
    const Slab slabs[]{{reinterpret_cast<const Byte*>(in.at), in.pitch * Index{sizeof(In)}, 0}...};
    run_fold<decltype(folds), false>(&folds, {plane.length, plane.rows, 1}, slabs, first, &total);
  }

  /// Adds one dense row of terms, from number `first` on, to a total.
  WINDROW_INLINE void add_row(Total& total, Index first, Index length,
                              const In*... in) const noexcept {
    if constexpr (n > 1 || is_application_core) {
      // The last piece takes what is left over, so that none is shorter than a block.
      for (Index done = 0, piece = 0; length >= n && done < length; done += piece) {
        piece = length - done < most_terms + n ? length - done : most_terms;
        add_plane(total, first + done, {piece, 1}, Grid<const In>{in + done, 1, 0}...);
      }
      if (length >= n) return;
      length %= n;  // Tells the compiler that the rest is not worth vectorising.
    }
    for (Index i = 0; i < length; ++i)
      total = merged<Reducer>(total, folds.of_one(first + i, in[i]...));
  }

  /// The total of the terms in `range`, for the result whose first terms are `in`.
  WINDROW_INLINE Total total_of(const ReductionPlan<count>& plan, Range range,
                                const In*... in) const noexcept {
    Total total = empty_total<Reducer>();
    if constexpr (is_application_core) {
      const Strand strands[]{strand_of(in)...};
      constexpr Index start[count]{};
      feed_terms(plan, routine<false>(), strands, start, 1, range, &total);
    } else {
      add_directly(total, plan.terms, range, std::index_sequence_for<In...>{}, in...);
    }
    return total;
  }

  /// Calls `use(place, total)` for each result of a range of the plan's units.
  WINDROW_INLINE void for_each_total(const ReductionPlan<count>& plan, Range units, const auto& use,
                                     const In*... in) const noexcept {
    const auto& row = plan.results.loop[0];
    const Index runs = plan.runs_in_row();
    for (Index unit = units.begin; unit < units.end; ++unit) {
      const Index column = unit % runs * plan.run;
      const Index position = unit / runs * row.extent + column;
      const Box<count + 1> start = first_box(plan.results, {position, position + 1});
      const Index results = min_of(plan.run, row.extent - column);

      Total totals[is_application_core ? totals_bytes / sizeof(Total) + n : 1];
      if constexpr (is_application_core) {
        for (Index i = 0; i < max_of(results * plan.spread, n); ++i)
          totals[i] = empty_total<Reducer>();
        const Strand strands[]{strand_of(in)...};
        feed_terms(plan, plan.is_across != 0 ? routine<true>() : routine<false>(), strands,
                   start.offset, results, {0, plan.terms.size}, totals);
        for (Index i = results * plan.spread; i-- > results;)
          totals[i - results] = merged<Reducer>(totals[i - results], totals[i]);
      } else {
        totals[0] = [&]<std::size_t... i>(std::index_sequence<i...>) {
          return total_of(plan, {0, plan.terms.size}, in + start.offset[i]...);
        }
        (std::index_sequence_for<In...>{});
      }
      for (Index i = 0; i < results; ++i)
        use(start.offset[count] + i * row.stride[count], totals[i]);
    }
  }

  /// Writes those results as `Out`. Integers saturate.
  template <typename Out>
  void run(const ReductionPlan<count>& plan, Range units, Out* out,
           const In*... in) const noexcept {
    const auto write = [&](Index place, const Total& total) WINDROW_INLINE_LAMBDA {
      out[place] = lanewise::as_bounded<Batch<Out, 1>>(Reducer::finish(total, plan.terms.size))[0];
    };
    for_each_total(plan, units, write, in...);
  }

 private:
  template <bool is_across>
  [[nodiscard]] WINDROW_INLINE FoldRoutine routine() const noexcept {
    return {run_fold<decltype(folds), is_across>, &folds, n, sizeof(Total)};
  }

  /// With no tiles, in little code: vectors along dense rows, and all else a term at a time.
  template <std::size_t... k>
  WINDROW_INLINE void add_directly(Total& total, const Loops<count>& terms, Range range,
                                   std::index_sequence<k...> /*inputs*/,
                                   const In*... in) const noexcept {
    Index first = range.begin;
    const auto add = [&](Index length, Grid<const In>... row) WINDROW_INLINE_LAMBDA {
      if (n > 1 && ((row.step == 1) && ...)) return add_row(total, first, length, row.at...);
      for (Index i = 0; i < length; ++i)
        total = merged<Reducer>(total, folds.of_one(first + i, row.at[i * row.step]...));
    };
    for_each_plane(terms, range, [&](Plane plane, const Index* offset) WINDROW_INLINE_LAMBDA {
      for (Index row = 0; row < plane.rows; ++row, first += plane.length)
        add(plane.length, grid_of(terms, k, in, offset).from(row, 0)...);
    });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
