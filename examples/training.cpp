/// \file
/// Fits `(w * x + b)^2` to four points. SQUARE has no gradient in the library, so it gets one here.
#include <iostream>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/failure.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/train.hpp>

namespace {

namespace wr = windrow;

struct SquareGradient {
  using Forward = wr::ops::Square;

  struct Slope {
    constexpr float operator()(float gradient, float x) const { return 2 * x * gradient; }
  };

  static constexpr wr::Status prepare(wr::Backward& node) {
    return node.pass_to(
        0, node.planner().map(wr::pointwise(Slope{}), {&node.gradient(), &node.input(0)}));
  }
};

constexpr auto parabola = [] {
  wr::GraphBuilder graph;
  const wr::LayerId line = graph.layer<wr::ops::FullyConnected>(
      {graph.input({wr::DataType::Float32, {1, 1}}), graph.constant(wr::Tensor<float, 1, 1>{1}),
       graph.constant(wr::Tensor<float, 1>{0})});
  graph.output(graph.layer<wr::ops::Square>({line}));
  return graph;
}();

constexpr auto& operators =
    wr::operators_for<wr::types<float>, wr::ops::FullyConnected, wr::ops::Square>;
constexpr auto& gradients = wr::gradients<wr::gradient::FullyConnected, SquareGradient>;

unsigned char storage[16384];
unsigned char memory[2048];

wr::Status fit(float (&prediction)[1]) {
  const wr::Training training{
      parabola,
      gradients,
      {.optimizer = wr::Optimizer::Adam, .learning_rate = 0.1F, .batch_size = 4}};
  const auto model = wr::load_model(training, storage, operators);
  WINDROW_TRY(model);
  auto trainer = wr::Trainer::create(*model, memory);  // It needs Trainer::memory_bytes(*model).
  WINDROW_TRY(trainer);

  const float inputs[]{0, 1, 2, 3};
  const float expected[]{1, 9, 25, 49};
  for (int step = 0; step < 300; ++step) {
    const wr::Result<float> loss = trainer->step(inputs, expected);
    WINDROW_TRY(loss);
    if (step % 100 == 0) std::cout << "loss " << *loss << '\n';
  }
  const float unseen[]{4};
  return trainer->predict(unseen, prediction);
}

}  // namespace

int main() {
  float prediction[1]{};
  const wr::Status status = fit(prediction);
  std::cout << to_string(status) << ": at 4 it gives " << prediction[0] << '\n';  // 81
  return prediction[0] > 80.9F && prediction[0] < 81.1F ? 0 : 1;
}
