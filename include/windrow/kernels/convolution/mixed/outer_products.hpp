/// \file
/// The mixed kinds on int8's register tiles, for application cores.
///
/// uint8 is int8 with its top bit flipped. A zero point of the weights is one more vector of
/// filters, which all hold it, and whose sums are taken from the others. int16 is two planes of
/// bytes, which are multiplied in turn.
#pragma once

#include <windrow/kernels/convolution/mixed/kind.hpp>
#include <windrow/kernels/convolution/outer_products.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The recipe of `PackedWeights` as int8, and after them that vector, if it is not all zeros.
template <typename Steps>
struct MixedPanels {
  using Packed = PackedWeights<std::int8_t, Steps>;
  static constexpr FilterSources::Use reads{.weights = true};
  static constexpr Index operand_bytes = Packed::operand_bytes;

  Packed packed;
  Index flip;
  Index zero_point;  ///< Once flipped.

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {packed.size().units + (zero_point != 0 ? packed.steps() : 0), operand_bytes};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range operands) const noexcept {
    const Index own = packed.size().units;
    const Index end = min_of(operands.end, own);
    packed.fill(sources, out, {operands.begin, end});
    for (Index operand = operands.begin; operand < operands.end; ++operand, out += operand_bytes) {
      if (operand >= own)
        for (Index i = 0; i < operand_bytes; ++i) out[i] = static_cast<Byte>(zero_point);
      else if (flip != 0)
        for (Index i = 0; i < operand_bytes; ++i) out[i] ^= 128;
      if (packed.length % Steps::group != 0)
        clear_gaps(out, operand >= own ? operand - own
                                       : packed.panels.place(operand, packed.steps()).step);
    }
  }

 private:
  /// Those at the end of a run meet inputs that are not of the patch.
  constexpr void clear_gaps(Byte* operand, Index step) const noexcept {
    if ((step + 1) % packed.steps_per_run() != 0) return;
    for (Index gap = packed.length % Steps::group; gap < Steps::group; ++gap)
      for (Index i = gap; i < operand_bytes; i += Steps::group) operand[i] = 0;
  }
};

/// A unit of work is one strip of output rows with one panel of filters.
template <typename Steps>
class MixedOuterProducts : OuterProducts<std::int8_t, Steps> {
  using Base = OuterProducts<std::int8_t, Steps>;
  using Staged = typename Steps::Staged;
  using Stage = Staging<std::int8_t, Steps>;
  using Product = RegisterTiles<std::int8_t, Steps>;
  static constexpr Index lanes = Panels<Steps>::lanes;
  static constexpr Index batch = 48;  ///< Positions that are finished together: whole tiles.

  /// A plane is one byte of each input, as int8.
  template <typename In, int plane>
  static void stage_plane(const Byte* input, Index first, Index count, Staged* to) noexcept {
    convert_run(count, to, [=](Index i) {
      const std::int32_t value = stored_element<In>(input, first + i);
      const bool is_signed = sizeof(In) == 1 ? std::is_signed_v<In> : plane == 1;
      return (is_signed ? value >> 8 * plane : (value & 255) - 128) + staging_offset<Steps>;
    });
  }

 public:
  static constexpr bool reads_totals = true;

  struct Routines {
    void (*planes[2])(const Byte* input, Index first, Index count, Staged* to);
  };
  template <typename In, typename W>
  static constexpr Routines routines{{stage_plane<In, 0>, stage_plane<In, sizeof(In) - 1>}};

  static constexpr bool suits(const MixedLayer& layer) noexcept {
    // The sums of a plane may not wrap.
    constexpr Index deepest = highest<std::int32_t> / (255 * 128);
    return Base::can_pack(layer) &&
           (layer.input != DataType::Int16 || layer.problem.depth() <= deepest);
  }

  static constexpr MixedPanels<Steps> packing(const MixedLayer& layer) noexcept {
    const Index flip = layer.weights == DataType::UInt8 ? 128 : 0;
    return {Base::packing(layer), flip, layer.arithmetic.weights_zero_point - flip};
  }

  static constexpr Index terms(const MixedLayer& layer) noexcept { return layer.problem.depth(); }
  static constexpr Index staged_zero(const MixedLayer& layer) noexcept {
    const Index low = layer.arithmetic.input_zero_point - (layer.input == DataType::Int8 ? 0 : 128);
    return low + (layer.input == DataType::Int16 ? 257 : 1) * staging_offset<Steps>;
  }

