/// \file
/// Which CPU features a file's compiler flags let it use, and whether this CPU has them.
#pragma once

#include <windrow/core/config.hpp>
#include <windrow/core/standard.hpp>
#include <windrow/simd/isa.hpp>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace windrow {
namespace detail {

/// One bit of one of the words in which the CPU or the system reports features.
struct CpuFeature {
  const char* name;
  const char* macro;  // What the compiler's macro for it expands to.
  int report;
  int position;

  [[nodiscard]] constexpr bool is_used() const noexcept { return *macro == '1'; }
};

// The lists have each feature that kernels use, or that a compiler may use unasked. They are not
// inline, since each file has its own. `__builtin_cpu_supports` knows too few of them in Clang 14.

#if defined(__x86_64__) || defined(__i386__)

enum CpuReport { Leaf1Ecx, Leaf7Ebx, Leaf7Ecx, Leaf7Edx, Leaf7Sub1Eax, ExtendedEcx, SavedState };

constexpr CpuFeature cpu_features[]{
    {"SSE3", WINDROW_QUOTE(__SSE3__), Leaf1Ecx, 0},
    {"SSSE3", WINDROW_QUOTE(__SSSE3__), Leaf1Ecx, 9},
    {"SSE4.1", WINDROW_QUOTE(__SSE4_1__), Leaf1Ecx, 19},
    {"SSE4.2", WINDROW_QUOTE(__SSE4_2__), Leaf1Ecx, 20},
    {"POPCNT", WINDROW_QUOTE(__POPCNT__), Leaf1Ecx, 23},
    {"AVX", WINDROW_QUOTE(__AVX__), Leaf1Ecx, 28},
    {"the system's support for AVX", WINDROW_QUOTE(__AVX__), SavedState, 2},
    {"AVX2", WINDROW_QUOTE(__AVX2__), Leaf7Ebx, 5},
    {"FMA", WINDROW_QUOTE(__FMA__), Leaf1Ecx, 12},
    {"F16C", WINDROW_QUOTE(__F16C__), Leaf1Ecx, 29},
    {"MOVBE", WINDROW_QUOTE(__MOVBE__), Leaf1Ecx, 22},
    {"LZCNT", WINDROW_QUOTE(__LZCNT__), ExtendedEcx, 5},
    {"BMI", WINDROW_QUOTE(__BMI__), Leaf7Ebx, 3},
    {"BMI2", WINDROW_QUOTE(__BMI2__), Leaf7Ebx, 8},
    {"GFNI", WINDROW_QUOTE(__GFNI__), Leaf7Ecx, 8},
    {"AVX-VNNI", WINDROW_QUOTE(__AVXVNNI__), Leaf7Sub1Eax, 4},
    {"AVX-512", WINDROW_QUOTE(__AVX512F__), Leaf7Ebx, 16},
    {"the system's support for AVX-512", WINDROW_QUOTE(__AVX512F__), SavedState, 7},
    {"AVX-512 CD", WINDROW_QUOTE(__AVX512CD__), Leaf7Ebx, 28},
    {"AVX-512 DQ", WINDROW_QUOTE(__AVX512DQ__), Leaf7Ebx, 17},
    {"AVX-512 BW", WINDROW_QUOTE(__AVX512BW__), Leaf7Ebx, 30},
    {"AVX-512 VL", WINDROW_QUOTE(__AVX512VL__), Leaf7Ebx, 31},
    {"AVX-512 IFMA", WINDROW_QUOTE(__AVX512IFMA__), Leaf7Ebx, 21},
    {"AVX-512 VNNI", WINDROW_QUOTE(__AVX512VNNI__), Leaf7Ecx, 11},
    {"AVX-512 VBMI", WINDROW_QUOTE(__AVX512VBMI__), Leaf7Ecx, 1},
    {"AVX-512 VBMI2", WINDROW_QUOTE(__AVX512VBMI2__), Leaf7Ecx, 6},
    {"AVX-512 BITALG", WINDROW_QUOTE(__AVX512BITALG__), Leaf7Ecx, 12},
    {"AVX-512 VPOPCNTDQ", WINDROW_QUOTE(__AVX512VPOPCNTDQ__), Leaf7Ecx, 14},
    {"AVX-512 BF16", WINDROW_QUOTE(__AVX512BF16__), Leaf7Sub1Eax, 5},
    {"AVX-512 FP16", WINDROW_QUOTE(__AVX512FP16__), Leaf7Edx, 23}};

/// The answers are kept, since each question may take a virtual machine many microseconds.
class CpuReports {
 public:
  CpuReports() noexcept {
    unsigned other = 0;
    unsigned subleaves = 0;
    __get_cpuid(1, &other, &other, &words_[Leaf1Ecx], &other);
    __get_cpuid(0x80000001, &other, &other, &words_[ExtendedEcx], &other);
    __get_cpuid_count(7, 0, &subleaves, &words_[Leaf7Ebx], &words_[Leaf7Ecx], &words_[Leaf7Edx]);
    if (subleaves > 0) __get_cpuid_count(7, 1, &words_[Leaf7Sub1Eax], &other, &other, &other);
    if ((words_[Leaf1Ecx] & bit_OSXSAVE) != 0)
      asm volatile("xgetbv" : "=a"(words_[SavedState]), "=d"(other) : "c"(0));
  }

