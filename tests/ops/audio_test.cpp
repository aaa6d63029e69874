// The audio front end's calls against their definitions, and its operators against the calls.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <windrow/exec/static_model.hpp>
#include <windrow/kernels/audio.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/one_node.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using namespace windrow::test::one_node;
using Samples = std::vector<std::int16_t>;
using Levels = std::vector<std::uint32_t>;
using Point = std::complex<double>;  // Exact for the integers here.

Point turned_by(Index k, Index length) {
  return std::polar(1.0,
                    -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(length));
}

Point floored(Point z) { return {std::floor(z.real()), std::floor(z.imag())}; }
Point times(Point a, Point b) { return floored((a * b + Point{16384, 16384}) / 32768.0); }
Point fixed_turn(Index k, Index length) {
  return floored(32767.0 * turned_by(k, length) + Point{0.5, 0.5});
}

/// By recursion, as KISS FFT is described.
std::vector<Point> fixed_transform(const std::vector<Point>& z) {
  const Index size = std::ssize(z);
  if (size == 1) return z;
  const Index parts = size == 2 ? 2 : 4;
  std::vector<Point> result(z.size());
  for (Index q = 0; q < parts; ++q) {
    std::vector<Point> part;
    for (Index i = q; i < size; i += parts) part.push_back(z.data()[i]);
    Index k = 0;
    for (Point y : fixed_transform(part)) {
      y = times(y, parts == 2 ? 16383 : 8191);
      if (q > 0) y = times(y, fixed_turn(q * k, size));
      for (Index r = 0; r < parts; ++r)
        result.data()[k + r * size / parts] +=
            y * floored(turned_by(q * r, parts) + Point{0.5, 0.5});
      ++k;
    }
  }
  return result;
}

Samples fixed_real_transform(Samples x, Index length) {
  x.resize(static_cast<std::size_t>(length));
  std::vector<Point> pairs;
  for (std::size_t i = 0; i < x.size(); i += 2) pairs.emplace_back(x[i], x[i + 1]);
  const std::vector<Point> z = fixed_transform(pairs);
  Samples bins(x.size() + 2);
  const auto put = [&](Index k, Point value) {
    bins.data()[2 * k] = static_cast<std::int16_t>(value.real());
    bins.data()[2 * k + 1] = static_cast<std::int16_t>(value.imag());
  };
  const Index half = length / 2;
  const Point d = times(z[0], 16383);
  put(0, d.real() + d.imag());
  put(half, d.real() - d.imag());
  for (Index k = 1; k <= half / 2; ++k) {
    const Point a = times(z.data()[k], 16383);
    const Point b = times(std::conj(z.data()[half - k]), 16383);
    const Point t = times(a - b, fixed_turn(4 * k + length, 4 * length));
    put(k, floored((a + b + t) / 2.0));
    put(half - k, floored(std::conj(a + b - t) / 2.0));
  }
  return bins;
}

TEST_CASE("the int16 transform rounds as its definition does, at every length") {
  Random random{1};
  for (std::int32_t length = 2; length <= 2048; length *= 2) {
    CAPTURE(length);
    Samples x(static_cast<std::size_t>(random.between(length / 2, length)));
    random.fill(x);
    const Samples expected = fixed_real_transform(x, length);
    CHECK(run_node<ops::SignalRfft>({{{std::ssize(x)}, x}}, RfftDescriptor{length})
              ->as<std::int16_t>() == expected);
    Samples bins(expected.size());
    CHECK(audio::rfft<256>(x, bins).ok() == (length == 256));
    CHECK((bins == expected) == (length == 256));
  }
}

TEST_CASE("RFFT2D crops or pads each matrix, and sums as the definition does") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Random random{seed};
    const Index rows = random.between(0, 6);
    const Index columns = random.between(1, 20);
    const std::int32_t height = 1 << seed % 5;
    const std::int32_t width = 1 << seed % 6;
    std::vector<float> x(static_cast<std::size_t>(2 * rows * columns));
    random.fill(x);
    const Results got = run_node_for<ops::Rfft2d>(
        {DataType::Complex64}, {{{2, rows, columns}, x}, constant_of({height, width})});
    const Index bins = width / 2 + 1;
    REQUIRE(got->info.shape == Shape{2, height, bins});
    double worst = 0;
    for (Index at = 0; const Complex64 bin : got->as<Complex64>()) {
      Point sum = 0;
      for (Index i = 0; i < std::min<Index>(rows, height); ++i)
        for (Index j = 0; j < std::min<Index>(columns, width); ++j)
          sum += double{x.data()[(at / bins / height * rows + i) * columns + j]} *
                 turned_by(at / bins % height * i, height) * turned_by(at % bins * j, width);
      worst = std::max(worst, std::abs(sum - Point{bin.real, bin.imag}));
      ++at;
    }
    CHECK(worst < 1e-4);
  }
}

