/// \file
/// Resizes bilinearly, a strip of columns at a time. Each source row of the strip is stretched
/// once, and each row of the result is then a mix of two dense rows, whatever the channels are.
#pragma once

#include <utility>
#include <windrow/kernels/resize/sampling.hpp>
#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// One type's arithmetic: `across` mixes stored values into wide ones, and `down` mixes those back.
/// int8 and int16 have TensorFlow Lite's 10-bit shares, and its exact results.
template <typename T>
struct Mixing {
  using Lane = std::int32_t;

  static Neighbours<Lane> neighbours(const Sampler& sampler, Index i) noexcept {
    return sampler.around_in_steps(i);
  }
  WINDROW_INLINE static Ints across(Ints a, Ints b, Ints share) noexcept {
    return a * splat<Lane>(1024) + (b - a) * share;
  }
  WINDROW_INLINE static Ints down(Ints a, Ints b, Ints share) noexcept {
    const Ints half = splat<Lane>(1 << 19);
    if constexpr (sizeof(T) == 1) {
      const Ints sum = across(a, b, share);
      return (sum + half + (sum >> 31)) >> 20;
    } else {  // The sum takes 36 bits, so its low 10 are mixed apart.
      const Ints mask = splat<Lane>(1023);
      const Ints high = across(a >> 10, b >> 10, share);
      const Ints low = across(a & mask, b & mask, share);
      return (high + ((low + half + ((high + (low >> 10)) >> 31)) >> 10)) >> 10;
    }
  }
};

/// Float's positions, but integer sums with 23 bits of fraction, so that all back ends agree.
template <>
struct Mixing<std::uint8_t> {
  using Lane = std::int32_t;

  static Neighbours<Lane> neighbours(const Sampler& sampler, Index i) noexcept {
    const auto [first, second, share] = sampler.around(i);
    return {first, second, static_cast<Lane>(share * 0x1p23F)};
  }
  WINDROW_INLINE static Ints across(Ints a, Ints b, Ints share) noexcept {
    return (a << 23) + (b - a) * share;
  }
  WINDROW_INLINE static Ints down(Ints a, Ints b, Ints share) noexcept {
    return (a + lane_high_product(b - a, share << 8) + splat<Lane>(1 << 22)) >> 23;
  }
};

template <>
struct Mixing<float> {
  using Lane = float;

  static Neighbours<Lane> neighbours(const Sampler& sampler, Index i) noexcept {
    return sampler.around(i);
  }
  WINDROW_INLINE static Floats across(Floats a, Floats b, Floats share) noexcept {
    return multiply_add(a, splat(1.0F) - share, b * share);
  }
  WINDROW_INLINE static Floats down(Floats a, Floats b, Floats share) noexcept {
    return across(a, b, share);
  }
};

/// Some whole pixels of each row, or some channels of one pixel that has too many.
template <typename T>
class BilinearStrip {
 public:
  static constexpr Index most_elements = is_application_core ? 1536 : 32;
  static constexpr Index most_pixels = is_application_core ? 128 : 8;

  // NOLINTNEXTLINE(*-member-init)
  BilinearStrip(const ResizePlan& plan, const Sampler& across, Range columns, Index depth) noexcept
      : pixels_{columns.end - columns.begin}, depth_{depth} {
    for (Index i = 0; i < pixels_; ++i) {
      const auto [first, second, share] = Mixing<T>::neighbours(across, columns.begin + i);
      columns_[i] = {first * plan.pixel, second * plan.pixel, share};
    }
  }

  /// Mixes the source rows that start at `upper` and `lower`. Nothing from `end` on is read.
  void write(const T* upper, const T* lower, const T* end, typename Mixing<T>::Lane share,
             T* to) noexcept {
    const Lane* const above = stretched(upper, lower, end);
    const Lane* const below = stretched(lower, upper, end);
    const auto mixed = [=](Index at) WINDROW_INLINE_LAMBDA {
      return Mixing<T>::down(load_vector(above + at), load_vector(below + at), splat(share));
    };
    const Index last = pixels_ * depth_ - width;
    if (width > 1 && last < 0) {
      T all[static_cast<std::size_t>(width)];
      put(all, mixed(0));
      __builtin_memcpy(to, all, static_cast<std::size_t>(pixels_ * depth_) * sizeof(T));
      return;
    }
    for (Index at = 0; at < last; at += width) put(to + at, mixed(at));
    put(to + last, mixed(last));
  }

