/// \file
/// The cases in Eigen. Its Array module is used wherever it can say the case, since it is faster
/// than its Tensor module on strided data.
#include <Eigen/Core>
#include <limits>

#include "case.hpp"

namespace bench {
namespace {

template <typename T>
using Row = Eigen::Array<T, 1, Eigen::Dynamic>;
template <typename T>
using Rows = Eigen::Array<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <typename T>
auto row_of(const T* data, Index size) {
  return Row<T>::Map(data, size);
}

template <typename T>
Run prepare_slice(const Case& task, const T* a, T* out) {
  const Index rows = task.rows;
  const Index columns = task.columns;
  return [=, width = task.width, begin = task.begin, step = task.step] {
    const auto from = Rows<T>::Map(a, rows, width);
    auto to = Rows<T>::Map(out, rows, columns);
    if (columns == 1)
      Row<T>::Map(out, rows) = from.col(begin).transpose();
    else if (step == 1)
      to = from.middleCols(begin, columns);
    else if (step == -1)
      to = from.rowwise().reverse();
    else
      to = Rows<T>::Map(a + begin, rows, columns, Eigen::Stride<-1, -1>{width, step});
  };
}

Run prepare_floats(const Case& task, const float* a, const float* b, float* out) {
  const Index rows = task.rows;
  const Index columns = task.columns;
  const auto input = [rows, width = task.width](const float* data) {
    return Rows<float>::Map(data, rows, width);
  };
  const auto assign = [=](auto expression) -> Run {
    return [=] { Rows<float>::Map(out, rows, columns) = expression(); };
  };
  switch (task.pattern) {
    case Pattern::AddScalar: return assign([=] { return input(a) + b[0]; });
    case Pattern::AddRow: return assign([=] { return input(a).rowwise() + row_of(b, columns); });
    case Pattern::AddColumn:
      return assign([=] { return input(a).colwise() + Eigen::ArrayXf::Map(b, rows); });
    case Pattern::AddCropped:
      return assign([=] { return input(a).leftCols(columns) + input(b).leftCols(columns); });
    case Pattern::AddReversed:
      return assign([=] { return input(a) + input(b).rowwise().reverse(); });
    case Pattern::Mix:
      return assign([=] { return input(a).leftCols(columns) + input(a).rightCols(columns); });
    case Pattern::MixStatic:
      return [=] {
        const auto frames = Eigen::Array<float, 32, 80, Eigen::RowMajor>::Map(a);
        Eigen::Array<float, 32, 40, Eigen::RowMajor>::Map(out) =
            frames.leftCols<40>() + frames.rightCols<40>();
      };
    case Pattern::Transpose: return assign([=] { return Eigen::ArrayXXf::Map(a, rows, columns); });
    default: return {};
  }
}

template <typename T>
Run prepare(const Case& task, const T* a, const T* b, T* out) {
  const Index size = task.size();
  if (task.pattern == Pattern::Add)
    return [=] { Row<T>::Map(out, size) = row_of(a, size) + row_of(b, size); };
  if constexpr (sizeof(T) <= 2) {
    using Limits = std::numeric_limits<T>;
    if (task.pattern == Pattern::AddSaturated)
      return [=] {
        const auto sum =
            row_of(a, size).template cast<int>() + row_of(b, size).template cast<int>();
        Row<T>::Map(out, size) =
            sum.min(int{Limits::max()}).max(int{Limits::min()}).template cast<T>();
      };
  }
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t>)
    if (task.pattern == Pattern::Slice || task.pattern == Pattern::Flatten)
      return prepare_slice(task, a, out);
  if constexpr (std::is_same_v<T, float>) return prepare_floats(task, a, b, out);
  return {};
}

}  // namespace

Run prepare_eigen(const Case& task, Buffers buffers) {
  return visit_typed(task.type, buffers,
                     [&](auto* a, auto* b, auto* out) { return prepare(task, a, b, out); });
}

}  // namespace bench
