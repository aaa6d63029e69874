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

/// NumPy's `begin:end:step` on an axis, for any step but 0. With `relative`, `end` is a distance
/// from the resolved `begin`.
constexpr Picked pick_indices(Index extent, std::int64_t begin, std::int64_t end, Index step,
                              bool relative = false) noexcept {
  const bool forwards = step > 0;
  const Index low = forwards ? 0 : -1;
  const Index high = forwards ? extent : extent - 1;
  const auto resolve = [&](std::int64_t bound, Index origin, Index when_open) {
    if (bound == open_bound) return when_open;
    return origin + static_cast<Index>(clamp<std::int64_t>(bound, low - origin, high - origin));
  };
  const Index first = resolve(begin, begin < 0 ? extent : 0, forwards ? low : high);
  const Index last = resolve(end, relative ? first : end < 0 ? extent : 0, forwards ? high : low);
  if (forwards ? last <= first : last >= first) return {0, 0};
  return {first, (last - first - (forwards ? 1 : -1)) / step + 1};
}

constexpr bool has_bit(std::int32_t mask, Index bit) noexcept { return (mask >> bit & 1) != 0; }

/// Checks the terms of `slice`, and gives the number of axes that they name.
constexpr Result<Index> count_sliced_axes(const StridedSliceDescriptor& slice) noexcept {
  const Index terms = slice.begin.size();
  if (terms > IndexList::capacity)
    return Status{Error::TooLarge, Subject::Begin}.expecting(IndexList::capacity, terms);
  if (slice.end.size() != terms)
    return Status{Error::CountMismatch, Subject::End}.expecting(terms, slice.end.size());
  if (slice.stride.size() != terms)
    return Status{Error::CountMismatch, Subject::Stride}.expecting(terms, slice.stride.size());

  Index axes = 0;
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
  return axes;
}

/// The part of `from` that `slice` selects. An empty result has offset 0.
constexpr Result<View> slice_layout(const BoundedLayout& from,
                                    const StridedSliceDescriptor& slice) noexcept {
  const Result<Index> sliced_axes = count_sliced_axes(slice);
  WINDROW_TRY(sliced_axes);
  if (*sliced_axes > from.rank())
    return Status{Error::TooLarge, Subject::Begin}.expecting(from.rank(), *sliced_axes);

  View view;
  Index axis = 0;
  const auto take_whole_until = [&](Index end) {
    for (; axis < end; ++axis) view.layout.push_back(from.extent(axis), from.stride(axis));
  };
  for (Index term = 0; term < slice.begin.size(); ++term) {
    if (has_bit(slice.ellipsis_mask, term)) {
      take_whole_until(axis + from.rank() - *sliced_axes);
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
  WINDROW_TRY(view.layout.shape().check());
  if (view.layout.size() == 0) view.offset = 0;
  return view;
}

constexpr Index product_without_zeros(const Shape& shape) noexcept {
  Index product = 1;
  for (const Index extent : shape) product *= max_of<Index>(extent, 1);
  return product;
}

/// `target` with its -1, if it has one, replaced so that it holds as many elements as `from`.
constexpr Result<Shape> resolve_reshape(const Shape& from, const Shape& target) noexcept {
  Shape shape = target;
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
  return shape;
}

/// The elements of `from`, in row-major order, under a `shape` of the same size. Refused if one of
/// its axes would have to span two of `from` that are not contiguous with each other.
constexpr Result<BoundedLayout> reshape_layout(const BoundedLayout& from,
                                               const Shape& shape) noexcept {
  BoundedLayout result{shape};
  if (shape.size() == 0) return result;

  // Innermost first, each new axis is cut from a run of `left` elements, `stride` apart.
  Index left = 1;
  Index stride = 1;
  Index source = from.rank();
  for (Index axis = shape.rank(); axis-- > 0;) {
    while (left % shape[axis] != 0) {
      if (from.extent(--source) == 1) continue;
      if (left == 1) stride = from.stride(source);
      if (from.stride(source) != stride * left)
        return Status{Error::NotAView, Subject::Shape}.on_axis(axis);
      left *= from.extent(source);
    }
    result.set_stride(axis, stride);
    stride *= shape[axis];
    left /= shape[axis];
  }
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
