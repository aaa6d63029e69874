/// \file
/// The cases in windrow, through its public interface. Plain sums of one row, and the static case,
/// are whole calls with their checks; the rest run kernel objects that were configured beforehand.
/// This file is compiled twice, once with `WINDROW_NO_SIMD`.
#include <memory>
#include <stdexcept>
#include <windrow/kernels/add.hpp>
#include <windrow/kernels/reshape.hpp>
#include <windrow/kernels/strided_slice.hpp>

#include "case.hpp"

namespace bench {
namespace {

namespace wr = windrow;
using wr::dynamic;

template <typename T>
using Row = wr::TensorAccessor<T, wr::Extents<dynamic>>;
template <typename T>
using Rows = wr::TensorAccessor<T, wr::Extents<dynamic, dynamic>>;

void require(bool accepted) {
  if (!accepted) throw std::runtime_error{"windrow refused a case"};
}

template <typename Kernel>
Run configured(const auto&... arguments) {
  const auto kernel = std::make_shared<Kernel>();
  require(kernel->configure(arguments...).ok());
  return [kernel] { kernel->run(); };
}

template <typename In, typename Out>
Run one_call(const In* a, const In* b, Out* out, Index size, wr::ConvertPolicy policy) {
  return [=] {
    require(
        wr::add(Row<const In>{a, size}, Row<const In>{b, size}, Row<Out>{out, size}, policy).ok());
  };
}

Run prepare_floats(const Case& task, const float* a, const float* b, float* out) {
  const Rows<const float> x{a, task.rows, task.width};
  const Rows<const float> y{b, task.rows, task.width};
  const Rows<float> result{out, task.rows, task.columns};
  const auto sum = [&](const auto& left, const auto& right) {
    return configured<wr::AddKernel>(left, right, result);
  };
  const auto front = wr::range(0, task.columns);
  switch (task.pattern) {
    case Pattern::AddScalar: return sum(x, Row<const float>{b, 1});
    case Pattern::AddRow: return sum(x, Row<const float>{b, task.columns});
    case Pattern::AddColumn: return sum(x, Rows<const float>{b, task.rows, 1});
    case Pattern::AddCropped: return sum(slice(x, wr::all, front), slice(y, wr::all, front));
    case Pattern::AddReversed: return sum(x, slice(y, wr::all, wr::reversed));
    case Pattern::Mix:
      return sum(slice(x, wr::all, front), slice(x, wr::all, wr::range(task.columns, task.width)));
    case Pattern::MixStatic:
      return [frames = wr::TensorAccessor<const float, wr::Extents<64, 40>>{a},
              mixed = wr::TensorAccessor<float, wr::Extents<32, 40>>{out}] {
        require(
            add(slice(frames, wr::step<0, 64, 2>), slice(frames, wr::step<1, 64, 2>), mixed).ok());
      };
    case Pattern::Flatten:
      return configured<wr::ReshapeKernel>(
          slice(x, wr::all, wr::range(task.begin, task.begin + task.columns)),
          Row<float>{out, task.size()});
    case Pattern::Transpose:
      return configured<wr::ReshapeKernel>(transpose(Rows<const float>{a, task.columns, task.rows}),
                                           Row<float>{out, task.size()});
    default: return {};
  }
}

template <typename T>
Run prepare(const Case& task, const T* a, const T* b, T* out) {
  const Index size = task.size();
  if (task.pattern == Pattern::Add) return one_call(a, b, out, size, wr::ConvertPolicy::Wrap);
  if (task.pattern == Pattern::AddSaturated)
    return one_call(a, b, out, size, wr::ConvertPolicy::Saturate);
  if (task.pattern == Pattern::Slice) {
    const auto entry = [](Index value) { return static_cast<std::int32_t>(value); };
    wr::StridedSliceDescriptor descriptor;
    descriptor.begin = {0, entry(task.begin)};
    descriptor.end = {0, entry(task.begin + task.columns)};
    descriptor.stride = {1, entry(task.step)};
    descriptor.end_mask = task.step == 1 ? 0b01 : 0b11;
    return configured<wr::StridedSliceKernel>(Rows<const T>{a, task.rows, task.width},
                                              Rows<T>{out, task.rows, task.columns}, descriptor);
  }
  if constexpr (std::is_same_v<T, std::int16_t>) {
    if (task.pattern == Pattern::AddWidened)
      return one_call(reinterpret_cast<const std::uint8_t*>(a),
                      reinterpret_cast<const std::uint8_t*>(b), out, size, wr::ConvertPolicy::Wrap);
  }
  if constexpr (sizeof(T) <= 2) {
    const auto of = [&](int operand) {
      return wr::Quantization{task.scales[operand].scale, task.scales[operand].zero_point};
    };
    if (task.pattern == Pattern::AddQuantized)
      return configured<wr::AddKernel>(Row<const T>{a, size}, Row<const T>{b, size},
                                       Row<T>{out, size},
                                       wr::QuantizedAddOptions{of(0), of(1), of(2)});
  }
  if constexpr (std::is_same_v<T, float>) return prepare_floats(task, a, b, out);
  return {};
}

}  // namespace

#ifdef WINDROW_NO_SIMD
Run prepare_windrow_scalar(const Case& task, Buffers buffers) {
#else
Run prepare_windrow(const Case& task, Buffers buffers) {
#endif
  return visit_typed(task.type, buffers,
                     [&](auto* a, auto* b, auto* out) { return prepare(task, a, b, out); });
}

}  // namespace bench
