/// \file
/// Steps that compute each element from the same element of their inputs. The planner knows their
/// loops, so it can fold them, fuse them and narrow them without knowing their arithmetic.
///
/// Their parameters are the arithmetic, padded to 8 bytes; a count of loops; and a `Loops` over the
/// inputs and the output that is cut off after that many.
#pragma once

#include <windrow/graph/value.hpp>
#include <windrow/tensor/loops.hpp>

namespace windrow {

namespace detail {

inline constexpr Index max_arity = 3;

/// The code of one arithmetic, for one kind of operands.
struct PointwiseKernel {
  Routine run;
  /// Does the same in a constant expression, at any alignment, with `output` at the range's start.
  Routine fold;
  std::uint8_t arity;
  DataType inputs[max_arity];
  DataType output;
};

}  // namespace detail

/// An arithmetic together with its code, for `Planner::map`. Made by `pointwise`.
template <typename Arithmetic>
struct Mapping {
  /// \cond
  detail::PointwiseKernel kernel;
  const Arithmetic& arithmetic;
  Values tables{};  // Further inputs of the step, which it reads whole.
  /// \endcond
};

namespace detail {

/// The loops that a row kernel reads, whatever the depth.
inline constexpr Index loops_always_read = 3;

/// How many loops are stored. The compiler's plans keep enough for them to be read where they lie,
/// as constants.
constexpr Index stored_loops(Index depth) noexcept {
  return std::is_constant_evaluated() ? max_of(depth, loops_always_read) : depth;
}

/// The loops of a step over `count` tensors, whose arithmetic takes `arithmetic_bytes`.
template <std::size_t count>
class StepLoops {
 public:
  StepLoops(const Call& call, Index arithmetic_bytes) noexcept {  // NOLINT(*-init)
    const auto* const words =
        reinterpret_cast<const Index*>(call.parameter_bytes + align_up(arithmetic_bytes, 8));
    loops_ = reinterpret_cast<const Loops<count>*>(words + 1);
    if (words[0] >= loops_always_read) return;
    padded_.size = loops_->size;
    padded_.depth = loops_->depth;
    for (Index level = 0; level < loops_always_read; ++level)
      padded_.loop[level] = *(level < words[0] ? &loops_->loop[level] : &unused);
    loops_ = &padded_;
  }
  StepLoops(const StepLoops&) = delete;
  StepLoops& operator=(const StepLoops&) = delete;

  const Loops<count>& operator*() const noexcept { return *loops_; }

 private:
  static constexpr typename Loops<count>::Loop unused{};

  const Loops<count>* loops_;
  Loops<count> padded_;
};

/// Some elements of a fold: where each tensor has the first, and its step to the next, in elements.
struct FoldedRow {
  Index length;
  Index offset[max_arity + 1];
  Index step[max_arity + 1];
};

/// The body of every `fold`: calls `visit` for each row of the call's range.
WINDROW_NOINLINE constexpr void for_each_folded(const Call& call, Index arithmetic_bytes,
                                                Index arity,
                                                void (*visit)(const Call&,
                                                              const FoldedRow&)) noexcept {
  const auto word_at = [words = call.parameter_bytes + align_up(arithmetic_bytes, 8)](Index i) {
    return load<Index>(words + i * Index{sizeof(Index)});
  };
  FoldedRow row{};
  for (Index at = call.begin; at < call.end; at += row.length) {
    row.length = min_of(call.end - at, word_at(3) - at % word_at(3));
    for (Index i = 0; i <= arity; ++i) row.offset[i] = i == arity ? -call.begin : 0;
    for (Index level = 0, rest = at, depth = word_at(2); level < depth; ++level) {
      const Index loop = 3 + level * (arity + 2);
      const Index extent = word_at(loop);
      for (Index i = 0; i <= arity; ++i) {
        const Index stride = word_at(loop + 1 + i);
        row.offset[i] += rest % extent * stride;
        if (level == 0) row.step[i] = stride;
      }
      rest /= extent;
    }
    visit(call, row);
  }
}

constexpr void copy_folded_row(const Call& call, const FoldedRow& row) noexcept {
  const Index size = call.parameter_bytes[0];
  for (Index i = 0; i < row.length; ++i)
    for (Index byte = 0; byte < size; ++byte)
      call.output[(row.offset[1] + i * row.step[1]) * size + byte] =
          call.inputs[0][(row.offset[0] + i * row.step[0]) * size + byte];
}

/// The `fold` of a copy, whose arithmetic is one byte: the size of an element.
constexpr void fold_copy(const Call& call) noexcept {
  for_each_folded(call, 1, 1, copy_folded_row);
}

/// Whether the step with these parameters walks neighbouring elements of each of its tensors.
constexpr bool is_one_dense_run(const Byte* parameters, Index arithmetic_bytes,
                                Index arity) noexcept {
  const auto word_at = [words = parameters + align_up(arithmetic_bytes, 8)](Index i) {
    return load<Index>(words + i * Index{sizeof(Index)});
  };
  bool dense = word_at(2) == 1;
  for (Index i = 0; i <= arity; ++i) dense = dense && word_at(4 + i) == 1;
  return dense;
}

/// Appends the loops of a step whose first `arity` inputs broadcast to its output.
WINDROW_NOINLINE constexpr void append_loops(Table<Byte>& pool, const Values& inputs, Index arity,
                                             const Value& output) noexcept {
  const auto input = [&](Index i) {
    return BroadcastLayout{inputs[min_of(i, arity - 1)].layout, output.shape()};
  };
  const auto loops =
      merge_axes(input(0), input(1), input(2), BroadcastLayout{output.layout, output.shape()});
  const Index count = stored_loops(loops.depth);
  const Index first = pool.claim((3 + count * (arity + 2)) * Index{sizeof(Index)}, 8);
  if (!pool.complete()) return;
  Byte* to = pool.data + first;
  const auto put = [&](Index word) { store(std::exchange(to, to + sizeof word), word); };
  put(count), put(loops.size), put(loops.depth);
  for (const auto* loop = loops.loop; loop != loops.loop + count; ++loop) {
    put(loop->extent);
    for (Index i = 0; i < arity; ++i) put(loop->stride[i]);
    put(loop->stride[max_arity]);
  }
}

}  // namespace detail
}  // namespace windrow
