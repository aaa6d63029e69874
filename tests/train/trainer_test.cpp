// The trainer's calls, its optimisers, its checkpoints and its refusals.
#include <doctest/doctest.h>

#include <cmath>
#include <windrow/exec/chain.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/train.hpp>

#include "support/training.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using namespace windrow::test::training;

/// Three layers, from 3 inputs to 2 outputs. With `by_sample`, a RESHAPE fixes the batch of 1.
struct Stack : Network {
  explicit Stack(Random& source, bool by_sample = false) : Network{source} {
    LayerId x = dense(input({DataType::Float32, {1, 3}}), 3, 5, Activation::Relu);
    if (by_sample) x = reshape(x, {{1, 5}});
    output(dense(dense(x, 5, 4), 4, 2));
  }
};

void check_close(const Reals& got, const Reals& wanted) {
  REQUIRE(got.size() == wanted.size());
  for (std::size_t i = 0; i < got.size(); ++i)
    CHECK(got[i] == doctest::Approx(wanted[i]).epsilon(2e-5));
}

template <typename Source>
void check_refused(const Source& source, const TrainingOptions& options, const std::string& cause) {
  const std::string message = load_training(source, options).message();
  CHECK_MESSAGE(contains(message, cause), "wanted '", cause, "' in '", message, "'");
}

TEST_CASE("the optimisers follow Keras's rules, also as the learning rate changes") {
  for (const TrainingOptions& options :
       {TrainingOptions{}, TrainingOptions{.momentum = 0.8F},
        TrainingOptions{.optimizer = Optimizer::Adam},
        TrainingOptions{
            .optimizer = Optimizer::Adam, .beta_1 = 0.5F, .beta_2 = 0.7F, .epsilon = 0.1F}}) {
    Random random{1};
    Network line{random};
    line.output(line.layer<ops::FullyConnected>(
        {line.input({DataType::Float32, {1, 1}}), line.weights({1, 1})}));
    Learner learner{line, options};
    double w = learner.parameters()[0], m = 0, v = 0;
    for (int t = 1; t <= 40; ++t) {
      const Reals x = random_reals(random, 1), y = random_reals(random, 1);
      const float rate = t < 20 ? 0.2F : 0.05F;
      REQUIRE_OK(learner->set_learning_rate(rate));
      REQUIRE_OK(learner->step(x, y));
      const double g = 2 * (w * x[0] - y[0]) * x[0];
      const double first = options.beta_1, second = options.beta_2;
      if (options.optimizer == Optimizer::Sgd) {
        w += m = options.momentum * m - rate * g;
      } else {
        m = first * m + (1 - first) * g;
        v = second * v + (1 - second) * g * g;
        w -= rate * std::sqrt(1 - std::pow(second, t)) / (1 - std::pow(first, t)) * m /
             (std::sqrt(v) + options.epsilon);
      }
      REQUIRE(learner.parameters()[0] == doctest::Approx(w).epsilon(1e-5));
    }
    CHECK(learner->steps() == 40);
  }
}

TEST_CASE("a batch teaches the same, whether its samples go through together or in turn") {
  for (const Index batch : {2, 7, 65, 150}) {
    Random first{2}, second{2};
    const Stack together{first}, in_turn{second, true};
    const TrainingOptions options{.learning_rate = 0.1F, .batch_size = batch};
    Learner a{together, options}, b{in_turn, options};
    for (const Index samples : {batch, Index{1}, batch - 1}) {
      const Reals x = random_reals(first, 3 * samples), y = random_reals(first, 2 * samples);
      CHECK(*a->step(x, y) == doctest::Approx(*b->step(x, y)));
      check_close(a.parameters(), b.parameters());
    }
  }
}

TEST_CASE("summing the losses of a batch multiplies the loss and the step by its size") {
  Random random{3};
  const Stack network{random};
  Learner sum{network, {.learning_rate = 0.01F, .batch_size = 4, .sums_losses = true}};
  Learner mean{network, {.learning_rate = 0.04F, .batch_size = 4}};
  const Reals x = random_reals(random, 12), y = random_reals(random, 8);
  CHECK(*sum->step(x, y) == doctest::Approx(4 * *mean->step(x, y)));
  check_close(sum.parameters(), mean.parameters());
}

TEST_CASE("validating gives the loss of a step and learns nothing, and a reset forgets") {
  Random random{4};
  const Stack network{random};
  Learner learner{network, {.optimizer = Optimizer::Adam, .batch_size = 2}};
  const Reals x = random_reals(random, 6), y = random_reals(random, 4),
              start = learner.parameters();
  const float loss = *learner->validate(x, y);
  CHECK(learner.parameters() == start);
  CHECK(*learner->step(x, y) == loss);
  const Reals learnt = learner.parameters();
  CHECK(*learner->validate(x, y) < loss);
  learner->reset();
  CHECK(learner.parameters() == start);
  REQUIRE_OK(learner->step(x, y));
  CHECK(learner.parameters() == learnt);
}

