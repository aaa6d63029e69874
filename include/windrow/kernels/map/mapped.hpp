/// \file
/// Runs a function of batches on the element-wise engine.
#pragma once

#include <windrow/kernels/elementwise/engine.hpp>
#include <windrow/simd/batch_conversion.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// As many lanes as let the widest of these types fit one register.
template <typename... T>
consteval Index shared_lanes() noexcept {
  Index fewest = register_lanes<Byte>;
  ((fewest = min_of(fewest, register_lanes<T>)), ...);
  return fewest;
}

/// The most lanes, up to `most`, that a constant row fills.
consteval Index fitted_lanes(Index most, Index length) noexcept {
  while (most > 1 && most > length) most /= 2;
  return most;
}

/// `n` elements of an input. Bools get lanes as wide as the other operands' are likely to be.
template <Index n, typename T>
WINDROW_INLINE auto load_batch(const T* from) noexcept {
  if constexpr (std::is_same_v<T, bool>)
    return Batch<bool, n, IntegerOfSize<min_of<std::size_t>(register_lanes<Byte> / n, 4)>>::load(
        from);
  else
    return Batch<T, n>::load(from);
}

/// Stores a batch, or a number in every lane, as `n` elements.
template <Index n, typename Out, typename Results>
WINDROW_INLINE void store_batch(const Results& results, Out* to) noexcept {
  if constexpr (std::is_same_v<typename lanewise::ElementIn<Results>::type, Out> &&
                IsBatch<Results>)
    results.store(to);
  else
    lanewise::as<Batch<Out, n>>(results).store(to);
}

/// An operator of the element-wise engine, from a function of one `Batch` of `n` for each input.
/// It has the size of the function and no more, so it can be a step's parameters.
template <typename Function, Index n, typename Result, typename... In>
struct Mapped {
  using Out = Result;
  Function function;

  WINDROW_INLINE Out operator()(In... in) const noexcept {
    return lanewise::as<Batch<Out, 1>>(function(Batch<In, 1>::all(in)...))[0];
  }

  static constexpr Index block = n > 1 || is_application_core ? n : 0;
  static constexpr Index unroll = 2;

  WINDROW_INLINE void run_block(const In*... in, Out* out) const noexcept {
    store_batch<n>(function(load_batch<n>(in)...), out);
  }
};

/// A `Grid` of dense rows, which is small enough to be passed in registers.
template <typename T>
struct Pitched {
  T* at;
  Index pitch;

  static Pitched in_bytes(Grid<Byte> grid) noexcept {
    return {reinterpret_cast<T*>(grid.at), grid.pitch / Index{sizeof(T)}};
  }
  WINDROW_INLINE void next_row() noexcept { at += pitch; }
};

/// Rows of at least one block, with nothing around the loop that a short row would notice.
template <typename Op, typename Out, typename... In>
WINDROW_NOINLINE void map_dense_rows(const Op op, Index length, Index rows, Pitched<Out> out,
                                     Pitched<const In>... in) noexcept {
  const Index last = length - Op::block;
  for (; rows > 0; --rows, ((out.next_row()), ..., in.next_row())) {
    Index i = 0;
    // Along a long row, aligned stores repay the block that they cost.
    if (length >= 32 * Op::block && distance_to_alignment(out.at) % Op::block != 0) [[unlikely]] {
      i = distance_to_alignment(out.at) % Op::block;
      run_pair(op, 0, i, out.at, in.at...);
      i += Op::block;
    }
    for (; i < last - Op::block; i += Op::block) op.run_block(in.at + i..., out.at + i);
    run_pair(op, i, last, out.at, in.at...);
  }
}

/// A `RowRoutine` that takes that loop when it can.
template <typename Op, typename Out, typename... In>
void map_erased_rows(const void* op, Plane plane, const Grid<Byte>* grids) noexcept {
  [&]<std::size_t... i>(std::index_sequence<i...>) WINDROW_INLINE_LAMBDA {
    if (((grids[i].step == 0) || ...)) return run_rows_of<Op, Out, In...>(op, plane, grids);
    map_dense_rows(*static_cast<const Op*>(op), plane.length, plane.rows,
                   Pitched<Out>::in_bytes(grids[sizeof...(In)]),
                   Pitched<const In>::in_bytes(grids[i])...);
  }
  (std::index_sequence_for<In...>{});
}

