#include <doctest/doctest.h>

#include <sstream>
#include <vector>
#include <windrow/flatbuffers/reader.hpp>

#include "flatbuffers/farm.hpp"

namespace {

using namespace windrow;
using namespace windrow::test::farm;
using test::bytes_of;

/// Reads every field. A damaged buffer may be its own neighbour, hence the depth.
void describe(fb::Table farm, std::ostream& out, int depth = 0) {
  const auto survey = farm.get<Survey>(6);
  out << farm.string(0).view() << '|' << int{farm.get<std::int8_t>(1)} << '|'
      << farm.get<std::uint64_t>(2) << '|' << farm.get<float>(3, 1.5F) << '|'
      << farm.get<bool>(4, true) << '|' << static_cast<int>(farm.get<Crop>(5, Crop::Oats)) << '|'
      << survey.area << ',' << survey.corner.x << ',' << survey.corner.y << '|';
  for (const std::int64_t yield : farm.vector<std::int64_t>(7)) out << yield << ';';
  for (const Point fence : farm.vector<Point>(8)) out << fence.x << ',' << fence.y << ';';
  for (const Name worker : farm.vector<Name>(9)) out << worker.view() << ';';
  for (const fb::Table rake : farm.vector<fb::Table>(10))
    out << rake.get<std::int32_t>(0, 14) << ';';
  for (const bool gate : farm.vector<bool>(14)) out << gate;
  out << '|' << farm.member(11, 2).string(0).view();
  if (const fb::Table neighbour = farm.table(13); neighbour && depth < 2)
    describe(neighbour, out << " next to ", depth + 1);
}

std::string describe(fb::Reader& reader) {
  std::ostringstream out;
  describe(reader.root(), out);
  return out.str();
}

const std::string whole_farm =
    "Long Meadow|-128|18446744073709551615|0.25|0|300|12.5,-7,2.5|1;-9000000000;3;1,0.5;2,-0.5;"
    "Ada;;Grace;3;14;101|round next to |0|0|1.5|1|-1|0,0,0||";

TEST_CASE("every kind of field that flatc writes is read, at any alignment") {
  const std::string buffer = compile();
  for (std::size_t skew = 0; skew < 8; ++skew) {
    const auto bytes = bytes_of(std::string(skew, '?') + buffer);
    fb::Reader reader{std::span{bytes}.subspan(skew)};
    CHECK(describe(reader) == whole_farm);
    CHECK(reader.ok());
    CHECK(reader.has_identifier("FARM"));
    CHECK_FALSE(reader.has_identifier("FARN"));
  }
}

TEST_CASE("absent fields are told from empty ones, and are no damage") {
  const auto bytes = bytes_of(compile());
  fb::Reader reader{bytes};
  const fb::Table neighbour = reader.root().table(13);
  CHECK(neighbour.has(7));
  CHECK(static_cast<bool>(neighbour.vector<std::int64_t>(7)));
  CHECK(neighbour.vector<std::int64_t>(7).empty());
  CHECK_FALSE(neighbour.has(8));
  CHECK_FALSE(static_cast<bool>(neighbour.vector<Point>(8)));
  CHECK(neighbour.table(13).table(13).get<int>(0, 5) == 5);
  CHECK(reader.root().get<int>(500, 9) == 9);  // From a later schema.
  CHECK(reader.root().get<int>(-1, 9) == 9);
  CHECK_FALSE(static_cast<bool>(reader.root().member(11, 1)));  // The other member of the union.
  CHECK(reader.ok());
}

TEST_CASE("strings and vectors are views of the buffer") {
  const std::string buffer = compile();
  const auto bytes = bytes_of(buffer);
  fb::Reader reader{bytes};
  CHECK(reader.root().string(0).data - bytes.data() == buffer.find("Long Meadow"));
  const auto gates = reader.root().vector<bool>(14).bytes();
  CHECK(gates.data() - bytes.data() == buffer.find(std::string{"\3\0\0\0\1\0\1", 7}) + 4);
  CHECK(gates.size() == 3);
}

TEST_CASE("an index past a vector's end gives the default and counts as damage") {
  const auto bytes = bytes_of(compile());
  for (const Index index : {-1, 3}) {
    fb::Reader reader{bytes};
    CHECK(reader.root().vector<std::int64_t>(7)[index] == 0);
    CHECK_FALSE(reader.ok());
  }
}

TEST_CASE("a size prefix bounds the buffer") {
  const std::string buffer = compile("--size-prefixed");
  const auto followed = bytes_of(buffer + "the next message");
  auto reader = fb::Reader::size_prefixed(followed);
  CHECK(describe(reader) == whole_farm);
  CHECK(reader.has_identifier("FARM"));
  CHECK(reader.ok());
  CHECK_FALSE(fb::Reader::size_prefixed(std::span{followed}.first(buffer.size() - 1)).ok());
  CHECK_FALSE(fb::Reader::size_prefixed(std::span{followed}.first(3)).ok());
}

TEST_CASE("a truncated buffer is damaged, unless nothing that is read was cut") {
  const std::string buffer = compile();
  for (std::size_t size = 0; size < buffer.size(); ++size) {
    CAPTURE(size);
    const auto bytes = bytes_of(buffer.substr(0, size));
    fb::Reader reader{bytes};
    const bool same = describe(reader) == whole_farm;
    CHECK((same || !reader.ok()));
  }
}

TEST_CASE("whatever one byte is changed to, nothing beyond the buffer is read") {
  const std::string buffer = compile();
  auto zeros_after = bytes_of(buffer + std::string(70000, '\0'));
  auto ones_after = bytes_of(buffer + std::string(70000, '\1'));
  for (std::size_t at = 0; at < buffer.size(); ++at) {
    for (const int flip : {0x01, 0x04, 0x10, 0x40, 0x80, 0xFF}) {
      const auto read = [&](std::vector<Byte>& bytes) {
        bytes[at] = static_cast<Byte>(buffer[at] ^ flip);
        fb::Reader reader{std::span{bytes}.first(buffer.size())};
        std::string text = describe(reader);
        bytes[at] = static_cast<Byte>(buffer[at]);
        return text;
      };
      REQUIRE(read(zeros_after) == read(ones_after));
    }
  }
}

}  // namespace
