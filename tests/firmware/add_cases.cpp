/// \file
/// The edge cases of add and of the strided copy, on each board.
#include <windrow/kernels/add.hpp>

#include "../support/reference_sum.hpp"
#include "harness.hpp"

namespace {

using namespace windrow;

constexpr Index longest = 70;
harness::Random random_bits;

template <typename T>
harness::Guarded<T, sizeof(T) < 4 ? 256 : longest> buffers[3];

template <typename T>
TensorAccessor<T, Extents<dynamic>> random_row(int which, Index length, Index skew = 0) {
  T* const first = buffers<T>[which].reset(length, skew);
  random_bits.fill(first, length);
  return {first, length};
}

/// Every tail length, at changing alignments, with each policy and with a clamp.
template <typename Out, typename A = Out>
void check_plain_sums() {
  for (Index length = 0; length <= longest; ++length) {
    const auto a = random_row<A>(0, length, length % 4);
    const auto b = random_row<Out>(1, length, length % 3);
    const auto out = random_row<Out>(2, length, length % 5);
    for (const int mode : {0, 1, 2}) {
      const AddOptions options{mode == 1 ? ConvertPolicy::Saturate : ConvertPolicy::Wrap,
                               mode == 2 ? Activation::Relu6 : Activation::None};
      EXPECT(add(a, b, out, options));
      bool agrees = buffers<Out>[2].intact();
      for (Index i = 0; i < length; ++i) {
        using Wide = std::conditional_t<std::is_integral_v<Out>, std::int64_t, Out>;
        Wide sum = Wide{a.at(i)} + b.at(i);
        if (mode == 1) sum = detail::clamp<Wide>(sum, detail::lowest<Out>, detail::highest<Out>);
        sum = static_cast<Out>(sum);
        if (mode == 2) sum = sum < 0 ? 0 : sum > 6 ? 6 : sum;
        agrees = agrees && out.at(i) == sum;
      }
      EXPECT(agrees, "length ", length, " mode ", mode);
    }
  }
}

/// For bytes, all 65,536 pairs.
template <typename T>
void check_quantized_sums(float a_scale, float b_scale, float out_scale) {
  const QuantizedAddOptions options{{a_scale, random_bits.element<T>()},
                                    {b_scale, random_bits.element<T>()},
                                    {out_scale, random_bits.element<T>()}};
  const test::ReferenceSum<T, Quantization> reference{options.a, options.b, options.out};
  for (Index round = 0; round < 256; ++round) {
    const auto a = random_row<T>(0, 256, 1);
    const auto b = random_row<T>(1, 256);
    const auto out = random_row<T>(2, 256, 3);
    for (Index i = 0; i < 256 && sizeof(T) == 1; ++i) {
      a.at(i) = static_cast<T>(i);
      b.at(i) = static_cast<T>(i + round);
    }
    bool agrees = add(a, b, out, options).ok() && buffers<T>[2].intact();
    for (Index i = 0; i < 256; ++i) agrees = agrees && out.at(i) == reference(a.at(i), b.at(i));
    EXPECT(agrees, "round ", round);
  }
}

/// In place, with a reversed and broadcast second term.
void check_strided_sum() {
  const auto memory = random_row<float>(0, 3 * 19);
  const auto row = random_row<float>(1, 19);
  float expected[3 * 19];
  for (Index i = 0; i < 3 * 19; ++i) expected[i] = memory.at(i) + row.at(18 - i % 19);
  const TensorAccessor<float> x{memory.data(), Shape{3, 19}};
  const TensorAccessor<float, Strided<Extents<19>, Strides<-1>>> backwards{row.data() + 18};
  EXPECT(add(x, backwards, x));
  for (Index i = 0; i < 3 * 19; ++i) EXPECT(memory.at(i) == expected[i], i);
}

template <Index bytes>
void check_copies() {
  for (const Index stride : {-1, 0, 1, 2}) {
    for (Index length = 1; length <= 30; ++length) {
      const Byte* const from = random_row<Byte>(0, 256, 1).data() + (stride < 0 ? 200 : 0);
      Byte* const to = buffers<Byte>[2].reset(length * bytes, length % 4);
      detail::copy_elements<bytes>({length, 1, {{length, {stride, 1}}}}, from, to, {0, length});
      bool agrees = buffers<Byte>[2].intact();
      for (Index i = 0; i < length * bytes; ++i)
        agrees = agrees && to[i] == from[i / bytes * stride * bytes + i % bytes];
      EXPECT(agrees, "step ", stride, " length ", length);
    }
  }
}

}  // namespace

int firmware_main() {
  check_plain_sums<std::uint8_t>();
  check_plain_sums<std::int8_t>();
  check_plain_sums<std::int16_t, std::uint8_t>();
  check_plain_sums<std::int32_t>();
  check_plain_sums<float>();
  check_quantized_sums<std::int8_t>(0.0213F, 0.0347F, 0.0471F);
  check_quantized_sums<std::int8_t>(0.1F, 0.1F, 0.2F);
  check_quantized_sums<std::int8_t>(0.3F, 0.3F, 0.2F);
  check_quantized_sums<std::int8_t>(126.9F, 0.01F, 1);
  check_quantized_sums<std::int8_t>(300, 1, 1);
  check_quantized_sums<std::uint8_t>(0.0213F, 0.0347F, 0.0471F);
  check_quantized_sums<std::int16_t>(0.0213F, 0.0347F, 0.0471F);
  check_strided_sum();
  check_copies<1>();
  check_copies<4>();
  return harness::finish();
}
