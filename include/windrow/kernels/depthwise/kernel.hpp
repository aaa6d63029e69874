/// \file
/// The depthwise methods that this target has. Those defined here read weights as a file has them.
#pragma once

#include <windrow/kernels/depthwise/byte_taps.hpp>
#include <windrow/kernels/depthwise/ends.hpp>
#include <windrow/kernels/depthwise/float_taps.hpp>
#include <windrow/kernels/depthwise/float_windows.hpp>
#include <windrow/kernels/depthwise/tiles.hpp>
#include <windrow/kernels/depthwise/widened_bands.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// What the methods over `DepthwiseTiles` share. `shared` is as it is there.
template <typename T, Index width, bool shared>
class TiledDepthwise {
 public:
  using Element = T;

  constexpr explicit TiledDepthwise(const FilterLayer& layer) noexcept
      : shape_{DepthwiseShape::of(layer.problem)}, arithmetic_{layer.numbers.of<T>()} {}

  static constexpr bool suits(const FilterLayer& layer) noexcept {
    const auto& [window, channels, filters] = layer.problem;
    return shared ? filters / channels >= width : filters == channels && channels >= width;
  }

  [[nodiscard]] constexpr Index units() const noexcept { return shape_.rows(); }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept { return shape_.cost_per_row(); }

 protected:
  DepthwiseShape shape_;
  FilterArithmetic<T> arithmetic_;
};

template <Index width, bool shared>
class FloatDepthwise : public TiledDepthwise<float, width, shared> {
  using Products = LaneProducts<float, width>;
  using Ends = FloatEnds<Products>;

 public:
  using TiledDepthwise<float, width, shared>::TiledDepthwise;

  [[nodiscard]] constexpr Index scratch_bytes() const noexcept { return 0; }

  void run(const FilterOperands<float>& operands, Byte* /*scratch*/, Range rows) const noexcept {
    const DepthwiseShape& shape = this->shape_;
    const Ends ends{operands.bias, this->arithmetic_.bounds};
    for_each_image(shape, operands, rows, [&](const float* input, float* output, Range part) {
      DepthwiseTiles<Products, shared, Ends>::run(shape, ends, input, 0, operands.weights, output,
                                                  part);
    });
  }
};

/// The recipe of a `DepthwiseBlock` for each group of channels. Groups cover `runs` runs of
/// `length` channels, and the last of a run steps back.
template <typename Products>
struct DepthwiseTable {
  using Block = DepthwiseBlock<Products::width>;
  static constexpr FilterSources::Use reads{.bias = true, .scales = true};
  static constexpr Index width = Products::width;

  StoredScales scales;
  Index runs;
  Index length;

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {runs * ceil_div(length, width), sizeof(Block)};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range blocks) const noexcept {
    const FilterScales all = scales.with(sources.scales);
    const Index per_run = ceil_div(length, width);
    for (Index block = blocks.begin; block < blocks.end; ++block, out += sizeof(Block)) {
      Index channel = block / per_run * length + min_of(block % per_run * width, length - width);
      for (Index i = 0; i < width; ++i, ++channel)
        Block::write(out, Products::slot_of(i),
                     is_given(sources.bias) ? load<std::int32_t>(sources.bias + 4 * channel) : 0,
                     all.multiplier(all.of(channel)));
    }
  }
};

/// If `Products` takes floats, the input is widened into scratch, a band of rows at a time.
template <typename Products, bool shared, bool rectified = false>
class Int8Depthwise : public TiledDepthwise<std::int8_t, Products::width, shared> {
  using Base = TiledDepthwise<std::int8_t, Products::width, shared>;
  using Ends = Int8Ends<Products, std::conditional_t<rectified, RectifiedRescaler, Rescaler>>;

 public:
  using Base::Base;

  static constexpr bool suits(const FilterLayer& layer) noexcept {
    return Base::suits(layer) && (!rectified || layer.numbers.integers.rectified != 0) &&
           (!Ends::in_floats ||
            (!layer.frugal && WidenedBands::suit(DepthwiseShape::of(layer.problem))));
  }

  static constexpr DepthwiseTable<Products> table(const FilterLayer& layer) noexcept {
    const Index runs = shared ? layer.problem.channels : 1;
    return {StoredScales::of(layer.numbers.scales), runs, layer.problem.filters / runs};
  }

  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return Ends::in_floats ? WidenedBands{this->shape_}.scratch_bytes() : 0;
  }

  void run(const FilterOperands<std::int8_t>& operands, [[maybe_unused]] Byte* scratch,
           Range rows) const noexcept {
    using Tiles = DepthwiseTiles<Products, shared, Ends>;
    const DepthwiseShape& shape = this->shape_;
    const Ends ends{reinterpret_cast<const DepthwiseBlock<Products::width>*>(operands.table),
                    this->arithmetic_.input_zero_point, this->arithmetic_.stage};
    if constexpr (Ends::in_floats) {
      WidenedBands{shape}.run(ends.input_zero_point, operands, scratch, rows,
                              [&](auto... band) { Tiles::run(shape, ends, band...); });
    } else {
      for_each_image(shape, operands, rows, [&](auto* input, auto* output, Range part) {
        Tiles::run(shape, ends, input, 0, operands.weights, output, part);
      });
    }
  }
};

/// Best first. For a `direct` call, float takes no workspace.
template <typename T, bool direct = false>
inline constexpr auto depthwise_methods =
    methods_if<is_application_core, FloatWindows<Dot<float>>> +
    methods_if<has_half_dot<float>, FloatWindows<HalfDot<float>>> +
    methods_if<is_application_core, FloatDepthwise<2 * lanes<float>, false>> +
    Methods<FloatDepthwise<lanes<float>, false>, FloatDepthwise<lanes<float>, true>>{} +
    methods_if<is_application_core && !direct, FloatTaps<Dot<float>>> +
    Methods<FloatDepthwise<1, true>>{};

using WideInt8Products = LaneProducts<float, 2 * lanes<float>>;
using PlainInt8Products =
    std::conditional_t<floats_multiply_faster, LaneProducts<float>, Int8Products>;

template <bool direct>
inline constexpr auto depthwise_methods<std::int8_t, direct> =
    methods_if<has_byte_dot, ByteTaps<ByteDot>> +
    methods_if<!has_byte_dot && floats_multiply_faster,
               Int8Depthwise<WideInt8Products, false, true>,
               Int8Depthwise<WideInt8Products, false>> +
    methods_if<!has_byte_dot, Int8Depthwise<PlainInt8Products, false, true>,
               Int8Depthwise<PlainInt8Products, false>, Int8Depthwise<PlainInt8Products, true>> +
    Methods<Int8Depthwise<LaneProducts<std::int8_t, 1>, true>>{};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
