/// \file
/// BATCH_MATMUL: a fully connected layer for each matrix of a batch.
#pragma once

#include <windrow/ops/filter/convolution_step.hpp>

namespace windrow {

/// The options of BATCH_MATMUL.
struct BatchMatmulDescriptor {
  std::int32_t transposes_a = 0;  ///< Not 0 to swap the last two axes first.
  std::int32_t transposes_b = 0;
  /// Not 0 to give float rows a zero point, when they are quantised to meet int8 weights.
  std::int32_t asymmetric_inputs = 0;
};

namespace detail {

/// `matrices` as a batch of this shape, with the last two axes swapped if asked.
constexpr Value as_batch(const Value& matrices, const Shape& batch, bool swapped) noexcept {
  const Index last = matrices.rank() - 1;
  BoundedLayout layout;
  for (Index axis = 0; axis < batch.rank(); ++axis) {
    const Index own = axis - (batch.rank() - (last - 1));
    const bool repeats = own < 0 || matrices.extent(own) == 1;
    layout.push_back(batch[axis], repeats ? 0 : matrices.layout.stride(own));
  }
  for (const Index axis : {swapped ? last : last - 1, swapped ? last - 1 : last})
    layout.push_back(matrices.extent(axis), matrices.layout.stride(axis));
  return matrices.viewed(layout);
}

[[gnu::cold]] constexpr Status plan_batch_matmul(Planner& planner,
                                                 GeneralKernels kernels) noexcept {
  const auto options = planner.descriptor<BatchMatmulDescriptor>();
  const Value& a = planner.input(0);
  const Value& b = planner.input(1);
  for (const Index slot : {0, 1})
    if (const Index rank = planner.input(slot).rank(); rank < 2)
      return Status{Error::RankMismatch, Subject::Input}.in_slot(slot).expecting(2, rank);
  const auto batch_of = [](const Value& value) {
    return Shape{std::span{value.shape().begin(), value.shape().end() - 2}};
  };
  const Result<Shape> batch = broadcast_shapes(batch_of(a), batch_of(b));
  WINDROW_TRY(batch);

  // One matrix of weights takes all the rows at once.
  const bool is_shared = batch_of(b).size() == 1;
  GeneralFilter filter{
      .input = as_batch(a, *batch, options.transposes_a != 0),
      .weights = as_batch(b, is_shared ? batch_of(b) : *batch, options.transposes_b == 0),
      .bias = absent,
      .is_batch = true,
      .is_asymmetric = options.asymmetric_inputs != 0};
  const Index last = batch->rank() + 1;
  const Index depth = filter.input.extent(last);
  const Index filters = filter.weights.extent(filter.weights.rank() - 2);
  if (const Index other = filter.weights.extent(filter.weights.rank() - 1); other != depth)
    return Status{Error::ExtentMismatch, Subject::Input}.in_slot(1).expecting(depth, other);
  Shape shape = filter.input.shape();
  shape[last] = filters;
  for (const Shape& each : {shape, filter.input.shape(), filter.weights.shape()})
    WINDROW_TRY(each.check(4));

  filter.groups = is_shared ? 1 : batch->size();
  const FilterOptions numbers{.filters = filters,
                              .filter_axis = b.rank() - (options.transposes_b != 0 ? 2 : 1),
                              .is_product = true};
  WINDROW_TRY(FilterReader(planner, numbers, filter).read(kernels));
  const Index rows = shape[last - 1] * (is_shared ? batch->size() : 1);
  const Result<Value> output = add_general_filter(
      planner, filter, Convolution::pointwise(rows, depth, filters), 1, shape, kernels);
  return output ? planner.set_output(*output) : output.status();
}

}  // namespace detail

namespace ops {
inline namespace WINDROW_ISA {

/// BATCH_MATMUL, and Arm NN's BatchMatMul. Multiplies the last two axes, and broadcasts the others.
struct BatchMatmul {
  using Descriptor = BatchMatmulDescriptor;
  static constexpr Signature signature{.name = "BATCH_MATMUL",
                                       .builtin = Builtin::BatchMatmul,
                                       .layers = {ArmnnLayer::BatchMatMul},
                                       .min_inputs = 2,
                                       .weights_slot = 1};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::batch_matmul);
    const auto flag = [&](int slot) { return read_field<std::int8_t>(options, slot) != 0 ? 1 : 0; };
    if (!node.is_armnn()) {
      namespace slot = tflite::batch_matmul;
      return node.store(Descriptor{flag(slot::adj_x), flag(slot::adj_y), flag(slot::asymmetric)});
    }
    namespace slot = armnn::batch_matmul;
    // Arm NN's adjoint is the matrix of cofactors.
    if (flag(slot::adjoint_x) + flag(slot::adjoint_y) != 0)
      return Status{Error::Unsupported, Subject::Options};
    for (const int each : {slot::layout_x, slot::layout_y})
      if (const auto layout = read_field<std::int8_t>(options, each, 1); layout != 1 && layout != 3)
        return Status{Error::Unsupported, Subject::DataLayout}.given(layout);
    return node.store(Descriptor{flag(slot::transposes_x), flag(slot::transposes_y)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    return plan_batch_matmul(planner,
                             general_convolution_kernels<set | features::weight_zero_points>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
