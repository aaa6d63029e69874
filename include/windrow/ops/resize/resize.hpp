/// \file
/// RESIZE_BILINEAR and RESIZE_NEAREST_NEIGHBOR. Where each axis stays or has only one pixel to
/// repeat, they are views.
#pragma once

#include <windrow/kernels/resize/bilinear.hpp>
#include <windrow/kernels/resize/nearest.hpp>
#include <windrow/ops/support/views.hpp>

namespace windrow {

/// How an image is resized.
struct ResizeDescriptor {
  std::int32_t height = 0;  ///< With `width`, used when the node has no input 1.
  std::int32_t width = 0;
  bool align_corners = false;       ///< The first and the last pixels keep their places.
  bool half_pixel_centers = false;  ///< A pixel lies in the middle of its square.
  DataLayout data_layout = DataLayout::NHWC;
  std::uint8_t reserved = 0;  ///< Stands in for padding, which a constant expression cannot copy.
};

namespace detail {

/// In every table of options, the flag for half pixels follows that for corners.
constexpr Status parse_resize(NodeReader& node, std::uint8_t tag, int corners) noexcept {
  WINDROW_TRY(node.expect_inputs(node.is_armnn() ? 1 : 2));
  const fb::Table options = node.options(tag);
  ResizeDescriptor resize;
  if (node.is_armnn()) {
    const armnn::ResizeSlots slot =
        node.layer() == ArmnnLayer::ResizeBilinear ? armnn::resize_bilinear : armnn::resize;
    resize.height = options.get<std::int32_t>(slot.height);
    resize.width = options.get<std::int32_t>(slot.width);
    resize.data_layout = options.get<DataLayout>(slot.layout);
    corners = slot.corners;
  }
  resize.align_corners = options.get<bool>(corners);
  resize.half_pixel_centers = options.get<bool>(corners + 1);
  return node.store(resize);
}

/// `run` takes a `ResizePlan` whose pixels are counted in units of `unit_bytes`.
WINDROW_COLD constexpr Status plan_resize(Planner& planner, Routine run,
                                          Index unit_bytes) noexcept {
  const auto resize = planner.descriptor<ResizeDescriptor>();
  WINDROW_TRY(check_image(planner.input(0), resize.data_layout));
  const Result<IndexList> size = planner.integers_or(1, {resize.height, resize.width});
  WINDROW_TRY(size);
  WINDROW_TRY(expect_count(Subject::Size, size->size(), 2));
  Value image = in_order(planner.input(0), resize.data_layout);
  TensorInfo info = image.info();
  bool is_view = true;
  for (const Index axis : {1, 2}) {
    const Index from = image.extent(axis);
    const Index to = info.shape[axis] = (*size)[axis - 1];
    if (to <= 0) return Status{Error::NotPositive, Subject::Size}.on_axis(axis - 1).given(to);
    if (from == 0) return Status{Error::Zero, Subject::Input}.on_axis(axis);
    if (!holds<std::int32_t>(from)) return Status{Error::TooLarge, Subject::Input}.on_axis(axis);
    // With both flags the nearest neighbour is the next pixel.
    is_view = is_view &&
              (from == 1 || (from == to && !(resize.align_corners && resize.half_pixel_centers)));
  }
  WINDROW_TRY(info.shape.check(size_of(info.type)));

  if (is_view || info.shape.size() == 0) {
    image.layout = broadcast_layout(image.layout, info.shape);
  } else {
    const auto axis = [&](Index at) {
      return ResizedAxis{image.extent(at), info.shape[at], resize.align_corners ? 1 : 0,
                         resize.half_pixel_centers ? 1 : 0};
    };
    const Index pixel_bytes = image.extent(3) * size_of(info.type);
    const ResizePlan plan{axis(1), axis(2), pixel_bytes / unit_bytes};
    const Value input = planner.dense(image);
    image = planner.allocate(info);
    planner.add_step(run, plan, input, image,
                     {info.shape[0] * plan.y.to, 2 * plan.x.to * pixel_bytes});
  }
  return set_moved_output(planner, in_order(image, resize.data_layout, nhwc_to_nchw));
}

}  // namespace detail

namespace ops {
inline namespace WINDROW_ISA {

/// RESIZE_BILINEAR, and Arm NN's ResizeBilinear and bilinear Resize. Input 1 is the height and
/// width.
struct ResizeBilinear {
  using Descriptor = ResizeDescriptor;
  static constexpr Signature signature{.name = "RESIZE_BILINEAR",
                                       .builtin = Builtin::ResizeBilinear,
                                       .layers = {ArmnnLayer::Resize, ArmnnLayer::ResizeBilinear},
                                       .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    return parse_resize(node, tflite::tag::resize_bilinear, tflite::resize::bilinear_corners);
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::with_type<set, float, std::int8_t, std::uint8_t, std::int16_t>(
        planner.input(0).type,
        [&]<typename T>(T) { return detail::plan_resize(planner, run<T>, sizeof(T)); });
  }

 private:
  template <typename T>
  static void run(const Call& call) noexcept {
    detail::resize_bilinear(call.parameters<detail::ResizePlan>(), call.in<T>(0), call.out<T>(),
                            call.range());
  }
};

/// RESIZE_NEAREST_NEIGHBOR, and Arm NN's Resize by that method. Input 1 is the height and width.
struct ResizeNearest {
  using Descriptor = ResizeDescriptor;
  static constexpr Signature signature{.name = "RESIZE_NEAREST_NEIGHBOR",
                                       .builtin = Builtin::ResizeNearestNeighbor,
                                       .layers = {ArmnnLayer::NearestNeighbor},
                                       .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    return parse_resize(node, tflite::tag::resize_nearest, tflite::resize::nearest_corners);
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_resize(planner, run, 1);
  }

 private:
  static void run(const Call& call) noexcept {
    detail::resize_nearest(call.parameters<detail::ResizePlan>(), call.inputs[0], call.output,
                           call.range());
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
