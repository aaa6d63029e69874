/// \file
/// Checks the caller's buffers, before anything is written.
#pragma once

#include <windrow/exec/io_description.hpp>
#include <windrow/exec/memory.hpp>

namespace windrow::detail {

/// Addresses `[low, high)`.
struct Region {
  std::uintptr_t low = 0;
  std::uintptr_t high = 0;

  static Region of(const void* data, std::size_t size) noexcept {
    return {reinterpret_cast<std::uintptr_t>(data), reinterpret_cast<std::uintptr_t>(data) + size};
  }

  static Region of(const PortDescription& port) noexcept {
    return of(port.buffer, port.info.bytes());
  }

  [[nodiscard]] constexpr bool meets(Region other) const noexcept {
    return max_of(low, other.low) < min_of(high, other.high);
  }
};

inline Status check_buffer(const PortDescription& port, Subject subject,
                           std::size_t slot) noexcept {
  Status status{Error::None, subject};
  status.in_slot(static_cast<Index>(slot));
  const std::size_t bytes = port.info.bytes();
  const auto misalignment = static_cast<std::uintptr_t>(size_of(port.info.type) - 1);
  if (bytes == 0) return {};
  if (port.buffer == nullptr)
    status.error = Error::Unbound;
  else if (port.size < bytes)
    status.expecting(bytes, port.size).error = Error::TooSmall;
  else if ((Region::of(port).low & misalignment) != 0)
    status.error = Error::Misaligned;
  return status.ok() ? Status{} : status;
}

/// `ports` is the inputs and then the outputs. Inputs may overlap each other; nothing else may
/// overlap anything. Linear if the buffers come in order of address.
inline Status check_buffers(std::span<const PortDescription> ports, std::size_t inputs,
                            Memory memory) noexcept {
  Region hull{highest<std::uintptr_t>, 0};
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const Subject subject = i < inputs ? Subject::Input : Subject::Output;
    const std::size_t slot = i < inputs ? i : i - inputs;
    WINDROW_TRY(check_buffer(ports[i], subject, slot));
    const Region region = Region::of(ports[i]);
    if (region.low == region.high) continue;
    bool overlaps = region.meets(Region::of(memory.data(), memory.size()));
    if (i >= inputs && region.meets(hull))
      for (const PortDescription& earlier : ports.first(i))
        overlaps = overlaps || region.meets(Region::of(earlier));
    if (overlaps) return Status{Error::Overlap, subject}.in_slot(static_cast<Index>(slot));
    hull = {min_of(hull.low, region.low), max_of(hull.high, region.high)};
  }
  return {};
}

/// Whether two shapes are the same but for axes of extent 1.
constexpr bool same_but_for_unit_axes(const Shape& a, const Shape& b) noexcept {
  const auto squeezed = [](const Shape& shape) {
    Shape result;
    for (const Index extent : shape)
      if (extent != 1) result.push_back(extent);
    return result;
  };
  return squeezed(a) == squeezed(b);
}

}  // namespace windrow::detail
