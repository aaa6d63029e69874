/// \file
/// Turns an arithmetic into the routines that `Planner::map` needs.
#pragma once

#include <windrow/graph/pointwise.hpp>
#include <windrow/kernels/elementwise/engine.hpp>

namespace windrow {

namespace detail {

/// Whether a loader's routine has the whole element-wise engine for itself, which is a little
/// faster on odd strides and several times larger. A `StaticModel`'s always has. `Lean` is
/// `Shared`, except that an arithmetic with no vector form runs as its fold, and so has no second
/// loop.
enum class Engine : std::uint8_t { Shared, Own, Lean };

template <typename Out, typename... In>
struct Operands {};

/// The element types of an operator of the engine, or of any other by its `operator()`.
template <typename Op>
consteval auto operands_of() noexcept {
  if constexpr (requires { typename Op::Rhs; })
    return Operands<typename Op::Out, typename Op::Lhs, typename Op::Rhs>{};
  else if constexpr (requires { typename Op::In; })
    return Operands<typename Op::Out, typename Op::In>{};
  else
    return []<typename Out, typename... In>(Out (Op::*)(In...) const) {
      return Operands<Out, In...>{};
    }(&Op::operator());
}

/// `kernel`, for operands of other types that have the same sizes.
constexpr PointwiseKernel retyped(PointwiseKernel kernel, DataType output, DataType first,
                                  DataType others = {}) noexcept {
  return {kernel.run, kernel.fold, kernel.arity, {first, others, others}, output};
}

inline namespace WINDROW_ISA {

/// The arithmetic of a step. One that needs more than its parameters has `from(call)`.
template <typename Op>
WINDROW_INLINE decltype(auto) arithmetic_of(const Call& call) noexcept {
  if constexpr (requires { Op::from(call); })
    return Op::from(call);
  else if constexpr (std::is_empty_v<Op>)
    return Op{};
  else
    return call.parameters<Op>();
}

/// The same in a constant expression.
template <typename Op>
constexpr Op copy_of_arithmetic(const Call& call) noexcept {
  if constexpr (requires { Op::from(call); })
    return Op::from(call);
  else
    return call.copy_of_parameters<Op>();
}

/// Runs a routine that takes its output at the start of its range, as a fold or a recipe does.
template <Routine fill, Index unit_bytes>
void run_as_fold(const Call& call) noexcept {
  Call from_start = call;
  from_start.output += call.begin * unit_bytes;
  fill(from_start);
}

template <typename Op, typename Stored, typename Types, typename Slots>
struct PointwiseRoutines;

/// `Stored` is what the step's parameters start with.
template <typename Op, typename Stored, typename Out, typename... In, std::size_t... slot>
struct PointwiseRoutines<Op, Stored, Operands<Out, In...>, std::index_sequence<slot...>> {
  static constexpr std::size_t arity = sizeof...(In);
  static constexpr Index stored_bytes = stored_size<Stored>;
  static_assert(arity <= max_arity, "a mapped arithmetic takes one to three operands");
  static_assert(std::is_trivially_copyable_v<Stored> && alignof(Stored) <= 8);

  template <Engine engine>
  static constexpr PointwiseKernel engine_kernel() noexcept {
    // The builtin, since GCC then drops the branch before it optimises the routines named there.
    if (__builtin_is_constant_evaluated()) return kernel_with(run, fold);
    Routine loaded = nullptr;
    if constexpr (is_application_core && HasVectorForm<Op> && engine != Engine::Own)
      loaded = run_shared;
    else
      loaded = run;
    // A fold must work at any alignment, and with bytes a run does.
    if constexpr (sizeof(Out) + (sizeof(In) + ...) == arity + 1)
      return kernel_with(loaded, loaded);
    else
      return kernel_with(loaded, fold);
  }

  template <Engine engine>
  static constexpr PointwiseKernel kernel() noexcept {
    if constexpr (engine == Engine::Lean && !HasVectorForm<Op>)
      return kernel_with(run_as_fold<fold, sizeof(Out)>, fold);
    else
      return engine_kernel<engine>();
  }

 private:
  static constexpr PointwiseKernel kernel_with(Routine running, Routine folding) noexcept {
    return {running, folding, arity, {data_type_of<In>...}, data_type_of<Out>};
  }

  static void run(const Call& call) noexcept {
    const StepLoops<arity + 1> loops{call, stored_bytes};
    if constexpr (arity <= 2)
      elementwise(*loops, arithmetic_of<Op>(call), call.in<In>(slot)..., call.out<Out>(),
                  call.range());
    else
      run_loops(*loops, std::index_sequence<slot...>{}, arithmetic_of<Op>(call), call.range(),
                call.out<Out>(), call.in<In>(slot)...);
  }

  static void run_shared(const Call& call) noexcept {
    const StepLoops<arity + 1> loops{call, stored_bytes};
    elementwise_shared(*loops, arithmetic_of<Op>(call), call.range(), call.out<Out>(),
                       call.in<In>(slot)...);
  }

  static constexpr void fold(const Call& call) noexcept {
    for_each_folded(call, stored_bytes, arity, fold_row);
  }

  static constexpr void fold_row(const Call& call, const FoldedRow& row) noexcept {
    const Op op = copy_of_arithmetic<Op>(call);
    for (Index i = 0; i < row.length; ++i)
      store<Out>(call.output + (row.offset[arity] + i * row.step[arity]) * Index{sizeof(Out)},
                 op(load<In>(call.inputs[slot] +
                             (row.offset[slot] + i * row.step[slot]) * Index{sizeof(In)})...));
  }
};

template <typename Op, Engine engine = Engine::Shared, typename Stored = Op>
constexpr PointwiseKernel kernel_of() noexcept {
  return []<typename Out, typename... In>(Operands<Out, In...>) {
    using Routines =
        PointwiseRoutines<Op, Stored, Operands<Out, In...>, std::index_sequence_for<In...>>;
    return Routines::template kernel<engine>();
  }(operands_of<Op>());
}

/// `pointwise`, on the lean engine.
template <typename Op>
constexpr Mapping<Op> lean(const Op& op) noexcept {
  return {kernel_of<Op, Engine::Lean>(), op};
}

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

/// For `Planner::map`. `arithmetic` is a struct with no padding and no pointers, whose one
/// `constexpr operator()` takes one to three elements and gives one.
template <typename Arithmetic>
constexpr Mapping<Arithmetic> pointwise(const Arithmetic& arithmetic) noexcept {
  return {detail::kernel_of<Arithmetic>(), arithmetic};
}

}  // namespace WINDROW_ISA
}  // namespace windrow
