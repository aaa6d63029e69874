/// \file
/// To and from `std::mdspan`, with no copy and with constant extents kept. It declares nothing
/// where the standard library has no `std::mdspan`.
#pragma once

#include <version>

#if defined(__cpp_lib_mdspan)

#include <array>
#include <mdspan>
#include <windrow/tensor/accessor.hpp>

namespace windrow {
namespace detail {

template <typename I, std::size_t... extents>
auto own_extents(std::extents<I, extents...>)
    -> Extents<(extents == std::dynamic_extent ? dynamic : static_cast<Index>(extents))...>;

template <Index... extents>
auto std_extents(Extents<extents...>)
    -> std::extents<Index, (extents == dynamic ? std::dynamic_extent
                                               : static_cast<std::size_t>(extents))...>;

template <FixedRankLayout L>
using AxisValues = std::array<Index, static_cast<std::size_t>(L::rank())>;

template <FixedRankLayout L>
constexpr AxisValues<L> extent_values(const L& layout) noexcept {
  AxisValues<L> extents{};
  for (Index axis = 0; Index & extent : extents) extent = layout.extent(axis++);
  return extents;
}

/// `std::layout_stride` wants positive strides, of which each spans all that the next smaller one
/// does. An axis that is never stepped along gets a stride that keeps to that.
template <FixedRankLayout L>
constexpr Result<AxisValues<L>> std_strides(const L& layout) noexcept {
  WINDROW_TRY(check_layout(layout, 1));
  const auto is_stepped = [&](Index axis) { return layout.extent(axis) > 1 && layout.size() > 0; };
  Index beyond = 1;
  for (Index axis = 0; axis < L::rank(); ++axis) {
    if (!is_stepped(axis)) continue;
    const Index stride = layout.stride(axis);
    if (stride <= 0) return Status{Error::NotPositive, Subject::Stride}.on_axis(axis).given(stride);
    const Index span = stride * layout.extent(axis);
    for (Index other = 0; other < L::rank(); ++other)
      if (other != axis && is_stepped(other) && layout.stride(other) >= stride &&
          layout.stride(other) < span)
        return Status{Error::NotAView, Subject::Stride}.on_axis(other);
    beyond = max_of(beyond, span);
  }
  AxisValues<L> strides{};
  for (Index axis = 0; Index & stride : strides) {
    stride = is_stepped(axis) ? layout.stride(axis) : beyond;
    if (!is_stepped(axis)) beyond *= max_of<Index>(layout.extent(axis), 1);
    ++axis;
  }
  return strides;
}

}  // namespace detail

/// An accessor over the elements of `span`. `std::layout_right` gives `Extents`, and any other
/// strided layout gives `Strided`.
template <typename T, typename E, typename Policy>
constexpr auto from_mdspan(const std::mdspan<T, E, Policy>& span) noexcept {
  static_assert(std::mdspan<T, E, Policy>::is_always_strided(), "the layout must have strides");
  using Own = decltype(detail::own_extents(span.extents()));
  constexpr bool dense = std::is_same_v<Policy, std::layout_right> || E::rank() == 0;
  std::conditional_t<dense, Own, Strided<Own>> layout;
  if constexpr (E::rank() > 0)
    for (std::size_t axis = 0; axis < E::rank(); ++axis)
      detail::set_axis(layout, static_cast<Index>(axis), static_cast<Index>(span.extent(axis)),
                       static_cast<Index>(span.stride(axis)));
  // A mapping need not start at offset 0.
  const std::array<typename E::index_type, E::rank()> zeros{};
  return TensorAccessor{span.empty() ? span.data_handle() : &span[zeros], layout};
}

/// An `std::mdspan` over the elements of a fixed-rank tensor: `std::layout_right` for `Extents`,
/// and otherwise `std::layout_stride`, which cannot reverse or broadcast. Such strides do not
/// compile in a static layout. Any other `Strided` gives a `Result`, with run-time extents.
template <TensorLike A>
constexpr auto to_mdspan(A&& tensor) noexcept {
  using L = LayoutOf<A>;
  using T = detail::PointeeOf<A>;
  static_assert(FixedRankLayout<L>, "std::mdspan has a fixed rank: use TensorAccessor::create");
  using E = decltype(detail::std_extents(typename detail::ExtentsOf<L>::type{}));
  T* const origin = detail::borrow<A>(tensor);
  const auto extents = detail::extent_values(tensor.layout());

  if constexpr (detail::AlwaysDense<L> || L::rank() == 0) {
    return std::mdspan<T, E>{origin, E{extents}};
  } else if constexpr (StaticLayout<L>) {
    constexpr auto strides = detail::std_strides(L{});
    static_assert(strides.ok(), "std::layout_stride cannot express these strides");
    return std::mdspan{origin, std::layout_stride::mapping<E>{E{}, *strides}};
  } else {
    using Dynamic = std::dextents<Index, E::rank()>;
    using Checked = Result<std::mdspan<T, Dynamic, std::layout_stride>>;
    const auto strides = detail::std_strides(tensor.layout());
    if (!strides) return Checked{strides.status()};
    return Checked{{origin, std::layout_stride::mapping<Dynamic>{Dynamic{extents}, *strides}}};
  }
}

}  // namespace windrow

#endif
