/// \file
/// The two vector loops of a reduction: along rows of one result's terms, and across the results.
#pragma once

#include <windrow/kernels/map/mapped.hpp>
#include <windrow/kernels/reduce/reducers.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Where an input keeps a `Part` whose rows are dense. The distances count bytes. A whole block can
/// be read from the start of any row.
struct Slab {
  const Byte* at;
  Index pitch;
  Index layer;

  bool operator==(const Slab&) const = default;
};

/// The ragged end of a row: a whole block at `at`, of which only some lanes are new.
template <typename Partials>
struct RowEnd {
  using Bits = Batch<IntegerOfSize<sizeof(typename Partials::LaneType)>, Partials::size>;
  Index whole;  ///< Elements in whole blocks.
  Index at;
  lanewise::MaskOf<Bits> is_new;

  WINDROW_INLINE explicit RowEnd(Index length) noexcept
      : whole{length & -Partials::size},
        at{max_of<Index>(length - Partials::size, 0)},
        is_new{between(Bits::indices(), whole - at, length - at)} {}

 private:
  WINDROW_INLINE static auto between(const Bits& lane, Index first, Index end) noexcept {
    using namespace lanewise;
    return Bitwise<'&'>{}(compare<Order::LessOrEqual>(as<Bits>(first), lane),
                          compare<Order::Less>(lane, as<Bits>(end)));
  }
};

/// Combines `term(row, i)` over a plane, in four chains so that none waits for another.
template <typename Reducer, Index n>
WINDROW_INLINE auto fold_plane(Plane plane, const auto& term) noexcept {
  using Partials = Batch<typename Reducer::Partial, n>;
  constexpr typename Reducer::Combine combine;
  const Partials none = Partials::all(Reducer::identity);
  const RowEnd<Partials> end{plane.length};
  Partials a = none, b = none, c = none, d = none;
  for (Index row = 0; row < plane.rows; ++row) {
    Index i = 0;
    for (; i + 4 * n <= plane.length; i += 4 * n) {
      a = combine(a, term(row, i));
      b = combine(b, term(row, i + n));
      c = combine(c, term(row, i + 2 * n));
      d = combine(d, term(row, i + 3 * n));
    }
#pragma GCC unroll 1
    for (; i < end.whole; i += n) a = std::exchange(b, std::exchange(c, combine(a, term(row, i))));
    if (i < plane.length) d = combine(d, lanewise::blend(end.is_new, term(row, end.at), none));
  }
  return fold_lanes(combine(combine(a, b), combine(c, d)), combine);
}

/// Reduces `Function` of one batch from each input. It has the size of the function and no more.
template <typename Reducer, typename Function, Index n, typename... In>
struct Folds {
  using Partial = typename Reducer::Partial;
  using Total = typename Reducer::Total;
  using Partials = Batch<Partial, n>;
  static constexpr bool may_square =
      is_application_core && sizeof...(In) == 2 && (std::is_same_v<In, float> && ...);
  Function function;

  /// The total of the one term at `position`.
  WINDROW_INLINE Total of_one(Index position, In... in) const noexcept {
    const Partial value = lanewise::as<Batch<Partial, 1>>(function(Batch<In, 1>::all(in)...))[0];
    if constexpr (FindsPlace<Reducer>)
      return {value, position};
    else
      return value;
  }

  /// Each layer is at most `most_terms` terms of one result, from number `first` on.
  WINDROW_INLINE void along(Part part, const Slab* slabs, Index first,
                            Total* totals) const noexcept {
    for (Index layer = 0; layer < part.layers; ++layer) {
      const auto term = terms_of(slabs, layer, std::index_sequence_for<In...>{});
      const Partial partial = fold_plane<Reducer, n>({part.length, part.rows}, term);
      if constexpr (!FindsPlace<Reducer>)
        totals[layer] = merged<Reducer, Total>(totals[layer], partial);
      else if (totals[layer].is_beaten_by(partial))
        totals[layer] = {partial, first + place_in({part.length, part.rows}, term, partial)};
    }
  }

