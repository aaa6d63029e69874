/// \file
/// Filters on the DSP extension, in assembly, since they need every register. Each routine saves r4
/// to r11 itself, as a compiler may have reserved any of them. Its loop is unrolled, and entered at
/// the step that leaves whole turns.
///
/// A halfword of weights holds two filters, as `256 * high + low`. So `smlad` on it sums
/// `256 * high_sum + low_sum`, and after one `sxtb16` it sums `low_sum`: a word of weights serves
/// eight products for each pixel.
#pragma once

#include <windrow/simd/packed_tiles.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

// `rescale` takes 256 times a sum to its result. With `away`, the flags must have that sum's sign.
// `enter` turns a count of steps into the address at which to begin a loop of `turn` steps.
#define WINDROW_WITH_MACROS(code)                                \
  ".macro rescale sum, multiplier, addend, shift, away  \n"      \
  "  smmla  \\sum, \\sum, \\multiplier, \\addend        \n"      \
  "  .if \\away                                         \n"      \
  "  it     mi                                          \n"      \
  "  submi  \\sum, \\sum, #128                          \n"      \
  "  .endif                                             \n"      \
  "  asr    \\sum, \\sum, \\shift                       \n"      \
  "  ssat   \\sum, #8, \\sum                            \n"      \
  ".endm                                                \n"      \
  ".macro enter steps, loop, turn, step_bytes           \n"      \
  "  rsb    \\steps, \\steps, #0                        \n"      \
  "  and    \\steps, \\steps, #\\turn - 1               \n"      \
  "  mov    lr, #\\step_bytes                           \n"      \
  "  adr    r12, \\loop                                 \n"      \
  "  mla    \\steps, \\steps, lr, r12                   \n"      \
  "  orr    \\steps, \\steps, #1                        \n"      \
  ".endm                                                \n" code \
  "\n.purgem rescale\n.purgem enter"

