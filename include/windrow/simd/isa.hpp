/// \file
/// Picks the back end from the compiler's flags, without including it. `WINDROW_ISA` names the
/// inline namespace of all code that depends on the choice, so objects built with different flags
/// keep their own kernels. Defining `WINDROW_NO_SIMD` picks the scalar back end.
#pragma once

#if defined(WINDROW_NO_SIMD)
#define WINDROW_ISA scalar

#elif defined(__ARM_FEATURE_MVE) && (__ARM_FEATURE_MVE & 2)
#define WINDROW_ISA helium
#define WINDROW_SIMD_HELIUM

#elif defined(__ARM_FEATURE_SIMD32) && defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define WINDROW_ISA dsp
#define WINDROW_SIMD_DSP

#elif !__has_include(<xsimd/xsimd.hpp>)
#define WINDROW_ISA scalar

#elif defined(__aarch64__) && defined(__ARM_NEON)
#define WINDROW_ISA neon
#define WINDROW_SIMD_NEON

// On x86, `WINDROW_SIMD_X86` is the width of a vector in bits.
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512CD__)
#define WINDROW_ISA avx512
#define WINDROW_SIMD_X86 512

#elif defined(__AVX2__)
#define WINDROW_ISA avx2
#define WINDROW_SIMD_X86 256

#elif defined(__AVX__)
#define WINDROW_ISA avx
#define WINDROW_SIMD_X86 128

#elif defined(__SSE4_1__)
#define WINDROW_ISA sse4
#define WINDROW_SIMD_X86 128

#elif defined(__SSE2__)
#define WINDROW_ISA sse2
#define WINDROW_SIMD_X86 128

#else
#define WINDROW_ISA scalar
#endif

#if defined(WINDROW_SIMD_X86) || defined(WINDROW_SIMD_NEON)
#define WINDROW_SIMD_XSIMD
#elif !defined(WINDROW_SIMD_HELIUM)
#define WINDROW_SIMD_ONE_LANE
#endif

#define WINDROW_QUOTE_TOKEN(token) #token
#define WINDROW_QUOTE(macro) WINDROW_QUOTE_TOKEN(macro)

namespace windrow {
inline namespace WINDROW_ISA {

/// The back end that this file is compiled for: "scalar", "sse2", "sse4", "avx", "avx2", "avx512",
/// "neon", "dsp" or "helium".
inline constexpr const char* back_end = WINDROW_QUOTE(WINDROW_ISA);

}  // namespace WINDROW_ISA
}  // namespace windrow

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Whether the target has caches, and the stack and code space for tiles and specialised loops.
#if defined(WINDROW_SIMD_XSIMD)
inline constexpr bool is_application_core = true;
#else
inline constexpr bool is_application_core = false;
#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
