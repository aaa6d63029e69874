/// \file
/// The mean over any set of axes of a strided tensor, for float and int8. An int8 result is bit for
/// bit TensorFlow Lite's. Needs no scratch.
#pragma once

#include <bit>
#include <windrow/kernels/dense_operands.hpp>
#include <windrow/kernels/scheduler.hpp>
#include <windrow/simd/lane_group.hpp>
#include <windrow/tensor/strided_slice_descriptor.hpp>

namespace windrow {

/// The options of `mean`.
struct MeanDescriptor {
  /// Whether each averaged axis leaves the result, or stays with an extent of 1.
  enum class Axes : std::int32_t { Dropped, Kept };

  IndexList axes{};  ///< In any order, and may repeat. A negative one counts from the end.
  Axes averaged = Axes::Dropped;
};

namespace detail {

/// The unit of work is one element of the dense output.
struct MeanPlan {
  Loops<1> results;  ///< From each result to its first term.
  Loops<1> terms;    ///< From there to all of its terms.
  Multiplier multiplier;
  std::int32_t input_zero;
  std::int32_t output_zero;
};

/// A tensor's axes, sorted into those that a reduction keeps and those that it runs over.
struct Reduction {
  BoundedLayout kept;
  BoundedLayout reduced;
  Shape output;
};

constexpr Result<Reduction> reduce_axes(const BoundedLayout& input,
                                        const MeanDescriptor& descriptor) noexcept {
  const IndexList& axes = descriptor.axes;
  if (axes.size() > IndexList::capacity)
    return Status{Error::TooLarge, Subject::Axis}.expecting(IndexList::capacity, axes.size());
  bool listed[max_rank]{};
  for (Index i = 0; i < axes.size(); ++i) {
    if (axes[i] < -input.rank() || axes[i] >= input.rank())
      return Status{Error::OutOfRange, Subject::Axis}.expecting(input.rank() - 1, axes[i]);
    listed[axes[i] < 0 ? axes[i] + input.rank() : axes[i]] = true;
  }
  Reduction reduction;
  for (Index axis = 0; axis < input.rank(); ++axis) {
    (listed[axis] ? reduction.reduced : reduction.kept)
        .push_back(input.extent(axis), input.stride(axis));
    if (!listed[axis] || descriptor.averaged == MeanDescriptor::Axes::Kept)
      reduction.output.push_back(listed[axis] ? 1 : input.extent(axis));
  }
  return reduction;
}

/// The division by `0 < count < 2^31` joins the multiplier, with as many bits of it as will fit.
constexpr Multiplier over_count(Multiplier ratio, Index count) noexcept {
  const auto log2_count = 31 - std::countl_zero(static_cast<std::uint32_t>(count));
  const auto shift = min_of<std::int32_t>(log2_count, 31 + ratio.exponent);
  return {static_cast<std::int32_t>((std::int64_t{ratio.mantissa} << shift) / count),
          ratio.exponent - shift};
}

template <OneOf<float, std::int8_t> T>
constexpr Result<MeanPlan> plan_mean(const Reduction& reduction, Quantization input,
                                     Quantization output) noexcept {
  MeanPlan plan{merge_axes(reduction.kept),
                merge_axes(reduction.reduced),
                {},
                input.zero_point,
                output.zero_point};
  const Index count = plan.terms.size;
  if (count == 0) return Status{Error::Zero, Subject::Size};
  if constexpr (std::is_integral_v<T>) {
    WINDROW_TRY(check_quantization<T>(input, Subject::Input));
    WINDROW_TRY(check_quantization<T>(output, Subject::Output));
    if (count > max_int8_terms)
      return Status{Error::TooLarge, Subject::Size}.expecting(max_int8_terms, count);
    Multiplier ratio = split(double(input.scale) / double(output.scale));
    // Beyond this a sum would overflow. Of few values, every mean but 0 has saturated by then.
    if (ratio.exponent > 22 && count > 1 << 13) return Status{Error::BadScale, Subject::Output};
    ratio.exponent = min_of<std::int32_t>(ratio.exponent, 22);
    plan.multiplier = over_count(ratio, count);
  }
  return plan;
}

/// The offset of the element at a row-major `position`.
constexpr Index offset_at(const Loops<1>& loops, Index position) noexcept {
  Index offset = 0;
  for (Index level = 0; position != 0; position /= loops.loop[level++].extent)
    offset += position % loops.loop[level].extent * loops.loop[level].stride[0];
  return offset;
}

inline namespace WINDROW_ISA {

WINDROW_INLINE Floats mean_of(Floats sums, const MeanPlan& plan) noexcept {
  return sums / splat(static_cast<float>(plan.terms.size));
}

WINDROW_INLINE Ints mean_of(Ints sums, const MeanPlan& plan) noexcept {
  const auto zeros = static_cast<std::int32_t>(plan.terms.size) * plan.input_zero;
  return lane_rescale(sums - splat(zeros), plan.multiplier) + splat(plan.output_zero);
}

/// Means of `count` neighbouring elements at once, with a lane for each.
template <typename T>
void mean_across(const MeanPlan& plan, const T* input, T* output, Index count) noexcept {
  const auto row = plan.terms.loop[0];
  for_each_lane_group<SumLane<T>>(count, [&](auto group, Index at) {
    auto sums = splat<SumLane<T>>(0);
    for (Index term = 0; term < plan.terms.size; term += row.extent) {
      const T* const from = input + at + offset_at(plan.terms, term);
      for (Index i = 0; i < row.extent; ++i) sums = sums + group.load(from + i * row.stride[0]);
    }
    group.store(output + at, mean_of(sums, plan));
  });
}

/// One mean, whose terms come in dense rows.
template <typename T>
void mean_along(const MeanPlan& plan, const T* input, T* output) noexcept {
  using Lane = SumLane<T>;
  const Index length = plan.terms.loop[0].extent;
  const Index body = length - length % lanes<Lane>;
  auto sums = splat<Lane>(0);
  Lane rest = 0;
  for (Index term = 0; term < plan.terms.size; term += length) {
    const T* const from = input + offset_at(plan.terms, term);
    for (Index i = 0; i < body; i += lanes<Lane>) sums = sums + LaneGroup<Lane>::load(from + i);
    for (Index i = body; i < length; ++i) rest += from[i];
  }
  LaneGroup<Lane, 1>::store(output, mean_of(splat<Lane>(sum_of_lanes(sums) + rest), plan));
}

template <typename T>
void run_mean(const MeanPlan& plan, const T* input, T* output, Range results) noexcept {
  const auto row = plan.results.loop[0];
  const bool along =
      lanes<SumLane<T>> > 1 && plan.terms.size > 1 && plan.terms.loop[0].stride[0] == 1;
  const bool in_runs = !along && row.stride[0] == 1;
  for (Index at = results.begin, count = 0; at < results.end; at += count) {
    const T* const first = input + offset_at(plan.results, at);
    count = in_runs ? min_of(row.extent - at % row.extent, results.end - at) : 1;
    if (along)
      mean_along(plan, first, output + at);
    else
      mean_across(plan, first, output + at, count);
  }
}

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

/// Writes the mean of float or int8 `input`, which may be strided, to a dense `output` that lies
/// apart from it. The two quantisations are for int8. A mean of no values is refused.
template <TensorLike Input, WritableTensor Output>
Status mean(const Input& input, Output&& output, const MeanDescriptor& descriptor,
            Quantization input_quantization = {}, Quantization output_quantization = {},
            const Scheduler& scheduler = {}) {
  using T = ValueOf<Input>;
  static_assert(detail::OneOf<T, float, std::int8_t> && std::is_same_v<T, ValueOf<Output>>,
                "mean takes two tensors of float or two of int8_t");
  WINDROW_TRY(detail::check_tensor(input, Subject::Input));
  WINDROW_TRY(detail::check_dense(output, Subject::Output));
  if (detail::addresses_of(input).meets(detail::addresses_of(output)))
    return Status{Error::Overlap, Subject::Input};
  const auto reduction = detail::reduce_axes(BoundedLayout{input.layout()}, descriptor);
  WINDROW_TRY(reduction);
  WINDROW_TRY(detail::expect_shape(Subject::Output, output.layout(), reduction->output));
  const auto plan = detail::plan_mean<T>(*reduction, input_quantization, output_quantization);
  WINDROW_TRY(plan);
  detail::run_split(scheduler, plan->results.size, plan->terms.size,
                    [&](detail::Range part, Index) {
                      detail::run_mean(*plan, input.data(), output.data(), part);
                    });
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace windrow
