/// \file
/// A graph written in code, compiled like a file, and walked by a visitor.
#include <iostream>
#include <windrow/windrow.hpp>

namespace {

namespace wr = windrow;

constexpr auto mirror_sum = [] {
  wr::GraphBuilder graph;
  const wr::LayerId x = graph.input({wr::DataType::Float32, {2, 3}}, "x");
  const wr::LayerId mirror =
      graph.strided_slice(x, {.begin = {0, -1}, .end = {2, 0}, .stride = {1, -1}, .end_mask = 0b10},
                          {.name = "mirror"});
  const wr::LayerId sum = graph.add(x, mirror, {wr::Activation::Relu}, {.name = "sum"});
  graph.output(graph.reshape(sum, {.target_shape = {-1}}), "flat");
  return graph;
}();

}  // namespace

int main() {
  mirror_sum.visit([](const wr::Layer& layer) {
    std::cout << layer.operator_name() << ' ' << layer.name().view();
    if (const auto slice = layer.parameters<wr::ops::StridedSlice>())
      std::cout << ", inner stride " << slice->stride[1];
    std::cout << '\n';
  });

  const float x[]{1, 2, 3, -4, 5, -6};
  float flat[6];
  wr::StaticModel<mirror_sum>{}(x, flat);
  return flat[0] == 4 && flat[3] == 0 && flat[4] == 10 ? 0 : 1;
}
