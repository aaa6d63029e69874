/// \file
/// The product of matrices and vectors, at any strides and with no workspace.
#pragma once

#include <windrow/kernels/reduce/matrix_product.hpp>
#include <windrow/kernels/reductions.hpp>

namespace windrow::detail {

/// The shape that NumPy gives to `a @ b`. On patterns, refuses only what is known.
constexpr Result<Shape> product_shape(const Shape& a, const Shape& b) noexcept {
  for (const Shape* shape : {&a, &b})
    if (shape->rank() < 1 || shape->rank() > 2)
      return Status{Error::RankMismatch}
          .about(Subject::Input, shape == &a ? 0 : 1)
          .expecting(2, shape->rank());
  const Index depth = a[a.rank() - 1];
  if (b[0] != depth && b[0] != dynamic && depth != dynamic)
    return Status{Error::ExtentMismatch}.about(Subject::Input, 1).on_axis(0).expecting(depth, b[0]);
  Shape shape;
  if (a.rank() == 2) shape.push_back(a[0]);
  if (b.rank() == 2) shape.push_back(b[1]);
  return shape;
}

template <Layout A, Layout B, Layout Out>
consteval bool may_multiply() noexcept {
  if constexpr (FixedRankLayout<A> && FixedRankLayout<B>) {
    const Result<Shape> shape = product_shape(pattern_of<A>.shape(), pattern_of<B>.shape());
    if constexpr (StaticShape<A> && StaticShape<B> && StaticShape<Out>)
      return shape.ok() && *shape == pattern_of<Out>.shape();
    return shape.ok();
  }
  return true;
}

inline namespace WINDROW_ISA {

template <typename T, typename Out>
Status multiply_matrices(TensorAccessor<const T> a, TensorAccessor<const T> b,
                         TensorAccessor<Out> out, const Scheduler& scheduler) {
  WINDROW_TRY(check_output(out));
  Index slot = 0;
  for (const auto& input : {a, b}) {
    Status status = check_tensor(input, Subject::Input);
    if (status) status = check_apart(erased(input), erased(out));
    if (!status) return status.in_slot(slot);
    ++slot;
  }
  const Result<Shape> shape = product_shape(a.shape(), b.shape());
  WINDROW_TRY(shape);
  WINDROW_TRY(expect_shape(Subject::Output, out.layout(), *shape));

  // A vector is one row on the left, and one column on the right.
  const bool has_columns = b.rank() == 2;
  const Index rows = a.extent(DimY);
  const Index columns = has_columns ? b.extent(1) : 1;
  const Index depth = b.extent(0);
  const Grid<const T> left{a.data(), a.stride(DimX), a.stride(DimY)};
  const Grid<const T> right{b.data(), has_columns ? b.stride(1) : 0, b.stride(0)};
  const Grid<Out> result{out.data(), has_columns ? out.stride(DimX) : 0,
                         a.rank() == 2 ? out.stride(0) : 0};

  if constexpr (is_application_core && std::is_floating_point_v<T>) {
    using Product = MatrixProduct<T>;
    if (rows > 1 && depth > 0 && (columns > 2 || depth < Product::width)) {
      const Product product{left, right, result, rows, columns, depth};
      const Index cost =
          min_of(rows, Product::unit_rows) * (Product::width * min_of<Index>(depth, 1 << 16) / 4);
      run_split(scheduler, product.units(), cost,
                [&](Range units, Index /*part*/) { product.run(units); });
      return {};
    }
  }
  // Each result as a dot product, along the last of three axes.
  using Cube = TensorAccessor<const T, Strided<Extents<dynamic, dynamic, dynamic>>>;
  using Results = TensorAccessor<Out, Strided<Extents<dynamic, dynamic>>>;
  return dot(Cube{left.at, {{rows, 1, depth}, {left.pitch, 0, left.step}}},
             Cube{right.at, {{1, columns, depth}, {0, right.step, right.pitch}}},
             Results{result.at, {{rows, columns}, {result.pitch, result.step}}}, -1, scheduler);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes NumPy's `a @ b`, for operands of rank 1 or 2 and one element type. The output must lie
/// apart from them. For floating-point elements it has their type. Integers are summed in 64 bits,
/// and saturate to the output's type.
template <detail::Viewable A, detail::Viewable B, detail::Viewable Output>
Status matmul(const A& a, const B& b, Output&& output, const Scheduler& scheduler = {}) {
  using detail::ViewOf;
  using T = ValueOf<ViewOf<const A>>;
  using Out = ValueOf<ViewOf<Output>>;
  detail::require_writable<Output>();
  static_assert(std::is_same_v<T, ValueOf<ViewOf<const B>>> &&
                    (std::is_integral_v<T> || std::is_same_v<T, Out>),
                "matmul takes two inputs of one type, and for floats an output of that type too");
  static_assert(detail::may_multiply<LayoutOf<ViewOf<const A>>, LayoutOf<ViewOf<const B>>,
                                     LayoutOf<ViewOf<Output>>>(),
                "matmul takes shapes [m, k] and [k, n] to [m, n], where m or n may be left out");
  WINDROW_TRY(detail::first_refusal(a, b, output));
  return detail::multiply_matrices<T, Out>(detail::view_of(a), detail::view_of(b),
                                           detail::view_of(output), scheduler);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
