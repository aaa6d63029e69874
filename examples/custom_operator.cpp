/// \file
/// An operator of the user's own, in a built graph and as a .tflite file's custom operator.
#include <iostream>
#include <windrow/host.hpp>

namespace {

namespace wr = windrow;

/// `signal - strength * noise`.
struct Denoise {
  struct Descriptor {
    float strength = 1;
  };
  static constexpr wr::Signature signature{.name = "AcmeDenoise", .min_inputs = 2};

  // In a file, the strength is an optional byte, in percent.
  static constexpr wr::Status parse(wr::NodeReader& node) {
    const auto bytes = node.custom_options();
    return node.store(Descriptor{bytes.size() == 1 ? static_cast<float>(bytes[0]) / 100 : 1});
  }

  // Check everything here: `run` cannot fail.
  static constexpr wr::Status prepare(wr::Planner& planner) {
    const wr::Value signal = planner.dense(planner.input(0));
    const wr::Value noise = planner.dense(planner.input(1));
    const wr::TensorInfo floats{wr::DataType::Float32, signal.shape()};
    if (signal.info() != floats || noise.info() != floats)
      return wr::Status{wr::Error::Unsupported, wr::Subject::Input};
    const wr::Value result = planner.allocate(floats);
    planner.emit(run, planner.descriptor<Descriptor>(), {&signal, &noise}, result,
                 {.units = result.size(), .cost_per_unit = 12});
    return planner.set_output(result);
  }

  static void run(const wr::Call& call) {
    const float strength = call.parameters<Descriptor>().strength;
    for (wr::Index i = call.begin; i < call.end; ++i)
      call.out<float>()[i] = call.in<float>(0)[i] - strength * call.in<float>(1)[i];
  }
};

constexpr auto halve_noise = [] {
  wr::GraphBuilder graph;
  const wr::LayerId signal = graph.input({wr::DataType::Float32, {35}});
  const wr::LayerId noise = graph.input({wr::DataType::Float32, {35}});
  graph.output(graph.layer<Denoise>({signal, noise}, {.strength = 0.5F}));
  return graph;
}();

const float noisy[35]{10};
const float hum[35]{4};

wr::Failure run_file(float (&clean)[35]) {
  const auto model =
      wr::OwnedModel::open("tests/fixtures/models/custom_operator.tflite", wr::operators<Denoise>);
  WINDROW_TRY(model);
  auto session = wr::Session::create(*model);
  WINDROW_TRY(session);
  WINDROW_TRY(session->set_input(0, noisy, sizeof noisy));
  WINDROW_TRY(session->set_input(1, hum, sizeof hum));
  WINDROW_TRY(session->set_output(0, clean, sizeof clean));
  return session->execute();
}

}  // namespace

int main() {
  float from_graph[35];
  wr::StaticModel<halve_noise, wr::StaticOptions{}, Denoise>{}(noisy, hum, from_graph);

  float from_file[35]{};
  const wr::Failure failure = run_file(from_file);
  std::cout << from_graph[0] << ' ' << from_file[0] << ' ' << failure.message() << '\n';
  return from_graph[0] == 8 && from_file[0] == 6 ? 0 : 1;
}
