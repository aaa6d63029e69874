/// \file
/// int8 convolution in tiles of two pixels by four filters, on packed records.
#pragma once

#include <windrow/kernels/convolution/inner_products.hpp>
#include <windrow/kernels/packed/packing.hpp>
#include <windrow/kernels/packed/patches.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A method stages on the stack, so that no arena grows. It takes one of these amounts.
inline constexpr Index little_stack = 256;
inline constexpr Index most_stack = 768;
/// Helium's callers save its registers on the stack too.
inline constexpr Index most_vector_stack = 640;

/// A unit of work is one group of filters at one pixel.
template <typename Format>
class PackedTilesMethod {
  static constexpr bool is_native = Format::tiles == native_tiles;
  static constexpr bool widens = Format::tiles == PackedTiles::Halfwords;
  /// Past this, few sums of halfwords are sure to fit, and a compiler cannot pack a record at once.
  static constexpr Index deepest = widens ? 2048 : 8192;

 public:
  using Element = std::int8_t;
  static constexpr bool works_in_order = true;

  constexpr explicit PackedTilesMethod(const FilterLayer& layer) noexcept
      : problem_{without_idle_steps(layer.problem)},
        inner_{inner_positions(problem_.window.x)},
        stage_{layer.numbers.integers.stage},
        input_zero_point_{layer.numbers.integers.input_zero_point},
        depth_{problem_.depth()},
        groups_{ceil_div(problem_.filters, Format::lanes)},
        in_place_{problem_.is_pointwise() && !tiles_need_aligned_words ? 1 : 0} {
    const Index allowed = align_up(InnerProducts<std::int8_t>{layer}.scratch_bytes(), 16);
    if (problem_.window.positions() < 2 || !make_room(true, allowed)) make_room(false, allowed);
  }

  [[nodiscard]] constexpr Index units() const noexcept {
    return problem_.window.positions() * groups_;
  }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept { return depth_ + 12; }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept { return scratch_bytes_; }

 protected:
  static constexpr bool suits(const FilterLayer& layer, Index stack) noexcept {
    const Index depth = layer.problem.depth();
    return layer.repacks && Format::tiles == planned_tiles() && depth > 0 && depth <= deepest &&
           has_modest_windows(layer.problem.window) &&
           PackedTilesMethod{layer}.stack_bytes_ <= stack;
  }

  WINDROW_NOINLINE void run_on(const FilterOperands<Element>& operands, Element* stack,
                               Byte* scratch, Range units) const noexcept {
    Element* const main = scratch_bytes_ > 0 ? reinterpret_cast<Element*>(scratch) : stack + side_;
    const Range whole{ceil_div(units.begin, groups_), units.end / groups_};
    Run run{*this, operands, main, stack, ceil_div(units.end, groups_)};
    if (const Index skipped = units.begin % groups_; skipped > 0)
      run.one(whole.begin - 1, {skipped, min_of(groups_, skipped + units.end - units.begin)});
    Index pixel = whole.begin;
    if (takes_two_ != 0) pixel = run.twos(whole);
    for (; pixel * groups_ < units.end; ++pixel)
      run.one(pixel, {0, min_of(groups_, units.end - pixel * groups_)});
  }

 private:
  [[nodiscard]] constexpr Index padded() const noexcept { return align_up(depth_, Format::step); }

  /// The second patch is gathered on the stack's `side_`. The first, and halfwords made of both,
  /// are on the stack too if they fit, and otherwise in scratch, of which `allowed` may be taken.
  constexpr bool make_room(bool two, Index allowed) noexcept {
    const Index patch = in_place_ != 0 && padded() == depth_ ? 0 : padded();
    const Index main = two && widens ? 4 * padded() : patch;
    constexpr Index stack = widens ? most_stack : most_vector_stack;
    takes_two_ = two ? 1 : 0;
    side_ = two ? patch : 0;
    scratch_bytes_ = side_ + main > stack && main <= allowed ? main : 0;
    stack_bytes_ = side_ + main - scratch_bytes_;
    return stack_bytes_ <= stack;
  }

