/// \file
/// What kernels may know about the machine when they size their tiles and blocks.
#pragma once

#include <windrow/core/config.hpp>
#include <windrow/simd/isa.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

#if (defined(WINDROW_SIMD_NEON) && !defined(WINDROW_SIMD_ARMV7)) || defined(WINDROW_SIMD_RVV) || \
    (defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512)
/// How many vectors a loop can keep at hand.
inline constexpr Index vector_registers = 32;
#elif defined(WINDROW_SIMD_X86) || defined(WINDROW_SIMD_ARMV7) || defined(WINDROW_SIMD_WASM)
inline constexpr Index vector_registers = 16;
#elif defined(WINDROW_SIMD_HELIUM)
inline constexpr Index vector_registers = 8;
#else
inline constexpr Index vector_registers = 12;
#endif

/// Whether the target has wide vectors, caches, and the stack and code space for tiles and
/// specialised loops.
inline constexpr bool is_application_core = vector_registers >= 16;

/// Whether `Floats` take subnormal numbers for zero.
#ifdef WINDROW_SIMD_ARMV7
inline constexpr bool flushes_subnormals = true;
#else
inline constexpr bool flushes_subnormals = false;
#endif

// Bytes that one core of any current application processor has, at least.
inline constexpr Index cache_line = 64;
inline constexpr Index first_level_cache = Index{32} << 10;
inline constexpr Index second_level_cache = Index{512} << 10;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
