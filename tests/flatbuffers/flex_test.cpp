#include <doctest/doctest.h>

#include <vector>
#include <windrow/flatbuffers/flex.hpp>

namespace {

using namespace windrow;

// Both were written by the flatbuffers package for Python.
constexpr Byte narrow_map[]{115, 104, 105, 102, 116, 0, 1, 7, 1, 1, 1, 12, 4, 2, 36, 1};
constexpr Byte every_kind[]{
    115, 104, 105, 102, 116, 0,   98,  105, 103, 0,   115, 99,  97,  108, 101, 0,   102, 108, 97,
    103, 0,   110, 97,  109, 101, 0,   3,   97,  98,  99,  0,   110, 111, 116, 104, 105, 110, 103,
    0,   102, 97,  114, 0,   0,   144, 238, 254, 255, 116, 121, 112, 101, 100, 0,   3,   1,   254,
    3,   102, 105, 120, 101, 100, 0,   0,   0,   0,   63,  0,   0,   192, 63,  109, 105, 120, 101,
    100, 0,   1,   120, 0,   97,  0,   1,   3,   0,   0,   0,   4,   0,   0,   0,   1,   0,   0,
    0,   1,   0,   0,   0,   0,   0,   32,  64,  14,  3,   7,   28,  8,   4,   20,  38,  10,  107,
    75,  57,  100, 45,  97,  88,  110, 121, 74,  0,   0,   0,   0,   0,   15,  0,   0,   0,   0,
    0,   0,   0,   1,   0,   0,   0,   0,   0,   0,   0,   10,  0,   0,   0,   0,   0,   0,   0,
    0,   0,   0,   0,   0,   1,   0,   0,   116, 0,   0,   0,   0,   0,   0,   0,   104, 0,   0,
    0,   0,   0,   0,   0,   1,   0,   0,   0,   0,   0,   0,   0,   78,  0,   0,   0,   0,   0,
    0,   0,   165, 0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   154,
    153, 153, 153, 153, 153, 185, 63,  212, 254, 255, 255, 255, 255, 255, 255, 169, 0,   0,   0,
    0,   0,   0,   0,   11,  26,  74,  107, 40,  20,  3,   15,  7,   44,  90,  39,  1};

static_assert(flex::Reader{narrow_map}.root()["shift"].get<int>() == 12);
static_assert(flex::Reader{every_kind}.root()["scale"].get<float>() == 0.1F);

TEST_CASE("every kind of FlexBuffers value is read") {
  flex::Reader reader{every_kind};
  const flex::Value map = reader.root();
  CHECK(map.size() == 10);
  CHECK((map.key(0) == "big"));
  CHECK(map["big"].get<std::int64_t>() == std::int64_t{1} << 40);
  CHECK(map["shift"].get<int>() == -300);
  CHECK(map["far"].get<int>() == -70000);
  CHECK(map["flag"].get<bool>());
  CHECK((map["name"].string() == "abc"));
  CHECK(map["typed"].size() == 3);
  CHECK(map["typed"][1].get<int>() == -2);
  CHECK(map["fixed"].size() == 2);
  CHECK(map["fixed"][1].get<float>() == 1.5F);
  CHECK((map["mixed"][1].string() == "x"));
  CHECK(map["mixed"][2]["a"].get<float>() == 2.5F);
  CHECK(reader.ok());
}

TEST_CASE("a FlexBuffers number converts to the nearest value, and anything else falls back") {
  flex::Reader reader{every_kind};
  const flex::Value map = reader.root();
  CHECK(map["big"].get<std::int32_t>() == 0x7FFFFFFF);
  CHECK(map["shift"].get<std::uint8_t>() == 0);
  CHECK(map["shift"].get<float>() == -300);
  CHECK(map["mixed"][2]["a"].get<int>() == 2);
  for (const char* name : {"nothing", "name", "typed", "shif", "shifts", "", "zz"})
    CHECK(map[name].get(5) == 5);
  CHECK(!map["typed"][3]);
  CHECK(!map["shift"]["shift"]);
  CHECK(reader.ok());

  flex::Reader empty{{}};
  CHECK(empty.root()["shift"].get(5) == 5);
  CHECK(empty.ok());
}

TEST_CASE("a FlexBuffer that has lost its start is damaged") {
  for (std::size_t lost = 1; lost < sizeof narrow_map; ++lost) {
    const std::vector<Byte> rest(narrow_map + lost, std::end(narrow_map));
    flex::Reader reader{rest};
    CHECK(reader.root()["shift"].get(5) == 5);
    CHECK(!reader.ok());
  }
}

}  // namespace
