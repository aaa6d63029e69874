/// \file
/// Checks the tensors of a reduction, and runs it. What their types settle is settled by the
/// compiler.
#pragma once

#include <windrow/kernels/map/evaluate.hpp>
#include <windrow/kernels/reduce/engine.hpp>
#include <windrow/tensor/axes.hpp>

namespace windrow::detail {

/// The shape that all of these broadcast to.
constexpr Result<Shape> shared_shape(const Layout auto& first,
                                     const Layout auto&... rest) noexcept {
  Result<Shape> shape = first.shape();
  static_cast<void>(((shape = broadcast_shapes(*shape, rest.shape())).ok() && ...));
  if (shape) WINDROW_TRY(shape->check());
  return shape;
}

template <Layout... L>
consteval bool may_share_shape() noexcept {
  if constexpr ((StaticShape<L> && ...)) return shared_shape(pattern_of<L>...).ok();
  return true;
}

inline constexpr AxisSet every_axis = ~AxisSet{0};

template <Layout... In>
constexpr ReductionPlan<sizeof...(In)> plan_whole(ReductionKernel kernel, const Shape& shape,
                                                  const In&... in) noexcept {
  const BoundedLayout scalar;
  return plan_reduction(kernel, every_axis, BroadcastLayout{scalar, shape},
                        BroadcastLayout{BoundedLayout{in}, shape}...);
}

/// Checks each input, and gives the shape that they broadcast to.
template <TensorLike... In>
WINDROW_NOINLINE Result<Shape> check_terms(const In&... in) noexcept {
  Status status;
  Index slot = -1;
  if (!((++slot, status = check_tensor(in, Subject::Input)) && ...)) return status.in_slot(slot);
  return shared_shape(in.layout()...);
}

inline constexpr Status no_terms{Error::Zero, Subject::Size};

/// `output` with the rank of `shape`. It may have dropped the reduced axes, or kept each as 1.
constexpr Result<BoundedLayout> with_reduced_axes(const BoundedLayout& output, const Shape& shape,
                                                  AxisSet axes) noexcept {
  const bool keeps = output.rank() == shape.rank();
  Shape wanted;
  BoundedLayout full;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    const bool is_reduced = (axes >> axis & 1) != 0;
    full.push_back(is_reduced ? 1 : shape[axis], output.stride(wanted.rank()));
    if (keeps || !is_reduced) wanted.push_back(full.extent(axis));
  }
  WINDROW_TRY(expect_shape(Subject::Output, output, wanted));
  return full;
}

template <TensorLike Out, TensorLike... In>
WINDROW_NOINLINE Result<ReductionPlan<sizeof...(In)>> checked_reduction(ReductionKernel kernel,
                                                                        bool needs_terms,
                                                                        const Axes& axes,
                                                                        const Out& out,
                                                                        const In&... in) noexcept {
  const Result<Shape> shape = check_terms(in...);
  WINDROW_TRY(shape);
  WINDROW_TRY(check_output(out));
  const Result<AxisSet> set = axes.among(shape->rank());
  WINDROW_TRY(set);
  const Result<BoundedLayout> full = with_reduced_axes(BoundedLayout{out.layout()}, *shape, *set);
  WINDROW_TRY(full);
  Status status;
  Index slot = -1;
  const auto is_apart = [&](const auto& input) {
    return !addresses_of(input).meets(addresses_of(out)) ||
           (status = check_apart(erased(input), erased(out))).ok();
  };
  if (!((++slot, is_apart(in)) && ...)) return status.in_slot(slot);
  if (needs_terms && shape->size() == 0 && out.layout().size() > 0) return no_terms;
  return plan_reduction(kernel, *set, *full,
                        BroadcastLayout{BoundedLayout{in.layout()}, *shape}...);
}

/// A long reduction to one result is cut into pieces, which threads can share. Their number depends
/// on the terms alone.
inline constexpr Index most_pieces = 32;
inline constexpr Index least_piece = 4 * most_terms;

