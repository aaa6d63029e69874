/// \file
/// Errors as data. A `Status` becomes text only in `message.hpp`, so firmware that prints none
/// links none.
#pragma once

#include <type_traits>
#include <utility>
#include <windrow/core/data_type.hpp>
#include <windrow/core/error.hpp>
#include <windrow/core/operator_id.hpp>
#include <windrow/core/standard.hpp>

/// Returns from the enclosing function if the `Status` or `Result` is a refusal. It takes a value
/// or a variable, and not a reference into a temporary, as `Status{...}.given(1)` is.
#define WINDROW_TRY(...)                                                \
  do {                                                                  \
    if (const auto& windrow_tried = (__VA_ARGS__); !windrow_tried.ok()) \
      return windrow_tried.status();                                    \
  } while (false)

namespace windrow {

/// Success, or the cause of a refusal with its particulars. An index that does not apply is -1.
///
///     return Status{Error::ExtentMismatch, Subject::Bias}.on_axis(0).expecting(8, 6);
struct [[nodiscard]] Status {
  Error error = Error::None;
  Subject subject = Subject::None;
  std::int8_t axis = -1;
  bool has_expected : 1 = false;
  bool has_got : 1 = false;
  /// A run failed after it may have updated some state. Otherwise the state is as it was before.
  bool state_changed : 1 = false;
  std::int32_t slot = -1;  ///< Which input or output, when `subject` is one.
  std::int32_t node = -1;
  std::int32_t tensor = -1;
  std::int64_t expected = 0;
  std::int64_t got = 0;
  std::string_view operator_name{};
  /// The node's own name, if it has one. Views the model's bytes.
  Name node_name{};
  /// For `UnsupportedOperator`, all of them. Views the loader's storage and the model's bytes.
  std::span<const OperatorId> unsupported{};

  constexpr Status() noexcept;
  constexpr Status(const Status&) noexcept;
  WINDROW_ONE_COPY constexpr Status& operator=(const Status&) noexcept;
  [[gnu::cold]] constexpr explicit Status(Error cause, Subject about = Subject::None) noexcept
      : error{cause}, subject{about} {}

  [[nodiscard]] constexpr bool ok() const noexcept { return error == Error::None; }
  constexpr explicit operator bool() const noexcept { return ok(); }
  /// Itself, so that generic code treats `Status`, `Result` and `Ok` alike.
  [[nodiscard]] constexpr const Status& status() const noexcept { return *this; }

  /// \name Adding particulars
  ///@{
  constexpr Status& about(Subject operand, Index index) noexcept {
    subject = operand;
    return in_slot(index);
  }
  constexpr Status& in_slot(Index index) noexcept {
    slot = static_cast<std::int32_t>(index);
    return *this;
  }
  constexpr Status& in_tensor(Index index) noexcept {
    tensor = static_cast<std::int32_t>(index);
    return *this;
  }
  constexpr Status& in_node(Index index) noexcept {
    node = static_cast<std::int32_t>(index);
    return *this;
  }
  constexpr Status& on_axis(Index index) noexcept {
    axis = static_cast<std::int8_t>(index);
    return *this;
  }
  /// The offending value or `DataType`.
  WINDROW_INLINE constexpr Status& given(auto value) noexcept { return set_got(widened(value)); }
  /// The value that was wanted (for `OutOfRange`, `TooLarge` and `TooSmall`, the bound), and the
  /// offending one.
  WINDROW_INLINE constexpr Status& expecting(auto wanted, auto value) noexcept {
    return set_both(widened(wanted), widened(value));
  }
  ///@}

 private:
  /// Most numbers become an `Index`, so that firmware links few forms of the two setters.
  template <typename T>
  WINDROW_INLINE static constexpr auto widened(T value) noexcept {
    constexpr bool fits =
        sizeof(T) < sizeof(Index) || (sizeof(T) == sizeof(Index) && std::is_signed_v<T>);
    return static_cast<std::conditional_t<fits, Index, std::int64_t>>(value);
  }
  WINDROW_NOINLINE constexpr Status& set_got(auto value) noexcept {
    has_got = true;
    got = value;
    return *this;
  }
  WINDROW_NOINLINE constexpr Status& set_both(auto wanted, auto value) noexcept {
    has_expected = true;
    expected = wanted;
    return set_got(value);
  }
};

// Defined out here, they are functions that a build for size can call, and not code that it must
// expand at every `return`. That is 2 kB of the run-time loader.
constexpr Status::Status() noexcept = default;
constexpr Status& Status::operator=(const Status&) noexcept = default;
constexpr Status::Status(const Status& other) noexcept : Status{} { *this = other; }

/// What a call returns when its types prove that it succeeds. It may be ignored.
struct Ok {
  [[nodiscard]] static constexpr bool ok() noexcept { return true; }
  static constexpr Status status() noexcept { return {}; }
  constexpr explicit operator bool() const noexcept { return true; }
  constexpr operator Status() const noexcept { return {}; }  // NOLINT(*-explicit-*)
};

namespace detail {

template <typename Source>
constexpr auto refuse_assignment_to_temporary() noexcept {
  static_assert(sizeof(Source) == 0,
                "assigning to a temporary view would write no element: use copy(source, view)");
}

}  // namespace detail

/// A value, or the reason why there is none. Taking the value of a refusal traps.
template <typename T, typename Refusal = Status>
class [[nodiscard]] Result {
 public:
  constexpr Result(const T& value) : value_{value} {}                 // NOLINT(*-explicit-*)
  constexpr Result(T&& value) noexcept : value_{std::move(value)} {}  // NOLINT(*-explicit-*)
  constexpr Result(const Refusal& refusal) : refusal_{refusal} {}     // NOLINT(*-explicit-*)
  constexpr Result(const Status& status)                              // NOLINT(*-explicit-*)
      requires(!std::is_same_v<Refusal, Status>)
      : refusal_{status} {}

  Result(const Result&) = default;
  Result(Result&&) = default;  // NOLINT(*-noexcept-move-*): as `T` has it.
  Result& operator=(const Result&) & = default;
  Result& operator=(Result&&) & = default;  // NOLINT(*-noexcept-move-*)
  /// Does not compile, since `slice(x, i) = y` would change only a temporary.
  template <typename Source>
  auto operator=(const Source& /*source*/) const&& {  // NOLINT(*-unconventional-assign-*)
    detail::refuse_assignment_to_temporary<Source>();
  }

  [[nodiscard]] constexpr bool ok() const noexcept { return refusal_.ok(); }
  constexpr explicit operator bool() const noexcept { return ok(); }
  [[nodiscard]] constexpr const Refusal& status() const noexcept { return refusal_; }

  constexpr T& operator*() & noexcept { return *operator->(); }
  constexpr const T& operator*() const& noexcept { return *operator->(); }
  constexpr T operator*() && noexcept { return std::move(*operator->()); }
  constexpr T* operator->() noexcept {
    require_value();
    return &value_;
  }
  constexpr const T* operator->() const noexcept {
    require_value();
    return &value_;
  }

 private:
  constexpr void require_value() const noexcept {
    if (!ok()) __builtin_trap();
  }

  // Not a union: Clang 14 lacks the conditionally trivial special members that one would need.
  T value_{};
  Refusal refusal_{};
};

}  // namespace windrow
