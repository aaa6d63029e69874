#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <windrow/core/fixed_point.hpp>
#include <windrow/core/quantized_value.hpp>
#include <windrow/host/failure.hpp>

#include "support/random.hpp"

namespace {

using namespace windrow;

TEST_CASE("split agrees with frexp and round") {
  test::Random random{1};
  for (int turn = 0; turn < 20000; ++turn) {
    const double ratio = turn == 0 ? 1 - 0x1p-40 : std::exp(4 * random.value<double>());
    int exponent = 0;
    double mantissa = std::round(std::ldexp(std::frexp(ratio, &exponent), 31));
    if (mantissa == 0x1p31) mantissa /= 2, ++exponent;
    if (exponent < -31) mantissa = exponent = 0;
    const detail::Multiplier got = detail::split(ratio);
    REQUIRE(got.mantissa == mantissa);
    REQUIRE(got.exponent == exponent);
  }
  CHECK(detail::split(0).mantissa == 0);
}

TEST_CASE("halves round away from zero") {
  for (int quarters = -4000; quarters <= 4000; ++quarters) {
    REQUIRE(detail::nearest(static_cast<float>(quarters) / 4) == std::lround(quarters / 4.0));
    REQUIRE(detail::rounding_shift(quarters, 2) == std::lround(quarters / 4.0));
  }
  CHECK(detail::nearest(0.49999997F) == 0);
  CHECK(detail::nearest(-INFINITY) == -(1 << 30));
  CHECK(detail::nearest(NAN) == 0);
}

TEST_CASE("every float16 widens exactly") {
  for (int bits = 0; bits < 0x10000; ++bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const float got = detail::widen(static_cast<Float16>(bits));
    REQUIRE(std::signbit(got) == (bits >= 0x8000));
    if (exponent == 31)
      REQUIRE((fraction == 0 ? std::isinf(got) : std::isnan(got)));
    else
      REQUIRE(std::fabs(got) == (exponent == 0 ? std::ldexp(fraction, -24)
                                               : std::ldexp(1024 + fraction, exponent - 25)));
  }
}

TEST_CASE_TEMPLATE("a type, its size and its name go together", T, float, Float16, std::int8_t,
                   std::uint8_t, std::int16_t, std::int32_t, std::int64_t, bool) {
  static_assert(std::is_same_v<ElementOf<data_type_of<T>>, T>);
  CHECK(size_of(data_type_of<T>) == sizeof(T));
  CHECK(visit_type(data_type_of<T>, []<typename U>(U) { return std::is_same_v<T, U>; }));
}

TEST_CASE_TEMPLATE("the wider visitor knows the later types too", T, float, bool, std::uint32_t,
                   std::uint64_t, Complex64) {
  static_assert(std::is_same_v<ElementOf<data_type_of<T>>, T>);
  CHECK(size_of(data_type_of<T>) == sizeof(T));
  CHECK(visit_element(data_type_of<T>, []<typename U>(U) { return std::is_same_v<T, U>; }));
}

TEST_CASE("a message has each particular that the status has") {
  Status status{Error::ExtentMismatch, Subject::Input};
  CHECK(to_string(status) == "input: the shape has the wrong extent");
  status.in_node(7).in_slot(1).on_axis(2).expecting(32,
                                                    std::numeric_limits<std::int64_t>::lowest());
  CHECK(to_string(status) ==
        "node 7: input 1, axis 2: the shape has the wrong extent: expected 32, got "
        "-9223372036854775808");
  char small[8];
  CHECK(format_message(status, small) == "node 7:");
  CHECK(to_string(Status{}) == "ok");
}

TEST_CASE("a name from a model cannot put control codes in a message") {
  const Byte hostile[]{'a', 0x1B, '[', '2', 'J', '\n', 0x9B};
  const OperatorId listed[]{{Format::Tflite, 32, {hostile, sizeof hostile}},
                            {Format::Circle, -2},
                            {Format::Armnn, 35},
                            {Format::Tflite, 9001}};
  Status status{Error::UnsupportedOperator};
  status.unsupported = listed;
  CHECK(to_string(status) ==
        "unsupported operators: custom \"a?[2J?"
        "?\", INSTANCE_NORM, Lstm, code 9001");
}

TEST_CASE("a multiplier by integers is the one by doubles") {
  std::mt19937 generator{1};
  // Now and then with few bits, so that quotients are exact or halves.
  const auto any = [&](std::uint32_t least) {
    const auto bits = static_cast<std::uint32_t>(least + generator() % (0x7F000000 - least));
    return std::bit_cast<float>(generator() % 3 == 0 ? bits & 0xFFF00000 : bits);
  };
  for (int round = 0; round < 200'000; ++round) {
    const float a = any(0x00800000);
    const float b = round % 16 < 2 ? 0.5F : any(0);
    const float c = round % 8 == 0 ? std::nextafter(a, any(0x00800000)) : any(0x00800000);
    const auto wanted = windrow::detail::split(double{a} * double{b} / double{c});
    const auto got = windrow::detail::split_quotient(a, b, c);
    if (got.mantissa != wanted.mantissa || got.exponent != wanted.exponent) FAIL(a, " ", b, " ", c);
  }
  CHECK(windrow::detail::split_quotient(HUGE_VALF, 1, 0x1p127F).exponent > 30);
}

TEST_CASE("one value is quantised with halves away from zero, and saturates") {
  constexpr windrow::Quantization halves{0.5F, -3};
  static_assert(windrow::quantize_value<std::int8_t>(1.25F, halves) == 0);
  CHECK(windrow::quantize_value<std::int8_t>(-1.25F, halves) == -6);
  CHECK(windrow::quantize_value<std::int8_t>(1e30F, halves) == 127);
  CHECK(windrow::quantize_value<std::uint8_t>(-9.0F, {0.5F, 3}) == 0);
  CHECK(windrow::quantize_value<std::int16_t>(NAN, halves) == -3);
  CHECK(windrow::dequantize_value(4, halves) == 3.5F);
}

}  // namespace
