/// \file
/// int8 depthwise convolution on packed records. The loops read the image where it lies, through a
/// list of each tap's offset, so they take any window and need no scratch. A tap in the padding has
/// the offset of a pixel of zeros on the stack.
#pragma once

#include <windrow/kernels/packed/packing.hpp>
#include <windrow/kernels/packed/patches.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A unit of work is one pixel.
template <typename Format>
class PackedTapsMethod {
  static constexpr bool is_native = Format::tiles == native_tiles;

 public:
  using Element = std::int8_t;
  static constexpr bool works_in_order = true;

  constexpr explicit PackedTapsMethod(const FilterLayer& layer) noexcept
      : problem_{without_idle_steps(layer.problem)},
        inner_{inner_positions(problem_.window.x)},
        stage_{layer.numbers.integers.stage},
        input_zero_point_{layer.numbers.integers.input_zero_point},
        taps_{problem_.window.taps()} {}

  static constexpr Packing<Format> packing(const FilterLayer& layer) noexcept {
    return Packing<Format>::of(layer, layer.problem.window.taps(), true);
  }

  [[nodiscard]] constexpr Index units() const noexcept { return problem_.window.positions(); }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept {
    return (taps_ + 3) * problem_.channels / 2 + 16;
  }
  static constexpr Index scratch_bytes() noexcept { return 0; }

 protected:
  /// The stack holds the pixel of zeros and two lists, in `words`.
  static constexpr bool suits(const FilterLayer& layer, Index words) noexcept {
    const auto& [window, channels, filters] = layer.problem;
    return layer.repacks && Format::tiles == planned_tiles() && filters == channels &&
           channels >= Format::lanes && (!tiles_need_aligned_words || channels % 4 == 0) &&
           has_modest_windows(window) && window.taps() <= words &&
           2 * (1 + 2 * pairs_of_taps(window.taps())) + ceil_div(channels, Index{4}) <= words;
  }

  WINDROW_NOINLINE void run_on(const FilterOperands<Element>& operands, Index* stack,
                               Range pixels) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    const Index channels = problem_.channels;
    const Index pairs = pairs_of_taps(taps_);
    Index* const inner_offsets = stack;
    Index* const edge_offsets = inner_offsets + 1 + 2 * pairs;
    auto* const zeros = reinterpret_cast<Element*>(edge_offsets + 1 + 2 * pairs);
    fill_bytes(zeros, channels, static_cast<Element>(input_zero_point_));
    list_taps(inner_offsets);

    const auto* const records = reinterpret_cast<const Byte*>(operands.weights);
    const bool has_odd_lanes =
        Record<Format>{records, taps_}.any_odd_lanes(ceil_div(channels, Format::lanes));
    const bool loops_serve =
        is_native && (!tiles_need_aligned_words || address_of(operands.input) % 4 == 0);
    const Index width = channels - channels % Format::lanes;
    const bool is_plain =
        loops_serve && !has_odd_lanes && width == channels && !needs_clamping(stage_);
    const Index step = x.stride * channels;
    TapJob job{stage_.low < stage_.zero_point ? 1 : 0,
               pairs,
               operands.output + pixels.begin * channels,
               nullptr,
               nullptr,
               records,
               width,
               step - width,
               channels - width,
               0,
               stage_.zero_point};

