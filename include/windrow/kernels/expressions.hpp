/// \file
/// Element-wise arithmetic, written once for two uses. On tensors, views, containers and other
/// expressions it gives an `Expression`, which does nothing until it is copied or reduced. On the
/// `Batch`es within a `map` it gives the result at once.
///
///     copy(max((a - b) * gain + 0.5F, 0.0F), out);
///
/// Operands broadcast as in NumPy, and must have one element type, which a number takes on. There
/// is no promotion: `cast` converts. Integers wrap.
#pragma once

#include <windrow/kernels/map/evaluate.hpp>
#include <windrow/simd/batch_functions.hpp>

namespace windrow {
namespace detail {

template <typename A>
concept OneOperand = IsBatch<A> || ArrayOperand<A>;

/// Asked first and cheaply of every operator in sight, so that nothing here is weighed against the
/// standard library's `max` or `==` for its own types.
template <typename A>
concept IsOurs = IsBatch<A> || IsExpression<A> || TensorResult<A> || TensorLike<A>;

template <typename... A>
concept MixedOperands = (IsOurs<A> || ...) && (((IsBatch<A> || IsNumber<A>)&&...) ||
                                               ((IsNumber<A> || ArrayOperand<A>)&&...));

template <typename A>
concept OwnOperand = IsOurs<A> && OneOperand<A>;

/// Not a `Result`, whose `!` and `&&` ask whether it holds a value.
template <typename A>
concept Truths = OwnOperand<A> && !TensorResult<A> &&
                 (std::is_same_v<typename std::remove_cvref_t<A>::value_type, bool> ||
                  std::is_same_v<ValueOf<A>, bool>);

}  // namespace detail

inline namespace WINDROW_ISA {

#define WINDROW_BINARY(name, condition, ...)                                                   \
  template <typename A, typename B>                                                            \
  requires detail::MixedOperands<A, B> &&(condition)WINDROW_INLINE auto name(A&& a,            \
                                                                             B&& b) noexcept { \
    using namespace detail::lanewise;                                                          \
    return detail::lift(__VA_ARGS__{}, std::forward<A>(a), std::forward<B>(b));                \
  }

/// \name Arithmetic
/// An integer quotient goes towards zero, and that by 0 is 0. A shift is by a plain number.
///@{
WINDROW_BINARY(operator+, true, Add)
WINDROW_BINARY(operator-, true, Subtract)
WINDROW_BINARY(operator*, true, Multiply)
WINDROW_BINARY(operator/, true, Divide)
WINDROW_BINARY(operator&, true, Bitwise<'&'>)
WINDROW_BINARY(operator|, true, Bitwise<'|'>)
WINDROW_BINARY(operator^, true, Bitwise<'^'>)
WINDROW_BINARY(operator<<, true, Shift<true>)
WINDROW_BINARY(operator>>, true, Shift<false>)
///@}

/// \name Comparisons and logic
/// `==` on two `Tensor`s gives one `bool`, so between two tensors or views write `equal`.
///@{
WINDROW_BINARY(operator<, true, Compare<Order::Less>)
WINDROW_BINARY(operator<=, true, Compare<Order::LessOrEqual>)
WINDROW_BINARY(operator>, true, Compare<Order::Less, true>)
WINDROW_BINARY(operator>=, true, Compare<Order::LessOrEqual, true>)
WINDROW_BINARY(operator==, !detail::Viewable<A> || !detail::Viewable<B>, Compare<Order::Equal>)
WINDROW_BINARY(operator!=, !detail::Viewable<A> || !detail::Viewable<B>, Compare<Order::Unequal>)
WINDROW_BINARY(equal, true, Compare<Order::Equal>)
WINDROW_BINARY(operator&&, detail::Truths<A>&& detail::Truths<B>, Bitwise<'&'>)
WINDROW_BINARY(operator||, detail::Truths<A>&& detail::Truths<B>, Bitwise<'|'>)
///@}

/// \name The lesser and the greater
/// As in `std::min`, a NaN on either side gives `a`. Where these are macros, write `(max)(a, b)`.
///@{
WINDROW_BINARY((min), true, Min)
WINDROW_BINARY((max), true, Max)
///@}

#undef WINDROW_BINARY

#define WINDROW_UNARY(name, Concept, Operation)                             \
  template <typename A>                                                     \
  requires detail::Concept<A> WINDROW_INLINE auto name(A&& x) noexcept {    \
    return detail::lift(detail::lanewise::Operation{}, std::forward<A>(x)); \
  }

/// \name Functions of one operand
/// `abs` takes signed elements, and the last four floating-point ones. For `float`, `sqrt` is
/// exact, `exp` and `log` are within 2 ulp, and `tanh` is within 4.
///@{
WINDROW_UNARY(operator-, OwnOperand, Negate)
WINDROW_UNARY(operator~, OwnOperand, Invert)
WINDROW_UNARY(operator!, Truths, Invert)
WINDROW_UNARY((abs), OneOperand, Abs)
WINDROW_UNARY(square, OneOperand, Square)
WINDROW_UNARY(sqrt, OneOperand, Sqrt)
WINDROW_UNARY(exp, OneOperand, Exp)
WINDROW_UNARY(log, OneOperand, Log)
WINDROW_UNARY(tanh, OneOperand, Tanh)
///@}

#undef WINDROW_UNARY

/// Each element as a `T`. Integers wrap, as in `static_cast`. A float that becomes an integer goes
/// towards zero and saturates, and NaN gives 0.
template <Arithmetic T, detail::OneOperand A>
WINDROW_INLINE auto cast(A&& x) noexcept {
  return detail::lift(detail::lanewise::Cast<T>{}, std::forward<A>(x));
}

/// `min(max(x, low), high)`. A NaN in `x` passes through.
template <typename X, typename Low, typename High>
requires detail::MixedOperands<X, Low, High> WINDROW_INLINE auto clamp(X&& x, Low&& low,
                                                                       High&& high) noexcept {
  return detail::lift(detail::lanewise::Clamp{}, std::forward<X>(x), std::forward<Low>(low),
                      std::forward<High>(high));
}

/// `a` where `condition` holds, and `b` elsewhere. Both are computed.
template <typename Condition, typename A, typename B>
requires detail::MixedOperands<Condition, A, B> WINDROW_INLINE auto select(Condition&& condition,
                                                                           A&& a, B&& b) noexcept {
  return detail::lift(detail::lanewise::Select{}, std::forward<Condition>(condition),
                      std::forward<A>(a), std::forward<B>(b));
}

/// \name Updating a `Batch`
///@{
WINDROW_INLINE auto& operator+=(detail::IsBatch auto& x, const auto& y) noexcept {
  return x = x + y;
}
WINDROW_INLINE auto& operator-=(detail::IsBatch auto& x, const auto& y) noexcept {
  return x = x - y;
}
WINDROW_INLINE auto& operator*=(detail::IsBatch auto& x, const auto& y) noexcept {
  return x = x * y;
}
WINDROW_INLINE auto& operator/=(detail::IsBatch auto& x, const auto& y) noexcept {
  return x = x / y;
}
///@}

/// Writes an expression to `output` in one pass. Its operands must broadcast to the output's shape.
/// The output may lie exactly on an operand; any other overlap is refused. Gives `Ok` if all are
/// `Tensor`s, a `PlacementStatus` for other static layouts, and otherwise a `Status`.
template <detail::IsExpression Source, typename Output>
WINDROW_INLINE auto copy(const Source& expression, Output&& output) noexcept {
  detail::require_element<typename Source::value_type, Output>();
  return detail::evaluate(expression, std::forward<Output>(output), detail::ThisThread{});
}

/// The same, on the scheduler's threads.
template <detail::IsExpression Source, typename Output>
Status copy(const Source& expression, Output&& output, const Scheduler& scheduler) {
  detail::require_element<typename Source::value_type, Output>();
  return detail::evaluate(expression, std::forward<Output>(output), scheduler);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
