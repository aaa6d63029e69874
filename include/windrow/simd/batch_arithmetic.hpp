/// \file
/// What each operation on a `Batch` means. Each is an empty function object, whose operands are
/// batches of one type, or numbers, which take that type. None has undefined behaviour.
#pragma once

#include <windrow/simd/batch_conversion.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {
namespace lanewise {

template <typename T>
struct Cast {
  template <IsBatch B>
  WINDROW_INLINE auto operator()(const B& x) const noexcept {
    return as<std::conditional_t<std::is_same_v<T, bool>, MaskOf<B>, Batch<T, B::size>>>(x);
  }
};

/// Operators that on integers work modulo a power of two, and so are computed unsigned.
template <char symbol, typename T>
struct Modular {
  template <Index n>
  WINDROW_INLINE static auto of(auto a, auto b) noexcept {
    using Unsigned = IntegerLike<n == 1 ? max_of(sizeof(T), sizeof(int)) : sizeof(T), unsigned>;
    using Bits = Register<std::conditional_t<std::is_integral_v<T>, Unsigned, T>, n>;
    if constexpr (symbol == '+') return Bits(a) + Bits(b);
    if constexpr (symbol == '-') return Bits(a) - Bits(b);
    if constexpr (symbol == '*') return Bits(a) * Bits(b);
    if constexpr (symbol == '/') return a / b;
    if constexpr (symbol == '&') return a & b;
    if constexpr (symbol == '|') return a | b;
    if constexpr (symbol == '^') return a ^ b;
  }
};

template <char symbol>
struct Wrapping {
  template <typename A, typename B>
  WINDROW_INLINE auto operator()(const A& a, const B& b) const noexcept {
    using R = Numbers<A, B>;
    return by_register<R, Modular<symbol, typename R::value_type>>(as<R>(a), as<R>(b));
  }
};

using Add = Wrapping<'+'>;
using Subtract = Wrapping<'-'>;
using Multiply = Wrapping<'*'>;

template <char symbol>
struct Bitwise {
  template <typename A, typename B>
  WINDROW_INLINE auto operator()(const A& a, const B& b) const noexcept {
    using R = typename Shared<A, B>::Type;
    constexpr bool has_bits = std::is_integral_v<typename R::value_type>;
    static_assert(has_bits, "& | ^ and ~ take integers or bool");
    if constexpr (has_bits)
      return by_register<R, Modular<symbol, typename R::LaneType>>(as<R>(a), as<R>(b));
    else
      return as<R>(a);
  }
};

/// An integer quotient goes towards zero. That by 0 is 0, and the lowest number over -1 wraps.
struct Divide {
  template <typename A, typename B>
  WINDROW_INLINE auto operator()(const A& a, const B& b) const noexcept {
    using R = Numbers<A, B>;
    using T = typename R::value_type;
    if constexpr (std::is_floating_point_v<T>) {
      return by_register<R, Modular<'/', T>>(as<R>(a), as<R>(b));
    } else {
      // Wide enough for a number that `T` cannot hold.
      using Whole =
          std::common_type_t<int, typename ElementIn<A>::type, typename ElementIn<B>::type>;
      using W = Batch<Whole, R::size>;
      constexpr bool is_narrow = IsBatch<A> && sizeof(T) < 4;
      W top = as<W>(a);
      W bottom = as<W>(b);
      const auto replace = [&](Whole divisor, const W& quotient) WINDROW_INLINE_LAMBDA {
        const auto meets = compare<Order::Equal>(bottom, W::all(divisor));
        top = blend(meets, quotient, top);
        bottom = blend(meets, W::all(1), bottom);
      };
      replace(0, W::all(0));
      if constexpr (std::is_signed_v<Whole> && !is_narrow) replace(-1, Subtract{}(0, top));
      // Few processors divide vectors of integers, but floats of enough digits give the same.
      using Real = std::conditional_t<is_narrow, float, double>;
      constexpr bool by_floats = register_lanes < Real >> 1 && sizeof(Whole) == 4 && !has_fast_math;
      using Used = std::conditional_t<by_floats, Batch<Real, R::size>, W>;
      return as<R>(converted<W>(by_register<Used, Modular<'/', typename Used::value_type>>(
          converted<Used>(top), converted<Used>(bottom))));
    }
  }
};

/// By a number of bits. A count that is negative or too large shifts everything out.
template <bool left>
struct Shift {
  template <Index n>
  WINDROW_INLINE static auto of(auto x, auto count) noexcept {
    if constexpr (n > 1)
      return left ? x << count[0] : x >> count[0];
    else
      return left ? x << count : x >> count;
  }

