/// \file
/// The dot products of a few rows with a few columns, each of which lies dense in memory.
#pragma once

#include <windrow/simd/dot.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr Index dot_columns = max_of<Index>(lanes<float>, 4);

/// `sums[r][c]` becomes the sum over `k` of `(rows[r][k] - zero_point) * columns[c][k]`. The
/// routines in assembly rely on the order of these members.
template <typename T>
struct DotRows {
  const T* rows;
  Index depth;
  SumLane<T>* sums;
  Index count;  ///< Of rows; at least 1.
  std::int32_t zero_point;
  const T* columns[dot_columns];
  const T* columns_end;  ///< All from a column's start to here may be read.
};

/// The first `count` elements at `from`, as an operand. Reads nothing from `end` on.
template <typename T>
WINDROW_INLINE auto load_tail(const T* from, Index count, const T* end, auto... offset) noexcept {
  using Steps = Dot<T>;
  T spare[Steps::depth];
  if (end - from < Steps::depth) {
    for (Index i = 0; i < Steps::depth; ++i) spare[i] = i < count ? from[i] : T{};
    from = spare;
  }
  return Steps::keep_first(Steps::load(from, offset...), count);
}

/// Asks for `bytes` from `base[offset]` on, which need not exist.
template <std::size_t bytes, typename T>
WINDROW_INLINE void prefetch_bytes(const T* base, Index offset) noexcept {
  const auto first =
      reinterpret_cast<std::uintptr_t>(base) + static_cast<std::uintptr_t>(offset) * sizeof(T);
  WINDROW_UNROLLED
  for (std::size_t line = 0; line < bytes; line += 64)
    __builtin_prefetch(reinterpret_cast<const void*>(first + line));  // NOLINT(*-int-to-ptr)
}

/// Does the first `length` elements of each row, a whole number of operands. `start(row, sums)`
/// gives the sums their first values.
template <typename T>
WINDROW_INLINE void dot_whole_steps(const DotRows<T>& job, Index length,
                                    const auto& start) noexcept {
  using Steps = Dot<T>;
  const auto zero_point = Steps::offset(job.zero_point);
  for (Index r = 0; r < job.count; ++r) {
    const T* const row = job.rows + r * job.depth;
    typename Steps::Sum sums[dot_columns];
    start(row, sums);
    for (Index k = 0; k < length; k += Steps::depth) {
      const auto a = Steps::load(row + k, zero_point);
      WINDROW_UNROLLED
      for (Index c = 0; c < dot_columns; ++c)
        sums[c] = Steps::accumulate(sums[c], a, Steps::load(job.columns[c] + k));
      // One row of floats waits for memory, and the hardware does not see that the columns' short
      // streams add up to a long one. So the next columns are asked for as fast as these are used.
      if constexpr (is_application_core && std::is_floating_point_v<T>)
        if (job.count == 1)
          prefetch_bytes<dot_columns * sizeof(Floats)>(job.columns[0],
                                                       (job.depth + k) * dot_columns);
    }
    Vector<SumLane<T>> vectors[dot_columns];
    WINDROW_UNROLLED
    for (Index c = 0; c < dot_columns; ++c) vectors[c] = Steps::to_lanes(sums[c]);
    WINDROW_UNROLLED
    for (Index c = 0; c < dot_columns; c += lanes<float>)
      store_vector(job.sums + r * dot_columns + c, lane_totals(vectors + c));
  }
}

template <typename T>
WINDROW_INLINE void dot_rows(const DotRows<T>& job) noexcept {
  using Steps = Dot<T>;
  const Index rest = job.depth % Steps::depth;
  const Index whole = job.depth - rest;
  if (rest == 0) {
    dot_whole_steps(job, whole, [](const T* /*row*/, auto* sums) {
      WINDROW_UNROLLED
      for (Index c = 0; c < dot_columns; ++c) sums[c] = Steps::zero();
    });
    return;
  }
  typename Steps::Operand tails[dot_columns];
  for (Index c = 0; c < dot_columns; ++c)
    tails[c] = load_tail(job.columns[c] + whole, rest, job.columns_end);
  dot_whole_steps(job, whole, [&](const T* row, auto* sums) {
    const auto a = load_tail(row + whole, rest, job.rows + job.count * job.depth,
                             Steps::offset(job.zero_point));
    WINDROW_UNROLLED
    for (Index c = 0; c < dot_columns; ++c) sums[c] = Steps::accumulate(Steps::zero(), a, tails[c]);
  });
}

// On Cortex-M these loops need every register, which the compilers do not manage without spills.
#if defined(WINDROW_SIMD_DSP)

