/// \file
/// What all operations on a `Batch` are built from: comparing, choosing, and bringing batches and
/// numbers to one type.
#pragma once

#include <windrow/simd/batch.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {
namespace lanewise {

/// The first of the types that is a `Batch`.
template <typename First, typename... Rest>
struct FirstBatch : FirstBatch<Rest...> {};
template <IsBatch First, typename... Rest>
struct FirstBatch<First, Rest...> : std::type_identity<First> {};

template <typename A>
struct ElementIn : std::type_identity<A> {};
template <IsBatch B>
struct ElementIn<B> : std::type_identity<typename B::value_type> {};

/// The type that operands share. After a misuse the code goes on as if they had been cast, so that
/// the sentence is the only error.
template <typename... A>
struct Shared {
  using Type = typename FirstBatch<A...>::type;
  using T = typename Type::value_type;
  static_assert(((!IsBatch<A> || std::is_same_v<T, typename ElementIn<A>::type>)&&...),
                "the operands have different element types: convert one with cast<T>(x)");
  static_assert(std::is_floating_point_v<T> || !(std::is_floating_point_v<A> || ...),
                "integer elements meet a floating-point number: use cast<float>(x) first");
};

template <typename... A>
struct SharedNumbers : Shared<A...> {
  static constexpr bool is_bool = std::is_same_v<typename Shared<A...>::T, bool>;
  static_assert(!is_bool, "there is no arithmetic on bool: use cast<T>(x), or select");
  using Type = std::conditional_t<is_bool, Batch<int, Shared<A...>::Type::size>,
                                  typename Shared<A...>::Type>;
};

template <typename... A>
using Numbers = typename SharedNumbers<A...>::Type;

template <typename B>
using MaskOf = Batch<bool, B::size, IntegerOfSize<sizeof(typename B::LaneType)>>;

template <typename To, typename From>
struct Conversion {
  template <Index n>
  WINDROW_INLINE static auto of(auto x) noexcept {
    return convert_lanes<To, From, n>(x);
  }
};

struct Blend {
  template <Index n>
  WINDROW_INLINE static auto of(auto mask, auto a, auto b) noexcept {
    return mask != 0 ? a : b;
  }
};

/// Each lane by `static_cast`, which for a mask only changes its width.
template <IsBatch To, IsBatch From>
WINDROW_INLINE To converted(const From& x) noexcept {
  if constexpr (std::is_same_v<To, From>)
    return x;
  else
    return by_register<To, Conversion<typename To::LaneType, typename From::LaneType>>(x);
}

template <IsBatch B>
WINDROW_INLINE B blend(const IsBatch auto& mask, const B& a, const B& b) noexcept {
  return by_register<B, Blend>(converted<MaskOf<B>>(mask), a, b);
}

enum class Order : std::uint8_t { Less, LessOrEqual, Equal, Unequal };

template <Order order>
struct Ordering {
  WINDROW_INLINE static auto test(auto a, auto b) noexcept {
    if constexpr (order == Order::Less) return a < b;
    if constexpr (order == Order::LessOrEqual) return a <= b;
    if constexpr (order == Order::Equal) return a == b;
    if constexpr (order == Order::Unequal) return a != b;
  }

  template <Index n>
  WINDROW_INLINE static auto of(auto a, auto b) noexcept {
    if constexpr (n == 1)
      return test(a, b) ? -1 : 0;
    else
      return test(a, b);
  }
};

template <Order order, IsBatch B>
WINDROW_INLINE MaskOf<B> compare(const B& a, const B& b) noexcept {
  return by_register<MaskOf<B>, Ordering<order>>(a, b);
}

/// Whether any lane of a mask is true.
template <IsBatch M>
WINDROW_INLINE bool any_true(const M& mask) noexcept {
  if constexpr (M::is_whole && sizeof mask.data <= 8) {
    return __builtin_bit_cast(IntegerOfSize<sizeof mask.data>, mask.data) != 0;
  } else if constexpr (M::is_whole) {
    using Lane = typename M::LaneType;
    return any_true(typename M::Half{
        Register<Lane, M::size / 2>(half_of<0>(mask).data | half_of<1>(mask).data)});
  } else {
    return any_true(mask.data.low) || any_true(mask.data.high);
  }
}

/// As `std::min` and `std::max`: a NaN on either side gives `a`.
template <bool least, typename T>
struct Choosing {
  template <Index n>
  WINDROW_INLINE static auto of(auto a, auto b) noexcept {
#ifdef WINDROW_SIMD_X86  // Its instructions have just this rule, but GCC does not always see so.
    if constexpr (std::is_same_v<T, float> && n > 1 && n == lanes<float>)
      return as_vectors<float, n>(
          [](Floats x, Floats y)
              WINDROW_INLINE_LAMBDA { return least ? lane_min(x, y) : lane_max(x, y); },
          a, b);

#endif
    if constexpr (least)
      return b < a ? b : a;
    else
      return a < b ? b : a;
  }
};

template <bool least, IsBatch B>
WINDROW_INLINE B choose(const B& a, const B& b) noexcept {
  return by_register<B, Choosing<least, typename B::value_type>>(a, b);
}

/// Towards zero, saturating, and NaN gives 0.
template <IsBatch To, IsBatch From>
WINDROW_INLINE To truncated(From x) noexcept {
  using T = typename To::value_type;
  using Real = typename From::value_type;
  if constexpr (std::is_signed_v<T>) x = blend(compare<Order::Equal>(x, x), x, From::all(0));
  x = choose<false>(From::all(static_cast<Real>(lowest<T>)), x);
  const auto top = From::all(static_cast<Real>(highest<T>));
  if constexpr (std::numeric_limits<T>::digits <= std::numeric_limits<Real>::digits) {
    return converted<To>(choose<true>(x, top));
  } else {  // The top was rounded up, and does not fit.
    const auto fits = compare<Order::Less>(x, top);
    return blend(fits, converted<To>(blend(fits, x, From::all(0))), To::all(highest<T>));
  }
}

/// A batch or a number as a `To`. Integers wrap, and floats that become integers saturate.
template <IsBatch To, typename A>
WINDROW_INLINE To as(const A& x) noexcept {
  using T = typename To::value_type;
  using From = typename ElementIn<A>::type;
  constexpr bool to_bool = std::is_same_v<T, bool>;
  constexpr bool truncates = std::is_floating_point_v<From> && std::is_integral_v<T> && !to_bool;
  if constexpr (!IsBatch<A> && truncates)
    return To::all(truncated<Batch<T, 1>>(Batch<From, 1>{x})[0]);
  else if constexpr (!IsBatch<A>)
    return To::all(static_cast<T>(x));
  else if constexpr (to_bool && !std::is_same_v<From, bool>)
    return converted<To>(compare<Order::Unequal>(x, A::all(0)));
  else if constexpr (!to_bool && std::is_same_v<From, bool>)
    return blend(x, To::all(1), To::all(0));
  else if constexpr (truncates)
    return truncated<To>(x);
  else
    return converted<To>(x);
}

/// The same, but an integer outside the type's range becomes the nearest within it.
template <IsBatch To, typename A>
WINDROW_INLINE To as_bounded(const A& x) noexcept {
  if constexpr (std::is_integral_v<A> && std::is_integral_v<typename To::value_type>)
    return To::all(nearest_value<typename To::value_type>(x));
  else
    return as<To>(x);
}

}  // namespace lanewise
}  // namespace WINDROW_ISA
}  // namespace windrow::detail
