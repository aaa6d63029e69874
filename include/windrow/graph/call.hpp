/// \file
/// What one step of a plan is given when it runs.
#pragma once

#include <windrow/core/bytes.hpp>

namespace windrow {

/// The memory and the share of the work for one call of a `Routine`.
struct Call {
  /// The most tensors that one step reads. An operator that needs more emits several steps.
  static constexpr Index max_inputs = 4;

  const Byte* parameter_bytes;
  const Byte* inputs[max_inputs];  ///< Each one's first element. Null for an absent operand.
  Byte* output;
  Byte* scratch;  ///< This thread's own, aligned to 16 bytes.
  Index begin;    ///< The first unit of work to do.
  Index end;      ///< The unit to stop before.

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

  template <typename T>
  [[nodiscard]] const T* in(Index slot) const noexcept {
    return reinterpret_cast<const T*>(inputs[slot]);
  }

  template <typename T>
  [[nodiscard]] T* out() const noexcept {
    return reinterpret_cast<T*>(output);
  }

  [[nodiscard]] constexpr detail::Range range() const noexcept { return {begin, end}; }
};

/// A step's code. All that can go wrong was ruled out when the step was planned.
using Routine = void (*)(const Call&);

/// How much a step has to do.
struct Work {
  Index units = 1;          ///< Threads may take any split of `[0, units)`.
  Index cost_per_unit = 1;  ///< Roughly, bytes touched or multiply-adds / 4.
  Index scratch_bytes = 0;  ///< For each thread.
};

}  // namespace windrow
