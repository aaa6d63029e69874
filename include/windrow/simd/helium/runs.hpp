/// \file
/// Copies in a loop that masks its own tail.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
requires std::is_trivially_copyable_v<T> WINDROW_INLINE void copy_run(const T* from, Index count,
                                                                      T* to) noexcept {
  asm volatile(
      "wlstp.8 lr, %2, 2f\n"
      "1: vldrb.8 q0, [%0], #16\n"
      "vstrb.8 q0, [%1], #16\n"
      "letp lr, 1b\n"
      "2:"
      : "+&r"(from), "+&r"(to)
      : "r"(count * Index{sizeof(T)})
      : "lr", "d0", "d1", "memory");
}

WINDROW_INLINE void copy_runs(const std::int8_t* from, Index from_pitch, Index rows, Index count,
                              std::int8_t* to, Index to_pitch) noexcept {
  const Index covered = (count + 15) & -16;
  asm volatile(
      "1: dlstp.8 lr, %[count]\n"
      "2: vldrb.8 q0, [%[from]], #16\n"
      "vstrb.8 q0, [%[to]], #16\n"
      "letp lr, 2b\n"
      "add %[from], %[from_skip]\n"
      "add %[to], %[to_skip]\n"
      "subs %[rows], #1\n"
      "bne 1b"
      : [from] "+&r"(from), [to] "+&r"(to), [rows] "+&r"(rows)
      : [count] "r"(count), [from_skip] "r"(from_pitch - covered), [to_skip] "r"(to_pitch - covered)
      : "lr", "d0", "d1", "cc", "memory");
}

WINDROW_INLINE void fill_bytes(std::int8_t* to, Index count, std::int8_t value) noexcept {
  asm volatile(
      "vdup.8 q0, %2\n"
      "wlstp.8 lr, %1, 2f\n"
      "1: vstrb.8 q0, [%0], #16\n"
      "letp lr, 1b\n"
      "2:"
      : "+&r"(to)
      : "r"(count), "r"(value)
      : "lr", "d0", "d1", "memory");
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
