/// \file
/// Steps that compute each element from the same element of their inputs. The planner knows their
/// loops, so it can fold them, fuse them and narrow them without knowing their arithmetic.
#pragma once

#include <windrow/graph/value.hpp>
#include <windrow/tensor/loops.hpp>

namespace windrow::detail {

/// A pointwise step's parameters are a `Loops` over its inputs and its output, then `arithmetic`.
struct Pointwise {
  Routine run;
  /// Does the same in a constant expression, at any alignment, with `output` at the range's start.
  Routine fold;
  std::span<const Byte> arithmetic;
};

/// Where the arithmetic lies in the parameters of a step over `count` tensors.
template <std::size_t count>
inline constexpr Index arithmetic_offset = align_up(sizeof(Loops<count>), 8);

/// For a `fold` routine: calls `visit(offsets)`, in elements, for each element of the call's range.
template <std::size_t count>
constexpr void for_each_folded(const Call& call, const auto& visit) noexcept {
  const auto loops = call.copy_of_parameters<Loops<count>>();
  const auto& row = loops.loop[0];
  for (Index at = call.begin; at < call.end;) {
    Index offsets[count]{};
    offsets[count - 1] = -call.begin;
    for (Index level = 0, rest = at; level < loops.depth; rest /= loops.loop[level++].extent)
      for (std::size_t i = 0; i < count; ++i)
        offsets[i] += rest % loops.loop[level].extent * loops.loop[level].stride[i];
    for (const Index row_end = min_of(call.end, at - at % row.extent + row.extent); at < row_end;
         ++at) {
      visit(offsets);
      for (std::size_t i = 0; i < count; ++i) offsets[i] += row.stride[i];
    }
  }
}

/// The `fold` of a copy, whose arithmetic is one byte: the size of an element.
constexpr void fold_copy(const Call& call) noexcept {
  const Index size = call.parameter_bytes[arithmetic_offset<2>];
  for_each_folded<2>(call, [&](const Index* at) {
    for (Index i = 0; i < size; ++i)
      call.output[at[1] * size + i] = call.inputs[0][at[0] * size + i];
  });
}

}  // namespace windrow::detail