  std::uint64_t operator[](int report) const noexcept { return words_[report]; }

 private:
  unsigned words_[SavedState + 1]{};
};

#else

constexpr CpuFeature cpu_features[]{
    {"NEON's dot product", WINDROW_QUOTE(__ARM_FEATURE_DOTPROD), 0, 20},
    {"CRC32", WINDROW_QUOTE(__ARM_FEATURE_CRC32), 0, 7},
    {"LSE", WINDROW_QUOTE(__ARM_FEATURE_ATOMICS), 0, 8},
    {"FP16", WINDROW_QUOTE(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC), 0, 10},
    {"RDM", WINDROW_QUOTE(__ARM_FEATURE_QRDMX), 0, 12},
    {"SHA3", WINDROW_QUOTE(__ARM_FEATURE_SHA3), 0, 17},
    {"SVE", WINDROW_QUOTE(__ARM_FEATURE_SVE), 0, 22},
    {"SVE2", WINDROW_QUOTE(__ARM_FEATURE_SVE2), 1, 1},
    {"I8MM", WINDROW_QUOTE(__ARM_FEATURE_MATMUL_INT8), 1, 13},
    {"BF16", WINDROW_QUOTE(__ARM_FEATURE_BF16_VECTOR_ARITHMETIC), 1, 14}};

/// Only Linux is asked. Elsewhere, every feature counts as missing.
struct CpuReports {
  std::uint64_t operator[]([[maybe_unused]] int report) const noexcept {
#if defined(__aarch64__) && defined(__linux__)
    return getauxval(report == 0 ? AT_HWCAP : AT_HWCAP2);
#else
    return 0;
#endif
  }
};

#endif

}  // namespace detail

/// What code that was compiled with some flags asks of a CPU.
struct InstructionSet {
  /// That of the `back_end`, or else "avx-vnni" or "neon-dot".
  const char* name;
  /// \cond
  std::span<const detail::CpuFeature> features;
  /// \endcond

  /// The name of a feature that is needed and that this CPU lacks, or null if the code can run.
  [[nodiscard]] const char* missing_feature() const noexcept {
    const detail::CpuReports reports;
    for (const detail::CpuFeature& feature : features)
      if (feature.is_used() && (reports[feature.report] >> feature.position & 1) == 0)
        return feature.name;
    return nullptr;
  }
};

/// That of the file that is being compiled.
constexpr InstructionSet this_instruction_set {
#if defined(WINDROW_SIMD_AVX_VNNI)
  "avx-vnni",
#elif defined(WINDROW_SIMD_NEON_DOT)
  "neon-dot",
#else
  back_end,
#endif
      detail::cpu_features
};

}  // namespace windrow
