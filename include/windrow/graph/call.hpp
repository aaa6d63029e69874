/// \file
/// What one step of a plan is given when it runs.
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/core/status.hpp>

namespace windrow {

namespace detail {

/// What the steps of branches and loops keep during one run.
struct Course {
  std::uint8_t work_cap_bits = 0;
  Index leap = 0;         ///< How many steps to skip after this one.
  std::int64_t work = 0;  ///< That loops have done.
};

/// The way to what few steps need. Whoever makes a call derives from this.
struct Further {
  Byte* (*address)(const Further&, Subject side, Index slot);
  Status* refusal;
  Course* course = nullptr;
};

}  // namespace detail

/// The memory and the share of the work for one call of a `Routine`.
struct Call {
  /// How many inputs are in `inputs`. A step may have more: `input` and `in` reach them all.
  static constexpr Index max_inputs = 4;

  const Byte* parameter_bytes;
  const Byte* inputs[max_inputs];  ///< Each one's first element. Null for an absent operand.
  Byte* output;
  Byte* scratch;  ///< This thread's own, aligned to 16 bytes.
  Index begin;    ///< The first unit of work to do.
  Index end;      ///< The unit to stop before.
  /// \cond
  const detail::Further* further = nullptr;
  /// \endcond

  /// The parameters that the step was emitted with.
  template <typename Parameters>
  [[nodiscard]] const Parameters& parameters() const noexcept {
    return *reinterpret_cast<const Parameters*>(parameter_bytes);
  }

  /// The same, by value, for a routine that runs in constant expressions.
  template <typename Parameters>
  [[nodiscard]] constexpr Parameters copy_of_parameters() const noexcept {
    return detail::load<Parameters>(parameter_bytes);
  }

  /// The first element of any input, as bytes.
  [[nodiscard]] constexpr const Byte* input(Index slot) const noexcept {
    return slot < max_inputs ? inputs[slot] : further->address(*further, Subject::Input, slot);
  }

  template <typename T>
  [[nodiscard]] const T* in(Index slot) const noexcept {
    return reinterpret_cast<const T*>(input(slot));
  }

  template <typename T>
  [[nodiscard]] T* out() const noexcept {
    return reinterpret_cast<T*>(output);
  }

  /// For a step with several outputs.
  template <typename T>
  [[nodiscard]] T* out(Index slot) const noexcept {
    return reinterpret_cast<T*>(slot == 0 ? output
                                          : further->address(*further, Subject::Output, slot));
  }

  /// Ends the run once this routine returns, with `cause` and the node's name. Only for a step
  /// that was added with `Work::can_fail`.
  void fail(const Status& cause) const noexcept { *further->refusal = cause; }

  [[nodiscard]] constexpr detail::Range range() const noexcept { return {begin, end}; }
};

/// A step's code. What does not depend on the data was checked when the step was planned.
using Routine = void (*)(const Call&);

/// The most work that the loops of one run may do, unless another cap is set. It is counted as
/// `Work::cost_per_unit` is, and is a few seconds of a desktop's core.
inline constexpr std::uint64_t default_work_cap = std::uint64_t{1} << 36;

/// How much a step has to do.
struct Work {
  Index units = 1;          ///< Threads may take any split of `[0, units)`.
  Index cost_per_unit = 1;  ///< Roughly, bytes touched or multiply-adds / 4.
  Index scratch_bytes = 0;  ///< For each thread.
  bool can_fail = false;    ///< It may use `Call::fail`. Such a step is never split.
};

}  // namespace windrow
