/// \file
/// TILE: a tensor repeated along its axes. A view where those have extent 1, as in upsampling.
#pragma once

#include <windrow/ops/support/views.hpp>

namespace windrow {

/// Used when the node has no input 1.
struct TileDescriptor {
  IndexList counts{};  ///< One for each axis.
};

namespace ops {

/// TILE, and Arm NN's Tile.
struct Tile {
  using Descriptor = TileDescriptor;
  static constexpr Signature signature{
      .name = "TILE", .builtin = Builtin::Tile, .layers = {ArmnnLayer::Tile}, .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    WINDROW_TRY(node.expect_inputs(node.is_armnn() ? 1 : 2));
    const fb::Table options = node.is_armnn() ? node.options() : fb::Table{};
    return node.store(Descriptor{NodeReader::integers(options, detail::armnn::tile::counts)});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Result<IndexList> counts =
        planner.integers_or(1, planner.descriptor<Descriptor>().counts);
    WINDROW_TRY(counts);
    Value value = planner.input(0);
    WINDROW_TRY(expect_count(Subject::Size, counts->size(), value.rank()));
    Shape shape = value.shape();
    for (Index axis = 0; axis < shape.rank(); ++axis) {
      if ((*counts)[axis] < 0)
        return Status{Error::OutOfRange, Subject::Size}.on_axis(axis).given((*counts)[axis]);
      shape[axis] = bounded_product(shape[axis], (*counts)[axis]);
    }
    WINDROW_TRY(shape.check(size_of(value.type)));
    if (shape.size() == 0) return planner.set_output(planner.allocate(shape));

    // An axis at a time, since all at once could take twice as many axes as there can be.
    for (Index axis = shape.rank(); axis-- > 0;) {
      if (value.extent(axis) == 1 || (*counts)[axis] == 1) continue;
      Shape grown = value.shape();
      grown[axis] = shape[axis];
      const Index outer = size_between(grown, 0, axis);
      const Index run = value.size() / outer;
      value = reshaped(planner, value, {outer, 1, run});
      WINDROW_TRY(planner.status());
      value.layout = broadcast_layout(value.layout, {outer, (*counts)[axis], run});
      value = reshaped(planner, value, grown);
      WINDROW_TRY(planner.status());
    }
    return set_moved_output(planner, value.viewed(broadcast_layout(value.layout, shape)));
  }
};

}  // namespace ops
}  // namespace windrow
