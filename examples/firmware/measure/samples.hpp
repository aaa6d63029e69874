/// \file
/// The pseudo-random inputs and the checksum that examples/models/record_outputs.py also uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace samples {

inline std::int8_t next_element() {
  static std::uint32_t state = 1;
  state = state * 1664525U + 1013904223U;
  return static_cast<std::int8_t>(state >> 24);
}

inline std::uint32_t crc32(std::span<const std::byte> bytes) {
  std::uint32_t crc = ~0U;
  for (const std::byte byte : bytes) {
    crc ^= static_cast<std::uint32_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320U;
  }
  return ~crc;
}

}  // namespace samples
