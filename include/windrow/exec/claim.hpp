/// \file
/// Tells whether an execution's memory is still its own.
#pragma once

#include <cstddef>
#include <windrow/core/bytes.hpp>
#include <windrow/exec/io_description.hpp>

namespace windrow::detail {

/// The owner leaves a mark, made from its address, in the first port's record. Whoever is given the
/// memory next overwrites it. The mark lies in the padding after `layout`, since firmware has the
/// size of the memory written down.
class Claim {
 public:
  Claim() noexcept = default;
  Claim(Claim&& other) noexcept { *this = static_cast<Claim&&>(other); }

  Claim& operator=(Claim&& other) noexcept {
    const bool held = other.holds();
    at_ = other.at_;
    is_lost_ = !held;
    if (held) write_mark();
    return *this;
  }

  /// Also after a whole record is assigned, which may copy its padding.
  void take(std::span<PortDescription> ports) noexcept {
    if (ports.empty()) return;
    at_ = reinterpret_cast<Byte*>(ports.data()) + offsetof(PortDescription, layout);
    write_mark();
  }

  [[nodiscard]] bool holds() const noexcept {
    return at_ == nullptr || (load<std::uintptr_t>(at_) >> 8 == mark() >> 8 && !is_lost_);
  }

 private:
  static_assert(sizeof(DataLayout) == 1 && offsetof(PortDescription, buffer) ==
                                               offsetof(PortDescription, layout) + sizeof(void*));

  [[nodiscard]] std::uintptr_t mark() const noexcept {
    return reinterpret_cast<std::uintptr_t>(this) / alignof(Claim) << 8;
  }

  void write_mark() noexcept {
    if (at_ != nullptr) store<std::uintptr_t>(at_, mark() | *at_);
  }

  Byte* at_ = nullptr;
  bool is_lost_ = false;  // Moving to where the owner once was must not win the memory back.
};

}  // namespace windrow::detail