    for (Index pixel = pixels.begin; pixel < pixels.end;) {
      const Index line = pixel / x.output;
      const Index first = line * x.output;
      const Range rows = y.taps_inside(line % y.output);
      const Index top = line / y.output * y.input + y.origin(line % y.output);
      // The corner of a window may lie outside the image, so it is formed as an integer.
      const std::uintptr_t origin =
          address_of(operands.input) +
          static_cast<std::uintptr_t>((top * x.input - x.before) * channels);
      const Range inner = rows.end - rows.begin == y.taps ? inner_ : Range{0, 0};
      const Index end = min_of(x.output, pixels.end - first);
      for (Index column = pixel - first; column < end; column += job.pixels) {
        const std::uintptr_t corner = origin + static_cast<std::uintptr_t>(column * step);
        job.input = reinterpret_cast<const Element*>(corner);  // NOLINT(*-int-to-ptr)
        if (column >= inner.begin && column < inner.end) {
          // A second pass over a run would break the order of pixels, which are a flat image's
          // rows.
          job.pixels = is_plain || y.input > 1 ? min_of(inner.end, end) - column : 1;
          job.offsets = inner_offsets;
        } else {
          job.pixels = 1;
          job.offsets = edge_offsets;
          keep_taps(rows, x.taps_inside(column), inner_offsets,
                    static_cast<Index>(address_of(zeros) - corner), edge_offsets);
        }
        if (!is_plain) [[unlikely]]
          run_unevenly(job, loops_serve, has_odd_lanes);
        else if constexpr (is_native)
          run_taps<Format::lanes>(job);
        job.output += job.pixels * channels;
      }
      pixel = first + end;
    }
  }

 private:
  static std::uintptr_t address_of(const Element* element) noexcept {
    return reinterpret_cast<std::uintptr_t>(element);
  }

  void list_taps(Index* offsets) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    Index* next = offsets;
    for (Index row = 0; row < y.taps; ++row)
      for (Index column = 0; column < x.taps; ++column)
        *next++ = (row * y.dilation * x.input + column * x.dilation) * problem_.channels;
    // The taps that make up whole pairs have no weight.
    while (next != offsets + 1 + 2 * pairs_of_taps(taps_)) *next++ = 0;
  }

  /// Copies the offsets of the taps in `rows` and `columns`. The others become `elsewhere`.
  void keep_taps(Range rows, Range columns, const Index* all, Index elsewhere,
                 Index* kept) const noexcept {
    const Index width = problem_.window.x.taps;
    kept[0] = elsewhere;
    for (Index *pair = kept + 1, *const end = pair + 2 * pairs_of_taps(taps_); pair != end;
         pair += 2)
      pair[0] = pair[1] = elsewhere;
    for (Index row = rows.begin * width; row != rows.end * width; row += width)
      for (Index tap = row + columns.begin; tap != row + columns.end; ++tap) kept[tap] = all[tap];
  }

  /// Adds what the loops leave: a last group that steps back, odd channels, and a narrow
  /// activation.
  WINDROW_NOINLINE void run_unevenly(const TapJob& job, bool loops_serve,
                                     bool has_odd_lanes) const noexcept {
    const Index channels = problem_.channels;
    const Index groups = ceil_div(channels, Format::lanes);
    const Index record_bytes = RecordLayout<Format>{taps_}.bytes();
    const Index step = job.width + job.input_skip;
    const auto input_at = [&](Index offset) {  // NOLINTNEXTLINE(*-int-to-ptr)
      return reinterpret_cast<const Element*>(address_of(job.input) +
                                              static_cast<std::uintptr_t>(offset));
    };
    if constexpr (is_native) {
      if (loops_serve) run_taps<Format::lanes>(job);
      if (const Index back = channels - Format::lanes; loops_serve && job.width != channels)
        run_taps<Format::lanes>({job.rounds_away, job.pairs, job.output + back, job.offsets,
                                 input_at(back), job.records + (groups - 1) * record_bytes,
                                 Format::lanes, step - Format::lanes, back, job.pixels,
                                 job.zero_point});
    }
    for (Index group = 0; group < groups && (has_odd_lanes || !loops_serve); ++group) {
      const Record<Format> record{job.records + group * record_bytes, taps_};
      const Index first = Packing<Format>::first_channel(group, channels);
      unsigned lanes = loops_serve ? record.odd_lanes() : (1U << Format::lanes) - 1;
      for (Index lane = 0; lanes != 0; ++lane, lanes >>= 1)
        for (Index pixel = 0; pixel < job.pixels && (lanes & 1) != 0; ++pixel)
          job.output[pixel * channels + first + lane] = record.result(
              lane, job.zero_point,
              [&](Index tap) { return *input_at(job.offsets[tap] + pixel * step + first + lane); });
    }
    if (needs_clamping(stage_)) clamp_results(job.output, job.pixels * channels, stage_);
  }

  Convolution problem_;
  Range inner_;
  OutputStage stage_;
  std::int32_t input_zero_point_;
  Index taps_;
};

template <typename Format, Index stack>
struct PackedDepthwise : PackedTapsMethod<Format> {
  using PackedTapsMethod<Format>::PackedTapsMethod;

  static constexpr bool suits(const FilterLayer& layer) noexcept {
    return PackedTapsMethod<Format>::suits(layer, stack / 4);
  }

  WINDROW_NOINLINE void run(const FilterOperands<std::int8_t>& operands, Byte* /*scratch*/,
                            Range pixels) const noexcept {
    Index room[std::size_t{stack / 4}];
    this->run_on(operands, room, pixels);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
