/// \file
/// What an element-wise operator supplies, and the loops that run it along the rows of a plane.
///
/// An `Op` is a small value with a scalar `operator()`. It may add a vector form, which must give
/// the same bits:
///
///     static constexpr Index block = lanes<float>;  // Elements a call; 0 withdraws the form.
///     static constexpr Index unroll = 4;            // Only if a block is a few instructions.
///     void run_block(const float* a, const float* b, float* out) const;  // `out` may be an input.
///
/// Where a vector is a cache line, `run_half_block` spares short rows some loads that cross one.
/// An operator with options may also have `specialize(use)`, which calls `use` with a copy of
/// itself whose options are known to the compiler, so that dense loops do not test them.
#pragma once

#include <windrow/kernels/planes.hpp>
#include <windrow/simd/moves.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename Op>
concept HasVectorForm = (Op::block > 0);

/// Whether a block is so few instructions that the loop around it, and memory, set the pace.
template <typename Op>
concept IsLight = HasVectorForm<Op> &&(Op::unroll > 1);

/// Whether a block of `T` is one vector.
template <typename Op, typename T>
concept FillsVector = sizeof(T) <= 8 && Op::block * sizeof(T) == lanes<Byte>;

template <Index blocks, typename Op, typename Out, typename... In>
WINDROW_INLINE void run_blocks(const Op& op, Out* out, const In*... in) noexcept {
#pragma GCC unroll 8
  for (Index i = 0; i < blocks * Op::block; i += Op::block) op.run_block(in + i..., out + i);
}

template <typename Op>
concept HasOptions = requires(const Op& op, void (&use)(const Op&)) {
  op.specialize(use);
};

template <typename Op, typename Use>
WINDROW_INLINE void specialize(const Op& op, const Use& use) noexcept {
  if constexpr (HasOptions<Op>)
    op.specialize(use);
  else
    use(op);
}

/// Runs the whole blocks of a dense row, and moves the grids past them.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_whole_blocks(const Op& op, Index& length, Grid<Out>& out,
                                     Grid<const In>&... in) noexcept {
  constexpr Index blocks = IsLight<Op> && Op::block == 1 ? 4 : 1;
  constexpr Index turn = blocks * Op::block;
  for (Index turns = length / turn; turns > 0; --turns) {
    run_blocks<blocks>(op, out.at, in.at...);
    ((out.at += turn), ..., (in.at += turn));
  }
  length %= turn;
}

template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_any_row(const Op& op, Index length, Grid<Out> out,
                                Grid<const In>... in) noexcept {
  if constexpr (HasVectorForm<Op> && !is_application_core)
    if (((out.step == 1) && ... && (in.step == 1))) run_whole_blocks(op, length, out, in...);
  for (Index i = 0; i < length; ++i) out.at[i * out.step] = op(in.at[i * in.step]...);
}

/// Any plane, in little code: blocks along dense rows, and all else an element at a time.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_any_rows(const Op& op, Plane plane, Grid<Out> out,
                                 Grid<const In>... in) noexcept {
  for (Index row = 0; row < plane.rows; ++row)
    run_any_row(op, plane.length, out.from(row, 0), in.from(row, 0)...);
}

/// A block that is computed early and stored late. It can then overlap its neighbours, to cover a
/// ragged end, even in place.
template <typename Op, typename Out, Index size = Op::block>
struct HeldBlock {
  Out results[size];

  WINDROW_INLINE void store(Out* to) const noexcept {
    move_bytes<sizeof results>(reinterpret_cast<const Byte*>(results), reinterpret_cast<Byte*>(to));
  }
};

/// Presents a row whose elements are `step` apart as dense blocks. The copies live in registers.
template <Index step, typename T>
class Reader {
 public:
  WINDROW_INLINE explicit Reader(const T* row) noexcept : row_{row} {  // NOLINT(*-member-init)
    if constexpr (step == 0) {
      const auto bits = splat(__builtin_bit_cast(IntegerOfSize<sizeof(T)>, *row));
      __builtin_memcpy(copy_, &bits, sizeof copy_);
    }
  }

  WINDROW_INLINE const T* block_at(Index i) noexcept {
    if constexpr (step == 1) return row_ + i;
    if constexpr (step != 0 && step != 1)
      pick<sizeof(T), step>(reinterpret_cast<const Byte*>(row_ + i * step),
                            reinterpret_cast<Byte*>(copy_));
    return copy_;
  }

 private:
  const T* row_;
  T copy_[step == 1 ? 1 : widest_move / sizeof(T)];
};

