/// \file
/// NumPy's arrays and Python's errors. NumPy's own C API takes a tenth of the time that a generic
/// exchange of arrays does.
#pragma once

#include <nanobind/nanobind.h>

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#include <numpy/arrayobject.h>

#include <stdexcept>
#include <windrow/graph/value.hpp>
#include <windrow/host/failure.hpp>
#include <windrow/host/text.hpp>

namespace windrow::python {

namespace nb = nanobind;

/// Becomes `windrow.Error`.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(const Failure& failure) {
  if (!failure) throw Refusal{failure.message()};
}

template <typename T, typename Cause>
T value_or_raise(Result<T, Cause> result) {
  if (!result) require(result.status());
  return *std::move(result);
}

/// Takes over what a call of Python's C API returned, or raises what it set.
template <typename T = nb::object>
T owned(void* returned) {
  if (returned == nullptr) throw nb::python_error{};
  return nb::steal<T>(static_cast<PyObject*>(returned));
}

/// A name comes from the file, so it may be no UTF-8.
inline nb::str text_of(std::string_view bytes) {
  return owned<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

inline nb::tuple tuple_of(const Shape& shape) {
  nb::list extents;
  for (const Index extent : shape) extents.append(extent);
  return nb::tuple{extents};
}

constexpr int numpy_type(DataType type) {
  switch (type) {
    case DataType::Float32: return NPY_FLOAT32;
    case DataType::Float16: return NPY_FLOAT16;
    case DataType::Int8: return NPY_INT8;
    case DataType::Int16: return NPY_INT16;
    case DataType::Int32: return NPY_INT32;
    case DataType::Int64: return NPY_INT64;
    case DataType::Bool: return NPY_BOOL;
    case DataType::UInt32: return NPY_UINT32;
    case DataType::UInt64: return NPY_UINT64;
    case DataType::Complex64: return NPY_COMPLEX64;
    default: return NPY_UINT8;
  }
}

/// A reference to a `numpy.ndarray`.
class Array {
 public:
  /// An array as it is; anything else as `numpy.asarray` has it.
  explicit Array(nb::handle any)
      : object_{PyArray_Check(any.ptr()) ? nb::borrow(any) : owned(PyArray_FROM_O(any.ptr()))} {}

  static Array empty(const TensorInfo& info) {
    return Array{owned(PyArray_SimpleNew(static_cast<int>(info.shape.rank()), info.shape.begin(),
                                         numpy_type(info.type)))};
  }

  static Array copy_of(DataType type, const BoundedLayout& layout, const void* data) {
    Index strides[max_rank];
    for (Index axis = 0; axis < layout.rank(); ++axis)
      strides[axis] = layout.stride(axis) * size_of(type);
    const Shape shape = layout.shape();
    const Array view{
        owned(PyArray_New(&PyArray_Type, static_cast<int>(shape.rank()), shape.begin(),
                          numpy_type(type), strides, const_cast<void*>(data), 0, 0, nullptr))};
    return Array{owned(PyArray_NewCopy(view.get(), NPY_CORDER))};
  }

  [[nodiscard]] const nb::object& object() const { return object_; }
  [[nodiscard]] void* data() const { return PyArray_DATA(get()); }
  [[nodiscard]] std::size_t bytes() const {
    return static_cast<std::size_t>(PyArray_NBYTES(get()));
  }

  [[nodiscard]] std::span<const Index> extents() const {
    return {PyArray_DIMS(get()), static_cast<std::size_t>(PyArray_NDIM(get()))};
  }

  /// In either byte order.
  [[nodiscard]] bool holds(DataType type) const {
    return PyArray_EquivTypenums(PyArray_TYPE(get()), numpy_type(type)) != 0;
  }

  /// Row-major, aligned and in the machine's byte order.
  [[nodiscard]] bool is_dense() const { return PyArray_ISCARRAY_RO(get()); }
  [[nodiscard]] bool is_writable() const { return PyArray_ISWRITEABLE(get()); }

  [[nodiscard]] Array dense_copy(DataType type) const {
    return Array{owned(PyArray_FROM_OTF(object_.ptr(), numpy_type(type), NPY_ARRAY_IN_ARRAY))};
  }

  /// `float64 (1, 5)`.
  [[nodiscard]] std::string description() const {
    return nb::str("{} {}").format(object_.attr("dtype"), object_.attr("shape")).c_str();
  }

 private:
  [[nodiscard]] PyArrayObject* get() const {
    return reinterpret_cast<PyArrayObject*>(object_.ptr());
  }

  nb::object object_;
};

}  // namespace windrow::python