  class Run {
   public:
    Run(const PackedTilesMethod& method, const FilterOperands<Element>& operands, Element* main,
        Element* side, Index end) noexcept
        : method_{method},
          input_{operands.input},
          output_{operands.output},
          records_{reinterpret_cast<const Byte*>(operands.weights)},
          main_{main},
          side_{side},
          // A patch is read in whole steps, which must not leave the pixels of this call.
          in_place_end_{method.in_place_ != 0 ? end + 1 - ceil_div(method.padded(), method.depth_)
                                              : 0},
          gatherer_{method.problem_, method.inner_, operands.input, method.input_zero_point_} {}

    /// Gives the first pixel that is left.
    Index twos(Range pixels) noexcept {
      if (pixels.end - pixels.begin < 2) return pixels.begin;
      const Index filters = method_.problem_.filters;
      const Range all{0, method_.groups_};
      [[maybe_unused]] TileJob job = job_for(all);
      Index pixel = pixels.begin;
      [[maybe_unused]] Element* output = output_ + pixel * filters;
      Element* const wide = main_;
      // Widening overwrites the first patch only as fast as it reads it.
      [[maybe_unused]] Element* const room = widens ? wide + 3 * method_.padded() : wide;

      if constexpr (is_native) {
        if (filters % Format::lanes == 0 && !needs_mending(all)) {
          const Index depth = method_.depth_;
          const Index last = min_of(pixels.end, in_place_end_) - 1;
          for (const Element* at = input_ + pixel * depth; pixel < last;
               pixel += 2, at += 2 * depth)
            run_tiles<2>(aimed(job, at, at + depth, wide, output, filters));
          for (Element* const side = side_; pixel < pixels.end - 1; pixel += 2) {
            gatherer_.gather_two(pixel, room, side);
            run_tiles<2>(aimed(job, room, side, wide, output, filters));
          }
        }
      }
      for (; pixel < pixels.end - 1; pixel += 2) {
        if constexpr (is_native)
          run_unevenly<2>(
              aimed(job, patch(pixel, room), patch(pixel + 1, side_), wide, output, filters));
        mend(pixel, all);
        mend(pixel + 1, all);
      }
      return pixel;
    }

    WINDROW_NOINLINE void one(Index pixel, Range groups) noexcept {
      if constexpr (is_native) {
        TileJob job = job_for(groups);
        const Range filters = filters_of(groups);
        job.patch = patch(pixel, main_);
        job.output = output_ + pixel * job.pitch + filters.begin;
        job.output_end = job.output + (filters.end - filters.begin);
        run_unevenly<1>(job);
      }
      mend(pixel, groups);
    }

   private:
    /// Points `job` at two patches and at their results, and moves `output` past those.
    WINDROW_INLINE static const TileJob& aimed(TileJob& job, const Element* first,
                                               const Element* second, Element* wide,
                                               Element*& output, Index filters) noexcept {
      if constexpr (widens) widen_patches(first, second, job.steps, wide);
      job.patch = widens ? wide : first;
      job.second_patch = second;
      job.output = output;
      job.output_end = output + filters;
      output += 2 * filters;
      return job;
    }

    [[nodiscard]] const Byte* record_of(Index group) const noexcept {
      return records_ + group * RecordLayout<Format>{method_.depth_}.bytes();
    }

    [[nodiscard]] Range filters_of(Range groups) const noexcept {
      return {groups.begin * Format::lanes,
              min_of(groups.end * Format::lanes, method_.problem_.filters)};
    }

    [[nodiscard]] TileJob job_for(Range groups) const noexcept {
      const OutputStage& stage = method_.stage_;
      return {nullptr,
              method_.padded() / Format::step,
              nullptr,
              method_.problem_.filters,
              stage.low < stage.zero_point ? 1 : 0,
              nullptr,
              nullptr,
              stage.zero_point,
              record_of(groups.begin)};
    }