TEST_CASE("complex numbers give their parts, and their size however large or small") {
  std::vector<Complex64> numbers;
  std::vector<float> real, imag, sizes;
  for (int exponent = -140; exponent < 125; exponent += 7) {
    numbers.push_back({real.emplace_back(std::ldexp(-3.0F, exponent)),
                       imag.emplace_back(std::ldexp(4.0F, exponent))});
    sizes.push_back(std::ldexp(5.0F, exponent));
  }
  const Data input{{std::ssize(numbers)}, numbers};
  CHECK(run_node_for<ops::ComplexAbs>({DataType::Float32}, {input})->as<float>() == sizes);
  CHECK(run_node_for<ops::Real>({DataType::Float32}, {input})->as<float>() == real);
  CHECK(run_node_for<ops::Imag>({DataType::Float32}, {input})->as<float>() == imag);
}

TEST_CASE("a square root is the nearest integer that fits") {
  std::vector<std::uint64_t> input{0, 0xFFFFFFFF, 0x100000000, ~std::uint64_t{0}};
  Levels expected{0, 65535, 65536, 0xFFFFFFFF};
  Random random{2};
  for (int width = 1; width <= 31; ++width) {
    const auto root = static_cast<std::uint32_t>(random.bits() >> (64 - width)) + 1;
    for (const std::uint32_t beyond : {0U, 1U}) {
      input.push_back(std::uint64_t{root} * root + root + beyond);
      expected.push_back(root + beyond);
    }
  }
  Levels roots(input.size());
  REQUIRE_OK(audio::square_root(input, 0, roots));
  CHECK(roots == expected);
}

TEST_CASE("the logarithm is near the real one, and saturates") {
  Levels input{0, 1};
  for (double value = 2; value < 0x1p32; value *= 1.07)
    input.push_back(static_cast<std::uint32_t>(value));
  Samples logarithms(input.size());
  REQUIRE_OK(audio::logarithm(input, {0, 1600}, logarithms));
  for (std::size_t i = 0; i < input.size(); ++i)
    CHECK(std::abs(logarithms[i] - std::min(1600 * std::log(std::max(input[i], 1U)), 32767.0)) <
          4.5);
}

TEST_CASE("the small stages give what is written here") {
  Samples samples{-32768, 32767, -3, 5};
  REQUIRE_OK(audio::window(samples, Samples{-8, -8, 1, 2}, 1, samples));
  CHECK(samples == Samples{32767, -32768, -2, 5});
  CHECK(*audio::auto_scale(samples, samples) == 0);
  samples = {0, -4, 3, 0};
  CHECK(*audio::auto_scale(samples, samples) == 12);
  CHECK(samples == Samples{0, -16384, 12288, 0});

  Levels energies(3, 9);
  REQUIRE_OK(audio::energy(Samples{1, 1, -32768, -32768, 3, 4}, {1, 3}, energies));
  CHECK(energies == Levels{0, 0x80000000, 25});
  const Samples weights{2, 3, 4}, unweights{5, 6, 7}, starts{1, 2}, weight_starts{0, 2},
      widths{2, 1};
  std::uint64_t channel[1]{};
  REQUIRE_OK(
      audio::filter_bank(energies, {weights, unweights, starts, weight_starts, widths}, channel));
  CHECK(channel[0] == 5 * std::uint64_t{0x80000000} + 6 * 25 + 4 * 25);

  Levels noise{0, 400}, clean(2);
  REQUIRE_OK(audio::spectral_subtraction(Levels{100, 100}, {1, 3, 2, 2, 1, 2, 1, 1}, noise, clean));
  CHECK(noise == Levels{50, 200});
  CHECK(clean == Levels{75, 25});

  Samples gains(125);
  gains[1] = 64;
  gains[122] = 100, gains[123] = 64;  // The last octave, half way through which this gives 132.
  REQUIRE_OK(audio::pcan(Levels{128, 6400}, Levels{1, 0xC0000000}, gains, 1, clean));
  CHECK(clean == Levels{16, 6536});
}

