#include "multiply_adds.hpp"

#include <windrow/ops/filter/depthwise_conv_2d.hpp>

namespace windrow::program {

double multiply_adds(const detail::Graph& graph, const detail::Node& node,
                     const std::function<Shape(std::int32_t)>& shape_of) {
  if (node.outputs == 0) return 0;
  const auto input = [&](Index slot) {
    const std::int32_t tensor =
        slot < node.inputs ? graph.edges[node.first_edge + slot] : detail::none;
    return tensor == detail::none ? Shape{0} : shape_of(tensor);
  };
  const auto size = [](const Shape& shape) { return static_cast<double>(shape.size()); };
  const auto per = [](double count, Index each) {
    return each > 0 ? count / static_cast<double>(each) : 0;
  };
  const auto last = [](const Shape& shape) {
    return shape.rank() > 0 ? shape[shape.rank() - 1] : 1;
  };
  const Shape result = shape_of(graph.outputs_of(node)[0]);
  const Shape weights = input(1);
  const double rows = per(size(result), last(result));

  switch (node.op->signature->builtin) {
    case Builtin::Conv2D: return size(result) * per(size(weights), weights[0]);
    case Builtin::DepthwiseConv2D: {
      using Descriptor = ops::DepthwiseConv2d::Descriptor;
      const auto options = detail::load<Descriptor>(graph.descriptors.data + node.descriptor);
      const Index filters = options.planar_weights != 0 ? weights[0] * weights[1] : weights[3];
      return size(result) * per(size(weights), filters);
    }
    case Builtin::FullyConnected: return rows * size(weights);
    case Builtin::TransposeConv: return per(size(input(2)), last(weights)) * size(weights);
    case Builtin::BatchMatmul: {
      // The depth is the extent of a left matrix that the result lacks.
      const Shape left = input(0);
      return size(result) * per(static_cast<double>(left[left.rank() - 2] * last(left)),
                                result[result.rank() - 2]);
    }
    case Builtin::Svdf: return rows * (size(weights) + size(input(2)));
    case Builtin::UnidirectionalSequenceLstm: {
      double gates = size(input(16));  // The projection.
      for (Index slot = 1; slot <= 8; ++slot) gates += size(input(slot));
      return rows * gates;
    }
    default: return 0;
  }
}

}  // namespace windrow::program
