/// \file
/// The sums and products of float values that gradients are built from.
#pragma once

#include <windrow/kernels/elementwise/combination.hpp>
#include <windrow/ops/support/pointwise.hpp>
#include <windrow/ops/support/views.hpp>
#include <windrow/train/kernels/product.hpp>

namespace windrow::detail::train {

/// The work of a step that is not split, and that does so many `times` so many multiply-adds.
constexpr Work work_of(Index count, Index times = 1) noexcept {
  return {.cost_per_unit = bounded_product(count, times) / 4 + 1};
}

/// A dense `[blocks, rows, columns]` tensor, whose rows are added up.
struct RowSums {
  Index blocks;
  Index rows;
  Index columns;
};

inline namespace WINDROW_ISA {

struct Plus {
  static constexpr auto of(auto a, auto b) noexcept { return a + b; }
};

struct Times {
  static constexpr auto of(auto a, auto b) noexcept { return a * b; }
};

/// `Expression::of(a, b)`, for each element of values that broadcast.
template <typename Expression>
[[gnu::cold]] constexpr Value combined(Planner& planner, const Value& a, const Value& b) noexcept {
  return planner.map(lean(Combination<float, Expression>::make(Activation::None)), {&a, &b});
}

[[gnu::cold]] constexpr Value scaled(Planner& planner, const Value& value, float factor) noexcept {
  if (factor == 1) return value;
  return combined<Times>(planner, value, planner.constant({}, [&](Index) { return factor; }));
}

inline void sum_rows_step(const Call& call) noexcept {
  const auto [blocks, rows, columns] = call.parameters<RowSums>();
  fill_run(call.out<float>(), blocks * columns, 0.0F);
  for (Index block = 0; block < blocks; ++block)
    add_up_rows(call.in<float>(0) + block * rows * columns, rows, columns,
                call.out<float>() + block * columns);
}

/// Undoes broadcasting: sums `value` over the axes along which a tensor of `shape` was repeated.
[[gnu::cold]] constexpr Value summed_to(Planner& planner, Value value,
                                        const Shape& shape) noexcept {
  const Index rank = value.rank();
  const auto wanted = [&](Index axis) {
    return axis < rank - shape.rank() ? 1 : shape[axis - rank + shape.rank()];
  };
  for (Index first = 0, end = 0; first < rank && planner.status().ok(); first = ++end) {
    Shape left = value.shape();
    for (; end < rank && wanted(end) == 1; ++end) left[end] = 1;
    const RowSums sums{size_between(left, 0, first), size_between(value.shape(), first, end),
                       size_between(left, end, rank)};
    if (sums.rows == 1) continue;
    const Value terms = planner.dense(value);
    value = planner.allocate({DataType::Float32, left});
    planner.add_step(sum_rows_step, sums, terms, value, work_of(terms.size()));
  }
  if (value.size() != shape.size())
    planner.writer().refuse(expect_shape(Subject::Input, value.shape(), shape));
  return planner.status().ok() ? reshaped(planner, value, shape) : value;
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train