/// A row of at least one block.
template <typename Op, typename Out, typename... Readers>
WINDROW_INLINE void run_row(const Op& op, Index length, Out* out, Readers... in) noexcept {
  // Where the compiler can see that there is no ragged end, stores in order are a little faster.
  if (__builtin_constant_p(length) && length % Op::block == 0) {
    for (Index i = 0; i < length; i += Op::block) op.run_block(in.block_at(i)..., out + i);
    return;
  }
  const Index last = length - Op::block;
  HeldBlock<Op, Out> tail;
  if constexpr (IsLight<Op>) {
    // Memory sets the pace, and it is a sixth faster when it is read in order.
    Index i = 0;
    for (; i < last - Op::block; i += Op::block) op.run_block(in.block_at(i)..., out + i);
    op.run_block(in.block_at(last)..., tail.results);
    op.run_block(in.block_at(i)..., out + i);
  } else {
    op.run_block(in.block_at(last)..., tail.results);
    for (Index i = 0; i < last; i += Op::block) op.run_block(in.block_at(i)..., out + i);
  }
  tail.store(out + last);
}

/// Streams most of a row, from `i`, which must be aligned, and returns how far it got. One core
/// keeps more requests to memory in flight if it reads in several places at once.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE Index stream_row(const Op& op, Index i, Index length, Out* out,
                                const In*... in) noexcept {
  constexpr Index sections = 4;
  constexpr Index line = cache_line / sizeof(Out);
  const Index section = (length - i) / (sections * line) * line;
  for (const Index end = i + section; i < end; i += line) {
#pragma GCC unroll 1
    for (Index start = i; start < i + sections * section; start += section) {
      for (Index k = 0; k < line; k += Op::block) {
        HeldBlock<Op, Out> block;
        op.run_block(in + start + k..., block.results);
        stream_vector(block.results, out + start + k);
      }
    }
  }
  finish_streaming();
  return i + (sections - 1) * section;
}

/// Two blocks and then their two stores. So they may overlap, even in place.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_pair(const Op& op, Index first, Index second, Out* out,
                             const In*... in) noexcept {
  HeldBlock<Op, Out> earlier;
  HeldBlock<Op, Out> later;
  op.run_block(in + first..., earlier.results);
  op.run_block(in + second..., later.results);
  earlier.store(out + first);
  later.store(out + second);
}

/// A long row of light work is bound by its stores. So they are aligned and in order, and with
/// `streams` they pass the cache by.
template <typename Op, typename Out, typename... In>
WINDROW_NOINLINE void run_long_row(const Op op, Index length, bool streams, Out* out,
                                   const In*... in) noexcept {
  Index i = distance_to_alignment(out) % Op::block;
  if (i > 0) {
    run_pair(op, 0, i, out, in...);
    i += Op::block;
  }
  if constexpr (has_streaming_stores && FillsVector<Op, Out>)
    if (streams) [[unlikely]]
      i = stream_row(op, i, length - Op::block, out, in...);
  const Index last = length - Op::block;
  specialize(op, [&](const Op& known) WINDROW_INLINE_LAMBDA {
    // At 64 bytes, pairs were measured to be a tenth faster than single blocks or fours.
    constexpr Index pairs = widest_move == cache_line ? 1 : Op::unroll / 2;
    for (; i <= last - 2 * pairs * Op::block; i += 2 * pairs * Op::block) {
#pragma GCC unroll 4
      for (Index k = 0; k < 2 * pairs * Op::block; k += 2 * Op::block)
        run_pair(known, i + k, i + k + Op::block, out, in...);
    }
  });
  for (; i <= last - Op::block; i += Op::block) op.run_block(in + i..., out + i);
  run_pair(op, i, last, out, in...);
}

template <typename Op>
concept HasHalfBlock = requires(const Op& op) {
  op.run_half_block(nullptr, nullptr, nullptr);
};

/// A row that ends within half a block of a whole one.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_row_and_half(const Op& op, Index length, Out* out,
                                     const In*... in) noexcept {
  const Index last = length - Op::block / 2;
  HeldBlock<Op, Out, Op::block / 2> tail;
  // Where the compiler can see that nothing overlaps, stores in order are a little faster.
  const bool in_order = __builtin_constant_p(length) && last % Op::block == 0;
  if (!in_order) op.run_half_block(in + last..., tail.results);
#pragma GCC unroll 2
  for (Index i = 0; i < last; i += Op::block) op.run_block(in + i..., out + i);
  if (in_order) op.run_half_block(in + last..., tail.results);
  tail.store(out + last);
}

template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_each_row(const Op& op, Plane plane, Grid<Out> out,
                                 Grid<const In>... in) noexcept {
  specialize(op, [&](const Op& known) WINDROW_INLINE_LAMBDA {
    if constexpr (HasHalfBlock<Op>) {
      if (plane.length < Op::block ||
          (plane.rows > 1 && (plane.length - 1) % Op::block < Op::block / 2)) {
        for (Index row = 0; row < plane.rows; ++row)
          run_row_and_half(known, plane.length, out.from(row, 0).at, in.from(row, 0).at...);
        return;
      }
    }
    for (Index row = 0; row < plane.rows; ++row)
      run_row(known, plane.length, out.from(row, 0).at, Reader<1, In>{in.from(row, 0).at}...);
  });
}

/// An operator with its type erased, and its one loop.
struct RowRoutine {
  /// Takes the inputs and then the output, with steps and pitches in bytes. Rows hold at least a
  /// block, and are dense. For light work an input's step may be 0: each row is then one block,
  /// to be repeated.
  void (*run)(const void* op, Plane plane, const Grid<Byte>* grids) noexcept;
  const void* op;
  Index block;
  bool is_light;
};