/// Each word of bytes becomes two pairs of halfwords, and each pair takes one instruction.
[[gnu::naked]] inline void dot_rows(const DotRows<std::int8_t>& /*job*/) noexcept {
  asm(R"(
      push    {r4-r11, lr}
      ldm     r0, {r1-r4, r12}          @ rows, depth, sums, count, zero point
      add     r4, r3, r4, lsl #4
      adds    r0, #20
      push    {r0-r4}                   @ 0: columns, 4: row's end, 8: depth, 12: sums, 16: their end
      rsb     r12, r12, #0
      pkhbt   r12, r12, r12, lsl #16

  1:  ldr     r0, [sp]                  @ For each row, at r1:
      ldm     r0, {r8-r11}
      .irp    sum, r4, r5, r6, r7
      movs    \sum, #0
      .endr
      ldr     r0, [sp, #8]
      adds    r2, r1, r0
      str     r2, [sp, #4]
      ands    r3, r0, #3
      beq     3f

  2:  ldrsb   r2, [r1], #1              @ single bytes, until whole words are left;
      add     r2, r12
      ldrsb   lr, [r8], #1;   smlabb r4, r2, lr, r4
      ldrsb   lr, [r9], #1;   smlabb r5, r2, lr, r5
      ldrsb   lr, [r10], #1;  smlabb r6, r2, lr, r6
      ldrsb   lr, [r11], #1;  smlabb r7, r2, lr, r7
      subs    r3, #1
      bne     2b

  3:  lsrs    r0, r0, #3                @ then words, two to a turn.
      bcs     5f
      beq     6f
      .irp    entry, 4, 5
  \entry:
      ldr     r3, [r1], #4;   sxtab16 r2, r12, r3;  sxtab16 r3, r12, r3, ror #8
      ldr     r0, [r8], #4;   sxtb16 lr, r0;  sxtb16 r0, r0, ror #8
      smlad   r4, r2, lr, r4; smlad  r4, r3, r0, r4
      ldr     r0, [r9], #4;   sxtb16 lr, r0;  sxtb16 r0, r0, ror #8
      smlad   r5, r2, lr, r5; smlad  r5, r3, r0, r5
      ldr     r0, [r10], #4;  sxtb16 lr, r0;  sxtb16 r0, r0, ror #8
      smlad   r6, r2, lr, r6; smlad  r6, r3, r0, r6
      ldr     r0, [r11], #4;  sxtb16 lr, r0;  sxtb16 r0, r0, ror #8
      smlad   r7, r2, lr, r7; smlad  r7, r3, r0, r7
      .endr
      ldr     r0, [sp, #4]
      cmp     r0, r1
      bne     4b

  6:  ldrd    r0, r2, [sp, #12]
      stm     r0!, {r4-r7}
      str     r0, [sp, #12]
      cmp     r0, r2
      bne     1b
      add     sp, #20
      pop     {r4-r11, pc}
  )");
}

#elif defined(WINDROW_SIMD_HELIUM)

/// Sixteen products an instruction, in loops that mask their own tails. A row less its zero point
/// would not fit in bytes, so each sum starts from minus the zero point times its column's total.
[[gnu::naked]] inline void dot_rows(const DotRows<std::int8_t>& /*job*/) noexcept {
  asm(R"(
      push    {r4-r11, lr}
      add     r12, r0, #20
      ldm     r12, {r5, r7, r9, r11}    @ columns
      push    {r5, r7, r9, r11}
      ldm     r0, {r0-r3, r12}          @ rows, depth, sums, count, zero point
      rsb     r12, r12, #0

      .irp    sum, r4, r6, r8, r10
      mov     \sum, #0
      .endr
      wlstp.8 lr, r1, 2f
  1:  vldrb.8 q0, [r5], #16;   vaddva.s8 r4, q0
      vldrb.8 q1, [r7], #16;   vaddva.s8 r6, q1
      vldrb.8 q0, [r9], #16;   vaddva.s8 r8, q0
      vldrb.8 q1, [r11], #16;  vaddva.s8 r10, q1
      letp    lr, 1b
  2:  .irp    sum, r4, r6, r8, r10
      mul     \sum, \sum, r12
      .endr
      ldm     sp, {r5, r7, r9, r11}
      push    {r4-r11}

  3:  ldm     sp, {r4-r11}              @ For each row: the sums' starts, and the columns.
      mov     r12, r0
      wlstp.8 lr, r1, 5f
  4:  vldrb.8 q0, [r12], #16
      vldrb.8 q1, [r5], #16;   vmladava.s8 r4, q0, q1
      vldrb.8 q2, [r7], #16;   vmladava.s8 r6, q0, q2
      vldrb.8 q1, [r9], #16;   vmladava.s8 r8, q0, q1
      vldrb.8 q2, [r11], #16;  vmladava.s8 r10, q0, q2
      letp    lr, 4b
  5:  stm     r2!, {r4, r6, r8, r10}
      add     r0, r1
      subs    r3, #1
      bne     3b
      add     sp, #48
      pop     {r4-r11, pc}
  )");
}

#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
