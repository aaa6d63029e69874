/// \file
/// Reductions of a model's tensors. Few loops serve them all: a mirror turns unsigned bytes into
/// signed ones, and the least value into the greatest.
#pragma once

#include <windrow/kernels/elementwise/scale_ratios.hpp>
#include <windrow/kernels/reduce/engine.hpp>

namespace windrow::detail {

enum class Reduced : std::int32_t { Sum, Mean, Product, Max, Min, Any, All, ArgMax, ArgMin };

constexpr bool seeks_least(Reduced what) noexcept {
  return what == Reduced::Min || what == Reduced::All || what == Reduced::ArgMin;
}

constexpr bool gives_place(Reduced what) noexcept {
  return what == Reduced::ArgMax || what == Reduced::ArgMin;
}

struct StoredReduction {
  ReductionPlan<1> plan;
  Reduced what;
  std::int32_t mirror;  ///< The bits to flip in each integer; for floats, whether to negate.
  std::int32_t input_bytes;
  std::int32_t output_bytes;
  // For quantised sums and means, between mirrored values.
  Multiplier multiplier;
  std::int32_t input_zero;
  std::int32_t output_zero;

  /// One result of plain integers, which `element(offset)` reads. They are shapes and counts, which
  /// must be reduced while planning too, and do not repay a vector loop.
  [[nodiscard]] constexpr std::int64_t whole_result(Index position,
                                                    const auto& element) const noexcept {
    const Index first = first_box(plan.results, {position, position + 1}).offset[0];
    std::uint64_t total = what == Reduced::Product ? 1 : 0;
    std::int64_t best = input_bytes == 8 ? lowest<std::int64_t> : lowest<std::int32_t>;
    Index place = 0;
    const auto& row = plan.terms.loop[0];
    for (Index term = 0; term < plan.terms.size; term += row.extent) {
      const Index start = first + first_box(plan.terms, {term, term + 1}).offset[0];
      for (Index i = 0; i < row.extent; ++i) {
        const std::int64_t x = element(start + i * row.stride[0]) ^ mirror;
        const auto bits = static_cast<std::uint64_t>(x);
        total = what == Reduced::Product ? total * bits : total + bits;
        if (best < x) best = x, place = term + i;
      }
    }
    if (gives_place(what)) return place;
    if (what == Reduced::Max || what == Reduced::Min) return best ^ mirror;
    return static_cast<std::int64_t>(total) / (what == Reduced::Mean ? plan.terms.size : 1);
  }

  /// Writes an int32 or an int64.
  void store_whole(Byte* output, Index place, std::int64_t value) const noexcept {
    if (output_bytes == 8)
      store(output + 8 * place, value);
    else
      store(output + 4 * place, static_cast<std::int32_t>(value));
  }

  void run_on_whole(const Byte* input, Byte* output, Range results) const noexcept {
    const auto element = [&](Index offset) -> std::int64_t {
      const Byte* const at = input + offset * input_bytes;
      return input_bytes == 8   ? load<std::int64_t>(at)
             : input_bytes == 4 ? load<std::int32_t>(at)
                                : load<std::int16_t>(at);
    };
    for (Index i = results.begin; i < results.end; ++i)
      store_whole(output, i, whole_result(i, element));
  }
};

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
struct Mirror {
  T key;

  WINDROW_INLINE explicit Mirror(std::int32_t mirror) noexcept
      : key{static_cast<T>(std::is_integral_v<T> ? mirror : mirror | 1)} {}

  template <IsBatch B>
  WINDROW_INLINE B operator()(const B& x) const noexcept {
    return std::conditional_t<std::is_integral_v<T>, lanewise::Bitwise<'^'>, lanewise::Multiply>{}(
        x, key);
  }
};

/// `T` is `float`, `int8_t` for any bytes, or `int16_t`.
template <typename Reducer, typename T>
struct MirroredReducing {
  using Engine = Reducing<Reducer, Mirror<T>, T>;

  static void run(const StoredReduction& how, const T* input, Byte* output, Range units) noexcept {
    const Mirror<T> mirror{how.mirror};
    const auto write = [&](Index place, const typename Reducer::Total& total)
                           WINDROW_INLINE_LAMBDA {
                             if constexpr (FindsPlace<Reducer>)
                               how.store_whole(output, place, total.position);
                             else
                               reinterpret_cast<T*>(output)[place] = finished(how, mirror, total);
                           };
    Engine{{mirror}}.for_each_total(how.plan, units, write, input);
  }

 private:
  template <typename Total>
  WINDROW_INLINE static T finished(const StoredReduction& how, Mirror<T> mirror,
                                   Total total) noexcept {
    if constexpr (std::is_same_v<Total, T>) {
      const T result = mirror(Batch<T, 1>{total})[0];
      if constexpr (sizeof(T) == 1)
        if (how.what == Reduced::Any || how.what == Reduced::All) return result != 0 ? 1 : 0;
      return result;
    } else {
      const std::int64_t steps = total - std::int64_t{how.input_zero} * how.plan.terms.size;
      return finished(how, mirror,
                      nearest_value<T>(rescale_wide(steps, how.multiplier) + how.output_zero));
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
