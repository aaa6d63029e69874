/// \file
/// The gradients of the layers: CONV_2D, FULLY_CONNECTED and DEPTHWISE_CONV_2D. An input's gradient
/// is always found before the weights', which may be added straight to the weights.
#pragma once

#include <windrow/ops/filter/conv_2d.hpp>
#include <windrow/ops/filter/depthwise_conv_2d.hpp>
#include <windrow/ops/filter/fully_connected.hpp>
#include <windrow/train/gradients/activations.hpp>
#include <windrow/train/kernels/convolution.hpp>
#include <windrow/train/kernels/windows.hpp>

namespace windrow::detail::train {

constexpr Conv2dDescriptor geometry_of(const FilterWindow& window) noexcept {
  return {window.padding, window.stride, window.dilation};
}

constexpr IndexList padding_of(const Convolution& problem) noexcept {
  const auto& [images, y, x] = problem.window;
  IndexList amounts{0, 0};
  for (const Index amount : {y.before, y.after, x.before, x.after})
    amounts.push_back(nearest_value<std::int32_t>(amount));
  return amounts;
}

/// `input` as `Patches` wants it: dense, and with its padding.
[[gnu::cold]] constexpr Value padded_image(Planner& planner, const Value& input,
                                           const Convolution& problem) noexcept {
  const auto& [images, y, x] = problem.window;
  if (y.before + y.after + x.before + x.after == 0) return planner.dense(input);
  return padded(planner, input, padding_of(problem), stored_scalar(planner, DataType::Float32, 0));
}

constexpr Work work_of(const Convolution& problem) noexcept {
  return {.cost_per_unit = problem.cost(problem.window.positions(), problem.filters)};
}

/// The parameters of a trained convolution's forward step.
struct ForwardConvolution {
  Patches patches;
  Bounds<float> bounds;
};

inline namespace WINDROW_ISA {

/// A routine that is `kernel(parameters, input 0, input 1, output)`.
template <typename Parameters, auto kernel>
void layer_step(const Call& call) noexcept {
  kernel(call.parameters<Parameters>(), call.in<float>(0), call.in<float>(1), call.out<float>());
}

inline void bias_gradient_step(const Call& call) noexcept {
  const auto& sums = call.parameters<RowSums>();
  add_up_rows(call.in<float>(0), sums.rows, sums.columns, call.out<float>());
}

inline void convolution_step(const Call& call) noexcept {
  const auto& [patches, bounds] = call.parameters<ForwardConvolution>();
  convolve(patches, bounds, call.in<float>(0), call.in<float>(1), call.in<float>(2),
           call.out<float>());
}

/// The dense gradient of a layer's sums. It sees to the bias, and checks the weights.
[[gnu::cold]] constexpr Result<Value> gradient_of_sums(Backward& node, Activation activation,
                                                       Index filters) noexcept {
  Planner& planner = node.planner();
  WINDROW_TRY(expect_type(Subject::Weights, node.input(1).type, DataType::Float32));
  const Value gradient = planner.dense(before_activation(node, activation));
  WINDROW_TRY(planner.status());
  if (const Value bias = node.parameter_gradient(2); bias.present())
    planner.add_step(bias_gradient_step,
                     RowSums{1, gradient.size() / max_of<Index>(filters, 1), filters}, gradient,
                     bias, work_of(gradient.size()));
  return gradient;
}

/// Adds to `weights_gradient` if it is present, and gives the gradient of `input`.
[[gnu::cold]] constexpr Value convolve_backward(Planner& planner, const Convolution& problem,
                                                const Value& input, const Value& weights,
                                                const Value& gradient,
                                                const Value& weights_gradient) noexcept {
  const Value image = padded_image(planner, input, problem);
  if (!planner.status()) return image;
  const Patches patches = Patches::of(problem);
  const Value result = planner.allocate(image.info());
  planner.add_step(layer_step<Patches, find_image_gradient>, patches, {&gradient, &weights}, result,
                   work_of(problem));
  if (weights_gradient.present())
    planner.add_step(layer_step<Patches, add_filter_gradient>, patches, {&gradient, &image},
                     weights_gradient, work_of(problem));
  if (result.shape() == input.shape()) return result;
  const auto& [images, y, x] = problem.window;
  return along(along(result, 1, y.before, y.input), 2, x.before, x.input);
}

/// Group number `index` of `count` along an axis.
constexpr Value group_of(const Value& value, Index axis, Index index, Index count) noexcept {
  if (!value.present()) return value;
  const Index size = value.extent(axis) / count;
  return along(value, axis, index * size, size);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train

namespace windrow::gradient {
inline namespace WINDROW_ISA {

/// CONV_2D, also in groups.
struct Conv2d {
  using Forward = ops::Conv2d;

  static constexpr Status prepare(Backward& node) noexcept {
    using namespace detail;
    using namespace detail::train;
    Planner& planner = node.planner();
    const auto window = planner.descriptor<FilterWindow>();
    const Result<Value> sums = gradient_of_sums(node, window.activation, node.output().extent(3));
    WINDROW_TRY(sums);
    const Value weights = planner.dense(node.input(1));
    const Value weights_gradient = node.parameter_gradient(1);
    const Index groups = count_groups(node.input(0), weights);
    Value result = planner.allocate(node.input(0).info());
    for (Index group = 0; group < groups && planner.status().ok(); ++group) {
      const Value input = group_of(node.input(0), 3, group, groups);
      const Value filters = group_of(weights, 0, group, groups);
      const auto layer = conv_2d_layer(input.shape(), filters.shape(), geometry_of(window));
      WINDROW_TRY(layer);
      const Value part = convolve_backward(planner, layer->problem, input, filters,
                                           planner.dense(group_of(*sums, 3, group, groups)),
                                           group_of(weights_gradient, 0, group, groups));
      if (groups == 1)
        result = part;
      else
        planner.copy(part, group_of(result, 3, group, groups));
    }
    return node.pass_to(0, result);
  }

  /// \cond
  /// The operator's quick methods need weights that never change. With positions enough, it pays
  /// to transpose the weights on each pass instead.
  static constexpr Status improve_forward(Planner& planner) noexcept {
    using namespace detail;
    using namespace detail::train;
    const auto window = planner.descriptor<FilterWindow>();
    const Value& input = planner.input(0);
    const auto layer = conv_2d_layer(input.shape(), planner.input(1).shape(), geometry_of(window));
    if (!layer || layer->problem.window.positions() < 16) return {};
    const Value image = padded_image(planner, input, layer->problem);
    WINDROW_TRY(planner.status());
    const Value weights = planner.dense(planner.input(1).transposed({1, 2, 3, 0}));
    const Value output = planner.allocate(layer->output);
    planner.add_step(
        convolution_step,
        ForwardConvolution{Patches::of(layer->problem), bounds_of<float>(window.activation)},
        {&image, &weights, &planner.input(2)}, output, work_of(layer->problem));
    return planner.set_output(output);
  }
  /// \endcond
};

/// FULLY_CONNECTED.
struct FullyConnected {
  using Forward = ops::FullyConnected;

  static constexpr Status prepare(Backward& node) noexcept {
    using namespace detail;
    using namespace detail::train;
    Planner& planner = node.planner();
    const auto options = planner.descriptor<FullyConnectedDescriptor>();
    if (options.outputs_last != 0) return Status{Error::NoGradient, Subject::WeightsFormat};
    const auto layer = fully_connected_layer(node.input(0).shape(), node.input(1).shape(), false);
    WINDROW_TRY(layer);
    const Result<Value> sums = gradient_of_sums(node, options.activation, layer->problem.filters);
    WINDROW_TRY(sums);
    return node.pass_to(
        0, convolve_backward(planner, layer->problem, node.input(0), planner.dense(node.input(1)),
                             *sums, node.parameter_gradient(1)));
  }
};

/// DEPTHWISE_CONV_2D. With a multiplier, each channel is first repeated that many times.
struct DepthwiseConv2d {
  using Forward = ops::DepthwiseConv2d;

  static constexpr Status prepare(Backward& node) noexcept {
    using namespace detail;
    using namespace detail::train;
    Planner& planner = node.planner();
    const FilterWindow window = planner.descriptor<DepthwiseOptions>().window;
    const Value& input = node.input(0);
    const auto layer = depthwise_layer(input.shape(), node.input(1).shape(), geometry_of(window));
    WINDROW_TRY(layer);
    const auto& [geometry, channels, filters] = layer->problem;
    const Result<Value> sums = gradient_of_sums(node, window.activation, filters);
    WINDROW_TRY(sums);

    BoundedLayout repeated = input.layout;
    repeated.push_back(filters / channels, 0);
    const ChannelWindows windows{geometry, filters};
    const Work work = work_of(sums->size(), geometry.taps());
    const Value weights = planner.dense(node.input(1));
    const Value result = planner.allocate({DataType::Float32, repeated.shape()});
    planner.add_step(layer_step<ChannelWindows, find_depthwise_image_gradient>, windows,
                     {&*sums, &weights}, result, work);
    if (const Value weights_gradient = node.parameter_gradient(1); weights_gradient.present()) {
      const Value image = planner.dense(input.viewed(repeated));
      planner.add_step(layer_step<ChannelWindows, add_depthwise_filter_gradient>, windows,
                       {&*sums, &image}, weights_gradient, work);
    }
    Shape single = input.shape();
    single.push_back(1);
    const Value summed = summed_to(planner, result, single);
    WINDROW_TRY(planner.status());
    return node.pass_to(0, reshaped(planner, summed, input.shape()));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::gradient
