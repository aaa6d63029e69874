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

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
