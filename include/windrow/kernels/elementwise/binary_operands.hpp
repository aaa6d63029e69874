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

/// Whether two rows of `length` elements exist and share nothing.
template <typename In, typename Out>
WINDROW_INLINE bool is_apart(const In* in, const Out* out, Index length) noexcept {
  const auto read = reinterpret_cast<std::uintptr_t>(in);
  const auto written = reinterpret_cast<std::uintptr_t>(out);
  const auto count = static_cast<std::uintptr_t>(length);
  // Unsigned, so one comparison asks whether the distance lies outside an interval around zero.
  return read != 0 && written != 0 &&
         written - read + count * sizeof(Out) - 1 >= count * (sizeof(In) + sizeof(Out)) - 1;
}

/// The length of the one row that three valid, dense, equally shaped and separate tensors make,
/// or 0 if they are anything else. A few comparisons, for calls too small to repay `checked_loops`.
template <TensorLike A, TensorLike B, TensorLike Out>
WINDROW_INLINE Index length_as_one_row(const A& a, const B& b, const Out& out) noexcept {
  // A shape that was given too many axes claims `max_rank`.
  if (a.rank() != out.rank() || b.rank() != out.rank() || out.rank() == max_rank) return 0;
  Index length = 1;
  for (Index axis = out.rank(); axis-- > 0;) {
    const Index extent = out.extent(axis);
    if (a.extent(axis) != extent || b.extent(axis) != extent || extent <= 0) return 0;
    if (a.stride(axis) != length || b.stride(axis) != length || out.stride(axis) != length)
      return 0;
    if (!checked_multiply(length, extent) || length > max_bytes / 8) return 0;
  }
  if (is_apart(a.data(), out.data(), length) && is_apart(b.data(), out.data(), length)) [[likely]]
    return length;
  return 0;
}

}  // namespace windrow::detail
