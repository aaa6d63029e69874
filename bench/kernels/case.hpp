/// \file
/// What the kernel benchmark measures, in terms that name no library. Every extent is a run-time
/// value to every contender, except in the one pattern that says otherwise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace bench {

using Index = std::ptrdiff_t;

/// The output is dense, `rows` by `columns`. The inputs `a` and `b` are dense, `rows` by `width`.
enum class Pattern {
  Add,           ///< `a + b`, in one row.
  AddSaturated,  ///< The same, saturating.
  AddWidened,    ///< The same, from `uint8_t` to `int16_t`.
  AddQuantized,  ///< The same, with `scales`.
  AddScalar,     ///< `a + b[0, 0]`
  AddRow,        ///< `a + b[0, :]`
  AddColumn,     ///< `a + b.flat[:rows, None]`
  AddCropped,    ///< `a[:, :columns] + b[:, :columns]`
  AddReversed,   ///< `a + b[:, ::-1]`
  Mix,           ///< `a[:, :columns] + a[:, columns:]`, which adds even frames to odd ones.
  MixStatic,     ///< The same for 32 by 40, with constant extents.
  Slice,         ///< `a[:, begin::step][:, :columns]`
  Flatten,       ///< The same with a step of 1, reshaped to one row.
  Transpose,     ///< `a`, seen as `columns` by `rows`, transposed and reshaped to one row.
};

/// Of the output.
enum class Type { U8, I8, I16, I32, I64, F32 };

struct Scale {
  float scale;
  std::int32_t zero_point;
};

struct Case {
  std::string_view name;
  Pattern pattern;
  Type type;
  Index rows = 1;
  Index columns = 1;
  Index width = columns;
  Index begin = 0;
  Index step = 1;
  Index skew = 0;     ///< Elements by which each buffer starts past a cache line.
  Scale scales[3]{};  ///< Of `a`, `b` and the output.

  [[nodiscard]] constexpr Index size() const { return rows * columns; }
};

/// The cases that the headline figure is the geometric mean of.
std::span<const Case> baseline_cases();
std::span<const Case> further_cases();

/// The same memory for every contender.
struct Buffers {
  const void* a;
  const void* b;
  void* out;
};

/// Does a case once. Empty if the contender has nothing for it.
using Run = std::function<void()>;

/// Each lives in a file of its own, so that none is inlined into the timing loop.
Run prepare_windrow(const Case& task, Buffers buffers);
Run prepare_windrow_scalar(const Case& task, Buffers buffers);
Run prepare_loop(const Case& task, Buffers buffers);
Run prepare_limit(const Case& task, Buffers buffers);
Run prepare_eigen(const Case& task, Buffers buffers);
Run prepare_xtensor(const Case& task, Buffers buffers);
Run prepare_xnnpack(const Case& task, Buffers buffers);

/// Calls `visit(a, b, out)` with the buffers as pointers to the case's type.
template <typename Visit>
auto visit_typed(Type type, Buffers buffers, const Visit& visit) {
  const auto as = [&]<typename T>(T /*zero*/) {
    return visit(static_cast<const T*>(buffers.a), static_cast<const T*>(buffers.b),
                 static_cast<T*>(buffers.out));
  };
  switch (type) {
    case Type::U8: return as(std::uint8_t{});
    case Type::I8: return as(std::int8_t{});
    case Type::I16: return as(std::int16_t{});
    case Type::I32: return as(std::int32_t{});
    case Type::I64: return as(std::int64_t{});
    case Type::F32: break;
  }
  return as(float{});
}

inline Index size_of(Type type) {
  return visit_typed(type, {}, [](auto* a, auto*, auto*) { return Index{sizeof *a}; });
}

}  // namespace bench