inline namespace WINDROW_ISA {

/// Merges `total_of(range)` over the pieces of `size` terms, in order.
template <typename Reducer>
WINDROW_INLINE auto total_in_pieces(Index size, Index cost, const Scheduler& scheduler,
                                    const auto& total_of) {
  if (!is_application_core || size < 2 * least_piece) return total_of(Range{0, size});
  const Index piece = round_up(ceil_div(size, most_pieces), least_piece);
  const Index pieces = ceil_div(size, piece);
  typename Reducer::Total totals[most_pieces];
  run_split(scheduler, pieces, piece * cost, [&](Range share, Index /*part*/) {
    for (Index i = share.begin; i < share.end; ++i)
      totals[i] = total_of(Range{i * piece, min_of((i + 1) * piece, size)});
  });
  for (Index i = 1; i < pieces; ++i) totals[0] = merged<Reducer>(totals[0], totals[i]);
  return totals[0];
}

/// All the terms of a plan with one result.
template <typename Reducer, typename R, typename... In>
WINDROW_INLINE auto reduce_planned(const R& reducing, const ReductionPlan<sizeof...(In)>& plan,
                                   const Scheduler& scheduler, const In*... in) {
  const auto total_of = [&](Range range) { return reducing.total_of(plan, range, in...); };
  return total_in_pieces<Reducer>(plan.terms.size, (0 + ... + sizeof(In)), scheduler, total_of);
}

template <typename Reducer, typename Function, TensorLike... In>
WINDROW_NOINLINE Result<typename Reducer::Value> reduce_checked(const Function function,
                                                                const Scheduler& scheduler,
                                                                const In... in) {
  using R = Reducing<Reducer, Function, ValueOf<In>...>;
  const Result<Shape> shape = check_terms(in...);
  WINDROW_TRY(shape);
  if (Reducer::needs_terms && shape->size() == 0) return no_terms;
  const auto plan = plan_whole(R::kernel, *shape, in.layout()...);
  return Reducer::finish(reduce_planned<Reducer>(R{{function}}, plan, scheduler, in.data()...),
                         plan.terms.size);
}

/// Constant loops as plain nested ones, a term at a time.
template <auto terms, Index level, typename Reducer, std::size_t... i, typename... In>
WINDROW_INLINE void reduce_nest(std::index_sequence<i...> inputs, const auto& folds,
                                typename Reducer::Total& total, Index& position,
                                const In*... in) noexcept {
  constexpr auto loop = terms.loop[level];
  for (Index at = 0; at < loop.extent; ++at) {
    if constexpr (level == 0)
      total = merged<Reducer>(total, folds.of_one(position++, in[at * loop.stride[i]]...));
    else
      reduce_nest<terms, level - 1, Reducer>(inputs, folds, total, position,
                                             in + at * loop.stride[i]...);
  }
}

template <typename Reducer, typename Function, TensorLike... In>
WINDROW_INLINE typename Reducer::Value reduce_constant(const Function& function,
                                                       const Scheduler& scheduler,
                                                       const In&... in) {
  using R = Reducing<Reducer, Function, ValueOf<In>...>;
  static constexpr auto plan =
      plan_whole(R::kernel, *shared_shape(LayoutOf<In>{}...), LayoutOf<In>{}...);
  constexpr Index size = plan.terms.size;
  static_assert(size > 0 || !Reducer::needs_terms, "this reduction has no value for no elements");
  constexpr bool is_row = plan.terms.depth == 1 &&[]<std::size_t... i>(std::index_sequence<i...>) {
    return ((plan.terms.loop[0].stride[i] == 1) && ...);
  }
  (std::index_sequence_for<In...>{});

  auto total = empty_total<Reducer>();
  if constexpr (is_row && R::n > 1 && size > 4 && size <= most_terms) {
    const Slab slabs[]{{reinterpret_cast<const Byte*>(in.data()), 0, 0}...};
    Folds<Reducer, Function, fitted_lanes(R::n, size), ValueOf<In>...>{function}.along(
        {size, 1, 1}, slabs, 0, &total);
  } else if constexpr (size <= 32 || (R::n == 1 && !is_application_core)) {
    Index position = 0;
    reduce_nest<plan.terms, plan.terms.depth - 1, Reducer>(
        std::index_sequence_for<In...>{}, R{{function}}.folds, total, position, in.data()...);
  } else {
    total = reduce_planned<Reducer>(R{{function}}, plan, scheduler, in.data()...);
  }
  return Reducer::finish(total, size);
}

template <typename Reducer, typename Function, TensorLike... In>
WINDROW_INLINE auto reduce_tensors(const Function& function, const Scheduler& scheduler,
                                   const In&... in) {
  using Value = typename Reducer::Value;
  constexpr bool fits = may_share_shape<LayoutOf<In>...>();
  static_assert(fits, "the operands' shapes do not broadcast together");
  if constexpr (!fits) {
    return Value{};
  } else if constexpr (AllStatic<In...>) {
    return reduce_constant<Reducer>(function, scheduler, in...);
  } else {
    // The quick cases have too few terms for threads to share.
    const Reducing<Reducer, Function, ValueOf<In>...> reducing{{function}};
    auto total = empty_total<Reducer>();
    if (const Index length = dense_length(in...);
        length > 0 && length < 2 * least_piece && ((in.data() != nullptr) && ...)) {
      reducing.add_row(total, 0, length, in.data()...);
      return Result<Value>{Reducer::finish(total, length)};
    }
    if constexpr (is_application_core && (AtMostTwoAxes<In> && ...)) {
      Plane plane{};
      ((plane = {plane_of(in).length, max_of(plane.rows, plane_of(in).rows)}), ...);
      if ((fills_plane(in, plane, 1) && ...) && plane.length >= reducing.n &&
          plane.length * plane.rows <= most_terms) {
        reducing.add_plane(total, 0, plane, rows_of(in)...);
        return Result<Value>{Reducer::finish(total, plane.length * plane.rows)};
      }
    }
    return reduce_checked<Reducer>(function, scheduler, TensorAccessor{in}...);
  }
}

template <template <typename> typename By, typename A>
WINDROW_INLINE auto reduce_whole(const A& operand, const Scheduler& scheduler) {
  using Reducer = By<ElementOfOperand<A>>;
  return with_parts<Result<typename Reducer::Value>>(
      operand, [&](const auto& function, const auto&... in) WINDROW_INLINE_LAMBDA {
        return reduce_tensors<Reducer>(function, scheduler, in...);
      });
}

template <typename Reducer, typename Function, TensorLike Out, TensorLike... In>
Status reduce_tensors_along(const Function& function, const Axes& axes, const Scheduler& scheduler,
                            const Out out, const In... in) {
  using R = Reducing<Reducer, Function, ValueOf<In>...>;
  const auto plan = checked_reduction(R::kernel, Reducer::needs_terms, axes, out, in...);
  WINDROW_TRY(plan);
  const Index cost = plan->cost_per_unit((0 + ... + Index{sizeof(ValueOf<In>)}));
  run_split(scheduler, plan->units(), cost, [&](Range units, Index /*part*/) {
    R{{function}}.run(*plan, units, out.data(), in.data()...);
  });
  return {};
}

template <template <typename> typename By, typename A, typename Output>
Status reduce_along(const A& operand, Output&& output, const Axes& axes,
                    const Scheduler& scheduler) {
  require_writable<Output>();
  WINDROW_TRY(first_refusal(output));
  return with_parts<Status>(operand, [&](const auto& function, const auto&... in) {
    decltype(auto) out = view_of(output);
    return reduce_tensors_along<By<ElementOfOperand<A>>>(
        function, axes, scheduler, TensorAccessor{out}, TensorAccessor{in}...);
  });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
