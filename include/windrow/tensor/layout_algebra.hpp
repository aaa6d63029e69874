/// \file
/// Slice, reshape and transpose as arithmetic on a layout. Arguments may come from an untrusted
/// file: none can cause an overflow, or a view that reaches outside the layout it was taken from.
#pragma once

#include <windrow/tensor/bounded_layout.hpp>
#include <windrow/tensor/strided_slice_descriptor.hpp>

namespace windrow::detail {

/// A layout whose first element lies `offset` elements from that of another.
struct View {
  BoundedLayout layout;
  Index offset = 0;
};

/// The indices that a range picks from one axis: `count` of them, from `first` on.
struct Picked {
  Index first;
  Index count;
};

/// A slice bound that is left open, as in NumPy's `x[:n]`.
inline constexpr std::int64_t open_bound = lowest<std::int64_t>;

/// `origin + distance`, held to `[low, high]`.
constexpr Index clamped_sum(Index origin, std::int64_t distance, Index low, Index high) noexcept {
  const auto held =
      static_cast<Index>(clamp<std::int64_t>(distance, lowest<Index>, highest<Index>));
  return origin + clamp(held, low - origin, high - origin);
}

/// NumPy's `begin:end:step` on an axis, for any step but 0. With `relative`, `end` is a distance
/// from the resolved `begin`.
constexpr Picked pick_indices(Index extent, std::int64_t begin, std::int64_t end, Index step,
                              bool relative = false) noexcept {
  const bool forwards = step > 0;
  const Index low = forwards ? 0 : -1;
  const Index high = forwards ? extent : extent - 1;
  const Index first = begin == open_bound ? (forwards ? low : high)
                                          : clamped_sum(begin < 0 ? extent : 0, begin, low, high);
  const Index origin = relative ? first : end < 0 ? extent : 0;
  const Index last =
      end == open_bound ? (forwards ? high : low) : clamped_sum(origin, end, low, high);
  if (forwards ? last <= first : last >= first) return {0, 0};
  return {first, (last - first - (forwards ? 1 : -1)) / step + 1};
}

constexpr bool has_bit(std::int32_t mask, Index bit) noexcept { return (mask >> bit & 1) != 0; }

/// Checks the terms of `slice`, and counts the axes that they name.
constexpr Status count_sliced_axes(const StridedSliceDescriptor& slice, Index& axes) noexcept {
  const Index terms = slice.begin.size();
  if (terms > IndexList::capacity)
    return Status{Error::TooLarge, Subject::Begin}.expecting(IndexList::capacity, terms);
  if (slice.end.size() != terms)
    return Status{Error::CountMismatch, Subject::End}.expecting(terms, slice.end.size());
  if (slice.stride.size() != terms)
    return Status{Error::CountMismatch, Subject::Stride}.expecting(terms, slice.stride.size());

  bool has_ellipsis = false;
  for (Index term = 0; term < terms; ++term) {
    if (has_bit(slice.ellipsis_mask, term)) {
      if (has_ellipsis) return Status{Error::Repeated, Subject::Ellipsis}.on_axis(term);
      has_ellipsis = true;
    } else if (!has_bit(slice.new_axis_mask, term)) {
      if (slice.stride[term] == 0) return Status{Error::Zero, Subject::Stride}.on_axis(term);
      ++axes;
    }
  }
  return {};
}

/// Makes a new `view` the part of `from` that `slice` selects. An empty one has offset 0.
constexpr Status slice_into(View& view, const BoundedLayout& from,
                            const StridedSliceDescriptor& slice) noexcept {
  Index sliced_axes = 0;
  WINDROW_TRY(count_sliced_axes(slice, sliced_axes));
  if (sliced_axes > from.rank())
    return Status{Error::TooLarge, Subject::Begin}.expecting(from.rank(), sliced_axes);

  Index axis = 0;
  const auto take_whole_until = [&](Index end) {
    for (; axis < end; ++axis) view.layout.push_back(from.extent(axis), from.stride(axis));
  };
  for (Index term = 0; term < slice.begin.size(); ++term) {
    if (has_bit(slice.ellipsis_mask, term)) {
      take_whole_until(axis + from.rank() - sliced_axes);
    } else if (has_bit(slice.new_axis_mask, term)) {
      view.layout.push_back(1, 0);
    } else if (has_bit(slice.shrink_axis_mask, term)) {
      const Index given = slice.begin[term];
      const Index index = given < 0 ? given + from.extent(axis) : given;
      if (index < 0 || index >= from.extent(axis))
        return Status{Error::OutOfRange, Subject::ShrinkIndex}.on_axis(axis).expecting(
            from.extent(axis), given);
      view.offset += index * from.stride(axis++);
    } else {
      const Index step = slice.stride[term];
      const Picked picked = pick_indices(
          from.extent(axis), has_bit(slice.begin_mask, term) ? open_bound : slice.begin[term],
          has_bit(slice.end_mask, term) ? open_bound : slice.end[term], step, slice.offset);
      // A step that is never taken may be large enough to overflow.
      view.layout.push_back(picked.count, from.stride(axis) * (picked.count > 1 ? step : 1));
      view.offset += picked.first * from.stride(axis++);
    }
  }
  take_whole_until(from.rank());
  Status status = view.layout.shape().check();
  if (status.ok() && view.layout.size() == 0) view.offset = 0;
  return status;
}

constexpr Result<View> slice_layout(const BoundedLayout& from,
                                    const StridedSliceDescriptor& slice) noexcept {
  View view;
  WINDROW_TRY(slice_into(view, from, slice));
  return view;
}

constexpr Index product_without_zeros(const Shape& shape) noexcept {
  Index product = 1;
  for (const Index extent : shape) product *= max_of<Index>(extent, 1);
  return product;
}

/// Replaces the -1 in `shape`, if it has one, so that it holds as many elements as `from`.
constexpr Status complete_shape(const Shape& from, Shape& shape) noexcept {
  Index inferred = -1;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] != -1) continue;
    if (inferred >= 0) return Status{Error::Repeated, Subject::InferredExtent}.on_axis(axis);
    inferred = axis;
    shape[axis] = 1;
  }
  WINDROW_TRY(shape.check());

  const Index size = from.size();
  const Index known = shape.size();
  if (inferred >= 0 && known == 0) {
    // Every extent fits. As in TensorFlow Lite, those that are not 0 decide.
    shape[inferred] = product_without_zeros(from) / product_without_zeros(shape);
  } else if (inferred >= 0 && size % known == 0) {
    shape[inferred] = size / known;
  }
  if (shape.size() != size)
    return Status{Error::ElementCountMismatch, Subject::Shape}.expecting(size, known);
  return {};
}

