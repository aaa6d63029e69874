/// \file
/// NumPy's indexing as a view. Whatever the types fix about the result stays in its type.
///
/// | NumPy  | Constant           | At run time                                |
/// |--------|--------------------|--------------------------------------------|
/// | `:`    | `all`              |                                            |
/// | `::-1` | `reversed`         |                                            |
/// | `2:9`  | `step<2, 9>`       | `range(2, 9)`                              |
/// | `2::3` | `step<2, edge, 3>` | `range<3>(2, edge)` or `range(2, edge, 3)` |
/// | `4`    | `at<4>`            | `4`                                        |
/// | `None` | `new_axis`         |                                            |
/// | `...`  | `ellipsis`         |                                            |
#pragma once

#include <windrow/tensor/accessor.hpp>
#include <windrow/tensor/layout_algebra.hpp>

namespace windrow {
namespace detail {

// Enumerators, since `-Wshadow` would flag every local that shares a name with a variable.
enum OpenBound : Index { edge = dynamic + 1 };
enum AllTerm { all };
enum ReversedTerm { reversed };
enum NewAxisTerm { new_axis };
enum EllipsisTerm { ellipsis };

template <Index begin, Index end, Index stride>
struct RangeTerm {
  WINDROW_NO_UNIQUE_ADDRESS MixedList<RangeTerm, begin, end, stride> values{};
};

template <Index index>
struct IndexTerm {
  WINDROW_NO_UNIQUE_ADDRESS MixedList<IndexTerm, index> values{};
};

template <typename Term>
concept TakesAxis = requires(Term term) {
  term.values;
};

template <typename Term>
concept SliceTerm = std::integral<Term> || TakesAxis<Term> ||
    OneOf<Term, AllTerm, ReversedTerm, NewAxisTerm, EllipsisTerm>;

template <SliceTerm Term>
constexpr auto as_term(Term term) noexcept {
  if constexpr (std::integral<Term>)
    return IndexTerm<dynamic>{decltype(IndexTerm<dynamic>::values){term}};
  else if constexpr (OneOf<Term, AllTerm, ReversedTerm>)
    return RangeTerm < edge, edge, std::is_same_v<Term, AllTerm> ? 1 : -1 > {};
  else
    return term;
}

/// Applies terms to a layout one by one. With `on_pattern` it does the same to what the types
/// know, where anything made from a `dynamic` is `dynamic`.
template <typename From, bool on_pattern>
struct Slicer {
  const From& from;
  Index spare_axes;  ///< Those that no term names.
  View view{};
  Index axis = 0;
  Status status{};
  bool may_fail = false;

  static constexpr bool is_unknown(Index value) noexcept { return on_pattern && value == dynamic; }
  static constexpr std::int64_t bound(Index value) noexcept {
    return value == edge ? open_bound : value;
  }

  template <typename List>
  static constexpr Index read(const List& values, Index at) noexcept {
    return on_pattern ? List::known[at] : values[at];
  }

  constexpr void keep_axes(Index count) noexcept {
    for (; count > 0; --count, ++axis) view.layout.push_back(from.extent(axis), from.stride(axis));
  }

  constexpr void apply(EllipsisTerm /*term*/) noexcept { keep_axes(spare_axes); }
  constexpr void apply(NewAxisTerm /*term*/) noexcept { view.layout.push_back(1, 0); }

  template <Index constant>
  WINDROW_INLINE constexpr void apply(IndexTerm<constant> term) noexcept {
    const Index given = read(term.values, 0);
    const Index extent = from.extent(axis);
    if (is_unknown(given) || is_unknown(extent))
      may_fail = true;
    else if (given < -extent || given >= extent)
      status =
          Status{Error::OutOfRange, Subject::ShrinkIndex}.on_axis(axis).expecting(extent, given);
    else if (!on_pattern)
      view.offset += (given < 0 ? given + extent : given) * from.stride(axis);
    ++axis;
  }

