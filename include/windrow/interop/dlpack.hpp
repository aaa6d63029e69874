/// \file
/// To and from DLPack, with no copy and no transfer of ownership. Needs DLPack 0.6 or later.
#pragma once

#include <dlpack/dlpack.h>

#include <cstdint>
#include <windrow/tensor/accessor.hpp>

namespace windrow {
namespace detail {

constexpr DLDataType dlpack_type(DataType type) noexcept {
  constexpr std::uint8_t bool_code = 6;  // `kDLBool`, which DLPack names from 0.8 on.
  std::uint8_t code = kDLInt;
  if (type == DataType::Float32 || type == DataType::Float16) code = kDLFloat;
  if (type == DataType::UInt8 || type == DataType::UInt32 || type == DataType::UInt64)
    code = kDLUInt;
  if (type == DataType::Complex64) code = kDLComplex;
  if (type == DataType::Bool) code = bool_code;
  return {code, static_cast<std::uint8_t>(8 * size_of(type)), 1};
}

constexpr Status expect_dlpack_type(DataType wanted, DLDataType given) noexcept {
  for (int number = 0; number <= static_cast<int>(DataType::Complex64); ++number) {
    const auto type = static_cast<DataType>(number);
    const DLDataType known = dlpack_type(type);
    if (given.code != known.code || given.bits != known.bits || given.lanes != 1) continue;
    return type == wanted ? Status{} : Status{Error::TypeMismatch}.expecting(wanted, type);
  }
  return Status{Error::UnsupportedType};
}

/// What an `Index` cannot hold becomes a value that `check_layout` refuses.
constexpr Index saturated_index(std::int64_t value) noexcept {
  return static_cast<Index>(clamp<std::int64_t>(value, lowest<Index>, highest<Index>));
}

constexpr Result<BoundedLayout> dlpack_layout(const DLTensor& tensor,
                                              Index element_bytes) noexcept {
  if (tensor.ndim < 0 || tensor.ndim > max_rank)
    return Status{Error::OutOfRange, Subject::Rank}.expecting(max_rank, tensor.ndim);
  if (tensor.ndim > 0 && tensor.shape == nullptr) return Status{Error::Missing, Subject::Shape};
  Shape shape;
  for (int axis = 0; axis < tensor.ndim; ++axis)
    shape.push_back(saturated_index(tensor.shape[axis]));
  WINDROW_TRY(shape.check(element_bytes));

  BoundedLayout layout{shape};
  for (int axis = 0; axis < tensor.ndim && tensor.strides != nullptr; ++axis)
    if (shape[axis] > 1) layout.set_stride(axis, saturated_index(tensor.strides[axis]));
  WINDROW_TRY(check_layout(layout, element_bytes));
  return layout;
}

}  // namespace detail

/// An accessor over the elements of a DLPack tensor, which must outlive it. Refuses memory that
/// the processor cannot address, another element type than `T`, and a malformed description.
template <Element T>
Result<TensorAccessor<T>> from_dlpack(const DLTensor& tensor) noexcept {
  const DLDeviceType device = tensor.device.device_type;
  if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost)
    return Status{Error::Unsupported, Subject::Device}.given(device);
  WINDROW_TRY(detail::expect_dlpack_type(data_type_of<T>, tensor.dtype));
  const Result<BoundedLayout> layout = detail::dlpack_layout(tensor, sizeof(T));
  WINDROW_TRY(layout);
  if (tensor.data == nullptr && layout->size() > 0) return Status{Error::Unbound, Subject::Input};
  if (tensor.byte_offset > std::uint64_t{detail::max_bytes})
    return Status{Error::TooLarge, Subject::Begin};

  const auto first = static_cast<std::uintptr_t>(reinterpret_cast<std::uintptr_t>(tensor.data) +
                                                 tensor.byte_offset);
  if (first % alignof(T) != 0) return Status{Error::Misaligned, Subject::Input};
  return TensorAccessor<T>{reinterpret_cast<T*>(first), *layout};
}

/// Describes a tensor to DLPack. It holds the arrays that the description points to, so it cannot
/// move, and it must outlive the consumer, as must the elements. DLPack's structures have no
/// `const`: the consumer must not write to elements that are.
class DlpackView {
 public:
  template <TensorLike A>
  explicit DlpackView(A&& tensor) noexcept {  // NOLINT(*-forwarding-reference-*)
    const auto& layout = tensor.layout();
    for (Index axis = 0; axis < layout.rank(); ++axis) {
      shape_[axis] = layout.extent(axis);
      strides_[axis] = layout.stride(axis);
    }
    managed_.dl_tensor = {.data = const_cast<ValueOf<A>*>(detail::borrow<A>(tensor)),
                          .device = {kDLCPU, 0},
                          .ndim = static_cast<int>(layout.rank()),
                          .dtype = detail::dlpack_type(data_type_of<ValueOf<A>>),
                          .shape = shape_,
                          .strides = strides_,
                          .byte_offset = 0};
    managed_.deleter = [](DLManagedTensor* /*self*/) {};
  }
  DlpackView(const DlpackView&) = delete;
  DlpackView& operator=(const DlpackView&) = delete;

  /// The description.
  [[nodiscard]] DLTensor* get() noexcept { return &managed_.dl_tensor; }
  /// The same, for a consumer that expects to take ownership. Its deleter does nothing.
  [[nodiscard]] DLManagedTensor* managed() noexcept { return &managed_; }

 private:
  std::int64_t shape_[max_rank]{};
  std::int64_t strides_[max_rank]{};
  DLManagedTensor managed_{};
};

}  // namespace windrow
