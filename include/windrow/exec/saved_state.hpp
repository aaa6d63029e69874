/// \file
/// State as bytes that the caller keeps: a fingerprint of its parts, and then their values. They
/// do not depend on how a plan lays the state out, and no bytes can make a run unsafe.
#pragma once

#include <windrow/exec/memory.hpp>
#include <windrow/graph/sliding.hpp>

namespace windrow::detail {

/// One variable, or one operator's state.
struct StatePart {
  Index where = 0;
  Index bytes = 0;
  std::uint64_t name = 0;  ///< 0 if it is an operator's own.
  bool slides = false;

  [[nodiscard]] Byte* value_in(Byte* state) const noexcept {
    return state + where + (slides ? position_on(state + where) : 0);
  }
};

/// Calls `visit` with each part of a plan's state.
struct PartsOf {
  const Plan& plan;

  constexpr void operator()(const auto& visit) const noexcept {
    for (const Buffer& buffer : plan.buffers) {
      if (buffer.space != Space::State) continue;
      const Buffer& value = buffer.slides ? plan.buffers[buffer.above] : buffer;
      visit(StatePart{value.where, value.bytes,
                      is_given(buffer.data) ? load<std::uint64_t>(buffer.data) : 0, buffer.slides});
    }
  }
};

/// `Parts` is like `PartsOf`.
template <typename Parts>
class StateFormat {
 public:
  constexpr explicit StateFormat(const Parts& parts) noexcept : parts_{parts} {
    parts([&](const StatePart& part) {
      bytes_ += static_cast<std::size_t>(part.bytes);
      fingerprint_ = mixed(mixed(fingerprint_, part.bytes), part.name) | started;
    });
  }

  [[nodiscard]] constexpr std::size_t bytes() const noexcept { return bytes_; }

  /// `state` is null if no run has started it.
  Status save(Byte* state, Memory saved) const noexcept {
    if (saved.size() < bytes_) return too_small(Subject::SavedState, bytes_, saved);
    __builtin_memset(saved.data(), 0, bytes_);
    store(saved.data(), state != nullptr ? fingerprint_ : fingerprint_ & ~started);
    Byte* to = saved.data() + sizeof fingerprint_;
    if (state != nullptr)
      parts_([&](const StatePart& part) {
        move_down(std::exchange(to, to + part.bytes), part.value_in(state), part.bytes);
      });
    return {};
  }

  /// Whether they hold a state that was started.
  Result<bool> check(std::span<const Byte> saved) const noexcept {
    if (saved.size() < bytes_)
      return Status{Error::TooSmall, Subject::SavedState}.expecting(bytes_, saved.size());
    const auto found = load<std::uint32_t>(saved.data());
    if (((found ^ fingerprint_) & ~started) != 0)
      return Status{Error::OtherModel, Subject::SavedState};
    return (found & fingerprint_ & started) != 0;
  }

  /// For bytes of which `check` says so.
  void restore(std::span<const Byte> saved, Byte* state) const noexcept {
    const Byte* from = saved.data() + sizeof fingerprint_;
    parts_([&](const StatePart& part) {
      if (part.slides) position_on(state + part.where) = 0;
      move_down(state + part.where, std::exchange(from, from + part.bytes), part.bytes);
    });
  }

 private:
  static constexpr std::uint32_t started = 1;

  Parts parts_;
  std::uint32_t fingerprint_ = 0;
  std::size_t bytes_ = sizeof fingerprint_;
};

/// Copies each variable that is among the parts of both states.
void copy_variables(const auto& source, Byte* from, const auto& target, Byte* to) noexcept {
  source([&](const StatePart& theirs) {
    if (theirs.name == 0) return;
    target([&](const StatePart& own) {
      if (own.name == theirs.name && own.bytes == theirs.bytes)
        move_down(own.value_in(to), theirs.value_in(from), own.bytes);
    });
  });
}

}  // namespace windrow::detail
