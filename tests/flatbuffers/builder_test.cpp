#include <doctest/doctest.h>

#include <array>
#include <vector>
#include <windrow/flatbuffers/builder.hpp>
#include <windrow/flatbuffers/reader.hpp>

#include "flatbuffers/farm.hpp"

namespace {

using namespace windrow;
using namespace windrow::test::farm;
using fb::Field;

/// The content of fixtures/flatbuffers/farm.json.
constexpr Result<std::span<const Byte>> build_farm(fb::Builder& b) {
  const std::int64_t yields[] = {1, -9'000'000'000, 3};
  const Point fences[] = {{1, 0.5F}, {2, -0.5F}};
  const Byte gates[] = {1, 0, 1};
  const std::array workers{b.string("Ada"), b.string(""), b.string("Grace")};
  const std::array rakes{b.table(Field{0, std::int32_t{3}}), b.table()};
  const auto neighbour =
      b.table(Field{7, b.vector(std::span<const std::int64_t>{})}, Field{13, fb::Reference{}});
  const auto farm =
      b.table(Field{14, b.raw_vector(gates, 1, 32)}, Field{0, b.string("Long Meadow")},
              Field{1, std::int8_t{-128}}, Field{2, ~std::uint64_t{0}}, Field{3, 0.25F},
              Field{4, false}, Field{5, Crop::Barley}, Field{6, Survey{12.5, {-7, 2.5F}}},
              Field{7, b.vector(yields)}, Field{8, b.vector(fences)}, Field{9, b.vector(workers)},
              Field{10, b.vector(rakes)}, Field{11, std::uint8_t{2}},
              Field{12, b.table(Field{0, b.string("round")})}, Field{13, neighbour});
  return b.finish(farm, "FARM");
}

std::string built_farm(std::size_t memory_bytes, Byte fill) {
  std::vector<Byte> memory(memory_bytes, fill);
  fb::Builder builder{memory};
  const auto buffer = build_farm(builder);
  REQUIRE(buffer.ok());
  REQUIRE(buffer->data() == memory.data());
  return {buffer->begin(), buffer->end()};
}

static_assert([] {
  Byte memory[512]{};
  fb::Builder builder{memory};
  fb::Reader reader{*build_farm(builder)};
  const fb::Table farm = reader.root();
  return farm.string(0) == "Long Meadow" && farm.vector<Point>(8)[1] == Point{2, -0.5F} &&
         reader.ok();
}());

TEST_CASE("flatc reads the same from our buffer as from its own") {
  CHECK(decompile(built_farm(1000, 0)) == decompile(compile()));
}

TEST_CASE("the buffer does not depend on the size or the old content of the memory") {
  CHECK(built_farm(1000, 0) == built_farm(777, 0xAB));
}

TEST_CASE("values lie on multiples of their alignment") {
  const std::string buffer = built_farm(1000, 0);
  CHECK(buffer.find(std::string(8, '\xFF')) % 8 == 0);
  const auto bytes = test::bytes_of(buffer);
  fb::Reader reader{bytes};
  CHECK((reader.root().vector<std::int64_t>(7).bytes().data() - bytes.data()) % 8 == 0);
  CHECK((reader.root().vector<bool>(14).bytes().data() - bytes.data()) % 32 == 0);
}

TEST_CASE("the counted size is enough, and any less is refused with nothing written outside") {
  fb::Builder counter;
  CHECK(build_farm(counter).status().error == Error::TooSmall);
  const auto needed = static_cast<std::size_t>(counter.size());
  CHECK(built_farm(needed, 0).size() == needed);
  for (std::size_t size = 0; size < needed; ++size) {
    std::vector<Byte> memory(3 * needed, 0xAB);
    fb::Builder builder{std::span{memory}.subspan(needed, size)};
    REQUIRE(build_farm(builder).status().expected == needed);
    for (Byte& byte : std::span{memory}.subspan(needed, size)) byte = 0xAB;
    REQUIRE(memory == std::vector<Byte>(3 * needed, 0xAB));
  }
}

TEST_CASE("what the format cannot express is refused") {
  std::vector<Byte> memory(100'000);
  fb::Builder far_slot{memory};
  CHECK(far_slot.finish(far_slot.table(Field{40'000, 1})).status().error == Error::TooLarge);
  fb::Builder long_name{memory};
  CHECK(long_name.finish(long_name.table(), "FARMS").status().error == Error::CountMismatch);
}

}  // namespace