  constexpr explicit MixedOuterProducts(const MixedLayer& layer) noexcept
      : Base{layer},
        mixed_{layer.arithmetic},
        planes_{size_of(layer.input)},
        flip_{layer.input == DataType::Int8 ? 0 : 128},
        zero_points_{packing(layer).zero_point == 0 ? 0 : Base::packing(layer).size().units} {
    this->walk_.output_pitch = 4 * this->panel_width_;
  }

  using Base::units;
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept { return Base::cost_per_unit(); }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return 4 * batch * this->panel_width_ * (planes_ + 1) + planes_ * band_bytes();
  }

  WINDROW_NOINLINE void run(const Routines& kind, MixedFinish finish, const MixedTensors& operands,
                            Byte* scratch, Range range) const noexcept {
    const auto& [window, channels, filters] = this->problem_;
    const Index panels = this->panels_;
    for (Index unit = range.begin; unit < range.end;) {
      const Index strip = unit / panels;
      const Index image = strip / this->strips_;
      const Index row = strip % this->strips_ * this->strip_;
      const Index rows = min_of(this->strip_, window.y.output - row);
      const Index position = (image * window.y.output + row) * window.x.output;
      const Index end = min_of(range.end, (strip + 1) * panels);

      const Staged* bands[2]{};
      for (Index plane = 0; plane < planes_; ++plane) {
        auto* const band = reinterpret_cast<Staged*>(
            scratch + 4 * batch * this->panel_width_ * (planes_ + 1) + plane * band_bytes());
        const Index origin = image * window.y.input * window.x.input * channels;
        const Index zero = plane == 0 ? mixed_.zero_point_at(operands, position) - flip_ : 0;
        Stage::band_from(window, channels, static_cast<std::int32_t>(zero), window.y.origin(row),
                         band_rows(window.y, rows), band,
                         [&](Index first, Index count, Staged* to) {
                           kind.planes[plane](operands.input, origin + first, count, to);
                         });
        bands[plane] = band;
      }
      cover(bands, finish, operands, reinterpret_cast<std::int32_t*>(scratch),
            {position, position + rows * window.x.output},
            {(unit - strip * panels) * this->panel_width_,
             min_of((end - strip * panels) * this->panel_width_, filters)});
      unit = end;
    }
  }

 private:
  [[nodiscard]] constexpr Index band_bytes() const noexcept {
    const Index rows = band_rows(this->problem_.window.y, this->strip_);
    return round_up(Stage::band_bytes(rows * this->pitch()), cache_line);
  }

  WINDROW_INLINE void cover(const Staged* const* bands, MixedFinish finish,
                            const MixedTensors& operands, std::int32_t* sums, Range positions,
                            Range filters) const noexcept {
    const PatchWalk& walk = this->walk_;
    const Index width = this->panel_width_;
    const auto* const weights = reinterpret_cast<const std::int8_t*>(operands.weights);
    std::int32_t* const high = sums + batch * width * (planes_ - 1);
    std::int32_t* const offsets = zero_points_ != 0 ? sums + batch * width * planes_ : nullptr;
    for (Index first = positions.begin; first < positions.end; first += batch) {
      const Index count = min_of(batch, positions.end - first);
      const Index done = first - positions.begin;
      const Index patch = done * walk.next_column + done / walk.columns * walk.next_line;
      const auto sweep = [&](Index plane, const std::int8_t* panel, std::int32_t* to) {
        return
            typename Product::Sweep{bands[plane] + patch, panel, reinterpret_cast<std::int8_t*>(to),
                                    count, done % walk.columns};
      };
      if (offsets != nullptr) {
        PatchWalk narrow = walk;
        narrow.output_pitch = register_bytes;
        multiply(narrow, lanes, sweep(0, weights + zero_points_ * Steps::depth, offsets));
      }
      for (Index filter = filters.begin; filter < filters.end; filter += width) {
        const Index taken = min_of(width, filters.end - filter);
        for (Index plane = 0; plane < planes_; ++plane)
          multiply(
              walk, taken,
              sweep(plane, weights + filter * walk.steps * Steps::group, plane == 0 ? sums : high));
        finish(mixed_, operands,
               {sums, high, 256, offsets, width, {first, first + count}, {filter, filter + taken}});
      }
    }
  }

  WINDROW_NOINLINE static void multiply(const PatchWalk& walk, Index filters,
                                        typename Product::Sweep sweep) noexcept {
    Product::multiply(walk, TileEnds<std::int8_t>::for_sums(filters), std::move(sweep));
  }

  MixedArithmetic mixed_;
  Index planes_;
  Index flip_;         ///< What the first plane is lower than the input.
  Index zero_points_;  ///< The first operand of that vector of filters, or 0 if there is none.
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
