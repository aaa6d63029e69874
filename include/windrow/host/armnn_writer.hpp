/// \file
/// Arm NN's layers as its serializer writes them, in the form that release 20.08 and later read.
#pragma once

#include <string_view>
#include <vector>
#include <windrow/core/fixed_point.hpp>
#include <windrow/flatbuffers/builder.hpp>
#include <windrow/graph/tensor_info.hpp>
#include <windrow/tensor/strided_slice_descriptor.hpp>

namespace windrow::detail {

/// A layer's index is its position, since Arm NN's reader confuses the two.
class ArmnnWriter {
 public:
  /// A layer's one result.
  struct Slot {
    std::uint32_t layer = 0;
    TensorInfo info{};
  };

  explicit ArmnnWriter(fb::Builder& builder) : builder_{builder} {}

  /// Arm NN's code for the type, or -1 if 20.08 cannot run it. Its small integers are all
  /// quantised.
  static std::int8_t type_code(const TensorInfo& info) {
    const bool quantized = info.quantization.is_quantized();
    switch (info.type) {
      case DataType::Float16: return 0;
      case DataType::Float32: return 1;
      case DataType::Int32: return 3;
      case DataType::UInt8: return quantized ? 6 : -1;
      case DataType::Int16: return quantized && info.quantization.zero_point == 0 ? 7 : -1;
      case DataType::Int8: return quantized ? 8 : -1;
      default: return -1;
    }
  }

  /// The name of the layers that follow.
  void name_layers(std::string_view name) { name_ = builder_.string(name); }

  Slot input(const TensorInfo& info) {
    bind(ArmnnLayer::Input, base(Kind::Input, {}, &info), input_ids_);
    return last(info);
  }

  void output(const Slot& source) {
    bind(ArmnnLayer::Output, base(Kind::Output, {source.layer}, nullptr), output_ids_);
  }

  Slot constant(const TensorInfo& info, std::span<const Byte> data) {
    const Index width = size_of(info.type);
    const auto payload_tag = static_cast<std::uint8_t>(width == 4 ? 3 : width);
    const auto payload = builder_.table(fb::Field{0, builder_.raw_vector(data, width, 16)});
    const auto tensor = builder_.table(fb::Field{0, tensor_info(info)}, fb::Field{1, payload_tag},
                                       fb::Field{2, payload});
    return layer(ArmnnLayer::Constant, Kind::Constant, {}, info, tensor);
  }

  Slot addition(const Slot& a, const Slot& b, const TensorInfo& info) {
    return layer(ArmnnLayer::Addition, Kind::Addition, {a.layer, b.layer}, info, {});
  }

  Slot clamp(const Slot& source, Activation activation) {
    constexpr std::int8_t relu = 3;
    constexpr std::int8_t bounded_relu = 4;
    const bool open = activation == Activation::Relu;
    const Bounds<float> bounds = bounds_of<float>(activation);
    const auto descriptor =
        builder_.table(fb::Field{0, open ? relu : bounded_relu},
                       fb::Field{1, open ? 0 : bounds.high}, fb::Field{2, bounds.low});
    return layer(ArmnnLayer::Activation, Kind::Activation, {source.layer}, source.info, descriptor);
  }

  /// Adds no layer if the shape is the source's.
  Slot reshape(const Slot& source, const Shape& shape) {
    if (extents(source.info.shape) == extents(shape)) return source;
    const auto descriptor = builder_.table(fb::Field{0, builder_.vector(extents(shape))});
    return layer(ArmnnLayer::Reshape, Kind::Reshape, {source.layer}, with_shape(source, shape),
                 descriptor);
  }

  /// `count` indices of one axis, `step` apart, from `first` on. They all lie within the axis.
  struct Run {
    Index first;
    Index count;
    Index step;
  };

  /// One run for each axis.
  Slot slice(const Slot& source, std::span<const Run> runs, DataLayout layout) {
    std::vector<std::int32_t> begin, end, stride;
    std::int32_t end_mask = 0;
    Shape shape;
    for (const Run& run : runs) {
      const Index stop = run.first + (run.count - 1) * run.step + (run.step > 0 ? 1 : -1);
      if (stop < 0) end_mask |= 1 << shape.rank();  // -1 would count from the end.
      begin.push_back(static_cast<std::int32_t>(run.first));
      end.push_back(static_cast<std::int32_t>(stop));
      stride.push_back(static_cast<std::int32_t>(run.step));
      shape.push_back(run.count);
    }
    const fb::Reference lists[]{builder_.vector(begin), builder_.vector(end),
                                builder_.vector(stride)};
    const auto descriptor =
        builder_.table(fb::Field{0, lists[0]}, fb::Field{1, lists[1]}, fb::Field{2, lists[2]},
                       fb::Field{4, end_mask}, fb::Field{8, static_cast<std::uint8_t>(layout)});
    return layer(ArmnnLayer::StridedSlice, Kind::StridedSlice, {source.layer},
                 with_shape(source, shape), descriptor);
  }

