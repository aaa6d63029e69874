/// \file
/// SPLIT, SPLIT_V and UNPACK: a tensor cut along an axis, with a result for each part. Views.
#pragma once

#include <windrow/ops/support/known.hpp>
#include <windrow/ops/support/views.hpp>

namespace windrow {

/// Where a tensor is cut, if the node has no input but that tensor.
struct SplitDescriptor {
  std::int32_t axis = 0;  ///< Negative counts from the end.
  IndexList sizes{};      ///< For SPLIT_V. One may be -1, for the rest. None means equal parts.
};

/// Which axis UNPACK drops.
struct UnpackDescriptor {
  std::int32_t axis = 0;  ///< Negative counts from the end.
};

namespace detail {

/// `size_at(i)` is the extent of part `i`, or -1.
constexpr Status plan_parts(Planner& planner, const Value& input, Index axis,
                            const auto& size_at) noexcept {
  Index rest = input.extent(axis);
  bool has_open_part = false;
  for (Index part = 0; part < planner.output_count(); ++part) {
    const std::int64_t size = size_at(part);
    if (size < -1 || size > rest)
      return Status{Error::OutOfRange, Subject::Size}.in_slot(part).expecting(rest, size);
    if (size >= 0)
      rest -= static_cast<Index>(size);
    else if (std::exchange(has_open_part, true))
      return Status{Error::Repeated, Subject::InferredExtent};
  }
  if (rest != 0 && !has_open_part)
    return Status{Error::ExtentMismatch, Subject::Size}.on_axis(axis).expecting(
        input.extent(axis), input.extent(axis) - rest);
  for (Index part = 0, first = 0; part < planner.output_count(); ++part) {
    const Index size = size_at(part) < 0 ? rest : static_cast<Index>(size_at(part));
    WINDROW_TRY(planner.set_output(along(input, axis, first, size), part));
    first += size;
  }
  return {};
}

/// Cuts one input by the axis and the sizes in two others, or by the descriptor if they are absent.
WINDROW_COLD constexpr Status plan_split(Planner& planner, Index data_slot, Index axis_slot,
                                         Index sizes_slot) noexcept {
  const auto split = planner.descriptor<SplitDescriptor>();
  const Value& input = planner.input(data_slot);
  if (!input.present()) return Status{Error::Missing}.about(Subject::Input, data_slot);
  Result<Index> axis = Index{split.axis};
  if (axis_slot < planner.input_count()) axis = lone_integer(planner, axis_slot, Subject::Axis);
  if (axis) axis = resolve_axis(*axis, input.rank());
  WINDROW_TRY(axis);

  const Value& sizes = planner.input(sizes_slot);
  const Index parts = planner.output_count();
  if (sizes_slot < planner.input_count()) {
    WINDROW_TRY(expect_indices(planner, sizes_slot));
    WINDROW_TRY(expect_known(planner, sizes_slot));
    WINDROW_TRY(expect_count(Subject::Size, sizes.size(), parts));
  } else if (split.sizes.size() > IndexList::capacity) {
    return Status{Error::TooLarge, Subject::Size}.expecting(IndexList::capacity, parts);
  } else if (split.sizes.size() > 0) {
    WINDROW_TRY(expect_count(Subject::Size, split.sizes.size(), parts));
  } else if (input.extent(*axis) % parts != 0) {
    return Status{Error::NotDivisible, Subject::Input}.on_axis(*axis).expecting(
        parts, input.extent(*axis));
  }
  return plan_parts(planner, input, *axis, [&](Index part) -> std::int64_t {
    if (sizes.present()) return known_integer(sizes, part);
    return split.sizes.size() > 0 ? split.sizes[part] : input.extent(*axis) / parts;
  });
}

}  // namespace detail

namespace ops {

/// SPLIT, into equal parts. Its inputs are the axis and then the tensor, or the tensor alone.
struct Split {
  using Descriptor = SplitDescriptor;
  static constexpr Signature signature{
      .name = "SPLIT", .builtin = Builtin::Split, .max_inputs = 2, .max_outputs = max_operands};

  static constexpr Status parse(NodeReader& node) noexcept {
    WINDROW_TRY(node.expect_inputs(2));
    return node.store(Descriptor{});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    const Index last = planner.input_count() - 1;
    return detail::plan_split(planner, last, 1 - last, 2);
  }
};

/// SPLIT_V, whose inputs 1 and 2 are the sizes and the axis, and Arm NN's Splitter.
struct SplitV {
  using Descriptor = SplitDescriptor;
  static constexpr Signature signature{.name = "SPLIT_V",
                                       .builtin = Builtin::SplitV,
                                       .layers = {ArmnnLayer::Splitter},
                                       .max_inputs = 3,
                                       .max_outputs = max_operands};

  static constexpr Status parse(NodeReader& node) noexcept {
    WINDROW_TRY(node.expect_inputs(node.is_armnn() ? 1 : 3));
    return node.is_armnn() ? parse_views(node) : node.store(Descriptor{});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_split(planner, 0, 2, 1);
  }

 private:
  /// Arm NN gives each part an origin and a shape. Parts that follow each other along one axis are
  /// supported.
  static constexpr Status parse_views(NodeReader& node) noexcept {
    namespace slot = detail::armnn::concatenation;
    const auto origins =
        node.options().table(detail::armnn::splitter::origins).vector<fb::Table>(slot::origins);
    const auto shapes = node.options().vector<fb::Table>(detail::armnn::splitter::shapes);
    WINDROW_TRY(detail::expect_count(Subject::Size, shapes.size(), origins.size()));
    if (origins.size() > max_operands) return Status{Error::TooLarge, Subject::Size};
    Descriptor split;
    if (!origins.empty()) {
      const IndexList last = NodeReader::integers(origins[origins.size() - 1], slot::coordinates);
      for (std::int32_t axis = 0; axis < max_rank; ++axis)
        if (last[axis] != 0) split.axis = axis;
    }
    bool are_equal = true;
    std::int64_t next = 0;
    for (Index part = 0; part < origins.size(); ++part) {
      const IndexList origin = NodeReader::integers(origins[part], slot::coordinates);
      for (Index axis = 0; axis < max_rank; ++axis)
        if (origin[axis] != (axis == split.axis ? next : 0))
          return Status{Error::Unsupported, Subject::Begin}.in_slot(part);
      const std::int32_t size = NodeReader::integers(shapes[part], slot::coordinates)[split.axis];
      split.sizes.push_back(size);
      are_equal = are_equal && size == split.sizes[0];
      next += size;
    }
    if (are_equal && origins.size() > IndexList::capacity) split.sizes = {};
    return node.store(split);
  }
};

/// UNPACK: a result for each index of an axis.
struct Unpack {
  using Descriptor = UnpackDescriptor;
  static constexpr Signature signature{
      .name = "UNPACK", .builtin = Builtin::Unpack, .max_outputs = max_operands};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    return node.store(
        Descriptor{node.options(tflite::tag::unpack).get<std::int32_t>(tflite::pack::axis)});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    const Result<Index> axis = resolve_axis(planner.descriptor<Descriptor>().axis, input.rank());
    WINDROW_TRY(axis);
    WINDROW_TRY(expect_count(Subject::Output, planner.output_count(), input.extent(*axis)));
    for (Index part = 0; part < planner.output_count(); ++part)
      WINDROW_TRY(planner.set_output(at_index(input, *axis, part), part));
    return {};
  }
};

}  // namespace ops
}  // namespace windrow
