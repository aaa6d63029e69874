/// \file
/// Times the kernels that convert types and layouts at a model's boundary against loops written
/// by hand for AVX2. The two take turns, their outputs must be equal, and each keeps its best time.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <string>
#include <vector>
#include <windrow/kernels/dequantize.hpp>
#include <windrow/kernels/quantize.hpp>
#include <windrow/kernels/tensor_copy.hpp>
#include <windrow/tensor/views.hpp>

#ifdef __AVX2__

#include <immintrin.h>

namespace {

using windrow::Index;

constexpr windrow::Quantization quantization{0.0317F, 5};

/// For whole blocks of numbers that fit int32 once divided. windrow also has to take the rest.
template <typename T>
[[gnu::noinline]] void quantize_by_hand(const float* in, T* out, Index count) {
  const auto steps = [&](Index at) {
    const __m256 exact =
        _mm256_div_ps(_mm256_loadu_ps(in + at), _mm256_set1_ps(quantization.scale));
    const __m256 half =
        _mm256_or_ps(_mm256_and_ps(exact, _mm256_set1_ps(-0.0F)), _mm256_set1_ps(0x1.fffffep-2F));
    return _mm256_add_epi32(_mm256_cvttps_epi32(_mm256_add_ps(exact, half)),
                            _mm256_set1_epi32(quantization.zero_point));
  };
  for (Index i = 0; i < count; i += 32 / Index{sizeof(T)}) {
    __m256i packed = _mm256_packs_epi32(steps(i), steps(i + 8));
    if constexpr (sizeof(T) == 2) {
      packed = _mm256_permute4x64_epi64(packed, 0xD8);
    } else {
      const __m256i rest = _mm256_packs_epi32(steps(i + 16), steps(i + 24));
      packed = std::is_signed_v<T> ? _mm256_packs_epi16(packed, rest)
                                   : _mm256_packus_epi16(packed, rest);
      packed = _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + i), packed);
  }
}

template <typename T>
[[gnu::noinline]] void dequantize_by_hand(const T* in, float* out, Index count) {
#pragma GCC unroll 4
  for (Index i = 0; i < count; i += 8) {
    const auto* at = reinterpret_cast<const __m128i*>(in + i);
    const __m256i wide = sizeof(T) == 2        ? _mm256_cvtepi16_epi32(_mm_loadu_si128(at))
                         : std::is_signed_v<T> ? _mm256_cvtepi8_epi32(_mm_loadl_epi64(at))
                                               : _mm256_cvtepu8_epi32(_mm_loadl_epi64(at));
    const __m256i steps = _mm256_sub_epi32(wide, _mm256_set1_epi32(quantization.zero_point));
    _mm256_storeu_ps(out + i,
                     _mm256_mul_ps(_mm256_cvtepi32_ps(steps), _mm256_set1_ps(quantization.scale)));
  }
}

/// `count` elements that start on a cache line, which is the hand-written loop's best case.
/// With the channels a constant, the compiler turns this into loads, shuffles and stores.
template <typename T, Index channels, bool to_planes>
[[gnu::noinline]] void relayout_by_hand(const T* __restrict in, T* __restrict out, Index count) {
  const Index pixels = count / channels;
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (Index pixel = 0; pixel < pixels; ++pixel)
    for (Index channel = 0; channel < channels; ++channel) {
      const Index packed = pixel * channels + channel;
      const Index planar = channel * pixels + pixel;
      out[to_planes ? planar : packed] = in[to_planes ? packed : planar];
    }
}

template <typename T>
class AlignedRow {
 public:
  explicit AlignedRow(Index count)
      : storage_(static_cast<std::size_t>(count) + 64), count_{count} {}

  T* data() {
    return storage_.data() +
           (0 - reinterpret_cast<std::uintptr_t>(storage_.data())) % 64 / sizeof(T);
  }
  auto tensor() {
    return windrow::TensorAccessor<T, windrow::Extents<windrow::dynamic>>{data(), count_};
  }

