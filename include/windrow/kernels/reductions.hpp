/// \file
/// Sums, means, extremes and their positions, of tensors, containers and expressions, at any
/// strides and in one pass. No result depends on the number of threads.
///
/// Each has two forms. `sum(x)` takes all the elements. It gives the value itself for static
/// layouts, and otherwise a `Result`. `sum(x, output, axes)` takes those along some axes. Its
/// output may drop them or keep each as 1, may have any element type, to which results saturate,
/// and must lie apart from `x`. A `Scheduler` may follow in both.
#pragma once

#include <windrow/kernels/expressions.hpp>
#include <windrow/kernels/reduce/kernel.hpp>

namespace windrow {
namespace detail {
inline namespace WINDROW_ISA {

/// A product of integers that cannot overflow, unless they have 64 bits.
struct WideProduct {
  template <typename A, typename B>
  WINDROW_INLINE auto operator()(const A& a, const B& b) const noexcept {
    using R = lanewise::Numbers<A, B>;
    using T = typename R::value_type;
    using Wide = std::conditional_t<std::is_floating_point_v<T>, T,
                                    IntegerLike<min_of<std::size_t>(2 * sizeof(T), 8), T>>;
    return lanewise::Multiply{}(lanewise::Cast<Wide>{}(a), lanewise::Cast<Wide>{}(b));
  }
};

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

#define WINDROW_WHOLE(name, Reducer)                                                    \
  template <detail::ArrayOperand A>                                                     \
  [[nodiscard]] WINDROW_INLINE auto name(const A& x, const Scheduler& scheduler = {}) { \
    return detail::reduce_whole<detail::Reducer>(x, scheduler);                         \
  }

#define WINDROW_REDUCTION(name, Reducer)                                                        \
  WINDROW_WHOLE(name, Reducer)                                                                  \
  template <detail::ArrayOperand A, detail::Viewable Output>                                    \
  Status name(const A& x, Output&& output, const Axes& axes, const Scheduler& scheduler = {}) { \
    return detail::reduce_along<detail::Reducer>(x, std::forward<Output>(output), axes,         \
                                                 scheduler);                                    \
  }

/// The sum. That of integers or bools has 64 bits, and that of nothing is 0.
WINDROW_REDUCTION(sum, SumOf)

/// \name Extremes, and the position of the first
/// A position counts the reduced elements in row-major order. NaNs are passed over, and to have no
/// elements is refused.
///@{
WINDROW_REDUCTION((min), MinOf)
WINDROW_REDUCTION((max), MaxOf)
WINDROW_REDUCTION(argmin, ArgminOf)
WINDROW_REDUCTION(argmax, ArgmaxOf)
///@}

/// \name Whether any is true, or all
///@{
WINDROW_REDUCTION(any_of, AnyOfTerms)
WINDROW_REDUCTION(all_of, AllOfTerms)
///@}

/// The mean. That of integers is a `float` up to 16 bits, and otherwise a `double`. To have no
/// elements is refused.
WINDROW_WHOLE(mean, MeanOf)

#undef WINDROW_REDUCTION
#undef WINDROW_WHOLE

/// The mean along some axes. Their type is deduced, so that braces around a `MeanDescriptor` still
/// pick the network layer of this name.
template <detail::ArrayOperand A, detail::Viewable Output, std::convertible_to<Axes> Some>
Status mean(const A& x, Output&& output, const Some& axes, const Scheduler& scheduler = {}) {
  return detail::reduce_along<detail::MeanOf>(x, std::forward<Output>(output), axes, scheduler);
}

/// The same, for a list.
template <detail::ArrayOperand A, detail::Viewable Output, std::integral Axis, std::size_t count>
Status mean(const A& x, Output&& output, const Axis (&axes)[count],
            const Scheduler& scheduler = {}) {
  Index list[count];
  for (std::size_t i = 0; i < count; ++i) list[i] = static_cast<Index>(axes[i]);
  return mean(x, std::forward<Output>(output), Axes{std::span<const Index>{list}}, scheduler);
}

/// \name The reductions along axes as objects, for tensors and views
/// Their windows have one axis, whose points are runs of results.
///@{
using SumKernel = detail::ReductionObject<detail::SumOf>;
using MeanKernel = detail::ReductionObject<detail::MeanOf>;
using MinKernel = detail::ReductionObject<detail::MinOf>;
using MaxKernel = detail::ReductionObject<detail::MaxOf>;
using ArgminKernel = detail::ReductionObject<detail::ArgminOf>;
using ArgmaxKernel = detail::ReductionObject<detail::ArgmaxOf>;
using AnyOfKernel = detail::ReductionObject<detail::AnyOfTerms>;
using AllOfKernel = detail::ReductionObject<detail::AllOfTerms>;
///@}

/// `sum(a * b)`, with integers widened before they are multiplied.
template <detail::ArrayOperand A, detail::ArrayOperand B>
[[nodiscard]] WINDROW_INLINE auto dot(const A& a, const B& b, const Scheduler& scheduler = {}) {
  return sum(detail::lift<false>(detail::WideProduct{}, a, b), scheduler);
}

/// The same along some axes.
template <detail::ArrayOperand A, detail::ArrayOperand B, detail::Viewable Output>
Status dot(const A& a, const B& b, Output&& output, const Axes& axes,
           const Scheduler& scheduler = {}) {
  return sum(detail::lift<false>(detail::WideProduct{}, a, b), std::forward<Output>(output), axes,
             scheduler);
}

/// Whether two valid tensors have the same shape and equal elements, whatever their strides.
template <detail::Viewable A, detail::Viewable B>
[[nodiscard]] bool array_equal(const A& a, const B& b) {
  if (!detail::first_refusal(a, b)) return false;
  const TensorAccessor<const ValueOf<detail::ViewOf<const A>>> left{detail::view_of(a)};
  const TensorAccessor<const ValueOf<detail::ViewOf<const B>>> right{detail::view_of(b)};
  if (left.shape() != right.shape()) return false;
  const Result<bool> same = all_of(equal(left, right));
  return same.ok() && *same;
}

}  // namespace WINDROW_ISA
}  // namespace windrow
