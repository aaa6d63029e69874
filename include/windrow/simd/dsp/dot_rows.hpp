/// \file
/// Dot products of bytes, in assembly: they need every register, which the compilers do not manage
/// without spills. The assembly saves r4 to r11 itself, since a compiler may have reserved any of
/// them.
#pragma once

#include <windrow/simd/dot_rows.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Each word of bytes becomes two pairs of halfwords, and each pair takes one instruction.
WINDROW_NOINLINE inline void dot_words(const DotRows<std::int8_t>& job) noexcept {
  register const void* r0 asm("r0") = &job;
  asm volatile(R"(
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
      pop     {r4-r11, lr}
  )"
               : "+r"(r0)
               :
               : "r1", "r2", "r3", "r12", "cc", "memory");
}

WINDROW_INLINE void dot_rows(const DotRows<std::int8_t>& job) noexcept {
#ifdef WINDROW_SIMD_ALIGNED_WORDS
  auto bits = static_cast<std::uintptr_t>(job.depth) | reinterpret_cast<std::uintptr_t>(job.rows);
  for (const std::int8_t* column : job.columns) bits |= reinterpret_cast<std::uintptr_t>(column);
  if (bits % 4 != 0) return dot_rows<std::int8_t>(job);
#endif
  dot_words(job);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
