#include <doctest/doctest.h>

#include <cstring>
#include <limits>
#include <windrow/host/npy.hpp>

#include "support/shell.hpp"

namespace {

using namespace windrow;
using test::bytes_of;
using test::contains;

std::string fixture(const std::string& name) {
  return test::slurp(WINDROW_FIXTURES "/npy/" + name + ".npy");
}

std::string npy(const std::string& header, const std::string& data = "") {
  return std::string{"\x93NUMPY\1\0", 8} + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string npy_of(const std::string& descr, const std::string& shape,
                   const std::string& data = "") {
  return npy("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}", data);
}

template <typename T>
std::string scalar(const std::string& descr, T value) {
  return npy_of("'" + descr + "'", "()", {reinterpret_cast<const char*>(&value), sizeof value});
}

template <typename T>
T read_as(const std::string& file) {
  const auto array = decode_npy(bytes_of(file), data_type_of<T>);
  REQUIRE_MESSAGE(array.ok(), array.status().message());
  return detail::load<T>(array->bytes.data());
}

TEST_CASE("complex and wide unsigned numbers are carried") {
  struct Doubles {
    double real, imag;
  };
  CHECK((read_as<Complex64>(scalar("<c8", Complex64{1, -2})) == Complex64{1, -2}));
  CHECK((read_as<Complex64>(scalar("<c16", Doubles{0.5, 3})) == Complex64{0.5F, 3}));
  CHECK((read_as<Complex64>(scalar("<i2", std::int16_t{-7})) == Complex64{-7, 0}));
  CHECK(read_as<std::uint32_t>(scalar("<i8", std::int64_t{4000000000})) == 4000000000);
  CHECK(read_as<std::uint64_t>(scalar("<f8", 0x1p63)) == std::uint64_t{1} << 63);
  CHECK(!decode_npy(bytes_of(scalar("<i4", -1)), DataType::UInt32).ok());
}

void check_refused(const std::string& file, const std::string& cause,
                   DataType type = DataType::Float32) {
  const std::string message = decode_npy(bytes_of(file), type).status().message();
  CHECK_MESSAGE(contains(message, cause), "wanted '", cause, "' in '", message, "'");
}

/// Decoding one of NumPy's files and encoding it again gives another of them, byte for byte.
void check_converts(const std::string& from, DataType type, const std::string& to) {
  CAPTURE(from);
  CAPTURE(to);
  const auto array = decode_npy(bytes_of(fixture(from)), type);
  REQUIRE(array.ok());
  CHECK(encode_npy(type, array->shape, array->bytes.data()) == bytes_of(fixture(to)));
}

TEST_CASE("every type, byte order, memory order and version converts as NumPy converts it") {
  using enum DataType;
  const std::pair<DataType, std::string> targets[] = {
      {Float16, "f2"}, {Float32, "f4"}, {Int8, "i1"}, {UInt8, "u1"},
      {Int16, "i2"},   {Int32, "i4"},   {Int64, "i8"}};
  for (const std::string from :
       {"f2", "f4", "i1", "u1", "i2", "i4", "i8", "fortran_big_f8", "big_u2", "version_3"})
    for (const auto& [type, to] : targets)
      check_converts("counting_" + from, type, "counting_" + to);
  check_converts("reals_f8", Float32, "reals_f4");
  check_converts("reals_f8", Float16, "reals_f2");
  check_converts("scalar", Bool, "scalar");
  check_converts("empty", Float32, "empty");
}

TEST_CASE("values at the ends of a type's range convert") {
  constexpr auto least = std::numeric_limits<std::int64_t>::min();
  CHECK(read_as<std::int8_t>(scalar("<i8", std::int64_t{-128})) == -128);
  CHECK(read_as<std::int64_t>(scalar("<f8", -0x1p63)) == least);
  CHECK(read_as<float>(scalar("<i8", least)) == -0x1p63F);
  CHECK(read_as<std::uint8_t>(scalar("<f4", -0.0F)) == 0);
  CHECK(read_as<bool>(scalar("|b1", '\2')));
  CHECK(std::isnan(read_as<float>(scalar("<f8", std::nan("")))));
}

TEST_CASE("a value that would change its meaning is refused, and shown") {
  using enum DataType;
  check_refused(scalar("<i2", std::int16_t{128}), "int16 value 128 (element 0) is out of range",
                Int8);
  check_refused(scalar("<i2", std::int16_t{-129}), "-129", Int8);
  check_refused(scalar("|i1", std::int8_t{-1}), "out of range for uint8", UInt8);
  check_refused(scalar("<u8", std::uint64_t{1} << 63), "out of range", Int64);
  check_refused(scalar("<f8", 0x1p63), "out of range", Int64);
  check_refused(scalar("<f4", HUGE_VALF), "out of range", Int32);
  check_refused(scalar("<f4", 0.5F), "0.5 (element 0) is not a whole number", Int32);
  check_refused(scalar("<f8", std::nan("")), "not a whole number", Int32);
  check_refused(scalar("<i4", 2), "out of range for bool", Bool);
  check_refused(scalar("<f8", 1e39), "out of range for float32");
  check_refused(scalar("<f4", 65520.0F), "out of range for float16", Float16);
  check_refused(scalar("<i4", (1 << 24) + 1), "does not fit exactly");
}

TEST_CASE("headers from Python 2 and from other writers are read") {
  const std::string file = npy("{\"shape\":(1L,1L),u'fortran_order':True,'descr':'i1',}", "\7");
  CHECK(read_as<float>(file) == 7);
}

TEST_CASE("what is not one array of numbers is called what it is") {
  check_refused("", "empty");
  check_refused("PK\3\4", "npz");
  check_refused("\x1f\x8b", "gzip");
  check_refused("version https://git-lfs.github.com/spec/v1", "Git LFS");
  check_refused("1,2,3", "not a .npy");
  check_refused(npy_of("'|O'", "()"), "pickled");
  check_refused(scalar("<c8", Complex64{}), "complex");
  check_refused(npy_of("'<U3'", "()"), "text");
  check_refused(npy_of("[('a', '<f4')]", "()"), "structured");
  check_refused(npy_of("'<f4'", "(-1,)"), "damaged");
  check_refused(npy("{'descr': '<f4'}"), "damaged");
  check_refused(npy_of("'<f4'", "(1,1,1,1,1,1,1,1,1)"), "more than 8 axes");
  check_refused(npy_of("'<f4'", "(1099511627776, 1099511627776)"), "too large");
  check_refused(npy_of("'<f4'", "(99999999999999999999999,)"), "too large");
  check_refused(fixture("scalar") + fixture("scalar"), "more than one array");
}

TEST_CASE("every truncation is refused, and no changed header byte yields a wrongly sized array") {
  const std::string file = fixture("counting_i2");
  for (std::size_t size = 0; size < file.size(); ++size)
    REQUIRE_FALSE(decode_npy(bytes_of(file.substr(0, size)), DataType::Int32).ok());
  for (std::size_t at = 0; at < 80; ++at) {
    for (int value = 0; value < 256; ++value) {
      auto bytes = bytes_of(file);
      bytes[at] = static_cast<Byte>(value);
      if (const auto array = decode_npy(bytes, DataType::Int32))
        REQUIRE(array->bytes.size() == 4 * array->shape.size());
    }
  }
}

TEST_CASE("an array survives a file, and a refusal names the file") {
  const test::Scratch scratch;
  const Byte elements[]{1, 200};
  REQUIRE(write_npy(scratch / "a.npy", DataType::UInt8, {2}, elements).ok());
  CHECK(read_npy(scratch / "a.npy", DataType::Int16)->bytes == std::vector<Byte>{1, 0, 200, 0});
  CHECK(
      contains(read_npy(scratch / "a.npy", DataType::Int8).status().message(), "a.npy: the uint8"));
}

}  // namespace
