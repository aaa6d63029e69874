/// \file
/// Filters on Helium, in assembly, since they need every register. Each routine saves r4 to r11
/// itself, as a compiler may have reserved any of them.
#pragma once

#include <windrow/simd/packed_tiles.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

// `rescale` takes sums to results, less their zero point. `vrshl` sends halves up, so with `away`
// a negative value first loses 1. `enter` turns a count of steps into the address at which to begin
// a loop of eight.
#define WINDROW_WITH_MACROS(code)                                     \
  ".macro shift sums, exponents, spare, away                 \n"      \
  "  .if \\away                                              \n"      \
  "  vshr.s32     \\spare, \\sums, #31                       \n"      \
  "  vadd.i32     \\sums, \\sums, \\spare                    \n"      \
  "  .endif                                                  \n"      \
  "  vrshl.s32    \\sums, \\sums, \\exponents                \n"      \
  ".endm                                                     \n"      \
  ".macro rescale sums, multipliers, exponents, spare, away  \n"      \
  "  vqrdmulh.s32 \\sums, \\sums, \\multipliers              \n"      \
  "  shift        \\sums, \\exponents, \\spare, \\away       \n"      \
  ".endm                                                     \n"      \
  ".macro enter entry, steps, loop, step_bytes               \n"      \
  "  rsb    \\entry, \\steps, #0                             \n"      \
  "  and    \\entry, \\entry, #7                             \n"      \
  "  mov    lr, #\\step_bytes                                \n"      \
  "  adr    r12, \\loop                                      \n"      \
  "  mla    \\entry, \\entry, lr, r12                        \n"      \
  ".endm                                                     \n" code \
  "\n.purgem shift\n.purgem rescale\n.purgem enter"

#define WINDROW_CLOBBERS \
  "r1", "r2", "r3", "r12", "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "cc", "memory"
#define WINDROW_UPPER_VECTORS "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"

/// 14 instructions for 128 products. Only the eight even registers can hold sums.
template <>
WINDROW_NOINLINE inline void run_tiles<2>(const TileJob& job) noexcept {
  register const void* r0 asm("r0") = &job;
  asm volatile(WINDROW_WITH_MACROS(R"(
      push    {r4-r11, lr}
      ldm     r0, {r0, r2-r5, r8-r11}
      mov     r1, r11
      mov     r7, r3
      push    {r4, r9, r10}             @ 12: pitch, output's end, zero point
      push    {r0, r5, r8}              @ patch, away, second patch
      mov     r3, r0
      mov     r5, r8
      add     r11, r0, r2, lsl #4
      enter   r9, r2, 2f, 56

  1:  ldm     r1, {r0, r2, r4, r6}      @ For each group: both pixels' starts,
      ldm     r1!, {r8, r10, r12, lr}
      mov     pc, r9
      .balign 4
  2:  .rept   8                         @ the products,
      vldrb.8 q0, [r3], #16
      vldrb.8 q2, [r1], #16;  vmladava.s8 r0, q0, q2
      vldrb.8 q1, [r5], #16;  vmladava.s8 r8, q1, q2
      vldrb.8 q3, [r1], #16;  vmladava.s8 r2, q0, q3;  vmladava.s8 r10, q1, q3
      vldrb.8 q2, [r1], #16;  vmladava.s8 r4, q0, q2;  vmladava.s8 r12, q1, q2
      vldrb.8 q3, [r1], #16;  vmladava.s8 r6, q0, q3;  vmladava.s8 lr, q1, q3
      .endr
      cmp     r3, r11
      bne     2b

      vmov    d0, r0, r2;   vmov d1, r4, r6     @ and the results.
      vmov    d2, r8, r10;  vmov d3, r12, lr
      ldm     sp, {r3-r6, r8, r10}
      vldrw.32 q2, [r1], #16
      vldrw.32 q3, [r1], #16
      cbz     r4, 30f
      .irp    away, 1, 0
  3\away:
      vqrdmulh.s32 q0, q0, q2
      rescale q1, q2, q3, q2, \away
      shift   q0, q3, q2, \away
      vqmovnb.s32 q0, q0;   vqmovnt.s32 q0, q1
      vqadd.s16   q0, q0, r10
      vqmovnb.s16 q0, q0
      vshr.u32    q1, q0, #16
      add     r6, r7
      vstrb.32 q0, [r7], #4
      vstrb.32 q1, [r6]
      cmp     r7, r8
      bne     1b
      .if \away
      b       4f
      .endif
      .endr
  4:  add     sp, #24
      pop     {r4-r11, lr}
  )")
               : "+r"(r0)
               :
               : WINDROW_CLOBBERS);
}