TEST_CASE("only the chosen layers have parameters") {
  Random random{5};
  const Stack network{random};
  const std::int32_t nodes[]{0, 2};
  CHECK(Learner{network}.parameters().size() == 20 + 24 + 10);
  CHECK(Learner{network, {.last_layers = 2}}.parameters().size() == 24 + 10);
  CHECK(Learner{network, {.last_layers = 9}}.parameters().size() == 20 + 24 + 10);
  const Blob file = fixture("stored_settings.circle");  // From 11 values to 8, 11 and 9.
  CHECK(Learner{file, {.nodes = nodes}}.parameters().size() == 12 * 8 + 12 * 9);
}

TEST_CASE("a window's gradient goes to its first maximum, and a clamp passes none at its bound") {
  GraphBuilder graph;
  const LayerId four =
      graph.layer<ops::FullyConnected>({graph.input({DataType::Float32, {1, 1}}),
                                        graph.constant(Tensor<float, 6, 1>{1, 2, 2, 0, 6, 6})});
  const LayerId pooled = graph.layer<ops::MaxPool2d>({graph.reshape(four, {{1, 1, 6, 1}})},
                                                     Pool2dDescriptor{{1, 3}, {}, {1, 3}});
  graph.output(graph.layer<ops::Relu6>({pooled}));
  Learner learner{graph, {.learning_rate = 0.25F}};
  REQUIRE_OK(learner->step(Reals{1}, Reals{0, 0}));
  CHECK(learner.parameters() == Reals{1, 1.5F, 2, 0, 6, 6});
}

TEST_CASE("a step that is refused changes nothing") {
  for (const bool by_sample : {false, true}) {
    Random random{6};
    const Stack network{random, by_sample};
    Learner learner{network, {.batch_size = 2}}, untroubled{network, {.batch_size = 2}};
    const Reals x = random_reals(random, 6), y = random_reals(random, 4);
    const auto message = [&](Samples inputs, Samples expected) {
      return to_string(learner->step(inputs, expected).status());
    };
    CHECK(message(x, Reals{0, 0, 0, 1e30F}) == "loss: is not finite");
    CHECK(message(x, Reals(2)) == "expected values: wrong count: expected 2, got 1");
    CHECK(message(Reals(9), Reals(6)) == "batch size: too large: the limit is 2, got 3");
    CHECK(contains(message(Reals(5), y), "input: the extent does not divide"));
    CHECK(contains(message(std::vector<std::int8_t>(6), y), "expected float32, got int8"));
    CHECK(message(Reals{}, Reals{}) == "input: is missing");
    REQUIRE_OK(learner->step(x, y));
    REQUIRE_OK(untroubled->step(x, y));
    CHECK(learner.parameters() == untroubled.parameters());
    CHECK(learner->steps() == 1);
  }
}

TEST_CASE("what cannot be trained is refused, with its cause") {
  Random random{7};
  const Stack stack{random};
  const std::int32_t beyond[]{3};
  check_refused(stack, {.batch_size = 0}, "batch size: must be positive");
  check_refused(stack, {.learning_rate = NAN}, "optimiser's setting: out of range");
  check_refused(stack, {.nodes = beyond}, "trained layer: out of range");
  const Blob bytes = example_model("waveforms_tunable.tflite");
  check_refused(bytes, {.last_layers = 2},
                "node 3 (CONV_2D): trained layer: wrong element type: expected float32, got int8");
  const std::span<const Byte> models[]{bytes};
  const Chain chain{models};
  check_refused(chain, {.last_layers = 1}, "format");

  const auto refuses = [&](const std::string& cause, const Shape& shape, const auto& build) {
    Network network{random};
    network.output(build(network, network.input({DataType::Float32, shape})));
    check_refused(network, {}, cause);
  };
  refuses("(EXP): has no gradient", {1, 2},
          [](Network& n, LayerId x) { return n.layer<ops::Exp>({n.dense(x, 2, 2)}); });
  refuses("(PAD): input: has no gradient", {1, 2}, [](Network& n, LayerId x) {
    return n.layer<ops::Pad>(
        {x, n.constant(Tensor<std::int32_t, 2, 2>{0, 0, 1, 1}), n.dense(x, 2, 1)});
  });
  refuses("weights: must be known", {1, 2}, [](Network& n, LayerId x) {
    return n.layer<ops::FullyConnected>({x, x});
  });
  refuses("trained layer: is missing", {1, 2}, [](Network& n, LayerId x) { return n.add(x, x); });
  refuses("input, axis 0", {2, 2}, [](Network& n, LayerId x) { return n.dense(x, 2, 2); });
  refuses("output, axis 0", {1, 4}, [](Network& n, LayerId x) { return n.dense(x, 2, 2); });
  refuses("input: wrong count", {1, 2}, [](Network& n, LayerId x) {
    return n.add(n.dense(x, 2, 2), n.input({DataType::Float32, {1}}));
  });
  refuses("tensor index: out of range", {1, 2}, [](Network& n, LayerId x) {
    return n.layer<ops::FullyConnected>({x, LayerId{99}});
  });

  const Loaded loaded = load_training(stack);
  Blob memory(Trainer::memory_bytes(*loaded.model) - 1);
  CHECK(Trainer::create(*loaded.model, memory).status().error == Error::TooSmall);
  CHECK(Trainer::create(*Loaded{stack}.model, memory).status().error == Error::Missing);
}

