/// \file
/// SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND: each position within a block of pixels becomes a batch
/// item, and back. Converters put them round a dilated convolution.
#pragma once

#include <windrow/ops/shape/padding.hpp>

namespace windrow {

/// For SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND. The lists are used without inputs 1 and 2.
struct BatchBlockDescriptor {
  IndexList block{};    ///< An extent for each of one to three axes, which follow the batch.
  IndexList amounts{};  ///< The padding or the crop, before and after, for each of them in turn.
  DataLayout data_layout = DataLayout::NHWC;
  std::uint8_t reserved[3]{};  ///< Stands in for padding, which a constant expression cannot copy.
};

namespace detail {

constexpr Status parse_batch_block(NodeReader& node) noexcept {
  WINDROW_TRY(node.expect_inputs(node.is_armnn() ? 1 : 3));
  namespace slot = armnn::batch_block;
  const fb::Table options = node.is_armnn() ? node.options() : fb::Table{};
  return node.store(BatchBlockDescriptor{NodeReader::integers(options, slot::block),
                                         NodeReader::integers(options, slot::amounts),
                                         options.get<DataLayout>(slot::layout)});
}

/// The node's descriptor, completed from its inputs and checked.
WINDROW_COLD constexpr Result<BatchBlockDescriptor> read_batch_block(
    const Planner& planner) noexcept {
  auto given = planner.descriptor<BatchBlockDescriptor>();
  if (planner.input_count() > 1) WINDROW_TRY(planner.read_integers(1, given.block));
  const Value& input = planner.input(0);
  const Index axes = given.block.size();
  if (const Index most = min_of<Index>(input.rank() - 1, 3); axes < 1 || axes > most)
    return Status{Error::CountMismatch, Subject::Block}.expecting(max_of<Index>(most, 1), axes);
  if (given.data_layout != DataLayout::NHWC)
    WINDROW_TRY(check_image(input, given.data_layout, axes == 1 ? 3 : 4));
  for (Index axis = 0; axis < axes; ++axis)
    if (given.block[axis] <= 0)
      return Status{Error::NotPositive, Subject::Block}.on_axis(axis).given(given.block[axis]);
  const Result<IndexList> amounts = read_amounts(planner, 2, given.amounts, axes);
  WINDROW_TRY(amounts);
  given.amounts = *amounts;
  return given;
}

/// Moves the blocks between `spread`, which is [N, H * bh, W * bw, ...], and `stacked`, which is
/// [bh * bw * N, H, W, ...]. `value` has one of the two shapes, and the result the other.
WINDROW_COLD constexpr Value move_blocks(Planner& planner, const Value& value,
                                         const IndexList& block, const Shape& spread,
                                         const Shape& stacked, bool to_batch) noexcept {
  const Index axes = block.size();
  Shape cut{spread[0]};  // [N, H, bh, W, bw, rest]
  Shape order;           // Takes that to [bh, bw, N, H, W, rest].
  for (Index axis = 0; axis < axes; ++axis) {
    cut.push_back(stacked[axis + 1]);
    cut.push_back(block[axis]);
    order.push_back(2 * axis + 2);
  }
  cut.push_back(size_between(value.shape(), axes + 1, value.rank()));
  order.push_back(0);
  for (Index axis = 0; axis <= axes; ++axis) order.push_back(2 * axis + 1);
  if (to_batch) return reshaped(planner, reshaped(planner, value, cut).transposed(order), stacked);

  Shape stacked_cut;
  Shape inverse = order;
  for (Index axis = 0; axis < order.rank(); ++axis) {
    stacked_cut.push_back(cut[order[axis]]);
    inverse[order[axis]] = axis;
  }
  return reshaped(planner, reshaped(planner, value, stacked_cut).transposed(inverse), spread);
}

}  // namespace detail

namespace ops {

/// SPACE_TO_BATCH_ND, and Arm NN's SpaceToBatchNd.
struct SpaceToBatch {
  using Descriptor = BatchBlockDescriptor;
  static constexpr Signature signature{.name = "SPACE_TO_BATCH_ND",
                                       .builtin = Builtin::SpaceToBatchNd,
                                       .layers = {ArmnnLayer::SpaceToBatchNd},
                                       .max_inputs = 3};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_batch_block(node);
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Result<Descriptor> given = read_batch_block(planner);
    WINDROW_TRY(given);
    Value image = in_order(planner.input(0), given->data_layout);
    IndexList amounts{0, 0};
    bool has_border = false;
    for (Index i = 0; i < given->amounts.size(); ++i) {
      amounts.push_back(given->amounts[i]);
      has_border = has_border || given->amounts[i] > 0;
    }
    if (has_border) {
      const Result<Value> zero = border_of(planner, image.type, image.quantization.zero_point);
      WINDROW_TRY(zero);
      image = padded(planner, image, amounts, *zero);
      WINDROW_TRY(planner.status());
    }
    Shape shape = image.shape();
    for (Index axis = 1; axis <= given->block.size(); ++axis) {
      const Index block = given->block[axis - 1];
      if (shape[axis] % block != 0)
        return Status{Error::NotDivisible, Subject::Input}.on_axis(axis).expecting(block,
                                                                                   shape[axis]);
      shape[axis] /= block;
      shape[0] = bounded_product(shape[0], block);
    }
    image = move_blocks(planner, image, given->block, image.shape(), shape, true);
    return set_moved_output(planner, in_order(image, given->data_layout, nhwc_to_nchw));
  }
};

/// BATCH_TO_SPACE_ND, and Arm NN's BatchToSpaceNd.
struct BatchToSpace {
  using Descriptor = BatchBlockDescriptor;
  static constexpr Signature signature{.name = "BATCH_TO_SPACE_ND",
                                       .builtin = Builtin::BatchToSpaceNd,
                                       .layers = {ArmnnLayer::BatchToSpaceNd},
                                       .max_inputs = 3};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_batch_block(node);
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Result<Descriptor> given = read_batch_block(planner);
    WINDROW_TRY(given);
    Value image = in_order(planner.input(0), given->data_layout);
    Shape shape = image.shape();
    Index area = 1;
    for (Index axis = 1; axis <= given->block.size(); ++axis) {
      area = bounded_product(area, given->block[axis - 1]);
      shape[axis] = bounded_product(shape[axis], given->block[axis - 1]);
    }
    if (shape[0] % area != 0)
      return Status{Error::NotDivisible, Subject::Input}.on_axis(0).expecting(area, shape[0]);
    shape[0] /= area;
    image = move_blocks(planner, image, given->block, shape, image.shape(), false);
    WINDROW_TRY(planner.status());
    for (Index axis = 1; axis <= given->block.size(); ++axis) {
      const Index before = given->amounts[2 * axis - 2];
      const std::int64_t crop = std::int64_t{before} + given->amounts[2 * axis - 1];
      if (crop > shape[axis])
        return Status{Error::OutOfRange, Subject::Padding}.on_axis(axis).expecting(shape[axis],
                                                                                   crop);
      image = along(image, axis, before, shape[axis] - static_cast<Index>(crop));
    }
    return set_moved_output(planner, in_order(image, given->data_layout, nhwc_to_nchw));
  }
};

}  // namespace ops
}  // namespace windrow
