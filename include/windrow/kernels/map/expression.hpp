/// \file
/// An expression is a formula and the tensors that it reads. The formula is a plain function of one
/// `Batch` from each, so the engines need know nothing else of it.
#pragma once

#include <windrow/kernels/map/pack.hpp>
#include <windrow/simd/batch_arithmetic.hpp>
#include <windrow/tensor/operand.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// Element-wise arithmetic on tensors that is yet to be done: by `copy`, `map` or a reduction. Like
/// a view, it refers to the elements of named tensors and containers. All else it holds by value:
/// views, numbers, other expressions and temporary `Tensor`s.
template <typename Formula, typename... Leaves>
struct [[nodiscard]] Expression {
  using value_type = typename Formula::value_type;

  /// \cond
  Formula formula;
  detail::Pack<Leaves...> leaves;
  /// \endcond
};

}  // namespace WINDROW_ISA

namespace detail {

/// A named `Tensor`. Unlike an accessor, it tells that no other `Tensor` can overlap it.
template <typename T, Layout L>
struct WholeTensor {
  using OwnsElements = void;
  const T* first;

  [[nodiscard]] constexpr const T* data() const noexcept { return first; }
  static constexpr L layout() noexcept { return {}; }
};

template <typename A>
concept IsNumber = Arithmetic<std::remove_cvref_t<A>>;

template <typename A>
concept IsExpression = requires(A& expression) {
  expression.formula;
  expression.leaves;
};

/// What has an element at each position.
template <typename A>
concept ArrayOperand = IsExpression<A> ||(Viewable<A>&& Arithmetic<ValueOf<ViewOf<A>>>);

inline namespace WINDROW_ISA {

// The three kinds of formula. Each takes its `arity` batches from a pack, from `first` on.

template <typename T>
struct LeafTerm {
  using value_type = T;
  using Sample = Batch<T, 1>;
  static constexpr std::size_t arity = 1;

  template <std::size_t first>
  WINDROW_INLINE auto of(const auto& batches) const noexcept {
    return item<first>(batches);
  }
};

template <typename T>
struct NumberTerm {
  using value_type = T;
  using Sample = T;
  static constexpr std::size_t arity = 0;
  T value;

  template <std::size_t first>
  WINDROW_INLINE T of(const auto& /*batches*/) const noexcept {
    return value;
  }
};

template <typename Operation, typename... Terms>
struct CallTerm {
  using Sample = std::remove_cvref_t<decltype(std::declval<const Operation&>()(
      std::declval<typename Terms::Sample>()...))>;
  using value_type = typename lanewise::ElementIn<Sample>::type;
  static constexpr std::size_t arity = (0 + ... + Terms::arity);
  Operation operation;
  Pack<Terms...> terms;

  template <std::size_t first>
  WINDROW_INLINE auto of(const auto& batches) const noexcept {
    return of<first>(batches, std::index_sequence_for<Terms...>{});
  }

 private:
  static constexpr std::size_t arity_before(std::size_t term) noexcept {
    std::size_t at = 0;
    std::size_t total = 0;
    ((total += at++ < term ? Terms::arity : 0), ...);
    return total;
  }

  template <std::size_t first, std::size_t... i>
  WINDROW_INLINE auto of([[maybe_unused]] const auto& batches,
                         std::index_sequence<i...> /*terms*/) const noexcept {
    return operation(item<i>(terms).template of<first + arity_before(i)>(batches)...);
  }
};

/// A formula as a function of batches.
template <typename Formula>
struct Evaluated {
  Formula formula;
#ifdef _WIN64
  // There GCC 12 gives an argument that holds no data the next one's stack slot, and may write it.
  char filler = 0;
#endif

  template <typename... B>
  WINDROW_INLINE auto operator()(const B&... batches) const noexcept {
    return formula.template of<0>(Pack<B...>{{batches}...});
  }
};

template <typename A>
WINDROW_INLINE auto formula_of(const A& operand) noexcept {
  if constexpr (IsExpression<A>)
    return operand.formula;
  else if constexpr (IsNumber<A>)
    return NumberTerm<A>{operand};
  else
    return LeafTerm<ValueOf<ViewOf<A>>>{};
}

/// What an expression keeps of an operand. One that is not `kept` is used up within the call that
/// it was passed to, and may refer to temporaries.
template <bool kept, typename A>
WINDROW_INLINE auto leaves_of(A&& operand) noexcept {
  using Value = std::remove_cvref_t<A>;
  const auto one = []<typename Leaf>(Leaf leaf)
                       WINDROW_INLINE_LAMBDA { return Pack<Leaf>{{std::move(leaf)}}; };
  constexpr bool is_temporary = kept && !std::is_lvalue_reference_v<A>;
  if constexpr (IsExpression<A> && kept) {
    return std::forward<A>(operand).leaves;
  } else if constexpr (IsExpression<A>) {
    return operand.leaves.spread([](const auto&... leaves) WINDROW_INLINE_LAMBDA {
      return (Pack<>{} + ... + leaves_of<false>(leaves));
    });
  } else if constexpr (IsNumber<A>) {
    return Pack<>{};
  } else {
    using T = ValueOf<ViewOf<A>>;
    using L = LayoutOf<ViewOf<A>>;
    using Viewed = TensorAccessor<const T, L>;
    static_assert(!is_temporary || !PlainStorage<A> || Sized<A>,
                  "an expression would outlive this temporary container: give it a name");
    if constexpr (is_temporary && Owning<ViewOf<A>>)
      return one(Value{std::forward<A>(operand)});
    else if constexpr (TensorResult<A>)
      return one(operand.ok() ? Result<Viewed>{Viewed{*operand}}
                              : Result<Viewed>{operand.status()});
    else if constexpr (Owning<A> && StaticLayout<L>)
      return one(WholeTensor<T, L>{operand.data()});
    else
      return one(read_only_view(operand));
  }
}

template <typename Formula, typename Indices, typename... Leaves>
WINDROW_INLINE Expression<Formula, Leaves...> make_expression(
    const Formula& formula, PackOf<Indices, Leaves...>&& leaves) noexcept {
  return {formula, std::move(leaves)};
}

/// `operation` of batches at once, and of anything else as an `Expression`.
template <bool kept = true, typename Operation, typename... A>
WINDROW_INLINE auto lift(const Operation& operation, A&&... operands) noexcept {
  if constexpr ((IsBatch<A> || ...)) {
    return operation(operands...);
  } else {
    using Formula = CallTerm<Operation, decltype(formula_of(operands))...>;
    return make_expression(Formula{operation, {{formula_of(operands)}...}},
                           (Pack<>{} + ... + leaves_of<kept>(std::forward<A>(operands))));
  }
}

/// Calls `use(function, tensors...)` with what an operand is made of. If that includes a `Result`,
/// so does the outcome, which is then a `Checked`.
template <typename Checked, typename A>
WINDROW_INLINE auto with_parts(const A& operand, const auto& use) {
  const Evaluated<decltype(formula_of(operand))> function{formula_of(operand)};
  return leaves_of<false>(operand).spread(
      [&]<typename... Leaves>(const Leaves&... leaves) WINDROW_INLINE_LAMBDA {
        if constexpr ((TensorResult<Leaves> || ...)) {
          if (const Status status = first_refusal(leaves...); !status) return Checked{status};
          return static_cast<Checked>(use(function, view_of(leaves)...));
        } else {
          return use(function, leaves...);
        }
      });
}

/// The element type of a tensor, a container, an expression or a number.
template <typename A>
using ElementOfOperand = typename decltype(formula_of(std::declval<const A&>()))::value_type;

}  // namespace WINDROW_ISA
}  // namespace detail
}  // namespace windrow