 private:
  std::vector<T> storage_;
  Index count_;
};

double nanoseconds_of(Index repeats, const auto& run) {
  const auto start = std::chrono::steady_clock::now();
  for (Index i = 0; i < repeats; ++i) run();
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / static_cast<double>(repeats);
}

/// Prints one row of the table, and returns whether the outputs agree.
template <typename In, typename Out>
bool compare(Index count, const auto& kernel, void (*by_hand)(const In*, Out*, Index),
             const std::string& note = "") {
  AlignedRow<In> in{count};
  AlignedRow<Out> out{count};
  std::mt19937 random{1};
  std::generate_n(in.data(), count, [&] {
    if constexpr (std::is_floating_point_v<In>) return std::normal_distribution<In>{0, 2}(random);
    return static_cast<In>(random());
  });
  by_hand(in.data(), out.data(), count);
  const std::vector<Out> expected(out.data(), out.data() + count);
  std::fill_n(out.data(), count, Out{});
  bool agrees = kernel(in.tensor(), out.tensor()).ok() &&
                std::equal(expected.begin(), expected.end(), out.data());

  const Index repeats = 1 + 1'000'000 / count;
  double ours = 1e18;
  double theirs = 1e18;
  for (int round = 0; round < 200; ++round) {
    ours = std::min(
        ours, nanoseconds_of(repeats, [&] { agrees &= kernel(in.tensor(), out.tensor()).ok(); }));
    theirs =
        std::min(theirs, nanoseconds_of(repeats, [&] { by_hand(in.data(), out.data(), count); }));
  }
  std::printf("| %s to %s%s | %td | %.0f | %.0f | %.2f |\n", name_of(windrow::data_type_of<In>),
              name_of(windrow::data_type_of<Out>), note.c_str(), count, ours, theirs,
              ours / theirs);
  return agrees;
}

template <typename T>
bool compare_both_ways(Index count) {
  return compare(
             count, [](auto... x) { return windrow::quantize(x..., quantization); },
             quantize_by_hand<T>) &&
         compare(
             count, [](auto... x) { return windrow::dequantize(x..., quantization); },
             dequantize_by_hand<T>);
}

template <typename T, Index channels, bool to_planes>
bool compare_layout(Index pixels) {
  const windrow::Shape from =
      to_planes ? windrow::Shape{pixels, channels} : windrow::Shape{channels, pixels};
  const auto kernel = [&](auto in, auto out) {
    return windrow::copy(transpose(windrow::TensorAccessor<T>{in.data(), from}),
                         windrow::TensorAccessor<T>{out.data(), windrow::Shape{from[1], from[0]}});
  };
  return compare(
      pixels * channels, kernel, relayout_by_hand<T, channels, to_planes>,
      ", " + std::to_string(channels) + (to_planes ? " channels to NCHW" : " channels to NHWC"));
}

template <typename T>
bool compare_layouts() {
  return compare_layout<T, 3, false>(224 * 224) && compare_layout<T, 3, true>(224 * 224) &&
         compare_layout<T, 16, false>(100 * 100) && compare_layout<T, 16, true>(100 * 100);
}

}  // namespace

int main() {
  std::puts("| conversion | elements | windrow, ns | by hand, ns | ratio |\n|---|--:|--:|--:|--:|");
  bool agree = true;
  for (const Index count : {4096, 224 * 224 * 3})
    agree = agree && compare_both_ways<std::int8_t>(count) &&
            compare_both_ways<std::uint8_t>(count) && compare_both_ways<std::int16_t>(count);
  agree = agree && compare_layouts<std::int8_t>() && compare_layouts<float>();
  if (!agree) std::fputs("the outputs differ\n", stderr);
  return agree ? 0 : 1;
}

#else

int main() {
  std::fputs("the hand-written loops need AVX2: build with -march=x86-64-v3\n", stderr);
  return 2;
}

#endif
