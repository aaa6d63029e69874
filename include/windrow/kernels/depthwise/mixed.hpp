/// \file
/// A depthwise convolution of any mixed kind. Its weights, and a band of the input at a time, are
/// widened to halfwords in scratch, with at least a register of channels to a pixel.
#pragma once

#include <windrow/kernels/convolution/mixed/kind.hpp>
#include <windrow/kernels/depthwise/tiles.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A unit of work is one row of the output.
class MixedDepthwise {
  using Products = Int16Products;
  static constexpr Index width = Products::width;

  /// Leaves the sums as they are.
  struct Ends {
    using Out = std::int32_t;
    static constexpr std::int32_t input_zero_point = 0;

    [[nodiscard]] WINDROW_INLINE static Ends of(Index /*group*/, Index /*channel*/) noexcept {
      return {};
    }
    WINDROW_INLINE static void start(Ints* sums) noexcept {
      WINDROW_UNROLLED
      for (Index i = 0; i < Products::parts; ++i) sums[i] = splat<std::int32_t>(0);
    }
    template <Index pixels>
    WINDROW_INLINE static void finish(Ints (&sums)[pixels][Products::parts], Out* output,
                                      Index step) noexcept {
      WINDROW_UNROLLED
      for (Index i = 0; i < pixels * Products::parts; ++i)
        store_vector(output + i / Products::parts * step + i % Products::parts * lanes<Out>,
                     sums[i / Products::parts][i % Products::parts]);
    }
  };

 public:
  static constexpr bool reads_totals = false;

  struct Routines {
    Widening widen_inputs;
    Widening widen_weights;
  };
  template <typename In, typename W>
  static constexpr Routines routines{widen_run<In>, widen_run<W>};

  /// The sums of int16 must fit 32 bits, and the scratch must be addressable.
  static constexpr bool suits(const MixedLayer& layer) noexcept {
    const auto& [window, channels, filters] = layer.problem;
    const Index widest = max_of(window.x.input, window.x.output);
    return (layer.input != DataType::Int16 || window.taps() < 512) &&
           Shape{window.y.input + 1, widest, filters + width}.check(16).ok() &&
           Shape{window.taps(), filters + width}.check(16).ok();
  }
  static constexpr Index terms(const MixedLayer& layer) noexcept {
    return layer.problem.window.taps();
  }
  static constexpr Index staged_zero(const MixedLayer& /*layer*/) noexcept { return 0; }

  constexpr explicit MixedDepthwise(const MixedLayer& layer) noexcept
      : given_{DepthwiseShape::of(layer.problem)},
        staged_{given_.window, max_of(given_.channels(), width), 1},
        arithmetic_{layer.arithmetic} {
    const WindowAxis& y = given_.window.y;
    if (layer.input == DataType::Int16 && !spreads()) return;
    // Neighbouring bands widen the rows between them twice.
    const Index room = is_application_core ? first_level_cache / 2 : 1024;
    const Index fitting = (room / 2 / max_of<Index>(staged_.input_row(), 1) - y.reach()) / y.stride;
    height_ = clamp<Index>(max_of<Index>(fitting + 1, is_application_core ? 8 : 1), 1, y.output);
  }

  [[nodiscard]] constexpr Index units() const noexcept { return given_.rows(); }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept { return given_.cost_per_row(); }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    const WindowAxis& y = given_.window.y;
    const Index rows = height_ == 0 ? 0 : min_of((height_ - 1) * y.stride + y.reach(), y.input);
    return 4 * sum_count() + 2 * (weight_count() + spare_count() + rows * staged_.input_row());
  }

  WINDROW_NOINLINE void run(const Routines& kind, MixedFinish finish, const MixedTensors& operands,
                            Byte* scratch, Range rows) const noexcept {
    const auto& [batches, y, x] = given_.window;
    auto* const sums = reinterpret_cast<std::int32_t*>(scratch);
    auto* const weights = reinterpret_cast<std::int16_t*>(sums + sum_count());
    std::int16_t* const spare = weights + weight_count();
    std::int16_t* const band = spare + spare_count();
    const auto stage = [&](Widening widen, const Byte* data, Index pixel, Index count,
                           Index channels, std::int32_t zero_point, std::int16_t* to) {
      const bool is_direct = channels == staged_.input_channels;
      widen(data, pixel * channels, count * channels, zero_point, is_direct ? to : spare);
      if (!is_direct) spread(spare, count, channels, to);
    };
    stage(kind.widen_weights, operands.weights, 0, given_.window.taps(), given_.channels(),
          arithmetic_.weights_zero_point, weights);

    for (Index row = rows.begin; row < rows.end;) {
      const Index image = row / y.output;
      const Index first = row - image * y.output;
      const Index count =
          min_of(min_of(rows.end - row, y.output - first), max_of<Index>(height_, 1));
      const Index top = clamp<Index>(y.origin(first), 0, y.input);
      const Index bottom = clamp(y.origin(first + count - 1) + y.reach(), top, y.input);
      const Index pixel = (image * y.input + top) * x.input;
      const std::int16_t* input = band;
      if (height_ == 0)
        input = reinterpret_cast<const std::int16_t*>(operands.input) + pixel * given_.channels();
      else
        for (Index i = 0; i < bottom - top; ++i)
          stage(kind.widen_inputs, operands.input, pixel + i * x.input, x.input,
                given_.input_channels, arithmetic_.zero_point_at(operands, row * x.output),
                band + i * staged_.input_row());

      for (Index line = first; line < first + count; ++line, ++row) {
        std::int32_t* origin = sums;  // Where the sums of row 0 would be.
        step_over(origin, -line * staged_.output_row());
        DepthwiseTiles<Products, false, Ends>::run(staged_, {}, input, top, weights, origin,
                                                   {line, line + 1});
        finish(arithmetic_, operands,
               {sums,
                sums,
                0,
                nullptr,
                staged_.input_channels,
                {row * x.output, (row + 1) * x.output},
                {0, given_.channels()}});
      }
    }
  }

 private:
  [[nodiscard]] constexpr bool spreads() const noexcept {
    return staged_.input_channels != given_.input_channels;
  }
  [[nodiscard]] constexpr Index sum_count() const noexcept {
    return round_up(staged_.output_row() + width, 2 * width);
  }
  [[nodiscard]] constexpr Index weight_count() const noexcept {
    return round_up(given_.window.taps() * staged_.input_channels, 2 * width);
  }
  [[nodiscard]] constexpr Index spare_count() const noexcept {
    const Index longest = max_of(given_.input_row(), given_.window.taps() * given_.channels());
    return spreads() ? round_up(longest + width, 2 * width) : 0;
  }

  /// Gives each of `count` pixels the staged number of channels. Those past the layer's own are
  /// never finished.
  WINDROW_NOINLINE void spread(const std::int16_t* from, Index count, Index channels,
                               std::int16_t* to) const noexcept {
    const Index times = given_.channels() / channels;
    for (Index pixel = 0; pixel < count; ++pixel, from += channels, to += staged_.input_channels) {
      if (times == 1)
        __builtin_memcpy(to, from, width * sizeof *to);
      else
        for (Index i = 0; i < channels; ++i) fill_run(to + i * times, times, from[i]);
    }
  }

  DepthwiseShape given_;
  DepthwiseShape staged_;
  MixedArithmetic arithmetic_;
  Index height_ = 0;  ///< Output rows in a band, or 0 if the input is read in place.
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