  /// Each row has one term of each result. There is room for a block of totals at least.
  WINDROW_INLINE void across(Part part, const Slab* slabs, Index first,
                             Total* totals) const noexcept {
    // Rows that lie far apart go no more at a time than any first-level cache has ways.
    const Index group = magnitude(slabs[0].pitch) <= 512 && !FindsPlace<Reducer> ? 64 : 8;
    const RowEnd<Partials> end{part.length};
    for (Index layer = 0; layer < part.layers; ++layer) {
      const auto term = terms_of(slabs, layer, std::index_sequence_for<In...>{});
      for (Index top = 0; top < part.rows; top += group) {
        const Range rows{top, min_of(top + group, part.rows)};
        Index next = 0;
        if constexpr (!FindsPlace<Reducer> && is_application_core)
          for (; next + wide * n <= part.length; next += wide * n)
            add_wide_column(rows, term, next, totals);
        for (; next < part.length; next += n) {
          const Index i = min_of(next, end.at);
          Partials partials = fold_column<Reducer>(
              rows, [&](Index row) WINDROW_INLINE_LAMBDA { return term(row, i); });
          if (next >= end.whole)
            partials = lanewise::blend(end.is_new, partials, Partials::all(Reducer::identity));
          add_columns(partials, rows, term, i, first + layer * part.rows, totals + i);
        }
      }
    }
  }

 private:
  static constexpr Index wide = 4;

  template <std::size_t... k>
  WINDROW_INLINE auto terms_of(const Slab* slabs, Index layer,
                               std::index_sequence<k...> /*inputs*/) const noexcept {
    return [this, ... in = Grid<const Byte>{slabs[k].at + layer * slabs[k].layer, sizeof(In),
                                            slabs[k].pitch}](Index row, Index i)
               WINDROW_INLINE_LAMBDA {
                 return lanewise::as<Partials>(
                     function(load_batch<n>(reinterpret_cast<const In*>(in.from(row, i).at))...));
               };
  }

  template <typename By>
  WINDROW_INLINE static auto fold_column(Range rows, const auto& term) noexcept {
    auto partials = Batch<typename By::Partial, n>::all(By::identity);
    for (Index row = rows.begin; row < rows.end; ++row)
      partials = typename By::Combine{}(partials, term(row));
    return partials;
  }

  /// `wide` blocks side by side, so that none waits for another.
  WINDROW_INLINE static void add_wide_column(Range rows, const auto& term, Index i,
                                             Total* totals) noexcept {
    Partials partials[wide];
#pragma GCC unroll 4
    for (Partials& some : partials) some = Partials::all(Reducer::identity);
    for (Index row = rows.begin; row < rows.end; ++row) {
#pragma GCC unroll 4
      for (Index k = 0; k < wide; ++k)
        partials[k] = typename Reducer::Combine{}(partials[k], term(row, i + k * n));
    }
#pragma GCC unroll 4
    for (Index k = 0; k < wide; ++k) add_columns(partials[k], rows, term, i, 0, totals + i + k * n);
  }

  /// The position of the first term that equals `wanted`.
  WINDROW_INLINE static Index place_in(Plane plane, const auto& term, Partial wanted) noexcept {
    using namespace lanewise;
    for (Index row = 0; row < plane.rows; ++row) {
      for (Index next = 0; next < plane.length; next += n) {
        const Index i = min_of(next, max_of<Index>(plane.length - n, 0));
        const auto found = compare<Order::Equal>(term(row, i), Partials::all(wanted));
        if (!any_true(found)) continue;
        for (Index lane = 0; lane < min_of(n, plane.length); ++lane)
          if (found[lane]) return row * plane.length + i + lane;
      }
    }
    return 0;
  }

  WINDROW_INLINE static void add_columns(const Partials& partials, [[maybe_unused]] Range rows,
                                         [[maybe_unused]] const auto& term,
                                         [[maybe_unused]] Index i, [[maybe_unused]] Index first,
                                         Total* totals) noexcept {
    using namespace lanewise;
    if constexpr (FindsPlace<Reducer>) {
      using Rows = typename RowEnd<Partials>::Bits;
      Rows where = Rows::all(0);
      for (Index row = rows.end; row-- > rows.begin;)
        where =
            blend(compare<Order::Equal>(term(row, i), partials), as<Rows>(row - rows.begin), where);
      const Spilled<Partials> best{partials};
      const Spilled<Rows> row{where};
      for (Index lane = 0; lane < n; ++lane)
        totals[lane] =
            merged<Reducer, Total>(totals[lane], {best[lane], first + rows.begin + row[lane]});
    } else {
      using Totals = Batch<Total, n>;
      typename Reducer::Combine{}(Totals::load(totals), as<Totals>(partials)).store(totals);
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
