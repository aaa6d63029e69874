/// \file
/// CONV_2D of any kind, whose filters may each read only one group of the channels.
#pragma once

#include <windrow/ops/filter/general_filter.hpp>

namespace windrow::detail {

/// For an NHWC `input` and OHWI `weights`. 1 if they make no whole groups.
constexpr Index count_groups(const Value& input, const Value& weights) noexcept {
  if (input.rank() != 4 || weights.rank() != 4 || weights.extent(3) == 0) return 1;
  const Index groups = input.extent(3) / weights.extent(3);
  const bool are_whole = groups > 1 && input.extent(3) % weights.extent(3) == 0;
  return are_whole && weights.extent(0) % groups == 0 ? groups : 1;
}

constexpr bool are_all_equal(const FilterScales& scales, Index filters) noexcept {
  for (Index filter = 1; filter < filters && is_given(scales.per_channel); ++filter)
    if (scales.of(filter) != scales.of(0)) return false;
  return true;
}

/// `input` and `weights` have their channels last, whatever `options` says of the result.
[[gnu::cold]] WINDROW_NOINLINE constexpr Status plan_general_conv_2d(
    Planner& planner, const FilterWindow& options, const Value& input, const Value& weights,
    GeneralKernels kernels) noexcept {
  const Index groups = count_groups(input, weights);
  Shape image = input.shape();
  Shape filters = weights.shape();
  if (groups > 1) image[3] /= groups, filters[0] /= groups;
  const auto layer =
      conv_2d_layer(image, filters, {options.padding, options.stride, options.dilation});
  WINDROW_TRY(layer);

  GeneralFilter filter{
      .input = input, .weights = weights, .bias = planner.input(2), .groups = groups};
  const FilterOptions numbers{weights.extent(0), 0, options.activation, options.bias};
  WINDROW_TRY(FilterReader(planner, numbers, filter).read(kernels));
  filter.is_asymmetric =
      input.type == DataType::Float32 &&
      (groups > 1 || !are_all_equal(filter.layer.numbers.scales, numbers.filters));

  // Each group is an image of its own, and then the results' channels are joined.
  BoundedLayout apart;
  apart.push_back(groups, image[3] * input.layout.stride(3));
  for (Index axis = 0; axis < 4; ++axis) apart.push_back(image[axis], input.layout.stride(axis));
  filter.input = input.viewed(apart);
  Shape shape = layer->output;
  const Result<Value> parts =
      add_general_filter(planner, filter, layer->problem, shape[1] * shape[2],
                         {groups, shape[0], shape[1], shape[2], shape[3]}, kernels);
  WINDROW_TRY(parts);
  shape[3] *= groups;
  const Value output =
      planner.dense(parts->transposed({1, 2, 3, 0, 4})).viewed(BoundedLayout{shape});
  return options.channels_first != 0 ? set_channels_first(planner, output)
                                     : planner.set_output(output);
}

}  // namespace windrow::detail
