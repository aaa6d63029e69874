/// \file
/// Helpers for a `TfLiteTensor`, and how one is made.
#pragma once

#include <windrow/tflm/types.h>

#include <new>
#include <windrow/core/bytes.hpp>
#include <windrow/graph/tensor_info.hpp>
#include <windrow/tflm/checks.hpp>

namespace windrow::detail::tflm {

constexpr TfLiteType type_for(DataType type) noexcept {
  switch (type) {
    case DataType::Float32: return kTfLiteFloat32;
    case DataType::Float16: return kTfLiteFloat16;
    case DataType::Int8: return kTfLiteInt8;
    case DataType::UInt8: return kTfLiteUInt8;
    case DataType::Int16: return kTfLiteInt16;
    case DataType::Int32: return kTfLiteInt32;
    case DataType::Int64: return kTfLiteInt64;
    case DataType::Bool: return kTfLiteBool;
    case DataType::UInt32: return kTfLiteUInt32;
    case DataType::UInt64: return kTfLiteUInt64;
    case DataType::Complex64: return kTfLiteComplex64;
    default: return kTfLiteNoType;
  }
}

/// What `quantization.params` leads to. The arrays have C's layout: a size, and then the values.
struct AffineRecord {
  TfLiteAffineQuantization affine;
  int scale_count;
  float scale;
  int zero_point_count;
  int zero_point;
};

/// The room for all that a tensor's record points to. A multiple of a pointer's size.
constexpr Index bytes_behind_tensor(const TensorInfo& info) noexcept {
  return align_up((info.shape.rank() + 1) * Index{sizeof(int)}, Index{sizeof(void*)}) +
         (info.quantization.is_quantized() ? Index{sizeof(AffineRecord)} : 0);
}

/// `room` has `bytes_behind_tensor`.
inline TfLiteTensor make_tensor(const TensorInfo& info, void* data, const char* name,
                                Byte* room) noexcept {
  const auto [scale, zero_point] = info.quantization;
  TfLiteTensor tensor{};
  tensor.params = {scale, zero_point};
  tensor.data.data = data;
  tensor.bytes = info.bytes();
  tensor.name = name;
  tensor.type = type_for(info.type);
  tensor.allocation_type = kTfLiteArenaRw;
  if (info.quantization.is_quantized()) {
    auto* const record = new (room) AffineRecord{{}, 1, scale, 1, static_cast<int>(zero_point)};
    record->affine.scale = reinterpret_cast<TfLiteFloatArray*>(&record->scale_count);
    record->affine.zero_point = reinterpret_cast<TfLiteIntArray*>(&record->zero_point_count);
    tensor.quantization = {kTfLiteAffineQuantization, &record->affine};
    room += sizeof(AffineRecord);
  }
  tensor.dims = reinterpret_cast<TfLiteIntArray*>(room);
  store(room, static_cast<int>(info.shape.rank()));
  for (const Index extent : info.shape) store(room += sizeof(int), static_cast<int>(extent));
  return tensor;
}

}  // namespace windrow::detail::tflm

namespace tflite {

template <typename T>
constexpr TfLiteType typeToTfLiteType() noexcept {
  if constexpr (windrow::Element<T>)
    return windrow::detail::tflm::type_for(windrow::data_type_of<T>);
  if (std::is_same_v<T, TfLiteFloat16>) return kTfLiteFloat16;
  return std::is_same_v<T, TfLiteComplex64> ? kTfLiteComplex64 : kTfLiteNoType;
}

/// Does not check the type.
template <typename T>
T* GetTensorData(TfLiteTensor* tensor) noexcept {
  return tensor != nullptr ? static_cast<T*>(tensor->data.data) : nullptr;
}

template <typename T>
const T* GetTensorData(const TfLiteTensor* tensor) noexcept {
  return tensor != nullptr ? static_cast<const T*>(tensor->data.data) : nullptr;
}

inline int ElementCount(const TfLiteIntArray& dims) noexcept {
  int count = 1;
  for (int axis = 0; axis < dims.size; ++axis) count *= dims.data[axis];
  return count;
}

/// Rounds halves away from zero, and saturates.
template <typename T>
T FloatToQuantizedType(float value, float scale, int zero_point) noexcept {
  using namespace windrow::detail;
  const float stored = __builtin_roundf(value / scale) + static_cast<float>(zero_point);
  if (stored >= static_cast<float>(highest<T>)) return highest<T>;
  return stored > static_cast<float>(lowest<T>) ? static_cast<T>(stored) : lowest<T>;
}

}  // namespace tflite
