/// \file
/// Checks two inputs and an output for an element-wise kernel, and finds the loops that visit
/// them. What their types settle is settled by the compiler.
#pragma once

#include <windrow/kernels/overlap.hpp>

namespace windrow::detail {

/// The output must have the shape to which NumPy broadcasts the inputs.
constexpr Result<Loops<3>> broadcast_loops(const BoundedLayout& a, const BoundedLayout& b,
                                           const BoundedLayout& out) noexcept {
  const Result<Shape> shape = broadcast_shapes(a.shape(), b.shape());
  WINDROW_TRY(shape);
  WINDROW_TRY(expect_shape(Subject::Output, out, *shape));
  return merge_axes(broadcast_layout(a, *shape), broadcast_layout(b, *shape), out);
}

/// Looks at extents alone, so the strides may be unknown.
template <Layout A, Layout B, Layout Out>
consteval void check_static_shapes() noexcept {
  if constexpr (StaticShape<A> && StaticShape<B>) {
    constexpr Result<Shape> shape = broadcast_shapes(pattern_of<A>.shape(), pattern_of<B>.shape());
    static_assert(shape.ok(), "the inputs' shapes do not broadcast together");
    if constexpr (shape.ok() && StaticShape<Out>)
      static_assert(*shape == pattern_of<Out>.shape(),
                    "the output's shape is not the one that the inputs broadcast to");
  }
}

template <typename... Tensors>
concept AllStatic = (StaticLayout<LayoutOf<Tensors>> && ...);

template <TensorLike A, TensorLike B, TensorLike Out>
consteval Loops<3> static_loops() noexcept {
  check_static_shapes<LayoutOf<A>, LayoutOf<B>, LayoutOf<Out>>();
  const Result<Loops<3>> loops = broadcast_loops(
      BoundedLayout{LayoutOf<A>{}}, BoundedLayout{LayoutOf<B>{}}, BoundedLayout{LayoutOf<Out>{}});
  return loops ? *loops : Loops<3>{};
}

template <TensorLike A, TensorLike B, TensorLike Out>
Result<Loops<3>> checked_loops(const A& a, const B& b, const Out& out) noexcept {
  check_static_shapes<LayoutOf<A>, LayoutOf<B>, LayoutOf<Out>>();
  WINDROW_TRY(check_memory(out, a, b));
  return broadcast_loops(BoundedLayout{a.layout()}, BoundedLayout{b.layout()},
                         BoundedLayout{out.layout()});
}

/// Whether two rows of `length` elements exist, and share nothing or are the same.
template <typename In, typename Out>
WINDROW_INLINE bool is_apart_or_same(const In* in, const Out* out, Index length) noexcept {
  const auto read = reinterpret_cast<std::uintptr_t>(in);
  const auto written = reinterpret_cast<std::uintptr_t>(out);
  const auto count = static_cast<std::uintptr_t>(length);
  if (read == 0 || written == 0) return false;
  // Unsigned, so one comparison asks whether the distance lies outside an interval around zero.
  if (written - read + count * sizeof(Out) - 1 >= count * (sizeof(In) + sizeof(Out)) - 1) [[likely]]
    return true;
  return sizeof(In) == sizeof(Out) && read == written;
}

/// The length of the one row that valid, dense and equally shaped layouts make, or 0 if they are
/// anything else. A few comparisons, for calls too small to repay all the checks.
template <TensorLike First, TensorLike... Rest>
WINDROW_INLINE Index dense_length(const First& tensor, const Rest&... rest) noexcept {
  const auto& first = tensor.layout();
  // A shape that was given too many axes claims `max_rank`.
  if (((rest.layout().rank() != first.rank()) || ... || (first.rank() == max_rank))) return 0;
  Index length = 1;
  for (Index axis = first.rank(); axis-- > 0;) {
    const Index extent = first.extent(axis);
    if (((rest.layout().extent(axis) != extent) || ... || (extent <= 0))) return 0;
    if (((rest.layout().stride(axis) != length) || ... || (first.stride(axis) != length))) return 0;
    if (!checked_multiply(length, extent) || length > max_bytes / 16) return 0;
  }
  return length;
}

/// The same, if it is also safe to write `out` while the inputs are read.
template <TensorLike Out, TensorLike... In>
WINDROW_INLINE Index length_as_one_row(const Out& out, const In&... in) noexcept {
  const Index length = dense_length(out, in...);
  if ((is_apart_or_same(in.data(), out.data(), length) && ... && (out.data() != nullptr)))
      [[likely]]
    return length;
  return 0;
}

}  // namespace windrow::detail
