/// \file
/// Dot products of bytes, in assembly: they need every register, which the compilers do not manage
/// without spills. The assembly saves r4 to r11 itself, since a compiler may have reserved any of
/// them.
#pragma once

#include <windrow/simd/dot_rows.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Sixteen products an instruction, in loops that mask their own tails. A row less its zero point
/// would not fit in bytes, so each sum starts from minus the zero point times its column's total.
WINDROW_NOINLINE inline void dot_rows(const DotRows<std::int8_t>& job) noexcept {
  register const void* r0 asm("r0") = &job;
  asm volatile(R"(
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
      pop     {r4-r11, lr}
  )"
               : "+r"(r0)
               :
               : "r1", "r2", "r3", "r12", "d0", "d1", "d2", "d3", "d4", "d5", "cc", "memory");
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
