/// \file
/// Plans any function from one byte to another as a table. All such steps share one routine, and
/// equal ones one table.
#pragma once

#include <windrow/kernels/elementwise/lookup.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Looks bytes up in the step's second input.
struct TableLookup {
  using In = Byte;
  using Out = Byte;

  const Byte* table;

  static constexpr TableLookup from(const Call& call) noexcept { return {call.inputs[1]}; }
  constexpr Byte operator()(Byte x) const noexcept { return table[x]; }

  static constexpr Index block = translated_bytes;

  WINDROW_INLINE void run_block(const Byte* in, Byte* out) const noexcept {
    translate_bytes(table, in, out);
  }
};

WINDROW_RARE constexpr Status plan_lookup(Planner& planner, const Value& table, DataType from,
                                          DataType to, const Status& check) noexcept {
  PointwiseKernel kernel = kernel_of<TableLookup, Engine::Shared, NoDescriptor>();
  kernel.inputs[0] = from;
  kernel.output = to;
  if (!check) return refuse_mapping(planner, kernel, check);
  return planner.map_node(Mapping<NoDescriptor>{kernel, {}, table});
}

template <typename Function>
WINDROW_RARE constexpr void fill_lookup(const Call& call) noexcept {
  store(call.output, *call.copy_of_parameters<Function>().make());
}

/// `function` has a cheap `check()`, and `make()`, which then gives a `Lookup<From, To>`.
template <typename From, typename To, typename Function>
constexpr Status plan_lookup(Planner& planner, const Function& function) noexcept {
  const Value table = planner.derive(fill_lookup<Function>, function, {}, 1, sizeof(Lookup<From>));
  return plan_lookup(planner, table, data_type_of<From>, data_type_of<To>, function.check());
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
