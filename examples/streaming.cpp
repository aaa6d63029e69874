/// \file
/// A stream through a model that remembers: its state is saved, restored and reset.
#include <iostream>
#include <windrow/windrow.hpp>

namespace {

namespace wr = windrow;

/// The mean of the last four samples, written as a converter writes a streaming convolution.
constexpr auto moving_mean = [] {
  constexpr auto real = wr::DataType::Float32;
  wr::GraphBuilder graph;
  const wr::LayerId sample = graph.input({real, {1}});
  const wr::LayerId handle = graph.layer<wr::ops::VarHandle>({}, wr::VariableDescriptor{"past"},
                                                             {.type = wr::DataType::Resource});
  const wr::LayerId past =
      graph.layer<wr::ops::ReadVariable>({handle}, {.type = real, .shape = wr::Shape{3}});
  const wr::LayerId window = graph.layer<wr::ops::Concatenation>({past, sample});
  graph.layer<wr::ops::AssignVariable>({handle, graph.layer<wr::ops::Slice>({window}, {{1}, {3}})});
  constexpr float quarters[]{0.25F, 0.25F, 0.25F, 0.25F};
  const wr::LayerId weights = graph.constant(wr::TensorAccessor{&quarters[0], wr::Shape{1, 4}});
  graph.output(graph.layer<wr::ops::FullyConnected>({window, weights}));
  return graph;
}();

wr::StaticModel<moving_mean> model;

float feed(float value) {
  const float sample[]{value};
  float mean[1];
  model(sample, mean);
  return mean[0];
}

wr::Status run() {
  for (const float value : {4.0F, 8.0F, 12.0F}) std::cout << feed(value) << ' ';  // 1 3 6

  unsigned char saved[decltype(model)::saved_state_bytes];
  WINDROW_TRY(model.save_state(saved));
  model.reset();
  std::cout << feed(16) << ' ';  // 4
  WINDROW_TRY(model.restore_state(saved));
  std::cout << feed(16) << '\n';  // 10
  return {};
}

}  // namespace

int main() { return run().ok() && feed(20) == 14 ? 0 : 1; }
