/// \file
/// Picks the back end from the compiler's flags, without including it. Defining `WINDROW_NO_SIMD`
/// picks the scalar back end.
///
/// Kernels read none of the compiler's own macros. Each feature that it passes on as
/// `WINDROW_SIMD_...` is also part of `WINDROW_ISA`, the inline namespace of all code that depends
/// on the choice. So objects built with different flags keep their own kernels.
#pragma once

// Emscripten defines these macros too, where it emulates their intrinsics.
#if !defined(WINDROW_NO_SIMD) && !defined(__wasm__) && (defined(__SSE2__) || defined(__ARM_NEON))
#if __has_include(<xsimd/config/xsimd_config.hpp>)
#include <xsimd/config/xsimd_config.hpp>
#endif
#if defined(XSIMD_VERSION_MAJOR) && XSIMD_VERSION_MAJOR >= 8
#define WINDROW_SIMD_XSIMD
#else
#pragma message( \
    "windrow: without xsimd 8 or later, kernels are scalar (WINDROW_NO_SIMD silences this)")
#endif
#endif

#if defined(WINDROW_NO_SIMD)
#define WINDROW_BACK_END scalar

#elif defined(__ARM_FEATURE_MVE) && (__ARM_FEATURE_MVE & 2)
#define WINDROW_BACK_END helium
#define WINDROW_SIMD_HELIUM

#elif defined(__ARM_FEATURE_SIMD32) && defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define WINDROW_BACK_END dsp
#define WINDROW_SIMD_DSP

#elif defined(__wasm_simd128__) && __clang_major__ >= 19
#define WINDROW_BACK_END wasm
#define WINDROW_SIMD_WASM
#define WINDROW_SIMD_BUILTIN

#elif defined(__riscv_v) && defined(__clang__) && __clang_major__ >= 19
#define WINDROW_BACK_END rvv
#define WINDROW_SIMD_RVV
#define WINDROW_SIMD_BUILTIN

#elif !defined(WINDROW_SIMD_XSIMD)
#define WINDROW_BACK_END scalar

#elif defined(__aarch64__)
#define WINDROW_BACK_END neon
#define WINDROW_SIMD_NEON
#define WINDROW_XSIMD_ARCHITECTURE neon64

#elif defined(__ARM_NEON)
#define WINDROW_BACK_END neon
#define WINDROW_SIMD_NEON
#define WINDROW_SIMD_ARMV7
#define WINDROW_XSIMD_ARCHITECTURE neon

// On x86, `WINDROW_SIMD_X86` is the width of a vector in bits.
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512CD__)
#define WINDROW_BACK_END avx512
#define WINDROW_SIMD_X86 512
#define WINDROW_XSIMD_ARCHITECTURE avx512bw

#elif defined(__AVX2__)
#define WINDROW_BACK_END avx2
#define WINDROW_SIMD_X86 256
#define WINDROW_XSIMD_ARCHITECTURE avx2

#elif defined(__AVX__)
#define WINDROW_BACK_END avx
#define WINDROW_SIMD_X86 128
#define WINDROW_XSIMD_ARCHITECTURE sse4_1

#elif defined(__SSE4_1__)
#define WINDROW_BACK_END sse4
#define WINDROW_SIMD_X86 128
#define WINDROW_XSIMD_ARCHITECTURE sse4_1

#else
#define WINDROW_BACK_END sse2
#define WINDROW_SIMD_X86 128
#define WINDROW_XSIMD_ARCHITECTURE sse2
#endif

// The back end's name already tells these two.
#if defined(WINDROW_SIMD_X86) && defined(__SSE4_1__)
#define WINDROW_SIMD_SSE4
#endif
#if defined(WINDROW_SIMD_X86) && defined(__AVX__)
#define WINDROW_SIMD_AVX
#endif

// The features that a back end may have or lack.

#if defined(__FMA__) || defined(__AVX512F__) || defined(__FP_FAST_FMAF)
#define WINDROW_SIMD_FMA
#define WINDROW_TAG_FMA _fma
#else
#define WINDROW_TAG_FMA
#endif

#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512 && defined(__AVX512VL__)
#define WINDROW_SIMD_AVX512_VL
#define WINDROW_TAG_VL _vl
#else
#define WINDROW_TAG_VL
#endif

#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512 && defined(__AVX512VBMI__)
#define WINDROW_SIMD_AVX512_VBMI
#define WINDROW_TAG_VBMI _vbmi
#else
#define WINDROW_TAG_VBMI
#endif

#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512 && defined(__AVX512VNNI__)
#define WINDROW_SIMD_AVX512_VNNI
#define WINDROW_TAG_DOT _vnni
#elif defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 256 && defined(__AVXVNNI__)
#define WINDROW_SIMD_AVX_VNNI
#define WINDROW_TAG_DOT _vnni
#elif defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 256 && defined(__AVX512VNNI__) && \
    defined(__AVX512VL__)
// The same code in AVX-512's encoding, for testing it where AVX-VNNI is missing.
#define WINDROW_SIMD_AVX_VNNI
#define WINDROW_SIMD_EVEX_VNNI
#define WINDROW_TAG_DOT _evex_vnni
#elif defined(WINDROW_SIMD_NEON) && defined(__aarch64__) && defined(__ARM_FEATURE_DOTPROD)
#define WINDROW_SIMD_NEON_DOT
#define WINDROW_TAG_DOT _dot
#else
#define WINDROW_TAG_DOT
#endif

#if defined(WINDROW_SIMD_DSP) && !defined(__ARM_FEATURE_UNALIGNED)
#define WINDROW_SIMD_ALIGNED_WORDS
#define WINDROW_TAG_ALIGNED _aligned
#else
#define WINDROW_TAG_ALIGNED
#endif

#define WINDROW_JOIN_TOKENS(base, a, b, c, d, e) isa_##base##a##b##c##d##e
#define WINDROW_JOIN(...) WINDROW_JOIN_TOKENS(__VA_ARGS__)

/// Such as `isa_sse2`, `isa_avx2_fma` or `isa_avx512_fma_vl_vbmi_vnni`.
#define WINDROW_ISA                                                                 \
  WINDROW_JOIN(WINDROW_BACK_END, WINDROW_TAG_FMA, WINDROW_TAG_VL, WINDROW_TAG_VBMI, \
               WINDROW_TAG_DOT, WINDROW_TAG_ALIGNED)

#define WINDROW_QUOTE_TOKEN(token) #token
#define WINDROW_QUOTE(macro) WINDROW_QUOTE_TOKEN(macro)

namespace windrow {
inline namespace WINDROW_ISA {

/// The back end that this file is compiled for: "scalar", "sse2", "sse4", "avx", "avx2", "avx512",
/// "neon", "wasm", "rvv", "dsp" or "helium".
inline constexpr const char* back_end = WINDROW_QUOTE(WINDROW_BACK_END);

}  // namespace WINDROW_ISA

// `windrow::avx2` and the like name the back end, whatever its features.
namespace WINDROW_BACK_END = WINDROW_ISA;

namespace ops {
inline namespace WINDROW_ISA {}
namespace WINDROW_BACK_END = WINDROW_ISA;
}  // namespace ops

}  // namespace windrow
