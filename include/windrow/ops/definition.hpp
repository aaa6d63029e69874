/// \file
/// What a file that defines an operator needs. An operator is a struct with:
///
///  - `signature`: its name, its codes in each format, and its operand counts;
///  - `parse(NodeReader&)` and `Descriptor`, if it has options;
///  - `prepare(Planner&)`, which checks its operands and emits views or steps. As a template on a
///    `TypeSet`, it need not instantiate kernels for the types that a program leaves out.
///
/// All of them are `static constexpr`, so that a `StaticModel` can run them in the compiler.
#pragma once

#include <windrow/formats/armnn/options.hpp>
#include <windrow/formats/node_reader.hpp>
#include <windrow/formats/tflite/options.hpp>
#include <windrow/graph/planner.hpp>
#include <windrow/simd/isa.hpp>

namespace windrow::detail {

/// Returns `prepare(T{})` for the `T` that `type` stands for, if it is listed here and is in the
/// set. Nothing is instantiated for the others.
template <TypeSet set, typename T, typename... Others>
constexpr Status with_type(DataType type, const auto& prepare) noexcept {
  if constexpr (set.has(data_type_of<T>))
    if (type == data_type_of<T>) return prepare(T{});
  if constexpr (sizeof...(Others) > 0)
    return with_type<set, Others...>(type, prepare);
  else
    return Status{Error::UnsupportedType}.given(type);
}

constexpr Status expect_type(Subject subject, DataType got, DataType wanted) noexcept {
  return got == wanted ? Status{} : Status{Error::TypeMismatch, subject}.expecting(wanted, got);
}

constexpr Status expect_count(Subject subject, Index got, Index wanted) noexcept {
  return got == wanted ? Status{} : Status{Error::CountMismatch, subject}.expecting(wanted, got);
}

/// For operators that move stored values: a result on another scale would be misread.
constexpr Status expect_same_numbers(Subject subject, const TensorInfo& got,
                                     const TensorInfo& wanted) noexcept {
  WINDROW_TRY(expect_type(subject, got.type, wanted.type));
  if (got.quantization == wanted.quantization || got.type == DataType::Int32) return {};
  return Status{Error::QuantizationMismatch, subject};
}

/// An axis in `[0, rank)`, from one that may count from the end.
constexpr Result<Index> resolve_axis(Index axis, Index rank) noexcept {
  if (axis < -rank || axis >= rank)
    return Status{Error::OutOfRange, Subject::Axis}.expecting(rank - 1, axis);
  return axis < 0 ? axis + rank : axis;
}

/// A list that is too long gives a shape that is refused.
constexpr Shape to_shape(const IndexList& list) noexcept {
  Shape shape;
  for (Index i = 0; i < list.size() && i <= max_rank; ++i) shape.push_back(list[i]);
  return shape;
}

}  // namespace windrow::detail
