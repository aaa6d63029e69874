/// \file
/// Loads every truncated copy of a model. Each must be refused, or else give the whole model's
/// output. It needs the memory protection unit of a Cortex-M4, which makes a read past the cut
/// fault.
#include <algorithm>
#include <board.hpp>
#include <cstdint>

#include MODEL_HEADER
#include "loaded_model.hpp"
#include "subject.hpp"

namespace {

constexpr std::size_t guard_bytes = 32;
constexpr std::size_t room_bytes = (sizeof embedded_model / guard_bytes + 1) * guard_bytes;

alignas(guard_bytes) unsigned char room[room_bytes + guard_bytes];
std::span<const unsigned char> current_file = embedded_model;

void forbid_guard() {
  const auto mpu = [](std::uintptr_t offset) -> volatile std::uint32_t& {
    return *reinterpret_cast<volatile std::uint32_t*>(0xE000ED90 + offset);
  };
  constexpr std::uint32_t as_region_zero = 1U << 4;
  constexpr std::uint32_t no_access_to_32_bytes = 4U << 1 | 1U;
  constexpr std::uint32_t on_with_default_map = 1U << 2 | 1U;
  mpu(0xC) = reinterpret_cast<std::uintptr_t>(room + room_bytes) | as_region_zero;
  mpu(0x10) = no_access_to_32_bytes;
  mpu(0x4) = on_with_default_map;
  asm volatile("dsb\n isb" ::: "memory");
}

/// A hash of the output for a fixed input, or 0 if the current file is refused.
std::uint32_t outcome() {
  subject::Tensors tensors;
  if (!subject::set_up(board::spare_memory(), tensors)) return 0;
  // Small bytes, which are finite floats too.
  for (std::size_t i = 0; i < tensors.input.size(); ++i) tensors.input[i] = std::byte(i % 67);
  subject::run();
  std::uint32_t hash = 0;
  for (const std::byte byte : tensors.output) hash = hash * 31 + static_cast<std::uint32_t>(byte);
  return hash | 1;
}

}  // namespace

std::span<const unsigned char> subject::model_file() { return current_file; }

int firmware_main() {
  forbid_guard();
  const std::uint32_t expected = outcome();
  int refused = 0;
  int right = 0;
  int wrong = expected == 0 ? 1 : 0;
  for (std::size_t length = 0; length < sizeof embedded_model; ++length) {
    // Ending at the guard, and then aligned with erased flash after it, as an update would be.
    for (unsigned char* const start : {room + room_bytes - length, +room}) {
      std::fill_n(room, room_bytes, 0xFF);
      std::copy_n(embedded_model, length, start);
      current_file = {start, length};
      const std::uint32_t got = outcome();
      ++(got == 0 ? refused : got == expected ? right : wrong);
    }
  }
  board::print("truncated copies: ", refused, " refused, ", right, " ran correctly, ", wrong,
               " wrong");
  return wrong == 0 ? 0 : 1;
}
