/// \file
/// The cases that XNNPACK has an operator for, set up outside the timing. Its quantised sums are
/// approximations of TensorFlow Lite's.
#include <xnnpack.h>

#include <array>
#include <limits>
#include <memory>
#include <stdexcept>

#include "case.hpp"

namespace bench {
namespace {

using Extents = std::array<std::size_t, 2>;

void require(xnn_status status) {
  if (status != xnn_status_success) throw std::runtime_error{"XNNPACK refused a case"};
}

Run runner(xnn_operator_t created) {
  return [op = std::shared_ptr<xnn_operator>{created, xnn_delete_operator}] {
    xnn_run_operator(op.get(), nullptr);
  };
}

Extents extents(Index rows, Index columns) {
  return {static_cast<std::size_t>(rows), static_cast<std::size_t>(columns)};
}

template <typename T, typename SetUp>
Run add(xnn_operator_t op, SetUp set_up, const Case& task, Extents b_shape, Buffers buffers) {
  require(set_up(op, 2, extents(task.rows, task.columns).data(), 2, b_shape.data(),
                 static_cast<const T*>(buffers.a), static_cast<const T*>(buffers.b),
                 static_cast<T*>(buffers.out), nullptr));
  return runner(op);
}

Run add_floats(const Case& task, Extents b_shape, Buffers buffers) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  xnn_operator_t op = nullptr;
  require(xnn_create_add_nd_f32(-infinity, infinity, 0, &op));
  return add<float>(op, xnn_setup_add_nd_f32, task, b_shape, buffers);
}

template <typename T, typename Create, typename SetUp>
Run add_quantized(Create create, SetUp set_up, const Case& task, Buffers buffers) {
  const auto [a, b, out] = task.scales;
  xnn_operator_t op = nullptr;
  require(create(static_cast<T>(a.zero_point), a.scale, static_cast<T>(b.zero_point), b.scale,
                 static_cast<T>(out.zero_point), out.scale, std::numeric_limits<T>::min(),
                 std::numeric_limits<T>::max(), 0, &op));
  return add<T>(op, set_up, task, extents(task.rows, task.columns), buffers);
}

Run crop(const Case& task, Buffers buffers) {
  const auto [rows, columns] = extents(task.rows, task.columns);
  xnn_operator_t op = nullptr;
  require(xnn_create_copy_nc_x32(columns, static_cast<std::size_t>(task.width), columns, 0, &op));
  require(xnn_setup_copy_nc_x32(op, rows, static_cast<const float*>(buffers.a) + task.begin,
                                buffers.out, nullptr));
  return runner(op);
}

}  // namespace

Run prepare_xnnpack(const Case& task, Buffers buffers) {
  require(xnn_initialize(nullptr));
  if (task.pattern == Pattern::AddQuantized && task.type == Type::I8)
    return add_quantized<std::int8_t>(xnn_create_add_nd_qs8, xnn_setup_add_nd_qs8, task, buffers);
  if (task.pattern == Pattern::AddQuantized && task.type == Type::U8)
    return add_quantized<std::uint8_t>(xnn_create_add_nd_qu8, xnn_setup_add_nd_qu8, task, buffers);
  if (task.type != Type::F32) return {};
  switch (task.pattern) {
    case Pattern::Add: return add_floats(task, extents(task.rows, task.columns), buffers);
    case Pattern::AddScalar: return add_floats(task, extents(1, 1), buffers);
    case Pattern::AddRow: return add_floats(task, extents(1, task.columns), buffers);
    case Pattern::AddColumn: return add_floats(task, extents(task.rows, 1), buffers);
    case Pattern::Slice:
    case Pattern::Flatten: return task.step == 1 ? crop(task, buffers) : Run{};
    default: return {};
  }
}

}  // namespace bench
