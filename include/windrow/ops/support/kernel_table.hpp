/// \file
/// A family's kernels as rows of a table, one for each element type. The function that plans a node
/// from them is then no template, and is compiled once.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// `plan` checks what depends on the type, and works out the parameters of `run`.
template <typename PlanFunction>
struct TypedKernel {
  DataType type;
  PlanFunction* plan;
  Routine run;
};

template <typename Row, std::size_t capacity>
struct KernelRows {
  Row rows[capacity]{};
  std::size_t count = 0;

  // NOLINTNEXTLINE(*-explicit-*)
  constexpr operator std::span<const Row>() const noexcept { return {rows, count}; }
};

/// `row_of(T{})` for each `T` that is in the set. Nothing is instantiated for the others.
template <typename Row, TypeSet set, typename... T>
consteval auto rows_for(const auto& row_of) noexcept {
  KernelRows<Row, sizeof...(T)> table;
  const auto add = [&]<typename Element>(Element zero) {
    if constexpr (set.has(data_type_of<Element>)) table.rows[table.count++] = row_of(zero);
  };
  (add(T{}), ...);
  return table;
}

/// The first row for `type`.
template <typename Row>
constexpr Result<Row> find_kernel(std::span<const Row> rows, DataType type) noexcept {
  for (const Row& row : rows)
    if (row.type == type) return row;
  return Status{Error::UnsupportedType}.given(type);
}

}  // namespace windrow::detail