  template <Index... constants>
  WINDROW_INLINE constexpr void apply(RangeTerm<constants...> term) noexcept {
    const Index begin = read(term.values, 0);
    const Index end = read(term.values, 1);
    const Index step = read(term.values, 2);
    const Index stride = from.stride(axis);
    if (is_unknown(step)) {
      may_fail = true;
      view.layout.push_back(dynamic, dynamic);
    } else if (step == 0) {
      status = Status{Error::Zero, Subject::Stride}.on_axis(axis);
    } else if (is_unknown(begin) || is_unknown(end) || is_unknown(from.extent(axis))) {
      view.layout.push_back(dynamic, known_product(stride, step));
    } else {
      const Picked picked = pick_indices(from.extent(axis), bound(begin), bound(end), step);
      // A step that is never taken may be large enough to overflow.
      view.layout.push_back(picked.count, known_product(stride, picked.count > 1 ? step : 1));
      if (!on_pattern) view.offset += picked.first * stride;
    }
    ++axis;
  }
};

template <typename... Terms>
inline constexpr Index axes_taken = (0 + ... + (TakesAxis<Terms> ? 1 : 0));

template <bool on_pattern, typename From, typename... Terms>
WINDROW_INLINE constexpr Slicer<From, on_pattern> apply_terms(const From& from,
                                                              Terms... terms) noexcept {
  Slicer<From, on_pattern> slicer{from, from.rank() - axes_taken<Terms...>};
  if (slicer.spare_axes < 0) {
    slicer.status =
        Status{Error::TooLarge, Subject::Begin}.expecting(from.rank(), axes_taken<Terms...>);
    return slicer;
  }
  (slicer.apply(terms), ...);
  slicer.keep_axes(from.rank() - slicer.axis);
  return slicer;
}

template <typename L, typename... Terms>
inline constexpr BoundedLayout sliced_pattern =
    apply_terms<true>(pattern_of<L>, Terms{}...).view.layout;

/// The offset of an empty view is 0, since its first element may lie outside the tensor.
template <Layout To, typename T>
WINDROW_INLINE constexpr TensorAccessor<T, To> make_view(T* origin, const View& view) noexcept {
  const To layout = convert_layout<To>(view.layout);
  return {origin + (layout.size() == 0 ? 0 : view.offset), layout};
}

template <typename T, Layout L, typename... Terms>
WINDROW_INLINE constexpr auto slice_by_terms(T* origin, const L& from, Terms... terms) noexcept {
  if constexpr (FixedRankLayout<L>) {
    constexpr auto known = apply_terms<true>(pattern_of<L>, Terms{}...);
    static_assert(known.spare_axes >= 0, "the slice has more terms than the tensor has axes");
    static_assert(known.status.error != Error::Zero, "a slice's step cannot be 0");
    static_assert(known.status.error != Error::OutOfRange, "the index lies outside its axis");
    static_assert(known.view.layout.shape().check().subject != Subject::Rank,
                  "the slice has more than max_rank axes");
    using To = LayoutWith<sliced_pattern<L, Terms...>>;
    if constexpr (StaticLayout<L> && ((!TakesAxis<Terms> || std::is_empty_v<Terms>)&&...)) {
      constexpr Index offset =
          To{}.size() == 0 ? 0 : apply_terms<false>(L{}, Terms{}...).view.offset;
      return TensorAccessor<T, To>{origin + offset};
    } else if constexpr (known.may_fail) {
      using Checked = Result<TensorAccessor<T, To>>;
      const auto sliced = apply_terms<false>(from, terms...);
      return sliced.status ? Checked{make_view<To>(origin, sliced.view)} : Checked{sliced.status};
    } else {
      return make_view<To>(origin, apply_terms<false>(from, terms...).view);
    }
  } else {
    using Checked = Result<TensorAccessor<T>>;
    const auto sliced = apply_terms<false>(from, terms...);
    const Status status = sliced.status ? sliced.view.layout.shape().check() : sliced.status;
    return status ? Checked{make_view<BoundedLayout>(origin, sliced.view)} : Checked{status};
  }
}

}  // namespace detail

/// An open bound: the first or the last element in the direction of travel.
using detail::edge;

/// `begin:end:stride`. Negative bounds count from the end, and bounds outside the axis are clamped.
template <Index begin, Index end, Index stride = 1>
inline constexpr detail::RangeTerm<begin, end, stride> step{};

/// The whole axis.
using detail::all;

/// The whole axis, backwards.
using detail::reversed;

/// One index, which drops the axis.
template <Index index>
inline constexpr detail::IndexTerm<index> at{};

/// A new axis of extent 1.
using detail::new_axis;

/// All the axes that no other term names.
using detail::ellipsis;

/// `begin:end:stride` with run-time bounds.
template <Index stride = 1>
constexpr auto range(Index begin, Index end) noexcept {
  using Term = detail::RangeTerm<dynamic, dynamic, stride>;
  return Term{decltype(Term::values){begin, end}};
}

/// `begin:end:stride`, all at run time. `slice` refuses a stride of 0.
constexpr auto range(Index begin, Index end, Index stride) noexcept {
  using Term = detail::RangeTerm<dynamic, dynamic, dynamic>;
  return Term{decltype(Term::values){begin, end, stride}};
}

/// A view of `tensor[terms...]`. Axes after the last term are taken whole.
///
/// Gives the accessor itself if the types prove the slice valid. It gives a `Result` if an index
/// has to be checked at run time, if a step is given at run time, or if the rank is.
template <TensorLike A, detail::SliceTerm... Terms>
WINDROW_INLINE constexpr auto slice(A&& tensor, Terms... terms) noexcept {
  static_assert((0 + ... + (std::is_same_v<Terms, detail::EllipsisTerm> ? 1 : 0)) <= 1,
                "a slice has at most one ellipsis");
  return detail::slice_by_terms(detail::borrow<A>(tensor), tensor.layout(),
                                detail::as_term(terms)...);
}

/// A view of the part of `tensor` that a descriptor selects.
template <TensorLike A>
constexpr Result<TensorAccessor<detail::PointeeOf<A>>> slice(
    A&& tensor, const StridedSliceDescriptor& descriptor) noexcept {
  WINDROW_TRY(detail::check_layout(tensor.layout(), sizeof(ValueOf<A>)));
  const BoundedLayout from{tensor.layout()};
  const Result<detail::View> view = detail::slice_layout(from, descriptor);
  WINDROW_TRY(view);
  return detail::make_view<BoundedLayout>(detail::borrow<A>(tensor), *view);
}

}  // namespace windrow
