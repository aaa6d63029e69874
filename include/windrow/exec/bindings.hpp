/// \file
/// Checks the caller's buffers, before anything is written.
#pragma once

#include <windrow/exec/io_description.hpp>
#include <windrow/exec/memory.hpp>
#include <windrow/graph/plan.hpp>
#include <windrow/kernels/overlap.hpp>

namespace windrow::detail {

inline Addresses addresses_of(Memory memory) noexcept {
  const auto first = reinterpret_cast<std::uintptr_t>(memory.data());
  return {first, first + memory.size()};
}

inline Addresses addresses_of(const PortDescription& port) noexcept {
  return addresses_of(Memory{port.buffer, port.info.bytes()});
}

/// A model is parsed at any alignment, but kernels read its weights in place.
inline bool has_aligned_weights(const Plan& plan) noexcept {
  for (const Step& step : plan.steps)
    if (step.reads_misaligned) return false;
  return true;
}

inline Status check_buffer(const PortDescription& port, Subject subject,
                           std::size_t slot) noexcept {
  const std::size_t bytes = port.info.bytes();
  const bool is_bound = port.buffer != nullptr;
  if (bytes == 0 ||
      (is_bound && port.size >= bytes && is_aligned(port.buffer, size_of(port.info.type))))
    return {};
  Status status{is_bound ? Error::Misaligned : Error::Unbound, subject};
  if (is_bound && port.size < bytes)
    status.expecting(static_cast<Index>(bytes), static_cast<Index>(port.size)).error =
        Error::TooSmall;
  return status.in_slot(static_cast<Index>(slot));
}

/// `ports` is the inputs and then the outputs. Inputs may overlap each other; nothing else may
/// overlap anything. Linear if the buffers come in order of address.
inline Status check_buffers(std::span<const PortDescription> ports, std::size_t inputs,
                            Memory memory) noexcept {
  Addresses hull{highest<std::uintptr_t>, 0};
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const Subject subject = i < inputs ? Subject::Input : Subject::Output;
    const std::size_t slot = i < inputs ? i : i - inputs;
    WINDROW_TRY(check_buffer(ports[i], subject, slot));
    const Addresses region = addresses_of(ports[i]);
    if (region.begin == region.end) continue;
    bool overlaps = region.meets(addresses_of(memory));
    if (i >= inputs && region.meets(hull))
      for (const PortDescription& earlier : ports.first(i))
        overlaps = overlaps || (earlier.info.bytes() > 0 && region.meets(addresses_of(earlier)));
    if (overlaps) return Status{Error::Overlap, subject}.in_slot(static_cast<Index>(slot));
    hull = {min_of(hull.begin, region.begin), max_of(hull.end, region.end)};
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
