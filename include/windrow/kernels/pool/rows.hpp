/// \file
/// A pool's options, its plan and its loop, with a lane for each channel.
#pragma once

#include <windrow/core/quantization.hpp>
#include <windrow/kernels/sliding_window.hpp>
#include <windrow/simd/lane_group.hpp>

namespace windrow {

/// The options of `max_pool_2d` and `average_pool_2d`.
struct Pool2dDescriptor {
  /// What becomes of a last window that starts on the image but hangs over the padding: it is
  /// dropped, or kept and cut short.
  enum class Rounding : std::int32_t { Floor, Ceiling };
  /// Whether an average skips padding, or counts it as real zeros. A maximum always skips it.
  enum class Border : std::int32_t { Skipped, Counted };

  Size2d size{};
  Padding padding{};  ///< A last window that misses the image is dropped; no other may miss it.
  Size2d stride{};
  Activation activation = Activation::None;
  Rounding rounding = Rounding::Floor;
  Border border = Border::Skipped;
};

namespace detail {

enum class Pooling { Max, Average, L2 };

/// The unit of work is one row of the output.
template <typename T>
struct PoolPlan {
  SlidingWindow window;
  Index channels;
  Bounds<SumLane<T>> bounds;
  SumLane<T> zero;  ///< The stored value of a real 0.
  Pool2dDescriptor::Border border;

  [[nodiscard]] constexpr Shape output_shape() const noexcept {
    return window.output_shape(channels);
  }
  [[nodiscard]] constexpr Index rows() const noexcept {
    return output_shape().size() == 0 ? 0 : window.batches * window.y.output;
  }
  [[nodiscard]] constexpr Index cost_per_row() const noexcept {
    Index cost = min_of(window.y.taps, window.y.input) * min_of(window.x.taps, window.x.input);
    return checked_multiply(cost, window.x.output * channels) ? cost : highest<Index>;
  }
};

/// `quantization` is that of both tensors. It may be left out if no real number depends on it.
template <OneOf<float, std::int8_t, std::uint8_t, std::int16_t> T>
constexpr Result<PoolPlan<T>> plan_pool(const Shape& input, const Pool2dDescriptor& descriptor,
                                        Quantization quantization) noexcept {
  const bool rounds_up = descriptor.rounding == Pool2dDescriptor::Rounding::Ceiling;
  const auto window =
      slide(input, descriptor.size.height, descriptor.size.width, descriptor.padding,
            descriptor.stride, {}, rounds_up ? Overhang::Keep : Overhang::Drop);
  WINDROW_TRY(window);
  PoolPlan<T> plan{*window, input[3], {}, 0, descriptor.border};
  for (WindowAxis* axis : {&plan.window.y, &plan.window.x})
    if (axis->output > 1 && axis->origin(axis->output - 1) >= axis->input) --axis->output;
  WINDROW_TRY(plan.output_shape().check(sizeof(T)));
  for (const WindowAxis& axis : {plan.window.y, plan.window.x})
    if (axis.output > 0 &&
        (axis.input == 0 || axis.before >= axis.taps || axis.origin(axis.output - 1) >= axis.input))
      return Status{Error::TooLarge, Subject::Padding}.given(max_of(axis.before, axis.after));

  if constexpr (std::is_floating_point_v<T>) {
    plan.bounds = bounds_of<float>(descriptor.activation);
  } else {
    constexpr Index most = sizeof(T) == 1 ? max_int8_terms : Index{1} << 16;
    if (window->taps() > most)
      return Status{Error::TooLarge, Subject::Filter}.expecting(most, window->taps());
    plan.bounds = {lowest<T>, highest<T>};
    if (descriptor.activation != Activation::None ||
        descriptor.border == Pool2dDescriptor::Border::Counted) {
      WINDROW_TRY(check_quantization<T>(quantization, Subject::Input));
      plan.bounds = quantized_bounds<T>(descriptor.activation, quantization);
      plan.zero = quantization.zero_point;
    }
  }
  return plan;
}

/// One position of a pool on one axis.
struct PoolSpan {
  Index first;    ///< On the image.
  Index inside;   ///< Taps on the image. At least 1.
  Index covered;  ///< Taps on the image or its padding.

  static constexpr PoolSpan at(const WindowAxis& axis, Index position) noexcept {
    const Index origin = axis.origin(position);
    const Index first = max_of<Index>(origin, 0);
    return {first, min_of(origin + axis.taps, axis.input) - first,
            min_of(axis.taps, axis.input + axis.after - origin)};
  }
};

/// An NHWC image whose channels lie side by side.
template <typename T>
struct Pixels {
  T* first;
  Index image_step;
  Index row_step;
  Index column_step;

