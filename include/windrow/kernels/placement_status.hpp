/// \file
/// The status of a call that may be ignored, but whose refusal must not be lost in silence.
#pragma once

#include <windrow/core/status.hpp>

namespace windrow {

class PlacementStatus;

namespace detail {

/// A member that reads as a `T`, and remembers that it was read.
template <typename T>
class Noted {
 public:
  constexpr Noted(const Noted& other) noexcept : value_{other}, was_read_{true} {}

  constexpr operator T() const noexcept {  // NOLINT(*-explicit-*)
    was_read_ = true;
    return value_;
  }
  template <typename Number>
  requires std::is_arithmetic_v<Number> && std::is_enum_v<T>
  constexpr explicit operator Number() const noexcept { return static_cast<Number>(T{*this}); }

 private:
  friend PlacementStatus;
  constexpr Noted(T value, bool was_read) noexcept : value_{value}, was_read_{was_read} {}
  constexpr Noted& operator=(const Noted&) noexcept = default;

  T value_;
  mutable bool was_read_;
};

}  // namespace detail

/// The status of a call whose types prove everything but where its tensors lie. It refuses only a
/// null pointer or an overlap, so a caller who knows that there is neither may ignore it. Without
/// `NDEBUG`, a refusal that is dropped unread traps.
///
/// It reads as a `Status` and converts to one. It does not derive from one, since it could not tell
/// that it was read through a reference to its base.
class PlacementStatus {
 public:
  constexpr PlacementStatus() noexcept = default;
  constexpr explicit PlacementStatus(const Status& from) noexcept
      : error{from.error, false}, subject{from.subject, false}, slot{from.slot, false} {}

  /// A copy counts as a reading. A move hands on the duty to read.
  constexpr PlacementStatus(const PlacementStatus&) noexcept = default;
  constexpr PlacementStatus(PlacementStatus&& other) noexcept { take(other); }
  constexpr PlacementStatus& operator=(PlacementStatus other) noexcept {
    drop();
    take(other);
    return *this;
  }
  WINDROW_INLINE constexpr ~PlacementStatus() { drop(); }

  [[nodiscard]] constexpr bool ok() const noexcept { return error == Error::None; }
  constexpr explicit operator bool() const noexcept { return ok(); }
  [[nodiscard]] constexpr Status status() const noexcept {
    return Status{error}.about(subject, slot);
  }
  constexpr operator Status() const noexcept { return status(); }  // NOLINT(*-explicit-*)
  template <typename T, typename Refusal>
  constexpr operator Result<T, Refusal>() const noexcept {  // NOLINT(*-explicit-*)
    return status();
  }

  /// \name As in a `Status`
  ///@{
  detail::Noted<Error> error{Error::None, false};
  detail::Noted<Subject> subject{Subject::None, false};
  detail::Noted<std::int32_t> slot{-1, false};
  static constexpr std::int8_t axis = -1;
  static constexpr bool has_expected = false, has_got = false;
  static constexpr std::int32_t node = -1, tensor = -1;
  static constexpr std::int64_t expected = 0, got = 0;
  static constexpr std::string_view operator_name{};
  static constexpr Name node_name{};
  static constexpr std::span<const OperatorId> unsupported{};

  constexpr Status about(Subject operand, Index at) const { return status().about(operand, at); }
  constexpr Status in_slot(Index index) const { return status().in_slot(index); }
  constexpr Status in_tensor(Index index) const { return status().in_tensor(index); }
  constexpr Status in_node(Index index) const { return status().in_node(index); }
  constexpr Status on_axis(Index index) const { return status().on_axis(index); }
  constexpr Status given(auto value) const { return status().given(value); }
  constexpr Status expecting(auto wanted, auto value) const {
    return status().expecting(wanted, value);
  }
  ///@}

 private:
  constexpr void take(PlacementStatus& other) noexcept {
    error = other.error;
    subject = other.subject;
    slot = other.slot;
    other.error.was_read_ = true;
  }

  // Always inlined, so that files built with and without `NDEBUG` each keep their own.
  WINDROW_INLINE constexpr void drop() const noexcept {
#ifndef NDEBUG
    // If you trap here, a call was refused for a null pointer or an overlap, and did nothing.
    if (error.value_ != Error::None && !error.was_read_ && !subject.was_read_ && !slot.was_read_)
      __builtin_trap();
#endif
  }
};

}  // namespace windrow