/// 12 instructions for 16 products.
template <>
WINDROW_NOINLINE inline void run_tiles<2>(const TileJob& job) noexcept {
  register const void* r0 asm("r0") = &job;
  asm volatile(WINDROW_WITH_MACROS(R"(
  .macro finish first, second, away
      ldm     r0!, {r2, r3, r12}
      .if \away
      cmp     \second, #0
      .endif
      rescale \second, r2, r3, r12, \away
      strb    \second, [r1, lr]
      .if \away
      cmp     \first, #0
      .endif
      rescale \first, r2, r3, r12, \away
      strb    \first, [r1], #1
  .endm

      push    {r4-r11, lr}
      ldm     r0, {r1-r9}
      mov     r0, r9
      add     r6, r1, r2, lsl #4
      enter   r2, 2f, 8, 96
      push    {r1-r7}                   @ patch, entry, output, pitch, away, patch's end, output's end

  1:  ldm     r0, {r4-r7}               @ For each group: both pixels' starts,
      ldm     r0!, {r8-r11}
      ldm     sp, {r1, pc}
      .balign 4
  2:  .rept   16                        @ the products,
      ldrd    r2, r3, [r1], #8
      ldrd    r12, lr, [r0], #8
      smlad   r4, r2, r12, r4;  smlad r8, r3, r12, r8
      smlad   r6, r2, lr, r6;   smlad r10, r3, lr, r10
      sxtb16  r12, r12;         sxtb16 lr, lr
      smlad   r5, r2, r12, r5;  smlad r9, r3, r12, r9
      smlad   r7, r2, lr, r7;   smlad r11, r3, lr, r11
      .endr
      ldrd    r2, r3, [sp, #16]
      cmp     r1, r3
      bne     2b

      sub     r4, r5;   lsl r5, #8      @ and 256 times each sum.
      sub     r6, r7;   lsl r7, #8
      sub     r8, r9;   lsl r9, #8
      sub     r10, r11; lsl r11, #8
      ldrd    r1, lr, [sp, #8]
      cbz     r2, 30f
      b       31f
      .irp    away, 0, 1
  3\away:
      finish  r4, r8, \away
      finish  r5, r9, \away
      finish  r6, r10, \away
      finish  r7, r11, \away
      str     r1, [sp, #8]
      ldr     r2, [sp, #24]
      cmp     r1, r2
      bne     1b
      b       4f
      .endr
  4:  add     sp, #28
      pop     {r4-r11, lr}
  .purgem finish
  )")
               : "+r"(r0)
               :
               : "r1", "r2", "r3", "r12", "cc", "memory");
}

/// 16 instructions for 16 products, on a patch of plain bytes.
template <>
WINDROW_NOINLINE inline void run_tiles<1>(const TileJob& job) noexcept {
  register const void* r0 asm("r0") = &job;
  asm volatile(WINDROW_WITH_MACROS(R"(
      push    {r4-r11, lr}
      ldm     r0, {r1-r9}
      mov     r0, r9
      add     r6, r1, r2, lsl #2
      enter   r2, 2f, 8, 64
      push    {r1, r2, r7}              @ patch, entry, output's end
      mov     r12, r6
      mov     lr, r3

  1:  ldm     r0!, {r4-r7}
      ldm     sp, {r1, pc}
      .balign 4
  2:  .rept   8
      ldr     r3, [r1], #4
      ldm     r0!, {r8-r11}
      sxtb16  r2, r3;           sxtb16 r3, r3, ror #8
      smlad   r4, r2, r8, r4;   smlad r6, r2, r9, r6
      smlad   r4, r3, r10, r4;  smlad r6, r3, r11, r6
      sxtb16  r8, r8;           sxtb16 r9, r9
      sxtb16  r10, r10;         sxtb16 r11, r11
      smlad   r5, r2, r8, r5;   smlad r7, r2, r9, r7
      smlad   r5, r3, r10, r5;  smlad r7, r3, r11, r7
      .endr
      cmp     r1, r12
      bne     2b

      ldm     r0!, {r1-r3, r8-r10}
      subs    r4, r5;   rescale r4, r1, r2, r3, 1
      lsls    r5, #8;   rescale r5, r8, r9, r10, 1
      ldm     r0!, {r1-r3, r8-r10}
      subs    r6, r7;   rescale r6, r1, r2, r3, 1
      lsls    r7, #8;   rescale r7, r8, r9, r10, 1
      .irp    sum, r4, r5, r6, r7
      strb    \sum, [lr], #1
      .endr
      ldr     r1, [sp, #8]
      cmp     r1, lr
      bne     1b
      add     sp, #12
      pop     {r4-r11, lr}
  )")
               : "+r"(r0)
               :
               : "r1", "r2", "r3", "r12", "cc", "memory");
}

/// Elements 0 and 2 of each patch, and then elements 1 and 3 of each.
WINDROW_INLINE void widen_patches(const std::int8_t* first, const std::int8_t* second, Index steps,
                                  std::int8_t* to) noexcept {
  // Named, since without optimisation GCC cannot find four registers by itself.
  register const void* r0 asm("r0") = first;
  register const void* r1 asm("r1") = second;
  register Index r2 asm("r2") = steps;
  register void* r3 asm("r3") = to;
  asm volatile(R"(
      lsrs    r2, r2, #1
      bcs     2f
      subs    r2, #1
      .irp    entry, 1, 2
  \entry:
      ldr     r12, [r0], #4;        ldr lr, [r1], #4
      sxtb16  r4, r12;              sxtb16 r5, lr
      sxtb16  r12, r12, ror #8;     sxtb16 lr, lr, ror #8
      stm     r3!, {r4, r5, r12, lr}
      .endr
      subs    r2, #1
      bpl     1b
  )"
               : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3)
               :
               : "r4", "r5", "r12", "lr", "cc", "memory");
}

/// Two taps' words become four words of one channel each: 14 instructions for 8 products. The
/// weights are halfwords, and 256 times their value.
template <>
WINDROW_NOINLINE inline void run_taps<4>(const TapJob& job) noexcept {
  register const void* r0 asm("r0") = &job;
  asm volatile(WINDROW_WITH_MACROS(R"(
  .macro finish first, second, away
      ldm     r0!, {r2, r3, r8-r11}
      .if \away
      cmp     \first, #0
      .endif
      rescale \first, r2, r3, r8, \away
      strb    \first, [r12], #1
      .if \away
      cmp     \second, #0
      .endif
      rescale \second, r9, r10, r11, \away
      strb    \second, [r12], #1
  .endm

      push    {r4-r11, lr}
      ldm     r0, {r1-r10}
      push    {r6-r10}                  @ 28: records, width, input's skip, output's skip, pixels
      mov     r0, r6
      add     r8, r3, r7
      mov     r9, r5
      ldr     r5, [r4], #4
      mov     r6, r2
      enter   r6, 2f, 4, 56
      add     r2, r4, r2, lsl #3
      push    {r1-r6, r8}               @ away, offsets' end, output, offsets, first offset, entry,
      mov     r1, r9                    @ pixel's end

  1:  ldm     r0!, {r4-r11}             @ For each group: the starts and the first tap,
      ldrd    lr, r3, [sp, #12]
      ldr     r3, [r1, r3]
      sxtb16  r2, r3;           sxtb16 r3, r3, ror #8
      smlabb  r4, r2, r8, r4;   smlabb r5, r3, r9, r5
      smlatb  r6, r2, r10, r6;  smlatb r7, r3, r11, r7
      ldr     pc, [sp, #20]
      .balign 4
  2:  .rept   4                         @ and the pairs of taps.
      ldrd    r2, r3, [lr], #8
      ldr.w   r2, [r1, r2];             ldr.w r3, [r1, r3]
      ldm     r0!, {r8-r11}
      pkhbt   r12, r2, r3, lsl #16;     pkhtb r3, r3, r2, asr #16
      sxtb16  r2, r12;                  smlad r4, r2, r8, r4
      sxtb16  r2, r12, ror #8;          smlad r5, r2, r9, r5
      sxtb16  r2, r3;                   smlad r6, r2, r10, r6
      sxtb16  r2, r3, ror #8;           smlad r7, r2, r11, r7
      .endr
      ldm     sp, {r2, r3, r12}
      cmp     r3, lr
      bne     2b

      adds    r1, #4
      ldr     lr, [sp, #24]
      cbnz    r2, 31f
      .irp    away, 0, 1
  3\away:
      finish  r4, r5, \away
      finish  r6, r7, \away
      str     r12, [sp, #8]
      cmp     r12, lr
      bne     1b
      b       4f
      .endr

  4:  add     r0, sp, #28               @ On to the next pixel.
      ldm     r0, {r0, r2-r5}
      add     r1, r3
      add     r12, r4
      add     r2, r12
      subs    r5, #1
      str     r12, [sp, #8];  str r2, [sp, #24];  str r5, [sp, #44]
      bne     1b
      add     sp, #48
      pop     {r4-r11, lr}
  .purgem finish
  )")
               : "+r"(r0)
               :
               : "r1", "r2", "r3", "r12", "cc", "memory");
}

#undef WINDROW_WITH_MACROS

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
