/// \file
/// An element-wise kernel of your own, from one function. The engine that `add` runs on supplies
/// broadcasting, strides, tails and threads.
#pragma once

#include <windrow/kernels/expressions.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A user's function, as an operation on batches. One that takes only plain numbers is called for
/// each lane.
template <typename Function>
struct OwnFunction {
  /// A small copy keeps what it captured in registers.
  std::conditional_t<std::is_trivially_copyable_v<Function> && sizeof(Function) <= 128, Function,
                     const Function&>
      function;

  template <typename... A>
  WINDROW_INLINE auto operator()(const A&... x) const noexcept {
    if constexpr (std::is_invocable_v<const Function&, const A&...>)
      return function(x...);
    else
      return by_lane<lanewise::FirstBatch<A...>::type::size>(function, Spilled<A>{x}...);
  }
};

template <typename Function, typename Threads, typename Output, typename... Inputs>
WINDROW_INLINE auto map_operands(const Function& function, const Threads& threads, Output&& output,
                                 const Inputs&... inputs) {
  constexpr bool are_operands = ((ArrayOperand<const Inputs> || IsNumber<Inputs>)&&...);
  static_assert(are_operands, "map takes a function, its inputs, and then the output");
  if constexpr (are_operands) {
    constexpr bool takes_batches =
        std::is_invocable_v<const Function&,
                            const typename decltype(formula_of(inputs))::Sample&...>;
    if constexpr (!takes_batches)
      static_assert(std::is_invocable_v<const Function&, ElementOfOperand<Inputs>...>,
                    "the function must take one element of each input, and not be mutable");
    if constexpr (std::disjunction_v<
                      std::bool_constant<takes_batches>,
                      std::is_invocable<const Function&, ElementOfOperand<Inputs>...>>) {
      const auto expression = lift<false>(OwnFunction<Function>{function}, inputs...);
      using Sample = typename decltype(expression.formula)::Sample;
      if constexpr (takes_batches && IsBatch<Sample>)
        require_element<typename Sample::value_type, Output>();
      return evaluate(expression, std::forward<Output>(output), threads);
    }
  }
}

template <typename... A>
concept EndsWithScheduler =
    std::is_convertible_v<typename TypeAt<sizeof...(A) - 1, std::type_identity<A>...>::type,
                          Scheduler>;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// `map(function, inputs..., output)` writes `function` of one element of each input. A `Scheduler`
/// may follow the output. The rules for shapes and overlap, and the result, are those of copying an
/// expression.
///
///     map([](auto x, auto y) { return min(abs(x - y), 1.0F); }, a, b, out);
///
/// An input is a tensor, a container, an expression or a number. A function with `auto` parameters
/// is given `Batch`es, and the numbers as they are. One whose parameters are plain numbers is
/// called for each element, and its result is converted as by `cast`. It may be called in any
/// order, and twice for an element, so it must have no effects, and must not throw.
template <typename Function, typename... Arguments>
requires(sizeof...(Arguments) > 0) WINDROW_INLINE
    auto map(const Function& function, Arguments&&... arguments) {
  // A function's name becomes a pointer.
  const std::conditional_t<std::is_function_v<Function>, Function*, const Function&> callable =
      function;
  constexpr bool has_scheduler = detail::EndsWithScheduler<Arguments...>;
  return detail::with_last_first<has_scheduler ? 2 : 1>(
      [&]<typename Output>(Output&& output, auto&&... rest) WINDROW_INLINE_LAMBDA {
        if constexpr (has_scheduler)
          return [&](const Scheduler& scheduler, const auto&... inputs) {
            return detail::map_operands(callable, scheduler, std::forward<Output>(output), inputs...);
          }(rest...);
        else
          return detail::map_operands(callable, detail::ThisThread{}, std::forward<Output>(output),
                                      rest...);
      },
      std::forward<Arguments>(arguments)...);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
