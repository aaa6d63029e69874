/// \file
/// Builds a tensor from a value and from other tensors: `fill`, `pad` and `concatenate`. They take
/// any trivially copyable element, and any strides.
#pragma once

#include <windrow/kernels/map/pack.hpp>
#include <windrow/kernels/tensor_copy.hpp>
#include <windrow/tensor/tensor.hpp>

namespace windrow {

/// How many elements `pad` puts on each side of one axis.
struct Margin {
  Index before = 0;
  Index after = 0;
};

namespace detail {

/// `extent` indices of one axis, from `first` on.
template <typename T>
constexpr TensorAccessor<T> part_of(TensorAccessor<T> tensor, Index axis, Index first,
                                    Index extent) noexcept {
  BoundedLayout layout = tensor.layout();
  layout.set_extent(axis, extent);
  return {tensor.data() + (layout.size() == 0 ? 0 : first * layout.stride(axis)), layout};
}

inline namespace WINDROW_ISA {

/// For tensors that are already checked.
template <typename T>
void copy_part(TensorAccessor<const T> from, TensorAccessor<T> to) noexcept {
  const Loops<2> loops = copy_loops(from.layout(), to.layout());
  if (loops.size > 0) BoundCopy{loops, from.data(), to.data()}({0, loops.size});
}

/// An input may already lie in its `place`, but may share nothing else with the output.
template <typename T>
Status check_part(TensorAccessor<const T> input, TensorAccessor<T> place,
                  TensorAccessor<T> output) noexcept {
  if (is_in_place(erased(input), erased(place))) return {};
  return check_apart(erased(input), erased(output));
}

template <typename T>
Status pad_view(TensorAccessor<const T> input, TensorAccessor<T> output,
                std::span<const Margin> margins, const T value) noexcept {
  WINDROW_TRY(check_tensor(input, Subject::Input));
  WINDROW_TRY(check_output(output));
  if (std::ssize(margins) != input.rank())
    return Status{Error::CountMismatch, Subject::Padding}.expecting(input.rank(), margins.size());
  Shape shape = input.shape();
  for (Index axis = 0; axis < input.rank(); ++axis) {
    const auto [before, after] = margins.data()[axis];
    if (min_of(before, after) < 0)
      return Status{Error::OutOfRange, Subject::Padding}.on_axis(axis).given(min_of(before, after));
    if (!checked_add(shape[axis], before) || !checked_add(shape[axis], after))
      return Status{Error::TooLarge, Subject::Padding}.on_axis(axis);
  }
  WINDROW_TRY(expect_shape(Subject::Output, output.layout(), shape));
  TensorAccessor<T> inside = output;
  for (Index axis = 0; axis < input.rank(); ++axis)
    inside = part_of(inside, axis, margins.data()[axis].before, input.extent(axis));
  WINDROW_TRY(check_part(input, inside, output));

  copy_part(input, inside);
  const TensorAccessor<const T> border{&value, Shape{}};
  for (Index axis = 0; axis < input.rank(); ++axis) {
    const auto [before, after] = margins.data()[axis];
    copy_part(border, part_of(output, axis, 0, before));
    copy_part(border, part_of(output, axis, before + input.extent(axis), after));
    output = part_of(output, axis, before, input.extent(axis));
  }
  return {};
}

template <typename T>
Status concatenate_views(std::span<const TensorAccessor<const T>> inputs, TensorAccessor<T> output,
                         Index given_axis) noexcept {
  WINDROW_TRY(check_output(output));
  if (given_axis < -output.rank() || given_axis >= output.rank())
    return Status{Error::OutOfRange, Subject::Axis}.expecting(output.rank(), given_axis);
  const Index axis = given_axis < 0 ? given_axis + output.rank() : given_axis;
  Shape shape = output.shape();
  Index first = 0;
  for (const TensorAccessor<const T>& input : inputs) {
    Status status = check_tensor(input, Subject::Input);
    if (status && input.rank() == output.rank()) shape[axis] = input.extent(axis);
    if (status) status = expect_shape(Subject::Input, input.layout(), shape);
    if (status && shape[axis] <= output.extent(axis) - first)
      status = check_part(input, part_of(output, axis, first, shape[axis]), output);
    if (!status) return status.in_slot(&input - inputs.data());
    first = min_of(first + shape[axis], max_bytes + 1);
  }
  shape[axis] = first;
  WINDROW_TRY(expect_shape(Subject::Output, output.layout(), shape));

  first = 0;
  for (const TensorAccessor<const T>& input : inputs) {
    copy_part(input, part_of(output, axis, first, input.extent(axis)));
    first += input.extent(axis);
  }
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

/// Writes `value` to every element. It gives what `copy` does.
template <detail::Viewable Output>
auto fill(Output&& output, const ValueOf<detail::ViewOf<Output>>& value) noexcept {
  return copy(Tensor<ValueOf<detail::ViewOf<Output>>>{{value}}, std::forward<Output>(output));
}

/// Writes `input` with a border of `value`. There is one margin for each axis, outermost first.
///
///     pad(image, out, {{1, 1}, {1, 1}, {0, 0}});
template <detail::Viewable Input, detail::Viewable Output>
Status pad(const Input& input, Output&& output, std::span<const Margin> margins,
           const ValueOf<detail::ViewOf<Output>>& value = {}) noexcept {
  using T = ValueOf<detail::ViewOf<Output>>;
  detail::require_writable<Output>();
  detail::require_copyable<detail::ViewOf<const Input>&, detail::ViewOf<Output>&>();
  WINDROW_TRY(detail::first_refusal(input, output));
  return detail::pad_view<T>(detail::view_of(input), detail::view_of(output), margins, value);
}

/// The same, for margins in braces.
template <detail::Viewable Input, detail::Viewable Output>
Status pad(const Input& input, Output&& output, std::initializer_list<Margin> margins,
           const ValueOf<detail::ViewOf<Output>>& value = {}) noexcept {
  return pad(input, std::forward<Output>(output), std::span{margins.begin(), margins.size()},
             value);
}

/// `concatenate(inputs..., output, axis)` writes the inputs one after another along an axis, which
/// if negative counts from the end. Their other extents must be the output's.
template <detail::Viewable First, typename... Rest>
requires(sizeof...(Rest) >= 2) Status concatenate(const First& first, Rest&&... rest)
noexcept {
  const auto join = [&]<typename Output, typename... Inputs>(Output&& output, Index axis,
                                                             const Inputs&... inputs) -> Status {
    using T = ValueOf<detail::ViewOf<Output>>;
    detail::require_writable<Output>();
    (detail::require_copyable<detail::ViewOf<const Inputs>&, detail::ViewOf<Output>&>(), ...);
    WINDROW_TRY(detail::first_refusal(inputs..., output));
    const TensorAccessor<const T> views[]{detail::view_of(inputs)...};
    return detail::concatenate_views<T>(views, detail::view_of(output), axis);
  };
  return detail::with_last_first<2>(join, first, std::forward<Rest>(rest)...);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
