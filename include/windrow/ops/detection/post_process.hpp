/// \file
/// TFLite_Detection_PostProcess, the custom operator that ends an SSD detector.
#pragma once

#include <windrow/kernels/detection/suppression.hpp>
#include <windrow/ops/support/custom_options.hpp>
#include <windrow/ops/support/views.hpp>

namespace windrow::ops {

/// Takes offsets [1, N, 4 or more], scores [1, N, classes] and anchors [N, 4], each of float, int8
/// or uint8. Gives floats: the boxes, their classes, their scores and their number. Unused rows are
/// 0.
struct DetectionPostProcess {
  using Descriptor = DetectionDescriptor;
  static constexpr Signature signature{
      .name = "TFLite_Detection_PostProcess", .min_inputs = 3, .outputs = 4};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_custom_options(node, [](const flex::Value& options) {
      const auto whole = [&](std::string_view key) { return options[key].get<std::int32_t>(); };
      const auto real = [&](std::string_view key) { return options[key].get<float>(); };
      return Descriptor{whole("num_classes"),
                        whole("max_detections"),
                        whole("max_classes_per_detection"),
                        options["detections_per_class"].get<std::int32_t>(100),
                        whole("use_regular_nms"),
                        real("nms_score_threshold"),
                        real("nms_iou_threshold"),
                        {real("y_scale"), real("x_scale"), real("h_scale"), real("w_scale")}};
    });
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    DetectionPlan plan{planner.descriptor<Descriptor>(), 0, {}};
    const Descriptor& options = plan.options;
    WINDROW_TRY(check_options(options));
    for (Index slot = 0; slot < 3; ++slot)
      if (Status status = describe_input(planner, slot, plan); !status) return status.in_slot(slot);

    const Index most = options.max_detections;
    const Index rows = bounded_product(most, options.classes_per_detection);
    Index slot = 0;
    for (const Shape& shape : {Shape{1, rows, 4}, Shape{1, rows}, Shape{1, rows}, Shape{1}})
      WINDROW_TRY(planner.set_output(planner.allocate({DataType::Float32, shape}), slot++));
    WINDROW_TRY(planner.status());
    const Index scratch = bounded_product(2 * most + plan.anchors, sizeof(Candidate));
    if (scratch > max_bytes) return Status{Error::TooLarge, Subject::Scratch};
    // At worst every box meets every one that is kept, for each class.
    const Index passes = options.per_class != 0 ? options.classes : 1;
    const Index cost = bounded_product(bounded_product(plan.anchors + rows, passes),
                                       most + plan.formats[1].columns / passes);
    planner.add_step(run, plan, planner.dense_inputs(), planner.outputs(), {1, cost, scratch});
    return {};
  }

 private:
  static constexpr Status check_options(const Descriptor& options) noexcept {
    using namespace detail;
    for (const std::int32_t count : {options.classes, options.classes_per_detection})
      if (count <= 0) return Status{Error::NotPositive, Subject::Classes}.given(count);
    for (const std::int32_t count :
         {options.max_detections, options.per_class != 0 ? options.detections_per_class : 1})
      if (count <= 0) return Status{Error::NotPositive, Subject::Detections}.given(count);
    for (const float scale : options.scales)
      if (scale == 0) return Status{Error::Zero, Subject::Scale};
    return {};
  }

  static constexpr Status describe_input(const Planner& planner, Index slot,
                                         detail::DetectionPlan& plan) noexcept {
    using namespace detail;
    const Value& input = planner.input(slot);
    if (input.type == DataType::Int8 || input.type == DataType::UInt8)
      WINDROW_TRY(check_quantization<std::int16_t>(input.quantization, Subject::Input));
    else if (input.type != DataType::Float32)
      return Status{Error::UnsupportedType, Subject::Input}.given(input.type);
    if (input.size() > 1 << 28) return Status{Error::TooLarge, Subject::Input};

    // The nearest shape that would do.
    const Index given = input.rank() == 3 ? input.extent(2) : 0;
    const Index classes = plan.options.classes;
    const Index columns = slot == 0   ? max_of<Index>(given, 4)
                          : slot == 2 ? 4
                                      : classes + (given > classes ? 1 : 0);
    if (slot == 0 && input.rank() == 3) plan.anchors = nearest_value<std::int32_t>(input.extent(1));
    plan.formats[slot] = {nearest_value<std::int32_t>(columns),
                          static_cast<std::int32_t>(input.type), input.quantization};
    return expect_shape(Subject::Input, input.shape(),
                        slot == 2 ? Shape{plan.anchors, 4} : Shape{1, plan.anchors, columns});
  }

  static void run(const Call& call) noexcept {
    using namespace detail;
    const auto& plan = call.parameters<DetectionPlan>();
    const Index rows = Index{plan.options.max_detections} * plan.options.classes_per_detection;
    for (const Index slot : {0, 1, 2})
      __builtin_memset(call.out<float>(slot), 0,
                       static_cast<std::size_t>(slot == 0 ? 4 * rows : rows) * sizeof(float));
    auto* const candidates = reinterpret_cast<Candidate*>(call.scratch);
    const Detector detector{plan.options,
                            plan.anchors,
                            {plan.formats[0], call.inputs[0]},
                            {plan.formats[1], call.inputs[1]},
                            {plan.formats[2], call.inputs[2]},
                            candidates,
                            reinterpret_cast<Edges*>(candidates + plan.anchors),
                            call.out<float>(0),
                            call.out<float>(1),
                            call.out<float>(2)};
    *call.out<float>(3) = static_cast<float>(detector.run());
  }
};

}  // namespace windrow::ops
