/// \file
/// Reads the tensor descriptions and the constants of an .armnn file.
#pragma once

#include <windrow/formats/armnn/schema.hpp>
#include <windrow/formats/node_reader.hpp>

namespace windrow::detail::armnn {

constexpr DataType read_type(GraphWriter& writer, std::uint8_t code) noexcept {
  using enum DataType;
  constexpr DataType by_code[]{Float16, Float32, UInt8, Int32, Bool, Int16,
                               UInt8,   Int16,   Int8,  Int8,  Int64};
  if (code < sizeof by_code) return by_code[code];
  writer.fail(Error::Unsupported, Subject::TypeCode).given(code);
  return Float32;
}

/// Arm NN 20.08 allows only axis 0, and so says that of [M,I,H,W] depthwise weights too, which have
/// a scale for each of their I * M output channels.
constexpr void attach_scales(GraphWriter& writer, GraphTensor& tensor,
                             const fb::Vector<float>& scales, std::int32_t axis) noexcept {
  const Shape shape = tensor.shape;
  if (axis == 0 && shape.rank() == 4 && std::int64_t{shape[0]} * shape[1] == scales.size()) {
    axis = shape[0] == 1 ? 1 : 0;
    tensor.shape[axis] = scales.size();
  }
  writer.attach_scales(tensor, scales.bytes(), axis);
  tensor.shape = shape;
}

constexpr void read_quantization(GraphWriter& writer, fb::Table table,
                                 GraphTensor& tensor) noexcept {
  if (!can_be_quantized(tensor.type)) return;
  const auto scales = table.vector<float>(tensor_info::scales);
  if (scales.size() > 1)
    attach_scales(writer, tensor, scales, table.get<std::int32_t>(tensor_info::scales_axis));
  else if (scales.size() == 1)
    tensor.quantization.scale = scales[0];
  else
    tensor.quantization = {table.get<float>(tensor_info::scale, 1),
                           table.get<std::int32_t>(tensor_info::offset)};
}

/// The description in `slot`, if there is one, overrides the scales and the offset of `table`.
constexpr GraphTensor read_tensor(GraphWriter& writer, fb::Table table, Name name,
                                  fb::Table slot = {}) noexcept {
  GraphTensor tensor{
      {.type = read_type(writer, table.get<std::uint8_t>(tensor_info::type)), .is_armnn = true},
      {},
      name};
  read_shape(table.vector<std::int32_t>(tensor_info::dimensions), tensor.shape);
  Shape& shape = tensor.shape;
  if (shape.rank() == 0) shape.push_back(1);
  tensor.shape_is_binding = table.get<std::uint32_t>(tensor_info::dimensionality, 1) != 0;
  if (!tensor.shape_is_binding) tensor.dynamic_axes = 0xFF;  // Even the rank is open.
  const auto specified = table.vector<Byte>(tensor_info::specificity);
  for (Index axis = 0; axis < specified.size() && axis < shape.rank(); ++axis)
    if (specified[axis] == 0) {
      shape[axis] = 1;
      tensor.shape_is_binding = false;
      writer.leave_open(tensor, axis);
    }
  read_quantization(writer, slot ? slot : table, tensor);
  return tensor;
}

/// The payload's tag gives only the width of an element: floats travel as int32.
constexpr std::span<const Byte> read_payload(fb::Table constant) noexcept {
  const fb::Table payload = constant.table(const_tensor::payload);
  switch (constant.get<std::uint8_t>(const_tensor::payload_tag)) {
    case 1: return payload.vector<Byte>(0).bytes();
    case 2: return payload.vector<std::int16_t>(0).bytes();
    case 3: return payload.vector<std::int32_t>(0).bytes();
    case 4: return payload.vector<std::int64_t>(0).bytes();
    default: return {};
  }
}

constexpr std::int32_t add_constant(GraphWriter& writer, fb::Table constant, Name name,
                                    const Byte* file, fb::Table slot = {}) noexcept {
  GraphTensor tensor = read_tensor(writer, constant.table(const_tensor::info), name, slot);
  writer.attach_data(tensor, read_payload(constant), file);
  return writer.add_tensor(tensor);
}

}  // namespace windrow::detail::armnn