  static Pixels dense(T* first, Index height, Index width, Index channels) noexcept {
    return {first, height * width * channels, width * channels, channels};
  }
  [[nodiscard]] T* at(Index image, Index row, Index column) const noexcept {
    return first + (image * image_step + row * row_step + column * column_step);
  }
};

inline namespace WINDROW_ISA {

WINDROW_INLINE Floats average_of(Floats sums, Index count) noexcept {
  return sums / splat(static_cast<float>(count));
}

/// Halves go away from zero. The reciprocal is a little short, so its quotient is at most 1 low.
WINDROW_INLINE Ints average_of(Ints sums, Index count) noexcept {
  const auto divisor = static_cast<std::int32_t>(count);
  const Ints sign = sums >> 31;
  const Ints size = (sums ^ sign) - sign;
  const Ints quotient = lane_high_product(size, splat(highest<std::int32_t> / divisor));
  const Ints remainder = size - quotient * splat(divisor);
  const Ints carry = (splat((divisor - 1) / 2) - remainder) >> 31;
  return ((quotient - carry) ^ sign) - sign;
}

/// `Lane` is the type in which elements are combined.
template <Pooling pooling, typename Lane, typename T>
void pool_rows(const PoolPlan<T> plan, const Pixels<const T> input, const Pixels<T> pooled,
               Range rows) noexcept {
  const auto low = splat(static_cast<Lane>(plan.bounds.low));
  const auto high = splat(static_cast<Lane>(plan.bounds.high));

  for (Index count = rows.begin; count < rows.end; ++count) {
    const Index image = count / plan.window.y.output;
    const Index row = count % plan.window.y.output;
    const auto y = PoolSpan::at(plan.window.y, row);
    for (Index column = 0; column < plan.window.x.output; ++column) {
      const auto x = PoolSpan::at(plan.window.x, column);
      const T* const corner = input.at(image, y.first, x.first);
      T* const output = pooled.at(image, row, column);
      const Index inside = y.inside * x.inside;
      const Index terms =
          plan.border == Pool2dDescriptor::Border::Counted ? y.covered * x.covered : inside;

      // Rows that follow each other in memory make one long row.
      const bool is_one_row = x.inside * input.column_step == input.row_step;
      const Index length = is_one_row ? inside : x.inside;
      const Index height = is_one_row ? 1 : y.inside;

      for_each_lane_group<Lane>(plan.channels, [&](auto group, Index channel) {
        const auto fold = [&](Vector<Lane> result, auto combine) {
          for (Index i = 0; i < height; ++i)
            for (Index j = 0; j < length; ++j)
              result = combine(result, group.load(corner + channel + i * input.row_step +
                                                  j * input.column_step));
          return result;
        };
        if constexpr (pooling == Pooling::Max) {
          const auto peaks = fold(low, [](auto a, auto b) { return lane_max(a, b); });
          group.store(output + channel, lane_min(peaks, high));
        } else if constexpr (pooling == Pooling::L2) {
          const auto squares =
              fold(splat(0.0F), [](auto a, auto b) { return multiply_add(b, b, a); });
          group.store(output + channel,
                      lane_clamp(lane_sqrt(average_of(squares, terms)), low, high));
        } else {
          const auto padding = splat<Lane>(static_cast<Lane>(terms - inside) * plan.zero);
          const auto sums = fold(padding, [](auto a, auto b) { return a + b; });
          group.store(output + channel, lane_clamp(average_of(sums, terms), low, high));
        }
      });
    }
  }
}

template <Pooling pooling, typename T>
void run_pool(const PoolPlan<T>& plan, Pixels<const T> input, Pixels<T> output,
              Range rows) noexcept {
  // A maximum needs no wider lanes, but without masks they let fewer channels fill a vector.
  if constexpr (pooling == Pooling::Max && (lanes<T>) > lanes<SumLane<T>>)
    if (has_masked_moves || plan.channels >= lanes<T>)
      return pool_rows<pooling, T>(plan, input, output, rows);
  pool_rows<pooling, SumLane<T>>(plan, input, output, rows);
}

/// For dense images.
template <Pooling pooling, typename T>
void run_pool(const PoolPlan<T>& plan, const T* input, T* output, Range rows) noexcept {
  const auto& [batches, y, x] = plan.window;
  run_pool<pooling>(plan, Pixels<const T>::dense(input, y.input, x.input, plan.channels),
                    Pixels<T>::dense(output, y.output, x.output, plan.channels), rows);
}

}  // namespace WINDROW_ISA
}  // namespace detail
}  // namespace windrow