TEST_CASE("sizes, shifts and bands that would leave a buffer are refused") {
  Samples four(4);
  Levels two(2);
  std::uint64_t channel[1]{};
  CHECK(audio::window(four, four, 32, four).subject == Subject::Shift);
  CHECK(audio::window(four, Samples(3), 0, four).subject == Subject::Weights);
  CHECK(audio::rfft<2>(std::span{four}.first(2), four).error == Error::Overlap);
  CHECK(audio::energy(four, {0, 3}, two).subject == Subject::End);
  CHECK(audio::pcan(two, two, four, 0, two).subject == Subject::Weights);
  const Samples zeros{0, 0}, ones{1, 1}, twos{2, 2}, negative{-1, 0};
  CHECK(audio::filter_bank(two, {four, four, ones, zeros, twos}, channel).subject ==
        Subject::Filter);
  CHECK(audio::filter_bank(two, {ones, ones, zeros, ones, twos}, channel).subject ==
        Subject::Weights);
  CHECK(!audio::filter_bank(two, {four, four, negative, zeros, ones}, channel).ok());
  CHECK(contains(run_node<ops::SignalRfft>({{{4}, four}}, RfftDescriptor{6}).refusal,
                 "powers of two"));
  CHECK(contains(run_node<ops::SignalRfft>({{{4}, four}}, RfftDescriptor{2}).refusal, "too large"));
}

/// A front end for frames of 12 samples, and 2 channels.
struct Small {
  static constexpr Tensor<std::int16_t, 12> window{{1, 3, 5, 8, 12, 16, 16, 12, 8, 5, 3, 1}};
  static constexpr Tensor<std::int16_t, 4> rising{{1, 2, 3, 4}}, falling{{4, 3, 2, 1}};
  static constexpr Tensor<std::int16_t, 3> starts{{1, 3, 5}}, weight_starts{{0, 2, 0}},
      widths{{2, 2, 4}};
  static constexpr SpectralSubtractionDescriptor subtraction{400, 15984, 900, 15484, 800, 14, 4};
  static constexpr auto gains = [] {
    Tensor<std::int16_t, 125> table{};
    for (Index i = 0; i < 125; ++i)
      table.at(i) = static_cast<std::int16_t>(i % 4 == 2 ? 9000 - 70 * i : 5);
    return table;
  }();
};

constexpr auto small_front_end = [] {
  using enum DataType;
  GraphBuilder graph;
  LayerId x = graph.input({Int16, {12}});
  x = graph.layer<ops::SignalWindow>({x, graph.constant(Small::window)}, {7});
  x = graph.layer<ops::SignalFftAutoScale>({x});
  const LayerId shift = graph.next_result({.type = Int32});
  x = graph.layer<ops::SignalRfft>({x}, {16});
  x = graph.layer<ops::SignalEnergy>({x}, {1, 9}, {.type = UInt32});
  x = graph.layer<ops::SignalFilterBank>(
      {x, graph.constant(Small::rising), graph.constant(Small::falling),
       graph.constant(Small::starts), graph.constant(Small::weight_starts),
       graph.constant(Small::widths)},
      {}, {.type = UInt64});
  x = graph.layer<ops::SignalFilterBankSquareRoot>({x, shift}, {.type = UInt32});
  x = graph.layer<ops::SignalSpectralSubtraction>({x}, Small::subtraction);
  const LayerId noise = graph.next_result();
  x = graph.layer<ops::SignalPcan>({x, noise, graph.constant(Small::gains)}, {6});
  graph.output(graph.layer<ops::SignalFilterBankLog>({x}, {3, 64}, {.type = Int16}));
  return graph;
}();

TEST_CASE("the calls, a loaded model and a StaticModel give one stream of features") {
  const auto all = [](const auto& tensor) {
    return std::span{tensor.data(), static_cast<std::size_t>(tensor.layout().size())};
  };
  StaticModel<small_front_end> compiled;
  const Loaded loaded{small_front_end};
  Running running{loaded};
  Levels noise(2);
  Random random{3};
  for (int frame = 0; frame < 20; ++frame) {
    Samples samples(12), scaled(12), bins(18), features(2), from_compiled(2);
    random.fill(samples);
    Levels energies(9), levels(2);
    std::uint64_t sums[2]{};
    REQUIRE_OK(audio::window(samples, all(Small::window), 7, scaled));
    const std::int32_t shift = *audio::auto_scale(scaled, scaled);
    REQUIRE_OK(audio::rfft<16>(scaled, bins));
    REQUIRE_OK(audio::energy(bins, {1, 9}, energies));
    REQUIRE_OK(audio::filter_bank(energies,
                                  {all(Small::rising), all(Small::falling), all(Small::starts),
                                   all(Small::weight_starts), all(Small::widths)},
                                  sums));
    REQUIRE_OK(audio::square_root(sums, shift, levels));
    REQUIRE_OK(audio::spectral_subtraction(levels, Small::subtraction, noise, levels));
    REQUIRE_OK(audio::pcan(levels, noise, all(Small::gains), 6, levels));
    REQUIRE_OK(audio::logarithm(levels, {3, 64}, features));
    CHECK(features != Samples(2));

    CHECK(running({blob_of(samples)})[0] == blob_of(features));
    compiled(decltype(compiled)::Input<0>{samples.data()},
             decltype(compiled)::Output<0>{from_compiled.data()});
    CHECK(from_compiled == features);
  }
}

}  // namespace
