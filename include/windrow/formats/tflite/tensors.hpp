/// \file
/// Reads one tensor of a .tflite or .circle file. A feature that windrow lacks is only noted, since
/// it does no harm in a tensor that nothing uses.
#pragma once

#include <windrow/formats/node_reader.hpp>
#include <windrow/formats/tflite/schema.hpp>

namespace windrow::detail::tflite {

/// For a code that no `DataType` stands for.
inline constexpr DataType foreign_type{0xFF};

inline constexpr DataType types_by_code[]{
    DataType::Float32, DataType::Float16, DataType::Int32,  DataType::UInt8,     DataType::Int64,
    foreign_type,      DataType::Bool,    DataType::Int16,  DataType::Complex64, DataType::Int8,
    foreign_type,      foreign_type,      DataType::UInt64, DataType::Resource,  foreign_type,
    DataType::UInt32,  foreign_type,      DataType::Int4};

/// The table at `index` of one of the model's lists; absent, and refused, if there is none.
constexpr fb::Table entry_of(GraphWriter& writer, const fb::Table& root, int list,
                             std::uint32_t index, Subject subject) noexcept {
  const auto tables = root.vector<fb::Table>(list);
  if (index < static_cast<std::uint32_t>(tables.size())) return tables[static_cast<Index>(index)];
  writer.fail(Error::OutOfRange, subject).expecting(tables.size() - 1, index);
  return {};
}

/// The bytes of a buffer, which may lie outside the FlatBuffer. False if they lie outside the file.
constexpr bool find_bytes(const fb::Table& table, std::span<const Byte> file,
                          std::span<const Byte>& bytes) noexcept {
  const auto offset = table.get<std::uint64_t>(buffer::offset);
  const auto size = table.get<std::uint64_t>(buffer::size);
  if (offset <= 1)
    bytes = table.vector<Byte>(buffer::data).bytes();
  else if (offset <= file.size() && size <= file.size() - offset)
    bytes = file.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
  else
    return false;
  return true;
}

struct TensorReader {
  GraphWriter& writer;
  std::span<const Byte> file;
  const fb::Table& root;
  bool is_circle;

  /// Adds the tensor to the graph.
  constexpr void read(const fb::Table& table) const noexcept {
    const Index index = writer.graph().tensors.size;
    GraphTensor result;
    result.name = table.string(tensor::name);
    read_shape(table.vector<std::int32_t>(tensor::shape), result.shape);
    const auto extents = table.vector<std::int32_t>(tensor::shape_signature);
    for (Index axis = 0; axis < min_of(extents.size(), max_rank); ++axis)
      if (extents[axis] < 0) writer.leave_open(result, axis);
    if (table.has(tensor::sparsity)) {
      result.obstacle = Subject::Sparsity;
      result.data = file.data();
      result.position = table.position();
    }
    if (table.get<bool>(tensor::is_variable)) result.obstacle = Subject::Variable;
    if (is_circle ? table.get<bool>(tensor::circle_compression)
                  : table.get<std::int32_t>(tensor::tflite_external_buffer) != 0)
      result.obstacle = is_circle ? Subject::Compression : Subject::ExternalData;
    read_type(table.get<std::uint8_t>(tensor::type), result);
    if (result.obstacle == Subject::None)
      read_data(table.get<std::uint32_t>(tensor::buffer), result);
    // A constant int32 is a bias or an index, whose scales nothing reads.
    if (can_be_quantized(result.type) ||
        (result.type == DataType::Int32 && result.origin != Origin::Constant))
      read_quantization(table.table(tensor::quantization), result);
    writer.add_tensor(result);
    if (result.obstacle == Subject::Sparsity) writer.graph().extents.push(std::ssize(file));
    if (!writer.ok()) writer.refusal().in_tensor(index);
  }

 private:
  constexpr void read_type(std::uint8_t code, GraphTensor& result) const noexcept {
    if (code < sizeof types_by_code && types_by_code[code] != foreign_type) {
      result.type = types_by_code[code];
    } else {
      result.obstacle = Subject::TypeCode;
      result.position = code;
    }
  }

  constexpr void read_quantization(const fb::Table& table, GraphTensor& result) const noexcept {
    const auto scales = table.vector<float>(quantization::scale);
    const auto zero_points = table.vector<std::int64_t>(quantization::zero_point);
    if (table.get<std::uint8_t>(quantization::details_type) != 0) result.obstacle = Subject::Scale;
    if (scales.size() == 1) {
      const std::int64_t zero_point = zero_points.empty() ? 0 : zero_points[0];
      result.quantization = {scales[0], static_cast<std::int32_t>(zero_point)};
      if (result.quantization.zero_point != zero_point)
        writer.fail(Error::OutOfRange, Subject::ZeroPoint).given(zero_point);
    } else if (!scales.empty() && result.type != DataType::Int32) {
      writer.attach_scales(result, scales.bytes(),
                           table.get<std::int32_t>(quantization::dimension));
      const Byte* const bytes = zero_points.bytes().data();
      Byte any = 0;
      for (Index i = 8 * min_of(zero_points.size(), scales.size()); i-- > 0;) any |= bytes[i];
      if (any != 0) result.obstacle = Subject::ZeroPoint;
    }
  }

  constexpr void read_data(std::uint32_t index, GraphTensor& result) const noexcept {
    if (index == 0 && root.vector<fb::Table>(model::buffers).empty()) return;
    std::span<const Byte> data;
    if (!find_bytes(entry_of(writer, root, model::buffers, index, Subject::Buffer), file, data))
      writer.fail(Error::Damaged, Subject::Constant);
    if (!data.empty()) writer.attach_data(result, data, file.data());
  }
};

}  // namespace windrow::detail::tflite
