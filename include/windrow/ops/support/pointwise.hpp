/// \file
/// Turns an arithmetic into the routines that `Planner::map` needs.
#pragma once

#include <windrow/graph/pointwise.hpp>
#include <windrow/kernels/elementwise/engine.hpp>

namespace windrow {

namespace detail {

/// How much code an arithmetic gets. A `Shared` one has a row loop, which on hosts one strided
/// driver calls; a `StaticModel` inlines the whole engine for it. An `Own` one has that engine in a
/// loader too, which is a little faster on odd strides and several times larger. A `Lean` one
/// always takes the driver, and if it has no vector form it runs as its fold.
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

/// What the shared driver knows of an arithmetic before it is called.
template <std::size_t count>
struct SharedRows {
  RowRoutine routine;
  Strand strands[count];
  Index stored_bytes;
};

template <std::size_t count>
WINDROW_NOINLINE void run_shared_rows(const Call& call, const SharedRows<count>& known,
                                      const void* op) noexcept {
  RowRoutine routine = known.routine;
  routine.op = op;
  Strand strands[count];
  for (std::size_t i = 0; i < count; ++i) {
    strands[i] = known.strands[i];
    strands[i].first = i + 1 < count ? const_cast<Byte*>(call.inputs[i]) : call.output;
  }
  const StepLoops<count> loops{call, known.stored_bytes};
  if (!try_one_row(*loops, routine, strands, call.range()))
    run_tiles(*loops, routine, strands, call.range());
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
  static constexpr PointwiseKernel kernel() noexcept {
    constexpr bool can_share = is_application_core && HasVectorForm<Op>;
    if constexpr (engine == Engine::Lean && !HasVectorForm<Op>) {
      return kernel_with(run_as_fold<fold, sizeof(Out)>, fold);
    } else if constexpr (can_share && (engine == Engine::Lean || !IsLight<Op>)) {
      return kernel_with(run_shared);  // For heavy work the whole engine would only call this.
    } else if constexpr (can_share && engine == Engine::Shared) {
      // The builtin, since GCC then drops the branch before it optimises the routine named there.
      if (__builtin_is_constant_evaluated()) return kernel_with(run);
      return kernel_with(run_shared);
    } else {
      return kernel_with(run);
    }
  }

 private:
  static constexpr PointwiseKernel kernel_with(Routine running, Routine folding) noexcept {
    return {running, folding, arity, {data_type_of<In>...}, data_type_of<Out>};
  }

  /// A fold must work at any alignment, and with bytes a run does.
  static constexpr PointwiseKernel kernel_with(Routine running) noexcept {
    if constexpr (sizeof(Out) + (sizeof(In) + ...) == arity + 1)
      if (!__builtin_is_constant_evaluated()) return kernel_with(running, running);
    return kernel_with(running, fold);
  }

  static void run(const Call& call) noexcept {
    if constexpr (is_application_core && HasVectorForm<Op>)
      if (call.end - call.begin < Op::block) return run_shared(call);  // It starts sooner.
    const StepLoops<arity + 1> loops{call, stored_bytes};
    if constexpr (arity <= 2)
      elementwise(*loops, arithmetic_of<Op>(call), call.in<In>(slot)..., call.out<Out>(),
                  call.range());
    else
      run_loops(*loops, std::index_sequence<slot...>{}, arithmetic_of<Op>(call), call.range(),
                call.out<Out>(), call.in<In>(slot)...);
  }

  static void run_shared(const Call& call) noexcept {
    static constexpr SharedRows<arity + 1> rows{
        {run_rows_of<Op, Out, In...>, nullptr, Op::block, IsLight<Op>},
        {{nullptr, sizeof(In), copy_elements<sizeof(In)>}...,
         {nullptr, sizeof(Out), copy_elements<sizeof(Out)>}},
        stored_bytes};
    const Op& op = arithmetic_of<Op>(call);
    run_shared_rows(call, rows, &op);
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
