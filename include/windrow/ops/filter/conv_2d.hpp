/// \file
/// CONV_2D, in every kind and in groups. NCHW tensors are transposed on the way in and out.
#pragma once

#include <windrow/ops/filter/absorbed_padding.hpp>
#include <windrow/ops/filter/convolution_step.hpp>
#include <windrow/ops/filter/groups.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// CONV_2D, and Arm NN's Convolution2d.
struct Conv2d {
  /// A `Conv2dDescriptor`, and what only a file can add to it.
  struct Descriptor {
    constexpr Descriptor(const Conv2dDescriptor& given = {}) noexcept  // NOLINT(*-explicit-*)
        : window{given.padding, given.stride, given.dilation, given.activation} {}

    /// \cond
    detail::FilterWindow window;
    /// \endcond
  };
  static constexpr Signature signature{.name = "CONV_2D",
                                       .builtin = Builtin::Conv2D,
                                       .layers = {ArmnnLayer::Convolution2d},
                                       .min_inputs = 2,
                                       .max_inputs = 3,
                                       .weights_slot = 1};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const auto window = read_filter_window(node, tflite::tag::conv_2d, tflite::conv_2d::activation);
    return window ? node.store(*window) : window.status();
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    auto options = planner.descriptor<FilterWindow>();
    const auto channels_last = [&](const Value& value) {
      return options.channels_first != 0 && value.rank() == 4 ? value.transposed(nchw_to_nhwc)
                                                              : value;
    };
    Value input = channels_last(planner.input(0));
    const Value weights = channels_last(planner.input(1));
    if constexpr (set.has(features::absorbed_padding)) absorb_padding(planner, input, options);
    if constexpr (has_general_filters(set)) {
      constexpr GeneralKernels kernels = general_convolution_kernels<set>;
      if (needs_general_filter(planner, kernels) || count_groups(input, weights) > 1)
        return plan_general_conv_2d(planner, options, input, weights, kernels);
    } else if (count_groups(input, weights) > 1) {
      return Status{Error::Unsupported, Subject::Groups};
    }
    auto layer = conv_2d_layer(input.shape(), weights.shape(),
                               {options.padding, options.stride, options.dilation});
    WINDROW_TRY(layer);
    // Such patches need no gathering. A small target's loader is spared the code that sees it.
    if (is_application_core || WINDROW_PLANS_AHEAD)
      if (Convolution& problem = layer->problem; problem.has_whole_images())
        problem = Convolution::pointwise(problem.window.batches, problem.depth(), problem.filters);
    return plan_filter(planner,
                       {*layer, input, weights, 0, options.activation, options.bias, false,
                        options.channels_first != 0},
                       convolutions_for<set>(planner));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