constexpr Result<Shape> resolve_reshape(const Shape& from, Shape target) noexcept {
  WINDROW_TRY(complete_shape(from, target));
  return target;
}

/// Gives `result`, which is dense and of the same size, the strides at which it has the elements of
/// `from` in row-major order. Returns -1, or an axis that would have to span two of `from` that are
/// not contiguous with each other.
constexpr Index restride(BoundedLayout& result, const BoundedLayout& from) noexcept {
  const Shape& shape = result.shape();
  if (shape.size() == 0) return -1;

  // Innermost first, each new axis is cut from a run of `left` elements, `stride` apart.
  Index left = 1;
  Index stride = 1;
  Index source = from.rank();
  for (Index axis = shape.rank(); axis-- > 0;) {
    while (left % shape[axis] != 0) {
      if (from.extent(--source) == 1) continue;
      if (left == 1) stride = from.stride(source);
      if (from.stride(source) != stride * left) return axis;
      left *= from.extent(source);
    }
    result.set_stride(axis, stride);
    stride *= shape[axis];
    left /= shape[axis];
  }
  return -1;
}

/// The elements of `from`, in row-major order, under a `shape` of the same size.
constexpr Result<BoundedLayout> reshape_layout(const BoundedLayout& from,
                                               const Shape& shape) noexcept {
  BoundedLayout result{shape};
  const Index axis = restride(result, from);
  if (axis >= 0) return Status{Error::NotAView, Subject::Shape}.on_axis(axis);
  return result;
}

/// Axis `i` of the result is axis `order[i]` of `from`. A negative axis counts from the end.
constexpr Result<BoundedLayout> transpose_layout(const BoundedLayout& from,
                                                 const Shape& order) noexcept {
  const Index rank = from.rank();
  if (order.rank() != rank)
    return Status{Error::CountMismatch, Subject::Permutation}.expecting(rank, order.rank());

  BoundedLayout result;
  Shape seen;
  std::int32_t taken = 0;
  for (const Index given : order) {
    const Index axis = given < 0 ? given + rank : given;
    if (axis < 0 || axis >= rank)
      return Status{Error::OutOfRange, Subject::Permutation}.expecting(rank, given);
    if (has_bit(taken, axis)) return Status{Error::Repeated, Subject::Permutation}.given(given);
    taken |= 1 << axis;
    seen.push_back(given);
    result.push_back(from.extent(axis), from.stride(axis));
  }
  // Only this comparison shows that `order` was given more than `max_rank` entries.
  if (seen != order) return Status{Error::TooLarge, Subject::Permutation};
  return result;
}

}  // namespace windrow::detail