  template <typename B, typename Count>
  WINDROW_INLINE auto operator()(const B& x, Count count) const noexcept {
    using R = Numbers<B, Count>;
    using T = typename R::value_type;
    constexpr bool fits = std::is_integral_v<T> && std::is_integral_v<Count>;
    static_assert(fits, "a shift takes integer elements, and one plain number of bits");
    if constexpr (fits) {
      constexpr unsigned most = 8 * sizeof(T) - 1;
      const bool is_all = static_cast<std::uintmax_t>(count) > most;
      const R kept = Bitwise<'&'>{}(as<R>(x), is_all && (left || std::is_unsigned_v<T>) ? 0 : -1);
      const auto bits = static_cast<T>(is_all ? most : static_cast<unsigned>(count));
      return by_register<R, Shift>(kept, R::all(bits));
    } else {
      return as<R>(x);
    }
  }
};

struct Negate {
  template <IsBatch B>
  WINDROW_INLINE auto operator()(const B& x) const noexcept {
    // From -0, so that a float's zero changes its sign too.
    return Subtract{}(static_cast<typename B::value_type>(-0.0), x);
  }
};

struct Square {
  WINDROW_INLINE auto operator()(const IsBatch auto& x) const noexcept { return Multiply{}(x, x); }
};

template <bool least>
struct Extreme {
  template <typename A, typename B>
  WINDROW_INLINE auto operator()(const A& a, const B& b) const noexcept {
    using R = Numbers<A, B>;
    return choose<least>(as_bounded<R>(a), as_bounded<R>(b));
  }
};

using Min = Extreme<true>;
using Max = Extreme<false>;

struct Clamp {
  template <typename X, typename Low, typename High>
  WINDROW_INLINE auto operator()(const X& x, const Low& low, const High& high) const noexcept {
    using R = Numbers<X, Low, High>;
    return choose<true>(choose<false>(as_bounded<R>(x), as_bounded<R>(low)), as_bounded<R>(high));
  }
};

struct Abs {
  template <Index n, typename R>
  WINDROW_INLINE static R of(R x) noexcept {
    if constexpr (n > 1) {
      using Bits = IntegerOfSize<sizeof x[0]>;
      return R(Register<Bits, n>(x) & highest<Bits>);
    } else if constexpr (sizeof x == sizeof(float)) {
      return __builtin_fabsf(x);
    } else {
      return __builtin_signbit(x) ? -x : x;
    }
  }

  template <IsBatch B>
  WINDROW_INLINE auto operator()(const B& x) const noexcept {
    using T = typename B::value_type;
    static_assert(std::is_signed_v<T>,
                  "abs would leave unsigned elements as they are, and their differences wrap: "
                  "write max(a, b) - min(a, b)");
    if constexpr (std::is_floating_point_v<T>)
      return by_register<B, Abs>(x);
    else if constexpr (std::is_signed_v<T>)
      return choose<false>(x, Negate{}(x));
    else
      return x;
  }
};

/// A comparison, exact even with a number that the elements' type cannot hold.
template <Order order, bool swapped = false>
struct Compare {
  template <typename A, typename B>
  WINDROW_INLINE auto operator()(const A& a, const B& b) const noexcept {
    using R = typename Shared<A, B>::Type;
    static_assert(order >= Order::Equal || !std::is_same_v<typename R::value_type, bool>,
                  "bool elements have no order: use cast<T>(x), or & and |");
    if constexpr (swapped) {
      return Compare<order>{}(b, a);
    } else {
      if constexpr (std::is_integral_v<A>)
        if (!holds<typename R::value_type>(a)) return MaskOf<R>::all(Ordering<order>::test(a, A{}));
      if constexpr (std::is_integral_v<B>)
        if (!holds<typename R::value_type>(b)) return MaskOf<R>::all(Ordering<order>::test(B{}, b));
      return compare<order>(as<R>(a), as<R>(b));
    }
  }
};

struct Invert {
  template <IsBatch B>
  WINDROW_INLINE auto operator()(const B& x) const noexcept {
    return Bitwise<'^'>{}(x, -1);
  }
};

struct Select {
  template <typename Condition, typename A, typename B>
  WINDROW_INLINE auto operator()(const Condition& condition, const A& a,
                                 const B& b) const noexcept {
    static_assert(IsBatch<Condition> && std::is_same_v<typename ElementIn<Condition>::type, bool>,
                  "select needs a bool for each element: a comparison, or equal(a, b)");
    constexpr Index n = FirstBatch<Condition, A, B>::type::size;
    if constexpr (IsBatch<A> || IsBatch<B>) {
      using R = typename Shared<A, B>::Type;
      return blend(as<MaskOf<R>>(condition), as_bounded<R>(a), as_bounded<R>(b));
    } else {
      using R = Batch<std::common_type_t<A, B>, n>;
      return blend(as<MaskOf<R>>(condition), as<R>(a), as<R>(b));
    }
  }
};

/// `+`, `-`, `*` or `/` of integers, held to their range.
template <char symbol>
struct Saturating {
  template <IsBatch B>
  WINDROW_INLINE B operator()(const B& a, const B& b) const noexcept {
    using T = typename B::value_type;
    constexpr Subtract minus;
    if constexpr (symbol == '+' && std::is_signed_v<T>) {
      return Add{}(a, Clamp{}(b, minus(lowest<T>, Min{}(a, 0)), minus(highest<T>, Max{}(a, 0))));
    } else if constexpr (symbol == '+') {
      return Add{}(a, Min{}(b, Invert{}(a)));
    } else if constexpr (symbol == '-' && std::is_signed_v<T>) {
      return minus(a, Clamp{}(b, minus(Max{}(a, -1), highest<T>), minus(Min{}(a, -1), lowest<T>)));
    } else if constexpr (symbol == '-') {
      return minus(Max{}(a, b), b);
    } else if constexpr (symbol == '/') {
      if constexpr (std::is_unsigned_v<T>) return Divide{}(a, b);
      const auto negates = Compare<Order::Equal>{}(b, -1);
      return Divide{}(blend(negates, Max{}(a, lowest<T> + 1), a), b);
    } else if constexpr (sizeof(T) < 8) {
      using Wide = Batch<IntegerLike<2 * sizeof(T), T>, B::size>;
      return as<B>(Clamp{}(Multiply{}(as<Wide>(a), as<Wide>(b)), lowest<T>, highest<T>));
    } else {
      const auto product = [](T x, T y) {
        const T limit = (x > 0) == (y > 0) ? highest<T> : lowest<T>;
        return checked_multiply(x, y) ? x : limit;
      };
      return by_lane<B::size>(product, Spilled<B>{a}, Spilled<B>{b});
    }
  }
};

}  // namespace lanewise
}  // namespace WINDROW_ISA
}  // namespace windrow::detail