    WINDROW_NOINLINE const Element* patch(Index pixel, Element* room) noexcept {
      if (pixel < in_place_end_) return input_ + pixel * method_.depth_;
      gatherer_.gather(pixel, room);
      return room;
    }

    /// A last group that is not full is written aside first.
    template <Index pixels>
    WINDROW_NOINLINE void run_unevenly(TileJob job) const noexcept {
      const Index rest = (job.output_end - job.output) % Format::lanes;
      Element* const last = job.output_end -= rest;
      if (job.output != last) run_tiles<pixels>(job);
      if (rest == 0) return;
      Element aside[2 * Format::lanes];
      const Index pitch = std::exchange(job.pitch, Format::lanes);
      job.output = aside;
      job.output_end = aside + Format::lanes;
      job.records = record_of(method_.groups_ - 1);
      run_tiles<pixels>(job);
      for (Index pixel = 0; pixel < pixels; ++pixel)
        for (Index i = 0; i < rest; ++i) last[pixel * pitch + i] = aside[pixel * Format::lanes + i];
    }

    [[nodiscard]] bool needs_twin(Range groups) const noexcept {
      return !is_native || Record<Format>{record_of(groups.begin), method_.depth_}.any_odd_lanes(
                               groups.end - groups.begin);
    }

    [[nodiscard]] bool needs_mending(Range groups) const noexcept {
      return needs_clamping(method_.stage_) || needs_twin(groups);
    }

    /// Does what the loops leave: odd channels, and a narrow activation.
    WINDROW_NOINLINE void mend(Index pixel, Range groups) noexcept {
      Element* const output = output_ + pixel * method_.problem_.filters;
      const Range filters = filters_of(groups);
      if (needs_twin(groups)) {
        const Element* const elements = patch(pixel, main_);
        for (Index group = groups.begin; group < groups.end; ++group) {
          const Record<Format> record{record_of(group), method_.depth_};
          Index filter = group * Format::lanes;
          for (unsigned lanes = is_native ? record.odd_lanes() : 15;
               lanes != 0 && filter < filters.end; lanes >>= 1, ++filter)
            if ((lanes & 1) != 0)
              output[filter] = record.result(filter % Format::lanes, method_.stage_.zero_point,
                                             [=](Index k) { return elements[k]; });
        }
      }
      if (needs_clamping(method_.stage_))
        clamp_results(output + filters.begin, filters.end - filters.begin, method_.stage_);
    }

    const PackedTilesMethod& method_;
    const Element* input_;
    Element* output_;
    const Byte* records_;
    Element* main_;
    Element* side_;
    Index in_place_end_;
    PatchGatherer gatherer_;
  };

  Convolution problem_;
  Range inner_;
  OutputStage stage_;
  std::int32_t input_zero_point_;
  Index depth_;
  Index groups_;
  Index in_place_;  ///< Not 0 if patches may be read where they lie.
  Index takes_two_ = 0;
  Index side_ = 0;
  Index scratch_bytes_ = 0;
  Index stack_bytes_ = 0;
};

/// With `by_taps`, for a depthwise filter of one input channel, which is a convolution too.
template <typename Format, Index stack, bool by_taps = false>
struct PackedConvolution : PackedTilesMethod<Format> {
  using PackedTilesMethod<Format>::PackedTilesMethod;

  static constexpr bool suits(const FilterLayer& layer) noexcept {
    if (by_taps && layer.problem.channels != 1) return false;
    return PackedTilesMethod<Format>::suits(layer, stack) &&
           (!by_taps || PackedConvolution{layer}.scratch_bytes() == 0);
  }

  static constexpr Packing<Format> packing(const FilterLayer& layer) noexcept {
    return Packing<Format>::of(layer, layer.problem.depth(), by_taps);
  }

  WINDROW_NOINLINE void run(const FilterOperands<std::int8_t>& operands, Byte* scratch,
                            Range units) const noexcept {
    alignas(8) std::int8_t room[std::size_t{stack}];
    this->run_on(operands, room, scratch, units);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