 private:
  using Lane = typename Mixing<T>::Lane;
  static constexpr Index width = lanes<Lane>;

  WINDROW_INLINE static Vector<Lane> get(const T* from) noexcept {
    if constexpr (std::is_same_v<T, Lane>)
      return load_vector(from);
    else
      return load_widened(from);
  }

  WINDROW_INLINE static void put(T* to, Vector<Lane> value) noexcept {
    if constexpr (std::is_same_v<T, Lane>)
      store_vector(to, value);
    else
      store_narrowed(to, value);
  }

  WINDROW_NOINLINE static Vector<Lane> get_last(const T* from, const T* end) noexcept {
    T all[static_cast<std::size_t>(width)]{};
    __builtin_memcpy(all, from, static_cast<std::size_t>(min_of(end - from, width)) * sizeof(T));
    return get(all);
  }

  /// The strip of `row`, stretched, in the buffer that does not hold `other`. A pixel's last vector
  /// may run into the next pixel, which then overwrites it.
  WINDROW_NOINLINE const Lane* stretched(const T* row, const T* other, const T* end) noexcept {
    for (const Index buffer : {0, 1})
      if (held_[buffer] == row) return rows_[buffer];
    const Index buffer = held_[0] == other ? 1 : 0;
    held_[buffer] = row;
    Lane* to = rows_[buffer];
    const Index depth = depth_;
    const Index safe = end - row - round_up(depth, width);
    for (const auto* column = columns_; column != columns_ + pixels_; ++column, to += depth) {
      const T* const a = row + column->first;
      const T* const b = row + column->second;
      const Vector<Lane> share = splat(column->share);
      if (width == 1 || column->second <= safe)
        for (Index at = 0; at < depth; at += width)
          store_vector(to + at, Mixing<T>::across(get(a + at), get(b + at), share));
      else
        for (Index at = 0; at < depth; at += width)
          store_vector(to + at,
                       Mixing<T>::across(get_last(a + at, end), get_last(b + at, end), share));
    }
    return rows_[buffer];
  }

  alignas(Vector<Lane>) Lane rows_[2][static_cast<std::size_t>(most_elements + width)];
  Neighbours<Lane> columns_[static_cast<std::size_t>(most_pixels)];
  const T* held_[2]{};
  Index pixels_;
  Index depth_;
};

template <typename T>
void resize_bilinear(const ResizePlan& plan, const T* input, T* output, Range rows) noexcept {
  using Strip = BilinearStrip<T>;
  const Sampler down{plan.y};
  const Sampler across{plan.x};
  const Index pitch = plan.x.from * plan.pixel;
  const Index image = plan.y.from * pitch;
  const T* const end = input + ceil_div(rows.end, plan.y.to) * image;
  const Index pixels = clamp<Index>(Strip::most_elements / plan.pixel, 1, Strip::most_pixels);
  for (Index x = 0; x < plan.x.to; x += pixels) {
    for (Index channel = 0; channel < plan.pixel; channel += Strip::most_elements) {
      Strip strip{plan,
                  across,
                  {x, min_of(x + pixels, plan.x.to)},
                  min_of(plan.pixel - channel, Strip::most_elements)};
      for (Index row = rows.begin; row < rows.end; ++row) {
        const T* const top = input + row / plan.y.to * image + channel;
        const auto [upper, lower, share] = Mixing<T>::neighbours(down, row % plan.y.to);
        strip.write(top + upper * pitch, top + lower * pitch, end, share,
                    output + (row * plan.x.to + x) * plan.pixel + channel);
      }
    }
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