TEST_CASE("a checkpoint carries on exactly, and only where it belongs") {
  Random random{8};
  const Stack network{random}, other{random};
  const TrainingOptions options{.optimizer = Optimizer::Adam, .learning_rate = 0.1F};
  Learner learner{network, options}, successor{network, options};
  const Reals x = random_reals(random, 3), y = random_reals(random, 2);
  for (int step = 0; step < 3; ++step) REQUIRE_OK(learner->step(x, y));
  Blob saved(learner->checkpoint_bytes());
  CHECK(learner->save_checkpoint({saved.data(), saved.size() - 1}).error == Error::TooSmall);
  REQUIRE_OK(learner->save_checkpoint(saved));

  for (std::size_t at = 0; at < saved.size(); ++at) {
    Blob damaged = saved;
    damaged[at] ^= 0x10;
    REQUIRE(!successor->restore_checkpoint(damaged));
    REQUIRE(!successor->restore_checkpoint(std::span{saved}.first(at)));
  }
  Blob later = saved;
  later[4] = 2;
  CHECK(successor->restore_checkpoint(later).subject == Subject::CheckpointVersion);
  CHECK(Learner { other, options } -> restore_checkpoint(saved).error == Error::OtherModel);
  CHECK(Learner { network } -> restore_checkpoint(saved).error == Error::OtherTraining);

  REQUIRE_OK(successor->restore_checkpoint(saved));
  REQUIRE_OK(successor->step(x, y));
  REQUIRE_OK(learner->step(x, y));
  CHECK(successor.parameters() == learner.parameters());
}

TEST_CASE("the checkpoints of version 1 keep loading") {
  const Blob file = fixture("shared_biases.tflite");
  Learner learner{file, {.optimizer = Optimizer::Adam, .last_layers = 2}};
  REQUIRE_OK(learner->restore_checkpoint(fixture("shared_biases.checkpoint")));
  CHECK(learner->steps() == 9);
}

constexpr auto built = [] {
  GraphBuilder graph;
  const LayerId image = graph.input({DataType::Float32, {1, 2, 2, 1}});
  const LayerId maps = graph.layer<ops::Conv2d>(
      {image, graph.constant(Tensor<float, 2, 1, 2, 1>{0.5F, -0.25F, 1, 0.75F})},
      Conv2dDescriptor{.padding = Padding::same(), .activation = Activation::Relu});
  const LayerId means = graph.layer<ops::Mean>({maps}, {{1, 2}});
  graph.output(
      graph.layer<ops::FullyConnected>({means, graph.constant(Tensor<float, 2, 2>{1, 2, -1, 0.5F}),
                                        graph.constant(Tensor<float, 2>{0, 1})}));
  return graph;
}();

constexpr TrainingOptions built_options{
    .loss = Loss::CrossEntropy, .learning_rate = 0.1F, .momentum = 0.5F, .batch_size = 2};
constexpr Training built_training{built, all_gradients<>, built_options};

TEST_CASE("a static trainer learns as a loaded one does, and they exchange checkpoints") {
  StaticTrainer<built_training> compiled;
  Learner loaded{built, built_options};
  const float x[2][4]{{1, 2, -1, 0.5F}, {0, -2, 3, 1}};
  const Tensor<float, 2, 2> y{1, 0, 0.25F, 0.75F};
  static_assert(!std::is_convertible_v<TensorAccessor<float>, Samples>, "it may be strided");
  const auto step_both = [&] {
    CHECK(*compiled.step(x, y) == doctest::Approx(*loaded->step(x, y)));
    check_close({compiled.parameters().begin(), compiled.parameters().end()}, loaded.parameters());
  };
  step_both();
  step_both();

  Byte saved[decltype(compiled)::checkpoint_bytes()];
  REQUIRE_OK(compiled.save_checkpoint(saved));
  loaded->reset();
  REQUIRE_OK(loaded->restore_checkpoint(saved));
  step_both();
}

}  // namespace
