/// \file
/// The six comparisons as one operator for the element-wise engine, which is told its answers.
#pragma once

#include <windrow/kernels/elementwise/on_steps.hpp>

namespace windrow::detail {

/// What a comparison gives, 0 or 1, in each of the four cases.
struct Relation {
  std::int32_t less = 0;
  std::int32_t equal = 0;
  std::int32_t greater = 0;
  std::int32_t unordered = 0;

  template <typename T>
  [[nodiscard]] constexpr std::int32_t between(T a, T b) const noexcept {
    return a < b ? less : b < a ? greater : a == b ? equal : unordered;
  }
};

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
WINDROW_INLINE Vector<T> lanes_between(Relation relation, Vector<T> a, Vector<T> b) noexcept {
  const auto all = [](std::int32_t answer) { return splat(static_cast<T>(answer)); };
  Vector<T> rest = all(relation.equal);
  if constexpr (std::is_floating_point_v<T>)
    rest = lane_select(a == b, rest, all(relation.unordered));
  return lane_select(a < b, all(relation.less), lane_select(b < a, all(relation.greater), rest));
}

/// Compares stored values. The result is a `bool`'s byte.
template <typename T>
struct Comparing {
  using Lhs = T;
  using Rhs = T;
  using Out = std::uint8_t;

  Relation relation;

  constexpr Out operator()(T a, T b) const noexcept {
    return static_cast<Out>(relation.between(a, b));
  }

  static constexpr Index block = sizeof(T) < 8 ? lanes<std::int32_t> : 0;

  WINDROW_INLINE void run_block(const T* a, const T* b, Out* out) const noexcept {
    if constexpr (std::is_floating_point_v<T>)
      store_narrowed(out, lane_truncate(lanes_between(relation, load_vector(a), load_vector(b))));
    else
      store_narrowed(out, lanes_between(relation, load_widened(a), load_widened(b)));
  }
};

/// TensorFlow Lite's formula for bytes, which compares real values in steps of 1/256.
struct StepComparison {
  Relation relation;
  Multiplier a_scale;
  Multiplier b_scale;

  static constexpr StepComparison make(const BinaryQuantization& quantization,
                                       Relation relation) noexcept {
    const auto& [a, b, out] = quantization;
    // Scales at which a value would overflow shrink together.
    const double unit = max_of(1.0, double(max_of(a.scale, b.scale)) / 4096);
    return {relation, split(double(a.scale) / unit), split(double(b.scale) / unit)};
  }

  constexpr std::int32_t operator()(std::int32_t a, std::int32_t b) const noexcept {
    return relation.between(rescale(a << 8, a_scale), rescale(b << 8, b_scale));
  }

  WINDROW_INLINE Ints operator()(Ints a, Ints b) const noexcept {
    return lanes_between(relation, lane_rescale(a << 8, a_scale), lane_rescale(b << 8, b_scale));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
