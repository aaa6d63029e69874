/// \file
/// The plain C++ loop for each case, which is also the oracle, and the limit that memory sets.
#include <algorithm>
#include <cstring>
#include <limits>

#include "case.hpp"
#include "support/reference_sum.hpp"

namespace bench {
namespace {

/// `out[row, column] = element(row, column)`. The bounds are copies that no store can change.
template <typename T, typename Element>
Run for_each_element(const Case& task, T* out, Element element) {
  return [rows = task.rows, columns = task.columns, out, element] {
    [](Index height, Index length, T* to, Element get) {
      for (Index row = 0; row < height; ++row)
        for (Index i = 0; i < length; ++i) to[row * length + i] = static_cast<T>(get(row, i));
    }(rows, columns, out, element);
  };
}

template <typename T>
Run prepare_integers(const Case& task, const T* a, const T* b, T* out) {
  using Wide = std::conditional_t<sizeof(T) < 4, int, std::int64_t>;
  using Limits = std::numeric_limits<T>;
  if (task.pattern == Pattern::AddSaturated)
    return for_each_element(task, out, [=](Index, Index i) {
      return std::clamp<Wide>(Wide{a[i]} + b[i], Limits::min(), Limits::max());
    });
  if constexpr (sizeof(T) <= 2) {
    const windrow::test::ReferenceSum<T, Scale> sum{task.scales[0], task.scales[1], task.scales[2]};
    return for_each_element(task, out, [=](Index, Index i) { return sum(a[i], b[i]); });
  }
  return {};
}

template <typename T>
Run prepare_slice(const Case& task, const T* from, T* out) {
  const Index width = task.width;
  if (task.columns == 1)
    return for_each_element({.name = {}, .pattern = {}, .type = {}, .columns = task.rows}, out,
                            [=](Index, Index i) { return from[i * width]; });
  if (const Index step = task.step; step != 1 || task.columns < 8)
    return for_each_element(task, out,
                            [=](Index row, Index i) { return from[row * width + i * step]; });
  return [=, rows = task.rows, columns = task.columns] {
    for (Index row = 0; row < rows; ++row)
      std::memcpy(out + row * columns, from + row * width,
                  sizeof(T) * static_cast<std::size_t>(columns));
  };
}

template <typename T>
Run prepare(const Case& task, const T* a, const T* b, T* out) {
  using Bits = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                           std::type_identity<T>>::type;
  const auto each = [&](auto element) { return for_each_element(task, out, element); };
  const auto sum = [](T x, T y) { return static_cast<Bits>(x) + static_cast<Bits>(y); };
  const Index width = task.width;
  switch (task.pattern) {
    case Pattern::Add:
    case Pattern::AddCropped:
      if (task.rows == 1)
        return [=, size = task.size()] { std::transform(a, a + size, b, out, sum); };
      return each([=](Index row, Index i) { return sum(a[row * width + i], b[row * width + i]); });
    case Pattern::AddSaturated:
    case Pattern::AddQuantized:
      if constexpr (std::is_integral_v<T>) return prepare_integers(task, a, b, out);
      break;
    case Pattern::AddWidened:
      return each(
          [x = reinterpret_cast<const std::uint8_t*>(a),
           y = reinterpret_cast<const std::uint8_t*>(b)](Index, Index i) { return x[i] + y[i]; });
    case Pattern::AddScalar: return each([=, y = b[0]](Index, Index i) { return sum(a[i], y); });
    case Pattern::AddRow:
      return each([=](Index row, Index i) { return sum(a[row * width + i], b[i]); });
    case Pattern::AddColumn:
      return each([=](Index row, Index i) { return sum(a[row * width + i], b[row]); });
    case Pattern::AddReversed:
      return each([=](Index row, Index i) {
        return sum(a[row * width + i], b[row * width + width - 1 - i]);
      });
    case Pattern::Mix:
      return each([=](Index row, Index i) {
        return sum(a[row * width + i], a[row * width + width / 2 + i]);
      });
    case Pattern::MixStatic:
      return [=] {
        [=](const T* __restrict x, T* __restrict y) {
          for (Index row = 0; row < 32; ++row)
            for (Index i = 0; i < 40; ++i)
              y[row * 40 + i] = static_cast<T>(sum(x[row * 80 + i], x[row * 80 + 40 + i]));
        }(a, out);
      };
    case Pattern::Slice:
    case Pattern::Flatten: return prepare_slice(task, a + task.begin, out);
    case Pattern::Transpose:
      return each([=, rows = task.rows](Index row, Index i) { return a[i * rows + row]; });
  }
  return {};
}

}  // namespace

Run prepare_loop(const Case& task, Buffers buffers) {
  return visit_typed(task.type, buffers,
                     [&](auto* a, auto* b, auto* out) { return prepare(task, a, b, out); });
}

/// Writes as many bytes as the case does, densely, from as many whole inputs as it reads.
Run prepare_limit(const Case& task, Buffers buffers) {
  using enum Pattern;
  const auto bytes = static_cast<std::size_t>(task.size() * size_of(task.type));
  for (const Pattern one_input :
       {AddWidened, AddScalar, AddRow, AddColumn, Slice, Flatten, Transpose})
    if (task.pattern == one_input) return [=] { std::memcpy(buffers.out, buffers.a, bytes); };
  return [a = static_cast<const std::byte*>(buffers.a),
          b = static_cast<const std::byte*>(buffers.b), out = static_cast<std::byte*>(buffers.out),
          bytes] { std::transform(a, a + bytes, b, out, std::bit_xor{}); };
}

}  // namespace bench