/// An input's step is 1, or 0 to repeat a block. Each block is stored once the next is computed, so
/// that the two may overlap, even in place, and all stores still come in order.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_light_row(const Op& op, Index length, Out* out,
                                  const Grid<const In>... in) noexcept {
  const Index last = length - Op::block;
  HeldBlock<Op, Out> held;
  HeldBlock<Op, Out> next;
  op.run_block(in.at..., held.results);
  Out* place = out;
  // Along a long row, aligned stores repay the block that they cost.
  Index i = Op::block;
  if (length >= 32 * Op::block) i -= (widest_move - distance_to_alignment(out)) % Op::block;
  for (; i < last; i += Op::block) {
    op.run_block(in.at + i * in.step..., next.results);
    held.store(place);
    next.store(held.results);
    place = out + i;
  }
  if (last > 0) op.run_block(in.at + last * in.step..., next.results);
  held.store(place);
  if (last > 0) next.store(out + last);
}

/// `run_row`, with one copy of a block's code: the first turn of the loop does the ragged end.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_heavy_row(const Op& op, Index length, Out* out, const In*... in) noexcept {
  const Index last = length - Op::block;
  HeldBlock<Op, Out> tail;
  Out* to = tail.results;
  for (Index at = last, next = 0;; at = next, to = out + next, next += Op::block) {
    op.run_block(in + at..., to);
    if (next >= last) break;
  }
  tail.store(out + last);
}

template <typename Op, typename Out, typename... In, std::size_t... i>
WINDROW_INLINE void run_erased_rows(const Op& op, Plane plane, const Grid<Byte>* shared,
                                    std::index_sequence<i...> /*inputs*/) noexcept {
  const Grid<Byte> grids[]{shared[i]..., shared[sizeof...(In)]};  // No store can change a copy.
  for (Index row = 0; row < plane.rows; ++row) {
    Byte* const at[]{grids[i].from(row, 0).at..., grids[sizeof...(In)].from(row, 0).at};
    Out* const out = reinterpret_cast<Out*>(at[sizeof...(In)]);
    if constexpr (IsLight<Op>)
      run_light_row(op, plane.length, out,
                    Grid<const In>{reinterpret_cast<In*>(at[i]), grids[i].step == 0 ? 0 : 1, 0}...);
    else if constexpr (HasOptions<Op>)  // Tuned so finely that a second copy repays.
      run_row(op, plane.length, out, Reader<1, In>{reinterpret_cast<In*>(at[i])}...);
    else
      run_heavy_row(op, plane.length, out, reinterpret_cast<const In*>(at[i])...);
  }
}

/// A function of its own, and on a copy of the operator, whose constants then get the registers.
template <typename Op, typename Out, typename... In>
WINDROW_NOINLINE void run_rows_of(const void* op, Plane plane, const Grid<Byte>* grids) noexcept {
  specialize(Op{*static_cast<const Op*>(op)}, [&](const Op& known) WINDROW_INLINE_LAMBDA {
    run_erased_rows<Op, Out, In...>(known, plane, grids, std::index_sequence_for<In...>{});
  });
}

template <typename T>
WINDROW_INLINE Grid<Byte> in_bytes(Grid<T> grid) noexcept {
  return {reinterpret_cast<Byte*>(const_cast<std::remove_const_t<T>*>(grid.at)),
          grid.step * Index{sizeof(T)}, grid.pitch * Index{sizeof(T)}};
}

/// Dense rows of at least one block, or of just half a block if there are such.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_dense_rows(const Op& op, Plane plane, bool streams, Grid<Out> out,
                                   Grid<const In>... in) noexcept {
  if constexpr (!IsLight<Op>) {
    const Grid<Byte> grids[]{in_bytes(in)..., in_bytes(out)};
    run_rows_of<Op, Out, In...>(&op, plane, grids);
  } else if (plane.length < 64 * Op::block) {
    run_each_row(op, plane, out, in...);
  } else {
    for (Index row = 0; row < plane.rows; ++row)
      run_long_row(op, plane.length, streams, out.from(row, 0).at, in.from(row, 0).at...);
  }
}

/// Runs rows in which one input is dense and the other has this step, and says whether they were.
template <Index step, typename Op, typename Out, typename A, typename B>
WINDROW_INLINE bool try_rows_with_step(const Op& op, Plane plane, Grid<Out> out, Grid<const A> a,
                                       Grid<const B> b) noexcept {
  const auto run = [&]<Index a_step, Index b_step>() WINDROW_INLINE_LAMBDA {
    if (a.step != a_step || b.step != b_step) return false;
    for (Index row = 0; row < plane.rows; ++row)
      run_row(op, plane.length, out.from(row, 0).at, Reader<a_step, A>{a.from(row, 0).at},
              Reader<b_step, B>{b.from(row, 0).at});
    return true;
  };
  return run.template operator()<1, step>() || run.template operator()<step, 1>();
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