/// 9 instructions for 64 products.
template <>
WINDROW_NOINLINE inline void run_tiles<1>(const TileJob& job) noexcept {
  register const void* r0 asm("r0") = &job;
  asm volatile(WINDROW_WITH_MACROS(R"(
      push    {r4-r11, lr}
      ldm     r0, {r0, r2-r5, r8-r11}   @ r9: output's end, r10: zero point
      mov     r1, r11
      mov     r7, r3
      mov     r8, r0
      add     r11, r0, r2, lsl #4
      enter   r5, r2, 2f, 36

  1:  ldm     r1!, {r0, r2, r4, r6}
      mov     r3, r8
      mov     pc, r5
      .balign 4
  2:  .rept   8
      vldrb.8 q0, [r3], #16
      vldrb.8 q1, [r1], #16;  vmladava.s8 r0, q0, q1
      vldrb.8 q2, [r1], #16;  vmladava.s8 r2, q0, q2
      vldrb.8 q1, [r1], #16;  vmladava.s8 r4, q0, q1
      vldrb.8 q2, [r1], #16;  vmladava.s8 r6, q0, q2
      .endr
      cmp     r3, r11
      bne     2b

      vmov    d0, r0, r2;   vmov d1, r4, r6
      vldrw.32 q2, [r1], #16
      vldrw.32 q3, [r1], #16
      rescale q0, q2, q3, q1, 1
      vqmovnb.s32 q0, q0
      vqadd.s16   q0, q0, r10
      vqmovnb.s16 q0, q0
      vstrb.32 q0, [r7], #4
      cmp     r7, r9
      bne     1b
      pop     {r4-r11, lr}
  )")
               : "+r"(r0)
               :
               : WINDROW_CLOBBERS);
}

/// Two taps' products are added as halfwords, and only then widened. Sixteen lanes keep their even
/// channels in q0 and q1, and their odd ones in q2 and q3; eight lanes have only q0 and q1.
template <Index lanes>
WINDROW_NOINLINE void run_taps(const TapJob& job) noexcept {
  register const void* r0 asm("r0") = &job;
  asm volatile(WINDROW_WITH_MACROS(R"(
  .macro multiply at, even, odd
      .if %c1 == 16
      vldrb.8 q4, [\at];      vldrb.8 q5, [r6], #16
      vmullb.s8 \even, q4, q5;  vmullt.s8 \odd, q4, q5
      .else
      vldrb.s16 q4, [\at];    vldrb.s16 q5, [r6], #8
      vmul.i16 \even, q4, q5
      .endif
  .endm
  .macro widen products, bottom, top
      vmovlb.s16 q4, \products;  vadd.i32 \bottom, \bottom, q4
      vmovlt.s16 q5, \products;  vadd.i32 \top, \top, q5
  .endm
  .macro finish bottom, top, away
      vldrw.32 q4, [r6], #16;  vldrw.32 q5, [r6], #16;  rescale \bottom, q4, q5, q4, \away
      vldrw.32 q4, [r6], #16;  vldrw.32 q5, [r6], #16;  rescale \top, q4, q5, q4, \away
      vqmovnb.s32 \bottom, \bottom;  vqmovnt.s32 \bottom, \top
      vqadd.s16   \bottom, \bottom, r11
  .endm

      push    {r4-r11, lr}
      ldm     r0, {r1-r11}              @ r3: output, r5: input, r6: records, r10: pixels
      push    {r6}
      push    {r7-r9}                   @ width, input's skip, output's skip, records
      add     r12, r3, r7               @ the pixel's end
      mov     r7, r1                    @ away
      mov     r8, r2                    @ pairs
      add     r9, r4, #4                @ their offsets
      ldr     r4, [r4]                  @ the first tap's

  1:  vldrw.32 q0, [r6], #16;  vldrw.32 q1, [r6], #16     @ For each group: the starts,
      .if %c1 == 16
      vldrw.32 q2, [r6], #16;  vldrw.32 q3, [r6], #16
      .endif
      adds    r0, r5, r4                @ the first tap,
      multiply r0, q6, q7
      widen   q6, q0, q1
      .if %c1 == 16
      widen   q7, q2, q3
      .endif
      mov     r2, r9
      dls     lr, r8
  2:  ldrd    r0, r1, [r2], #8          @ and the pairs of taps.
      add     r0, r5;  add r1, r5
      multiply r0, q6, q7
      .if %c1 == 16
      vldrb.8 q4, [r1]
      vldrb.8 q5, [r6];       vmullb.s8 q5, q4, q5;  vadd.i16 q6, q6, q5
      vldrb.8 q5, [r6], #16;  vmullt.s8 q5, q4, q5;  vadd.i16 q7, q7, q5
      widen   q7, q2, q3
      .else
      multiply r1, q7, q7
      vadd.i16 q6, q6, q7
      .endif
      widen   q6, q0, q1
      le      lr, 2b

      adds    r5, #%c1
      cbnz    r7, 31f
      .irp    away, 0, 1
  3\away:
      finish  q0, q1, \away
      vqmovnb.s16 q0, q0
      .if %c1 == 16
      finish  q2, q3, \away
      vqmovnt.s16 q0, q2
      vstrb.8 q0, [r3], #16
      .else
      vstrb.16 q0, [r3], #8
      .endif
      cmp     r3, r12
      bne     1b
      b       4f
      .endr

  4:  ldm     sp, {r0-r2, r6}           @ On to the next pixel.
      add     r5, r1
      add     r3, r2
      add     r12, r3, r0
      subs    r10, #1
      bne     1b
      add     sp, #16
      pop     {r4-r11, lr}
  .purgem multiply;  .purgem widen;  .purgem finish
  )")
               : "+r"(r0)
               : "i"(lanes)
               : WINDROW_CLOBBERS, WINDROW_UPPER_VECTORS);
}

#undef WINDROW_WITH_MACROS
#undef WINDROW_CLOBBERS
#undef WINDROW_UPPER_VECTORS

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
