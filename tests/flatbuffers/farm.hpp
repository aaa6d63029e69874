/// \file
/// The structs of fixtures/flatbuffers/farm.fbs, and the real `flatc` as an oracle.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <string>

#include "support/shell.hpp"

namespace windrow::test::farm {

struct Point {
  std::int32_t x;
  float y;

  bool operator==(const Point&) const = default;
};

struct Survey {
  alignas(8) double area;
  Point corner;
};

enum class Crop : std::int16_t { Hay = -2, Oats, Barley = 300 };

inline const std::string schema = "'" WINDROW_FIXTURES "/flatbuffers/farm.fbs'";

/// fixtures/flatbuffers/farm.json, as flatc writes it.
inline std::string compile(const std::string& flags = "") {
  const Scratch scratch;
  const Outcome flatc = scratch.run("flatc --binary " + flags + " " + schema +
                                    " '" WINDROW_FIXTURES "/flatbuffers/farm.json'");
  REQUIRE_MESSAGE(flatc.status == 0, flatc.err);
  return scratch.read("farm.bin");
}

/// A buffer as the JSON that flatc reads from it.
inline std::string decompile(const std::string& buffer) {
  const Scratch scratch;
  scratch.write("farm.bin", buffer);
  const Outcome flatc = scratch.run("flatc --json --strict-json " + schema + " -- farm.bin");
  REQUIRE_MESSAGE(flatc.status == 0, flatc.err);
  return scratch.read("farm.json");
}

}  // namespace windrow::test::farm
