/// \file
/// The products of 16x8, uint8 and int4 on the boards, where they are partly in assembly: every
/// tail, at odd addresses, against the definition.
#include <windrow/simd/halfword_dot.hpp>
#include <windrow/simd/lane_products.hpp>

#include "harness.hpp"

namespace {

using namespace windrow;

constexpr int longest = 40;
harness::Random generator;

template <typename W, std::size_t rows>
void check_dot(int low, int high, int bits) {
  for (int depth = 0; depth <= longest; ++depth) {
    std::int16_t inputs[2 * longest + 1];
    Byte bytes[2 * longest + 8]{};
    generator.fill(inputs, 2 * longest + 1);
    const std::int16_t* const row = inputs + generator.between(0, 1);
    const int first = generator.between(0, 3);
    std::int64_t wanted[rows]{};
    for (int k = 0; k < depth; ++k) {
      const int weight = k % 5 == 0 ? low : static_cast<int>(generator.between(low, high));
      for (int bit = 0, at = (first + k) * bits; bit < bits; ++bit, ++at)
        bytes[at / 8] |= static_cast<Byte>((weight >> bit & 1) << at % 8);
      for (int i = 0; i < int{rows}; ++i) wanted[i] += std::int64_t{row[i * depth + k]} * weight;
    }
    std::int64_t got[rows];
    detail::dot_halfwords<W, rows>(row, depth, bytes, first, got);
    for (std::size_t i = 0; i < rows; ++i)
      EXPECT(got[i] == wanted[i], bits, " bits, depth ", depth);
  }
}

template <typename W>
void check_dot(int low, int high, int bits) {
  check_dot<W, 1>(low, high, bits);
  check_dot<W, 2>(low, high, bits);
}

void check_lanes() {
  using Products = detail::Int16Products;
  constexpr Index width = Products::width;
  std::int16_t values[2 * width + 1];
  generator.fill(values, 2 * width + 1);
  detail::Ints sums[Products::parts];
  for (detail::Ints& sum : sums) sum = detail::splat<std::int32_t>(7);
  Products::accumulate(sums, Products{0}.inputs(values + 1), Products::weights(values + 1 + width));
  std::int32_t got[width];
  for (Index i = 0; i < Products::parts; ++i)
    detail::store_vector(got + i * width / Products::parts, sums[i]);
  for (Index i = 0; i < width; ++i) EXPECT(got[i] == 7 + values[1 + i] * values[1 + width + i], i);
}

}  // namespace

int firmware_main() {
  check_dot<detail::Nibble>(-8, 7, 4);
  check_dot<std::int8_t>(-128, 127, 8);
  check_dot<std::uint8_t>(0, 255, 8);
  check_dot<std::int16_t>(-32768, 32767, 16);
  for (int round = 0; round < 20; ++round) check_lanes();
  return harness::finish();
}
