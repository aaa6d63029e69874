#!/usr/bin/env bash
# Checks which back end and which namespace each set of flags picks, and what the compiler says.
set -uo pipefail
cd "$(dirname "$0")/../.." || exit
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
passed=0
failed=0

# picks BACK_END NAMESPACE NOTES COMPILER FLAG...  NOTES is how often xsimd must be asked for.
picks() {
  local said
  if said=$("${@:4}" -std=c++20 -Wall -Wextra -Werror -Iinclude -fsyntax-only -xc++ - 2>&1 <<<"
    #include <windrow/simd/target.hpp>
    #include <windrow/simd/isa.hpp>
    static_assert(__builtin_strcmp(windrow::back_end, \"$1\") == 0);
    using windrow::$1::back_end, windrow::$2::back_end;
    namespace released = windrow::ops::$1;") &&
    (($(grep -cE '(note|warning): .*without xsimd' <<<"$said") == $3)); then
    ((++passed))
  else
    ((++failed))
    printf 'FAIL %s\n%s\n' "$*" "$said"
  fi
}

mkdir -p "$work"/{current,7/xsimd/config}
ln -s /usr/include/xsimd "$work/current"
echo '#define XSIMD_VERSION_MAJOR 7' >"$work/7/xsimd/config/xsimd_config.hpp"

for compiler in g++ clang++; do
  picks sse2 isa_sse2 0 $compiler
  picks sse4 isa_sse4 0 $compiler -msse4.1
  picks avx isa_avx_fma 0 $compiler -mfma
  picks avx2 isa_avx2 0 $compiler -mavx2
  picks avx2 isa_avx2_fma 0 $compiler -mavx2 -mfma
  picks avx2 isa_avx2_fma_vnni 0 $compiler -march=alderlake
  picks avx512 isa_avx512_fma_vl 0 $compiler -march=skylake-avx512
  picks avx512 isa_avx512_fma_vl_vnni 0 $compiler -march=cascadelake
  picks avx512 isa_avx512_fma_vl_vbmi_vnni 0 $compiler -march=icelake-server
  picks scalar isa_scalar 1 $compiler -I"$work/7"
  picks scalar isa_scalar 0 $compiler -I"$work/7" -DWINDROW_NO_SIMD
done
picks neon isa_neon_fma 0 aarch64-linux-gnu-g++ -I"$work/current"
picks neon isa_neon_fma_dot 0 aarch64-linux-gnu-g++ -I"$work/current" -mcpu=cortex-a76
picks scalar isa_scalar 0 arm-none-eabi-g++ -mcpu=cortex-m0
picks dsp isa_dsp_fma 0 arm-none-eabi-g++ -mcpu=cortex-m4 -mfloat-abi=hard
picks helium isa_helium_fma 0 arm-none-eabi-g++ -mcpu=cortex-m55 -mfloat-abi=hard
# A compiler for bare metal stands for a host that lacks xsimd: it does not look in /usr/include.
picks scalar isa_scalar 1 arm-none-eabi-g++ -D__SSE2__
# As Emscripten's -msse2 and -mfpu=neon do.
picks wasm isa_wasm 0 clang++-19 --target=wasm32-wasi -msimd128 -D__SSE2__
picks wasm isa_wasm 0 clang++-19 --target=wasm32-wasi -msimd128 -D__ARM_NEON

echo "$passed passed, $failed failed"
((failed == 0))
