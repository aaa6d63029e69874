/// \file
/// What the reductions share: their axes, their tables of kernels, and their planning.
#pragma once

#include <windrow/kernels/mean.hpp>
#include <windrow/kernels/reduce/stored.hpp>
#include <windrow/ops/support/kernel_table.hpp>

namespace windrow {

/// The options of a reduction. The axes are those of its second input, if it has one, and otherwise
/// these, where an empty list stands for all of them.
using ReduceDescriptor = MeanDescriptor;

}  // namespace windrow

namespace windrow::detail {

constexpr Status parse_reduction(NodeReader& node) noexcept {
  if (!node.is_armnn()) WINDROW_TRY(node.expect_inputs(2));
  const fb::Table options = node.options(tflite::tag::reducer);
  const bool is_mean = node.is_armnn() && node.layer() == ArmnnLayer::Mean;
  const bool keeps =
      options.get<bool>(is_mean ? armnn::mean::keep_axes : tflite::reducer::keep_axes);
  static_assert(armnn::reduce::keep_axes == tflite::reducer::keep_axes);
  const int axes = is_mean ? armnn::mean::axes : armnn::reduce::axes;
  return node.store(
      ReduceDescriptor{node.is_armnn() ? NodeReader::integers(options, axes) : IndexList{},
                       keeps ? ReduceDescriptor::Axes::Kept : ReduceDescriptor::Axes::Dropped});
}

/// Sorts the axes of `layout`, which has the shape of the node's first input.
constexpr Result<Reduction> reduction_of(const Planner& planner, const BoundedLayout& layout,
                                         ReduceDescriptor descriptor) noexcept {
  if (planner.input_count() > 1) {
    WINDROW_TRY(planner.read_integers(1, descriptor.axes));
  } else if (descriptor.axes.size() == 0) {
    for (std::int32_t axis = 0; axis < layout.rank(); ++axis) descriptor.axes.push_back(axis);
  }
  return reduce_axes(layout, descriptor);
}

struct ReduceKernel {
  DataType type;
  ReductionKernel loops;
  Routine run;
};

constexpr ReductionPlan<1> plan_loops(ReductionKernel kernel, const Reduction& reduction) noexcept {
  BoundedLayout input = reduction.kept;
  BoundedLayout output{reduction.kept.shape()};
  for (Index axis = 0; axis < reduction.reduced.rank(); ++axis) {
    input.push_back(reduction.reduced.extent(axis), reduction.reduced.stride(axis));
    output.push_back(1, 0);
  }
  return plan_reduction(kernel, ~AxisSet{0} << reduction.kept.rank(), output, input);
}

/// Fills in what a sum or a mean of quantised values needs.
constexpr Status plan_rescaling(StoredReduction& how, const Value& input,
                                Quantization output) noexcept {
  const Quantization from = input.quantization;
  WINDROW_TRY(input.type == DataType::Int8    ? check_quantizations<std::int8_t>(from, output)
              : input.type == DataType::UInt8 ? check_quantizations<std::uint8_t>(from, output)
                                              : check_quantizations<std::int16_t>(from, output));
  const Index count = how.plan.terms.size;
  if (!holds<std::int32_t>(count))
    return Status{Error::TooLarge, Subject::Size}.expecting(highest<std::int32_t>, count);
  how.multiplier = split(double(from.scale) / double(output.scale));
  if (how.what == Reduced::Mean) how.multiplier = over_count(how.multiplier, count);
  how.input_zero = from.zero_point - how.mirror;
  how.output_zero = output.zero_point - how.mirror;
  return {};
}

constexpr Status check_reduced_types(const Planner& planner, Reduced what) noexcept {
  const TensorInfo& output = planner.declared_output();
  if (gives_place(what))
    return output.type == DataType::Int64
               ? Status{}
               : expect_type(Subject::Output, output.type, DataType::Int32);
  if (what == Reduced::Max || what == Reduced::Min)
    return expect_same_numbers(Subject::Output, output, planner.input(0).info());
  return expect_type(Subject::Output, output.type, planner.input(0).type);
}

/// Whether the node's first input is a few integers that are known, and that `list` now holds.
constexpr bool read_known(const Planner& planner, IndexList& list) noexcept {
  bool is_exact = planner.read_integers(0, list).ok();
  for (Index i = 0; i < list.size(); ++i)
    is_exact = is_exact && list[i] != lowest<std::int32_t> && list[i] != highest<std::int32_t>;
  return is_exact && list.size() > 0;
}

WINDROW_RARE constexpr Status plan_reduction_node(Planner& planner, Reduced what,
                                                  const ReduceDescriptor& descriptor,
                                                  std::span<const ReduceKernel> kernels) noexcept {
  const Value& input = planner.input(0);
  const Result<ReduceKernel> kernel = find_kernel(kernels, input.type);
  WINDROW_TRY(kernel);
  WINDROW_TRY(check_reduced_types(planner, what));
  IndexList known;
  const bool folds = read_known(planner, known);
  const auto reduction =
      reduction_of(planner, folds ? BoundedLayout{input.shape()} : input.layout, descriptor);
  WINDROW_TRY(reduction);

  const TensorInfo& declared = planner.declared_output();
  const bool is_unsigned = input.type == DataType::UInt8 || input.type == DataType::Bool;
  StoredReduction how{plan_loops(kernel->loops, *reduction),
                      what,
                      (is_unsigned ? 128 : 0) ^ (seeks_least(what) ? -1 : 0),
                      static_cast<std::int32_t>(size_of(input.type)),
                      static_cast<std::int32_t>(size_of(declared.type)),
                      {},
                      0,
                      0};
  if (how.plan.terms.size == 0 && (what == Reduced::Mean || gives_place(what)))
    return Status{Error::Zero, Subject::Size};
  if (how.input_bytes <= 2 && (what == Reduced::Sum || what == Reduced::Mean))
    WINDROW_TRY(plan_rescaling(how, input, declared.quantization));
  if (folds)
    return planner.set_output(planner.constant({declared.type, reduction->output}, [&](Index i) {
      return how.whole_result(i, [&](Index offset) { return std::int64_t{known[offset]}; });
    }));

  const Value output = planner.allocate(reduction->output);
  const Index results = min_of(how.plan.run, how.plan.results.loop[0].extent);
  planner.add_step(kernel->run, how, input, output,
                   {how.plan.units(), max_of<Index>(results * how.plan.terms.size, 1)});
  return planner.set_output(output);
}

inline void whole_reduction_step(const Call& call) noexcept {
  call.parameters<StoredReduction>().run_on_whole(call.inputs[0], call.output, call.range());
}

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename Reducer, typename T>
void reduction_step(const Call& call) noexcept {
  MirroredReducing<Reducer, T>::run(call.parameters<StoredReduction>(), call.in<T>(0), call.output,
                                    call.range());
}

/// The row for `T`. Integers of more than `widest` bytes are taken one at a time.
template <template <typename> typename Reducer, std::size_t widest, typename T>
consteval ReduceKernel reduce_kernel() noexcept {
  if constexpr (std::is_integral_v<T> && sizeof(T) > widest) {
    return {data_type_of<T>, {0, sizeof(T), true}, whole_reduction_step};
  } else {
    using Lane = std::conditional_t<sizeof(T) == 1, std::int8_t, T>;
    return {data_type_of<T>, MirroredReducing<Reducer<Lane>, Lane>::Engine::kernel,
            reduction_step<Reducer<Lane>, Lane>};
  }
}

template <TypeSet set, template <typename> typename Reducer, std::size_t widest, typename... T>
inline constexpr auto reduce_kernels = rows_for<ReduceKernel, set, T...>(
    []<typename Element>(Element) { return reduce_kernel<Reducer, widest, Element>(); });

/// Rows for every type of number.
template <TypeSet set, template <typename> typename Reducer, std::size_t widest = 2>
inline constexpr const auto& number_kernels =
    reduce_kernels<set, Reducer, widest, float, std::int8_t, std::uint8_t, std::int16_t,
                   std::int32_t, std::int64_t>;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
