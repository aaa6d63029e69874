/// \file
/// The vector that a user's kernel computes with. It means the same on every back end, at any size.
#pragma once

#include <windrow/core/data_type.hpp>
#include <windrow/core/strict_float.hpp>
#include <windrow/simd/registers.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// `n` numbers of type `T`, where `n` is a power of two: by default as many as a register holds.
/// Its arithmetic is in `kernels/expressions.hpp`. A comparison gives a `Batch` of `bool`, whose
/// `Lane` is an integer as wide as what was compared.
template <Arithmetic T, Index n = detail::register_lanes<T>,
          typename Lane = std::conditional_t<std::is_same_v<T, bool>, std::int8_t, T>>
struct Batch {
  static_assert(n > 0 && (n & (n - 1)) == 0, "a Batch has a power of two lanes");

  using value_type = T;
  static constexpr Index size = n;

  /// \cond
  using LaneType = Lane;
  using Half = Batch<T, (n + 1) / 2, Lane>;
  static constexpr bool is_whole = n <= detail::register_lanes<Lane>;
  struct Halves {
    Half low;
    Half high;
  };
  /// One register, or two halves that may be halved again. True is all ones.
  typename std::conditional_t<is_whole, detail::RegisterOf<Lane, is_whole ? n : 1>,
                              detail::RegisterOf<Halves, 1>>::Type data;
  /// \endcond

  /// `value` in every lane.
  WINDROW_INLINE static Batch all(T value) noexcept {
    if constexpr (!is_whole)
      return {{Half::all(value), Half::all(value)}};
    else if constexpr (std::is_same_v<T, bool>)
      return {Batch<Lane, n>::all(value ? -1 : 0).data};
    else if constexpr (n == 1)
      return {value};
    else  // Subtracting zero, unlike adding it, keeps the sign of a zero.
      return {static_cast<typename detail::RegisterOf<T, n>::Lane>(value) - decltype(data){}};
  }

  /// `n` elements, which need only the alignment of `T`.
  WINDROW_INLINE static Batch load(const T* from) noexcept {
    if constexpr (!is_whole) {
      return {{Half::load(from), Half::load(from + n / 2)}};
    } else if constexpr (n == 1) {
      return all(*from);
    } else if constexpr (std::is_same_v<T, bool>) {
      const auto bytes = Batch<std::int8_t, n>::load(reinterpret_cast<const std::int8_t*>(from));
      return {detail::convert_lanes<Lane, std::int8_t, n>(-bytes.data)};
    } else {
      Batch loaded;
      __builtin_memcpy(&loaded.data, from, sizeof data);
      return loaded;
    }
  }

  WINDROW_INLINE void store(T* to) const noexcept {
    if constexpr (!is_whole) {
      data.low.store(to);
      data.high.store(to + n / 2);
    } else if constexpr (n == 1) {
      *to = static_cast<T>(data);
    } else if constexpr (std::is_same_v<T, bool>) {
      const auto bytes = detail::convert_lanes<std::int8_t, Lane, n>(data & 1);
      __builtin_memcpy(to, &bytes, sizeof bytes);
    } else {
      __builtin_memcpy(to, &data, sizeof data);
    }
  }

  WINDROW_INLINE T operator[](Index lane) const noexcept {
    if constexpr (!is_whole)
      return lane < n / 2 ? data.low[lane] : data.high[lane - n / 2];
    else if constexpr (n == 1)
      return static_cast<T>(data);
    else
      return static_cast<T>(data[lane]);
  }

  /// 0, 1, 2 and so on: added to a position, it gives that of each lane.
  WINDROW_INLINE static Batch indices() noexcept {
    return []<Index... i>(std::integer_sequence<Index, i...>) {
      static constexpr T each[]{static_cast<T>(i)...};
      return load(each);
    }
    (std::make_integer_sequence<Index, n>{});
  }
};

}  // namespace WINDROW_ISA

namespace detail {
inline namespace WINDROW_ISA {

template <typename A>
concept IsBatch = requires {
  typename std::remove_cvref_t<A>::LaneType;
};

/// The low half of the lanes, or with 1 the high half.
template <int which, IsBatch B>
WINDROW_INLINE typename B::Half half_of(const B& x) noexcept {
  constexpr int half = B::size / 2;
  if constexpr (!B::is_whole)
    return which == 0 ? x.data.low : x.data.high;
  else if constexpr (half == 1)
    return {static_cast<typename B::LaneType>(x.data[which])};
  else
    return {lanes_from<which * half>(x.data, x.data, std::make_integer_sequence<int, half>{})};
}

template <IsBatch B>
WINDROW_INLINE B joined(const typename B::Half& low, const typename B::Half& high) noexcept {
  if constexpr (!B::is_whole)
    return {{low, high}};
  else if constexpr (B::size == 2)
    return {decltype(B::data){low.data, high.data}};
  else
    return {lanes_from<0>(low.data, high.data, std::make_integer_sequence<int, B::size>{})};
}

/// Halves the batches until each is one register, and gives those to `Step::of<lanes>`.
template <IsBatch Result, typename Step, IsBatch... B>
WINDROW_INLINE Result by_register(const B&... x) noexcept {
  if constexpr ((Result::is_whole && ... && B::is_whole)) {
    return {decltype(Result::data)(Step::template of<Result::size>(x.data...))};
  } else {
    using Half = typename Result::Half;
    return joined<Result>(by_register<Half, Step>(half_of<0>(x)...),
                          by_register<Half, Step>(half_of<1>(x)...));
  }
}

/// Combines the lanes in pairs until one is left.
template <IsBatch B>
WINDROW_INLINE typename B::value_type fold_lanes(const B& x, const auto& combine) noexcept {
  if constexpr (B::size == 1)
    return x[0];
  else
    return fold_lanes(combine(half_of<0>(x), half_of<1>(x)), combine);
}

/// The lanes of a batch in memory, or a number that stands for all of them.
template <typename A>
struct Spilled {
  WINDROW_INLINE explicit Spilled(A number) noexcept : value{number} {}
  WINDROW_INLINE A operator[](Index /*lane*/) const noexcept { return value; }
  A value;
};

template <IsBatch B>
struct Spilled<B> {
  WINDROW_INLINE explicit Spilled(const B& x) noexcept {
    x.store(values);
  }  // NOLINT(*-member-init)
  WINDROW_INLINE auto operator[](Index lane) const noexcept { return values[lane]; }
  typename B::value_type values[static_cast<std::size_t>(B::size)];
};

/// Calls a function of plain numbers for each of `n` lanes, in a loop that compilers can vectorise.
template <Index n, typename Function, typename... A>
WINDROW_INLINE auto by_lane(const Function& function, const Spilled<A>&... x) noexcept {
  using T = std::remove_cvref_t<decltype(function(x[0]...))>;
  T results[static_cast<std::size_t>(n)];
  for (Index lane = 0; lane < n; ++lane) results[lane] = function(x[lane]...);
  return Batch<T, n>::load(results);
}

}  // namespace WINDROW_ISA
}  // namespace detail
}  // namespace windrow