  Result<std::span<const Byte>> finish() {
    const auto versions =
        builder_.table(fb::Field{0, std::uint32_t{1}});  // Lists hold binding ids.
    const fb::Reference lists[]{builder_.vector(layers_), builder_.vector(input_ids_),
                                builder_.vector(output_ids_)};
    return builder_.finish(builder_.table(fb::Field{0, lists[0]}, fb::Field{1, lists[1]},
                                          fb::Field{2, lists[2]}, fb::Field{3, versions}),
                           "ARMN");
  }

 private:
  /// `LayerBase.layerType`, which numbers the layers differently from the union's tag.
  enum class Kind : std::uint32_t {
    Addition = 0,
    Input = 1,
    Output = 3,
    Reshape = 5,
    Activation = 9,
    Constant = 12,
    StridedSlice = 27
  };

  struct Connection {
    std::uint32_t layer;
    std::uint32_t slot;
  };

  using Sources = std::initializer_list<std::uint32_t>;

  /// Arm NN has no scalars: it gives them the shape [1].
  static std::vector<std::uint32_t> extents(const Shape& shape) {
    std::vector<std::uint32_t> list;
    for (const Index extent : shape) list.push_back(static_cast<std::uint32_t>(extent));
    if (list.empty()) list.push_back(1);
    return list;
  }

  static TensorInfo with_shape(const Slot& source, const Shape& shape) {
    return {source.info.type, shape, source.info.quantization};
  }

  [[nodiscard]] Slot last(const TensorInfo& info) const {
    return {static_cast<std::uint32_t>(layers_.size() - 1), info};
  }

  fb::Reference tensor_info(const TensorInfo& info) {
    return builder_.table(fb::Field{0, builder_.vector(extents(info.shape))},
                          fb::Field{1, type_code(info)}, fb::Field{2, info.quantization.scale},
                          fb::Field{3, info.quantization.zero_point});
  }

  fb::Reference base(Kind kind, Sources sources, const TensorInfo* result) {
    std::vector<fb::Reference> inputs, outputs;
    for (const std::uint32_t source : sources)
      inputs.push_back(builder_.table(fb::Field{0, static_cast<std::uint32_t>(inputs.size())},
                                      fb::Field{1, Connection{source, 0}}));
    if (result != nullptr) outputs.push_back(builder_.table(fb::Field{1, tensor_info(*result)}));
    const fb::Reference lists[]{builder_.vector(inputs), builder_.vector(outputs)};
    return builder_.table(fb::Field{0, static_cast<std::uint32_t>(layers_.size())},
                          fb::Field{1, name_}, fb::Field{2, kind}, fb::Field{3, lists[0]},
                          fb::Field{4, lists[1]});
  }

  void append(ArmnnLayer tag, fb::Reference layer_base, fb::Reference descriptor) {
    const auto table = builder_.table(fb::Field{0, layer_base}, fb::Field{1, descriptor});
    layers_.push_back(
        builder_.table(fb::Field{0, static_cast<std::uint8_t>(tag)}, fb::Field{1, table}));
  }

  void bind(ArmnnLayer tag, fb::Reference layer_base, std::vector<std::int32_t>& ids) {
    ids.push_back(static_cast<std::int32_t>(ids.size()));
    append(tag, builder_.table(fb::Field{0, layer_base}, fb::Field{1, ids.back()}), {});
  }

  Slot layer(ArmnnLayer tag, Kind kind, Sources sources, const TensorInfo& info,
             fb::Reference descriptor) {
    append(tag, base(kind, sources, &info), descriptor);
    return last(info);
  }

  fb::Builder& builder_;
  fb::Reference name_;
  std::vector<fb::Reference> layers_;
  std::vector<std::int32_t> input_ids_;
  std::vector<std::int32_t> output_ids_;
};

}  // namespace windrow::detail
