/// \file
/// Operators of the user's own that keep state, fuse with their neighbours, and fail on bad data.
#include <iostream>
#include <windrow/host.hpp>

namespace {

namespace wr = windrow;

/// An average of the input over the runs so far, in which old ones fade.
struct Smooth {
  struct Descriptor {
    float rate = 0.5F;

    constexpr float operator()(float old, float now) const { return old + rate * (now - old); }
  };
  static constexpr wr::Signature signature{.name = "AcmeSmooth"};

  static constexpr wr::Status prepare(wr::Planner& planner) {
    const wr::Value& now = planner.input(0);
    const wr::Value old = planner.state(now.info());
    const wr::Value next =
        planner.map(wr::pointwise(planner.descriptor<Descriptor>()), {&old, &now});
    planner.copy(next, old);
    return planner.set_output(next);
  }
};

/// Stops a run whose input has a negative element. It has no result.
struct ExpectPositive {
  static constexpr wr::Signature signature{.name = "AcmeExpectPositive", .outputs = 0};

  static constexpr wr::Status prepare(wr::Planner& planner) {
    const wr::Value input = planner.dense(planner.input(0));
    if (input.type != wr::DataType::Float32)
      return wr::Status{wr::Error::Unsupported, wr::Subject::Input};
    planner.add_step(run, input.size(), input, {}, {.can_fail = true});
    return {};
  }

  static void run(const wr::Call& call) {
    for (wr::Index i = 0; i < call.parameters<wr::Index>(); ++i)
      if (call.in<float>(0)[i] < 0)
        return call.fail(wr::Status{wr::Error::NotPositive, wr::Subject::Input});
  }
};

constexpr auto meter = [] {
  wr::GraphBuilder graph;
  const wr::LayerId level = graph.input({wr::DataType::Float32, {2}});
  graph.layer<ExpectPositive>({level}, {.name = "guard"});
  graph.output(graph.layer<Smooth>({level}));
  return graph;
}();

}  // namespace

int main() {
  wr::StaticModel<meter, wr::StaticOptions{}, Smooth, ExpectPositive> model;
  const float loud[]{8, 16};
  const float broken[]{8, -1};
  float shown[2];
  const bool ran = model(loud, shown).ok() && model(loud, shown).ok();
  const wr::Status refusal = model(broken, shown);
  std::cout << shown[0] << ' ' << shown[1] << '\n' << refusal << '\n';
  return ran && shown[0] == 6 && shown[1] == 12 && refusal.node_name == "guard" ? 0 : 1;
}
