/// \file
/// Slice, reshape, broadcast and transpose as views: arithmetic on a layout, with no copy. A view
/// keeps the constants of its source. It is the accessor itself if the types prove it valid, a
/// compile error if they prove it invalid, and otherwise a `Result`.
#pragma once

#include <windrow/tensor/slice.hpp>

namespace windrow {
namespace detail {

template <Layout To, typename T>
constexpr Result<TensorAccessor<T, To>> try_view(T* origin,
                                                 const Result<BoundedLayout>& layout) noexcept {
  WINDROW_TRY(layout);
  return TensorAccessor<T, To>{origin, convert_layout<To>(*layout)};
}

constexpr Result<BoundedLayout> try_reshape(const Layout auto& from, const Shape& target) noexcept {
  WINDROW_TRY(check_layout(from, 1));
  const BoundedLayout source{from};
  const Result<Shape> shape = resolve_reshape(source.shape(), target);
  WINDROW_TRY(shape);
  return reshape_layout(source, *shape);
}

/// What the types tell of a reshape whose source is not static. A stride is known if its axis
/// starts inside the innermost stretch of the source that is known to be evenly spaced.
template <Layout L>
constexpr BoundedLayout find_reshaped_pattern(Shape target) noexcept {
  Index stride = 1;
  Index even = AlwaysDense<L> ? highest<Index> : 1;
  if constexpr (FixedRankLayout<L> && !AlwaysDense<L>) {
    for (Index axis = L::rank(); axis-- > 0;) {
      if (L::static_extent(axis) == 1) continue;
      if (L::static_extent(axis) == dynamic || L::static_stride(axis) == dynamic) break;
      if (even == 1) stride = L::static_stride(axis);
      if (L::static_stride(axis) != stride * even) break;
      even *= L::static_extent(axis);
    }
  }
  if constexpr (StaticShape<L>)
    if (const Result<Shape> resolved = resolve_reshape(L{}.shape(), target)) target = *resolved;

  BoundedLayout pattern;
  for (const Index extent : target) pattern.push_back(extent < 0 ? dynamic : extent, dynamic);
  Index inside = 1;
  for (Index axis = pattern.rank(); axis-- > 0 && inside != dynamic && inside < even;) {
    pattern.set_stride(axis, stride * inside);
    inside = known_product(inside, pattern.extent(axis));
  }
  return pattern;
}

template <Layout L, Index... target>
inline constexpr BoundedLayout reshaped_pattern = find_reshaped_pattern<L>(Shape{target...});

template <StaticLayout L, Index... target>
inline constexpr BoundedLayout reshaped_constant = try_reshape(L{}, Shape{target...})
                                                       ? *try_reshape(L{}, Shape{target...})
                                                       : BoundedLayout{};

constexpr Result<BoundedLayout> try_broadcast(const Layout auto& from,
                                              const Shape& shape) noexcept {
  WINDROW_TRY(from.shape().check());
  WINDROW_TRY(shape.check());
  WINDROW_TRY(check_broadcast(from, shape));
  return broadcast_layout(BoundedLayout{from}, shape);
}

template <Layout L, FixedRankLayout E>
constexpr BoundedLayout find_broadcast_pattern() noexcept {
  BoundedLayout pattern;
  for (Index axis = 0; axis < E::rank(); ++axis) {
    Index stride = dynamic;
    if constexpr (FixedRankLayout<L>) {
      const Index own = axis - (E::rank() - L::rank());
      if (own < 0 || L::static_extent(own) == 1)
        stride = 0;
      else if (L::static_extent(own) != dynamic)
        stride = L::static_stride(own);
    }
    pattern.push_back(E::static_extent(axis), stride);
  }
  return pattern;
}

template <Layout L, FixedRankLayout E>
inline constexpr BoundedLayout broadcast_pattern = find_broadcast_pattern<L, E>();

template <FixedRankLayout L, Index... order>
inline constexpr BoundedLayout transposed_pattern = transpose_layout(pattern_of<L>, Shape{order...})
                                                        ? *transpose_layout(pattern_of<L>,
                                                                            Shape{order...})
                                                        : BoundedLayout{};

}  // namespace detail

/// The same elements in row-major order under new extents, one of which may be -1. Refused with
/// `Error::NotAView` if the strides cannot express it: the `reshape` kernel copies instead.
template <Index... target, TensorLike A>
constexpr auto reshape(A&& tensor) noexcept {
  using L = LayoutOf<A>;
  using T = detail::PointeeOf<A>;
  static_assert(((target >= -1) && ...) && (0 + ... + (target == -1 ? 1 : 0)) <= 1,
                "a reshape's extents are not negative, but for at most one -1");
  if constexpr (detail::StaticShape<L>)
    static_assert(detail::resolve_reshape(L{}.shape(), Shape{target...}).ok(),
                  "the new shape does not hold the same number of elements");

  T* const origin = detail::borrow<A>(tensor);
  if constexpr (StaticLayout<L>) {
    static_assert(detail::try_reshape(L{}, Shape{target...}).status().error != Error::NotAView,
                  "these strides cannot express the new shape: copy with reshape(input, output)");
    return TensorAccessor<T, detail::LayoutWith<detail::reshaped_constant<L, target...>>>{origin};
  } else {
    using To =
        std::conditional_t<detail::AlwaysDense<L>, Extents<(target < 0 ? dynamic : target)...>,
                           detail::LayoutWith<detail::reshaped_pattern<L, target...>>>;
    return detail::try_view<To>(origin, detail::try_reshape(tensor.layout(), Shape{target...}));
  }
}

/// The same, with a shape given at run time.
template <TensorLike A>
constexpr Result<TensorAccessor<detail::PointeeOf<A>>> reshape(A&& tensor,
                                                               const Shape& target) noexcept {
  return detail::try_view<BoundedLayout>(detail::borrow<A>(tensor),
                                         detail::try_reshape(tensor.layout(), target));
}

/// `tensor` repeated, by NumPy's rule, to fill `target`. No kernel takes the view as an output.
template <TensorLike A, Index... extents>
constexpr auto broadcast(A&& tensor, Extents<extents...> target) noexcept {
  using L = LayoutOf<A>;
  using E = Extents<extents...>;
  using To = detail::LayoutWith<detail::broadcast_pattern<L, E>>;
  if constexpr (FixedRankLayout<L>)
    static_assert(detail::check_broadcast(detail::pattern_of<L>, detail::pattern_of<E>).ok(),
                  "to broadcast, each extent must be 1 or equal the new one, aligned innermost");

  auto* const origin = detail::borrow<A>(tensor);
  if constexpr (StaticLayout<L> && StaticLayout<E>) {
    return TensorAccessor{origin, To{}};
  } else if constexpr (detail::StaticShape<L> && StaticLayout<E>) {
    const BoundedLayout to =
        detail::broadcast_layout(BoundedLayout{tensor.layout()}, target.shape());
    return TensorAccessor{origin, detail::convert_layout<To>(to)};
  } else {
    return detail::try_view<To>(origin, detail::try_broadcast(tensor.layout(), target.shape()));
  }
}

/// The same, with constant extents.
template <Index... extents, TensorLike A>
constexpr auto broadcast(A&& tensor) noexcept {
  return broadcast(std::forward<A>(tensor), Extents<extents...>{});
}

/// The same, with a shape given at run time.
template <TensorLike A>
constexpr Result<TensorAccessor<detail::PointeeOf<A>>> broadcast(A&& tensor,
                                                                 const Shape& target) noexcept {
  return detail::try_view<BoundedLayout>(detail::borrow<A>(tensor),
                                         detail::try_broadcast(tensor.layout(), target));
}

/// Axis `i` of the view is axis `order[i]` of `tensor`. A negative axis counts from the end.
template <TensorLike A>
constexpr Result<TensorAccessor<detail::PointeeOf<A>>> transpose(A&& tensor,
                                                                 const Shape& order) noexcept {
  return detail::try_view<BoundedLayout>(
      detail::borrow<A>(tensor), detail::transpose_layout(BoundedLayout{tensor.layout()}, order));
}

/// The same, with a constant order.
template <Index first, Index... rest, TensorLike A>
constexpr auto transpose(A&& tensor) noexcept {
  using L = LayoutOf<A>;
  if constexpr (FixedRankLayout<L>) {
    static_assert(detail::transpose_layout(detail::pattern_of<L>, Shape{first, rest...}).ok(),
                  "the order must name each axis once");
    using To = detail::LayoutWith<detail::transposed_pattern<L, first, rest...>>;
    To to;
    Index axis = 0;
    const auto take = [&](Index given) {
      const Index source = given < 0 ? given + L::rank() : given;
      detail::set_axis(to, axis++, tensor.layout().extent(source), tensor.layout().stride(source));
    };
    if constexpr (!StaticLayout<To>) (take(first), ..., take(rest));
    return TensorAccessor{detail::borrow<A>(tensor), to};
  } else {
    return transpose(std::forward<A>(tensor), Shape{first, rest...});
  }
}

/// `tensor` with its axes in reverse order.
template <TensorLike A>
constexpr auto transpose(A&& tensor) noexcept {
  using L = LayoutOf<A>;
  auto* const origin = detail::borrow<A>(tensor);
  const L& from = tensor.layout();
  if constexpr (!FixedRankLayout<L>) {
    BoundedLayout to;
    for (Index axis = from.rank(); axis-- > 0;) to.push_back(from.extent(axis), from.stride(axis));
    return TensorAccessor{origin, to};
  } else if constexpr (L::rank() == 0) {
    return TensorAccessor{origin, from};
  } else {
    return [&]<Index... axes>(std::integer_sequence<Index, axes...>) {
      return transpose<(-1 - axes)...>(TensorAccessor{origin, from});
    }
    (std::make_integer_sequence<Index, L::rank()>{});
  }
}

}  // namespace windrow