/// Writes `function(in...)` for the row-major positions in `range`, at any strides.
template <typename Function, typename Out, typename... In>
WINDROW_INLINE void map_elements(const Loops<sizeof...(In) + 1>& loops, const Function& function,
                                 Range range, Out* out, const In*... in) noexcept {
  using Op = Mapped<Function, shared_lanes<Out, In...>(), Out, In...>;
  const Op op{function};
  if constexpr (is_application_core) {
    const Strand strands[]{strand_of(in)..., strand_of(out)};
    run_tiles(loops, {map_erased_rows<Op, Out, In...>, &op, Op::block, true}, strands, range);
  } else {
    run_loops(loops, std::index_sequence_for<In...>{}, op, range, out, in...);
  }
}

/// The same for a plane of dense rows, which on an application core hold a block at least.
template <typename Function, typename Out, typename... In>
WINDROW_INLINE void map_rows(const Function& function, Plane plane, Grid<Out> out,
                             Grid<const In>... in) noexcept {
  const Mapped<Function, shared_lanes<Out, In...>(), Out, In...> op{function};
  if constexpr (is_application_core)
    map_dense_rows(op, plane.length, plane.rows, Pitched<Out>{out.at, out.pitch},
                   Pitched<const In>{in.at, in.pitch}...);
  else
    run_any_rows(op, plane, out, in...);
}

/// The step between the elements of a row of `L`, if the type fixes one that a vector of `n` can be
/// picked at, and otherwise 1.
template <Index n, typename T, typename L>
consteval Index step_to_pick() noexcept {
  constexpr Index step = L::static_stride(L::rank() - 1);
  return step >= 2 && step <= 4 && sizeof(T) <= 8 && n * sizeof(T) == pick_size<sizeof(T)> ? step
                                                                                           : 1;
}

/// `map_rows` for inputs whose elements are `steps` apart, as those of interleaved channels are.
template <Index... steps, typename Function, typename Out, typename... In>
WINDROW_NOINLINE void map_picked_rows(const Function function, Plane plane, Grid<Out> out,
                                      Grid<const In>... in) noexcept {
  const Mapped<Function, shared_lanes<Out, In...>(), Out, In...> op{function};
  for (Index row = 0; row < plane.rows; ++row)
    run_row(op, plane.length, out.from(row, 0).at, Reader<steps, In>{in.from(row, 0).at}...);
}

/// Constant loops as plain nested ones, from loop `level` inwards, with `n` lanes along each row.
template <auto loops, Index n, Index level, std::size_t... i, typename Function, typename Out,
          typename... In>
WINDROW_INLINE void map_nest(std::index_sequence<i...> inputs, const Function& function, Out* out,
                             const In*... in) noexcept {
  constexpr auto loop = loops.loop[level];
  if constexpr (level == 0 && n > 1) {
    constexpr Index last = loop.extent - n;
    const Mapped<Function, n, Out, In...> op{function};
    HeldBlock<decltype(op), Out> tail;
    if (last % n != 0) op.run_block(in + last..., tail.results);
    for (Index at = 0; at <= last; at += n) op.run_block(in + at..., out + at);
    if (last % n != 0) tail.store(out + last);
  } else {
    for (Index at = 0; at < loop.extent; ++at) {
      Out* const to = out + at * loop.stride[sizeof...(In)];
      if constexpr (level == 0)
        *to = Mapped<Function, 1, Out, In...>{function}(in[at * loop.stride[i]]...);
      else
        map_nest<loops, n, level - 1>(inputs, function, to, in + at * loop.stride[i]...);
    }
  }
}

/// `map_elements` for all of constant loops. Small work, and all on a microcontroller, is inlined.
template <auto loops, std::size_t... i, typename Function, typename Out, typename... In>
WINDROW_INLINE void map_constant(std::index_sequence<i...> inputs, const Function function,
                                 Out* out, const In*... in) noexcept {
  constexpr Index most = shared_lanes<Out, In...>();
  constexpr auto row = loops.loop[0];
  constexpr bool is_dense = ((row.stride[i] == 1) && ... && (row.stride[sizeof...(In)] == 1));
  constexpr Index n = is_dense ? fitted_lanes(most, row.extent) : 1;
  if constexpr (loops.size == 0) {
    return;
  } else if constexpr (!is_application_core || loops.size <= 32 * n ||
                       (n == most && row.extent < 32 * n)) {
    map_nest<loops, n, loops.depth - 1>(inputs, function, out, in...);
  } else if constexpr (is_dense && n == most && loops.depth <= 2) {
    constexpr auto rows = loops.loop[1];
    map_rows(function, {row.extent, max_of<Index>(rows.extent, 1)},
             Grid<Out>{out, 1, rows.stride[sizeof...(In)]},
             Grid<const In>{in, 1, rows.stride[i]}...);
  } else {
    map_elements(loops, function, {0, loops.size}, out, in...);
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
