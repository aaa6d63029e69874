/// \file
/// Plain arithmetic on any built-in number, as an operator for the element-wise engine, and what
/// lets a kernel take a number for one operand.
#pragma once

#include <windrow/kernels/elementwise/sum.hpp>
#include <windrow/simd/batch_arithmetic.hpp>
#include <windrow/tensor/operand.hpp>
#include <windrow/tensor/tensor.hpp>

namespace windrow {

/// How to add, subtract, multiply or divide plain numbers. A policy or an activation converts to
/// it.
struct AddOptions {
  ConvertPolicy policy = ConvertPolicy::Wrap;
  Activation activation = Activation::None;

  constexpr AddOptions() noexcept = default;
  // NOLINTNEXTLINE(*-explicit-*)
  constexpr AddOptions(ConvertPolicy overflow, Activation fused = Activation::None) noexcept
      : policy{overflow}, activation{fused} {}
  constexpr AddOptions(Activation fused) noexcept : activation{fused} {}  // NOLINT(*-explicit-*)
};

namespace detail {

/// Whether all the tensors have one element type, which is a number.
template <typename First, typename... Rest>
concept SameNumbers = Arithmetic<ValueOf<First>> && !std::is_same_v<ValueOf<First>, bool> &&
                      (std::is_same_v<ValueOf<First>, ValueOf<Rest>> && ...);

/// Calls `use` with `number` as a `Tensor` of rank 0. Refuses an integer that `T` cannot hold.
template <typename T, typename Number>
WINDROW_INLINE auto with_number(Number number, Index slot, const auto& use) {
  static_assert(std::is_floating_point_v<T> || std::is_integral_v<Number>,
                "integer elements meet a floating-point number: use cast<float>(x) first");
  const Tensor<T> tensor{static_cast<T>(number)};
  if constexpr (std::is_integral_v<Number>) {
    if constexpr (!holds<T>(lowest<Number>) || !holds<T>(highest<Number>)) {
      if (holds<T>(number)) return Status{use(tensor)};
      return Status{Status{Error::OutOfRange}.about(Subject::Input, slot).given(number)};
    } else {
      return use(tensor);
    }
  } else {
    return use(tensor);
  }
}

inline namespace WINDROW_ISA {

/// `symbol` is `+`, `-`, `*` or `/`, or `<` or `>` for the lesser or the greater.
template <char symbol, typename T>
struct Plain {
  using Lhs = T;
  using Rhs = T;
  using Out = T;

  Bounds<T> bounds;
  bool clamps;
  bool saturates;

  static constexpr Plain make(AddOptions options) noexcept {
    return {bounds_of<T>(options.activation), options.activation != Activation::None,
            options.policy == ConvertPolicy::Saturate};
  }

  WINDROW_INLINE T operator()(T a, T b) const noexcept {
    return of(Batch<T, 1>{a}, Batch<T, 1>{b})[0];
  }

  static constexpr Index cost = 3 * sizeof(T);  ///< For `run_split`.
  static constexpr Index block =
      register_lanes<T> > 1 || is_application_core ? register_lanes<T> : 0;
  static constexpr Index unroll = symbol == '/' ? 1 : 4;

  WINDROW_INLINE void run_block(const T* a, const T* b, T* out) const noexcept {
    of(Batch<T>::load(a), Batch<T>::load(b)).store(out);
  }

 private:
  template <IsBatch B>
  [[nodiscard]] WINDROW_INLINE B of(const B& a, const B& b) const noexcept {
    using namespace lanewise;
    if constexpr (symbol == '<' || symbol == '>') {
      return choose<symbol == '<'>(b, a);
    } else {
      B result = std::conditional_t<symbol == '/', Divide, Wrapping<symbol>>{}(a, b);
      if constexpr (std::is_integral_v<T>)
        if (saturates) result = Saturating<symbol>{}(a, b);
      return clamps ? Clamp{}(result, bounds.low, bounds.high) : result;
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace detail
}  // namespace windrow

/// Overloads a kernel of two inputs and an output, so that they may be any `Viewable`, and one
/// input a number.
#define WINDROW_ACCEPT_CONTAINERS_AND_NUMBERS(kernel)                                        \
  WINDROW_ACCEPT_CONTAINERS(kernel, 3)                                                       \
  template <detail::Viewable A, Arithmetic B, detail::Viewable Out, typename... Rest>        \
  auto kernel(const A& a, B b, Out&& out, Rest&&... rest) {                                  \
    return detail::with_number<ValueOf<detail::ViewOf<Out>>>(b, 1, [&](const auto& number) { \
      return kernel(a, number, std::forward<Out>(out), rest...);                             \
    });                                                                                      \
  }                                                                                          \
  template <Arithmetic A, detail::Viewable B, detail::Viewable Out, typename... Rest>        \
  auto kernel(A a, const B& b, Out&& out, Rest&&... rest) {                                  \
    return detail::with_number<ValueOf<detail::ViewOf<Out>>>(a, 0, [&](const auto& number) { \
      return kernel(number, b, std::forward<Out>(out), rest...);                             \
    });                                                                                      \
  }
