/// \file
/// The cases in xtensor, with xsimd, fixed ranks and no temporaries.
#define XTENSOR_USE_XSIMD
#include <array>
#include <xtensor/xadapt.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xnoalias.hpp>
#include <xtensor/xview.hpp>

#include "case.hpp"

namespace bench {
namespace {

template <typename T, typename... Extents>
auto tensor(T* data, Extents... extents) {
  const std::array shape{static_cast<std::size_t>(extents)...};
  return xt::adapt(data, static_cast<std::size_t>((extents * ...)), xt::no_ownership{}, shape);
}

template <typename T, typename Expression>
Run assign(const Case& task, T* out, Expression expression) {
  return [=, rows = task.rows, columns = task.columns] {
    auto target = tensor(out, rows, columns);
    xt::noalias(target) = expression();
  };
}

template <typename T>
auto columns_of(const Case& task, const T* data, auto... range) {
  return xt::view(tensor(data, task.rows, task.width), xt::all(), xt::range(range...));
}

template <typename T>
Run prepare_slice(const Case& task, const T* a, T* out) {
  if (task.step == 1)
    return assign(task, out,
                  [=] { return columns_of(task, a, task.begin, task.begin + task.columns); });
  return assign(task, out,
                [=] { return columns_of(task, a, task.begin, xt::placeholders::_, task.step); });
}

Run prepare_floats(const Case& task, const float* a, const float* b, float* out) {
  const Index rows = task.rows;
  const Index columns = task.columns;
  const auto whole = [=] { return tensor(a, rows, columns); };
  switch (task.pattern) {
    case Pattern::AddScalar: return assign(task, out, [=] { return whole() + float{b[0]}; });
    case Pattern::AddRow: return assign(task, out, [=] { return whole() + tensor(b, columns); });
    case Pattern::AddColumn: return assign(task, out, [=] { return whole() + tensor(b, rows, 1); });
    case Pattern::AddReversed:
      return assign(task, out, [=] { return whole() + xt::flip(tensor(b, rows, columns), 1); });
    case Pattern::AddCropped:
    case Pattern::Mix:
    case Pattern::MixStatic: {
      const float* const other = task.pattern == Pattern::AddCropped ? b : a + columns;
      return assign(task, out, [=] {
        return columns_of(task, a, 0, columns) + columns_of(task, other, 0, columns);
      });
    }
    case Pattern::Transpose:
      return assign(task, out, [=] { return xt::transpose(tensor(a, columns, rows)); });
    default: return {};
  }
}

template <typename T>
Run prepare(const Case& task, const T* a, const T* b, T* out) {
  if constexpr (sizeof(T) >= 4) {
    if (task.pattern == Pattern::Add)
      return [=, size = task.size()] {
        auto target = tensor(out, size);
        xt::noalias(target) = tensor(a, size) + tensor(b, size);
      };
  }
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t>)
    if (task.pattern == Pattern::Slice || task.pattern == Pattern::Flatten)
      return prepare_slice(task, a, out);
  if constexpr (std::is_same_v<T, float>) return prepare_floats(task, a, b, out);
  return {};
}

}  // namespace

Run prepare_xtensor(const Case& task, Buffers buffers) {
  return visit_typed(task.type, buffers,
                     [&](auto* a, auto* b, auto* out) { return prepare(task, a, b, out); });
}

}  // namespace bench
