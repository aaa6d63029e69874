/// \file
/// The arithmetic on values that operators which only move elements are made of.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// For extents. A product that is too large becomes one that every shape refuses.
constexpr Index bounded_product(Index a, Index b) noexcept {
  return checked_multiply(a, b) ? a : max_bytes + 1;
}

/// How many elements the axes in `[first, end)` span.
constexpr Index size_between(const Shape& shape, Index first, Index end) noexcept {
  Index size = 1;
  for (Index axis = first; axis < end; ++axis) size *= shape[axis];
  return size;
}

constexpr void append_axes(Shape& shape, const Shape& from, Index first, Index end) noexcept {
  for (Index axis = first; axis < end; ++axis) shape.push_back(from[axis]);
}

/// `count` indices of one axis, `step` apart from `first` on.
WINDROW_COLD constexpr Value along(const Value& value, Index axis, Index first, Index count,
                                   Index step = 1) noexcept {
  BoundedLayout part = value.layout;
  part.set_extent(axis, count);
  if (count > 1) part.set_stride(axis, part.stride(axis) * step);
  return value.viewed(part, part.size() > 0 ? first * value.layout.stride(axis) : 0);
}

/// One index of an axis, which is dropped.
WINDROW_COLD constexpr Value at_index(const Value& value, Index axis, Index index) noexcept {
  BoundedLayout rest;
  for (Index other = 0; other < value.rank(); ++other)
    if (other != axis) rest.push_back(value.extent(other), value.layout.stride(other));
  return along(value, axis, index, 1).viewed(rest);
}

/// The same elements under a shape that holds as many: a view if there is one, or else a copy.
WINDROW_COLD constexpr Value reshaped(Planner& planner, const Value& value,
                                      const Shape& shape) noexcept {
  if (value.size() == 0) return planner.allocate({value.type, shape, value.quantization});
  BoundedLayout view{shape};
  if (restride(view, value.layout) < 0) return value.viewed(view);
  const Value copy = planner.dense(value);
  return planner.status() ? copy.viewed(BoundedLayout{shape}) : copy;
}

/// Makes `value`, repeated as NumPy's broadcasting does, the node's output. A view.
WINDROW_COLD constexpr Status set_broadcast_output(Planner& planner, const Value& value,
                                                   const Shape& shape) noexcept {
  WINDROW_TRY(planner.status());
  WINDROW_TRY(shape.check(size_of(value.type)));
  if (value.rank() > shape.rank())
    return Status{Error::RankMismatch, Subject::Shape}.expecting(value.rank(), shape.rank());
  for (Index own = 0, axis = shape.rank() - value.rank(); own < value.rank(); ++own, ++axis)
    if (value.extent(own) != 1 && value.extent(own) != shape[axis])
      return Status{Error::NotBroadcastable}.on_axis(axis).expecting(value.extent(own),
                                                                     shape[axis]);
  return planner.set_output(value.viewed(broadcast_layout(value.layout, shape)));
}

/// A scalar constant that stores a whole number.
constexpr Value stored_scalar(Planner& planner, DataType type, std::int32_t whole) noexcept {
  if (type != DataType::Float32) return planner.constant({type}, [&](Index) { return whole; });
  return planner.constant({}, [&](Index) { return static_cast<float>(whole); });
}

/// The one element of an input, as a scalar of this type.
WINDROW_COLD constexpr Result<Value> scalar_input(const Planner& planner, Index slot,
                                                  DataType type) noexcept {
  const Value& value = planner.input(slot);
  Status status = value.present() ? expect_type(Subject::Input, value.type, type)
                                  : Status{Error::Missing, Subject::Input};
  if (status && value.size() != 1)
    status = Status{Error::ElementCountMismatch, Subject::Input}.expecting(1, value.size());
  if (!status) return status.in_slot(slot);
  return value.viewed({});
}

/// Refuses all but an image of this rank, as NHWC or NCHW.
constexpr Status check_image(const Value& image, DataLayout layout, Index rank = 4) noexcept {
  if (layout != DataLayout::NHWC && layout != DataLayout::NCHW)
    return Status{Error::Unsupported, Subject::DataLayout}.given(layout);
  if (image.rank() == rank) return {};
  return Status{Error::RankMismatch, Subject::Input}.expecting(rank, image.rank());
}

/// An image as NHWC, or with `nhwc_to_nchw`, back as it was.
constexpr Value in_order(const Value& image, DataLayout layout,
                         const Shape& order = nchw_to_nhwc) noexcept {
  if (layout != DataLayout::NCHW) return image;
  return image.transposed(image.rank() == 3 ? Shape{0, 2, 1} : order);
}

/// Makes moved elements the node's output. TensorFlow Lite keeps them as they are stored, whatever
/// the result's scale is. Arm NN keeps the real numbers.
WINDROW_COLD constexpr Status set_moved_output(Planner& planner, const Value& moved) noexcept {
  WINDROW_TRY(planner.status());
  const TensorInfo& declared = planner.declared_output();
  const bool converts = planner.is_armnn() && moved.type == declared.type;
  return planner.set_output(converts ? planner.convert(moved, declared) : moved);
}

}  // namespace windrow::detail
