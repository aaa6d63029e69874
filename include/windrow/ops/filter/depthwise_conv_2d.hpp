/// \file
/// DEPTHWISE_CONV_2D, in every kind. NCHW tensors are transposed on the way in and out.
#pragma once

#include <windrow/kernels/depthwise/kernel.hpp>
#include <windrow/kernels/depthwise/mixed.hpp>
#include <windrow/kernels/packed/methods.hpp>
#include <windrow/ops/filter/absorbed_padding.hpp>
#include <windrow/ops/filter/general_kernels.hpp>

namespace windrow::detail {

/// A `Conv2dDescriptor`, and what only a file can add to it.
struct DepthwiseOptions {
  constexpr DepthwiseOptions(const Conv2dDescriptor& given = {}) noexcept  // NOLINT(*-explicit-*)
      : window{given.padding, given.stride, given.dilation, given.activation} {}

  FilterWindow window;
  std::int32_t planar_weights = 0;  ///< Not 0 for [multiplier, input channels, height, width].
};

inline namespace WINDROW_ISA {

template <TypeSet set>
inline constexpr auto& depthwise_kernels =
    kernel_table<set, depthwise_methods<float>, depthwise_methods<std::int8_t>>;

template <TypeSet set>
inline constexpr auto& packed_depthwise_kernels =
    kernel_table<set, Methods<>{}, packed_depthwise + depthwise_methods<std::int8_t>>;

struct MixedDepthwiseMethods {
  template <typename T, typename W>
  static constexpr Methods<Mixed<MixedDepthwise, T, W>> of{};
};

/// int8's own methods are for int4 that has been unpacked.
template <TypeSet set>
inline constexpr auto general_depthwise_kernels = general_rows_of(
    only_if<set.has(types<std::int8_t> | features::int4_weights)>(depthwise_methods<std::int8_t>) +
    mixed_methods<set, MixedDepthwiseMethods>());

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// DEPTHWISE_CONV_2D, and Arm NN's DepthwiseConvolution2d. Takes a `Conv2dDescriptor`. The
/// multiplier follows from the shapes, whatever a file's options say.
struct DepthwiseConv2d {
  using Descriptor = detail::DepthwiseOptions;
  static constexpr Signature signature{.name = "DEPTHWISE_CONV_2D",
                                       .builtin = Builtin::DepthwiseConv2D,
                                       .layers = {ArmnnLayer::DepthwiseConvolution2d},
                                       .min_inputs = 2,
                                       .max_inputs = 3,
                                       .weights_slot = 1};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const auto window = read_filter_window(node, tflite::tag::depthwise_conv_2d,
                                           tflite::conv_2d::depthwise_activation);
    WINDROW_TRY(window);
    Descriptor options;
    options.window = *window;
    options.planar_weights = node.has_old_depthwise_layout() ? 1 : 0;
    return node.store(options);
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    auto options = planner.descriptor<Descriptor>();
    FilterWindow& window = options.window;
    const bool transposes = window.channels_first != 0 && planner.input(0).rank() == 4;
    Value input = transposes ? planner.input(0).transposed(nchw_to_nhwc) : planner.input(0);
    if constexpr (set.has(features::absorbed_padding)) absorb_padding(planner, input, window);

    Value weights = planner.input(1);
    Shape filter = weights.shape();
    Index channel_axis = 3;
    if (options.planar_weights != 0 && weights.rank() == 4 && input.rank() == 4) {
      if (filter[1] != input.extent(3))
        return Status{Error::ExtentMismatch, Subject::Weights}.on_axis(1).expecting(input.extent(3),
                                                                                    filter[1]);
      channel_axis = filter[0] > 1 ? 0 : 1;
      filter = {1, filter[2], filter[3], filter[1] * filter[0]};
      weights = weights.transposed({2, 3, 1, 0});
    }

    const auto layer =
        depthwise_layer(input.shape(), filter, {window.padding, window.stride, window.dilation});
    WINDROW_TRY(layer);
    const FilterNode node{*layer,      input, weights,   channel_axis, window.activation,
                          window.bias, false, transposes};
    if constexpr (has_general_filters(set))
      if (needs_general_filter(planner, general_depthwise_kernels<set>))
        return plan_general_filter(planner, node, true, general_depthwise_kernels<set>);
    if constexpr (has_packed_methods && set.has(DataType::Int8))
      if (WINDROW_PLANS_AHEAD && may_pack_records(planner))
        return plan_filter(planner, node, packed_depthwise_kernels<set>);
    return plan_filter(planner, node, depthwise_kernels<set>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
