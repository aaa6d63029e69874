/// \file
/// A loop of nothing but the back end's quickest multiply-adds: the most that a kernel can hope
/// for.
#pragma once

#include <windrow/simd/target.hpp>
#include <windrow/simd/tile_dot.hpp>

namespace windrow::tables {
inline namespace WINDROW_ISA {

/// Multiplies `values` with each other in a register tile, from the first-level cache, and gives
/// the number of multiply-adds. They are overwritten, so that the compiler must do the work.
template <typename T>
Index run_at_peak(T (&values)[4096]) noexcept {
  using Steps = detail::TileDot<T>;
  using Operand = typename Steps::Operand;
  using Sum = typename Steps::Sum;
  // Enough independent sums to hide their latency, and few enough to stay in registers.
  constexpr bool is_roomy = detail::vector_registers >= 32 && sizeof(Sum) == sizeof(Operand);
  constexpr Index rows = is_roomy ? 4 : 5;
  constexpr Index columns = is_roomy ? 4 : 2;
  constexpr Index steps = 8;
  constexpr Index turns = 1024;

  Operand operands[steps * (rows + columns)];
  for (Index i = 0; i < std::ssize(operands); ++i) operands[i] = Steps::load(values + i * 32);
  Sum sums[rows * columns]{};
  for (Index turn = 0; turn < turns * steps; ++turn) {
    const Operand* const at = operands + turn % steps * (rows + columns);
    WINDROW_UNROLLED
    for (Index i = 0; i < rows * columns; ++i)
      sums[i] = Steps::accumulate(sums[i], at[columns + i / columns], at[i % columns]);
  }
  WINDROW_UNROLLED
  for (Index i = 0; i < rows * columns; ++i) {
    const Sum sum = sums[i];
    __builtin_memcpy(values + i * 64, &sum, sizeof sum);
  }
  return turns * steps * rows * columns * Steps::depth;
}

}  // namespace WINDROW_ISA
}  // namespace windrow::tables
