#!/bin/sh
# Checks that add compiles to vector instructions, for each target whose compiler is installed. The
# compiler's own vectoriser is off, so they are the back end's; with WINDROW_NO_SIMD there are none.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A cross compiler does not look in /usr/include.
ln -s "${XSIMD_INCLUDE:-/usr/include}/xsimd" "$scratch/xsimd"

cat >"$scratch/probe.cpp" <<'END'
#include <windrow/kernels/add.hpp>
#include <windrow/tensor/tensor.hpp>
using namespace windrow;
void floats(Tensor<float, 100>& x, Tensor<float, 100>& y) { add(x, y, y); }
void bytes(Tensor<std::uint8_t, 100>& x, Tensor<std::uint8_t, 100>& y) {
  add(x, y, y, ConvertPolicy::Saturate);
}
bool quantized(Tensor<std::int8_t, 100>& x, const QuantizedAddOptions& options) {
  return add(x, x, x, options).ok();
}
END

passed=0
failed=0

# check has|lacks 'PATTERN...' COMPILER FLAG...
check() {
  wanted=$1 patterns=$2
  shift 2
  command -v "$1" >/dev/null || return 0
  "$@" -std=c++20 -O2 -fno-tree-vectorize -I"$root/include" -isystem "$scratch" \
    -S "$scratch/probe.cpp" -o "$scratch/probe.s"
  for pattern in $patterns; do
    if grep -Eq "$pattern" "$scratch/probe.s"; then found=has; else found=lacks; fi
    if [ "$found" = "$wanted" ]; then
      passed=$((passed + 1))
    else
      failed=$((failed + 1))
      echo "$*: the code $found $pattern"
    fi
  done
}

check has 'addps paddusb pmaddwd' x86_64-linux-gnu-g++
check has 'vaddps.+ymm vpaddusb.+ymm vpmaddwd.+ymm' x86_64-linux-gnu-g++ -mavx2
check lacks 'addps paddusb pmaddwd' x86_64-linux-gnu-g++ -mavx2 -DWINDROW_NO_SIMD
check has 'fadd.+4s uqadd.+16b smlal.+4s' aarch64-linux-gnu-g++
check has 'uqadd8 ssat' arm-none-eabi-g++ -mcpu=cortex-m4
check has 'vadd.f32.q vqadd.u8 vmla.[si]32' arm-none-eabi-g++ -mcpu=cortex-m55 -mfloat-abi=hard

echo "$passed passed, $failed failed"
[ "$passed" -gt 0 ] && [ "$failed" -eq 0 ]
