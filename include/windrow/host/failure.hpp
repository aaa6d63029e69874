/// \file
/// A refusal that owns its text, so that it can outlive the file that caused it.
#pragma once

#include <string>
#include <utility>
#include <windrow/core/message.hpp>
#include <windrow/kernels/placement_status.hpp>

namespace windrow {

/// The status in words.
inline std::string to_string(const Status& status) {
  std::string text;
  write_message(status, [&](std::string_view piece) { text += piece; });
  return text;
}

/// Success, or a cause with its message. What `host/` returns where the rest returns a `Status`.
class [[nodiscard]] Failure {
 public:
  Failure() = default;
  Failure(const Status& status)  // NOLINT(*-explicit-*)
      : Failure{status.error, status.ok() ? std::string{} : to_string(status)} {}
  Failure(const PlacementStatus& status) : Failure{status.status()} {}  // NOLINT(*-explicit-*)
  Failure(Error error, std::string message) : error_{error}, message_{std::move(message)} {}

  [[nodiscard]] bool ok() const noexcept { return error_ == Error::None; }
  /// True for success, as for a `Status`.
  explicit operator bool() const noexcept { return ok(); }
  /// Itself, so that generic code treats `Failure` and `Result` alike.
  [[nodiscard]] const Failure& status() const noexcept { return *this; }
  [[nodiscard]] Error error() const noexcept { return error_; }
  [[nodiscard]] const std::string& message() const noexcept { return message_; }

  /// The same failure, with `place` (a file's name, say) before its message.
  Failure in(std::string_view place) const {
    return ok() ? *this : Failure{error_, std::string{place} + ": " + message_};
  }

 private:
  Error error_ = Error::None;
  std::string message_;
};

namespace detail {

inline Failure out_of_memory(std::size_t bytes) {
  return {Error::System, "cannot allocate " + std::to_string(bytes) + " bytes"};
}

}  // namespace detail
}  // namespace windrow
