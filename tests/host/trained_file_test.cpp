// A trained model as a file again.
#include <doctest/doctest.h>

#include <windrow/host/trained_file.hpp>

#include "support/training.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using namespace windrow::test::training;

/// Trains for a few steps, and checks that the saved file computes what the trainer does.
Blob train_and_save(const Blob& file, Index last_layers) {
  Random random{1};
  Learner learner{file, {.learning_rate = 0.2F, .last_layers = last_layers}};
  const Reals x = random_reals(random, learner->input_info().shape.size());
  const Reals y = random_reals(random, learner->output_info().shape.size());
  const Reals untrained = learner.predict(x);
  for (int step = 0; step < 3; ++step) REQUIRE_OK(learner->step(x, y));
  const auto saved = trained_file(file, learner.trainer);
  REQUIRE_OK(saved);

  const Loaded again{*saved};
  const Reals outputs = values_in<float>(Running{again}({blob_of(x)})[0]);
  const Reals wanted = learner.predict(x);
  CHECK(wanted != untrained);
  for (std::size_t i = 0; i < wanted.size(); ++i)
    CHECK(outputs[i] == doctest::Approx(wanted[i]).epsilon(1e-6));
  return *saved;
}

/// Two layers whose filters are two tensors with one buffer, which may follow the FlatBuffer.
Blob twins(bool is_outside) {
  using fb::Field;
  using Numbers = std::vector<std::int32_t>;
  constexpr std::uint64_t offset = 1024;
  const Blob weights = blob_of(Reals{0.5F, -1, 0.25F, 1});
  Blob file(offset);
  fb::Builder to{file};
  const auto tensor = [&](std::int32_t rows, std::uint32_t buffer) {
    return to.table(Field{0, to.vector(Numbers{rows, 2})}, Field{2, buffer});
  };
  const auto layer = [&](std::int32_t x) {
    return to.table(Field{1, to.vector(Numbers{x, x + 1})}, Field{2, to.vector(Numbers{x + 2})});
  };
  const auto list = [&](std::initializer_list<fb::Reference> tables) { return to.vector(tables); };
  const fb::Reference graph = to.table(
      Field{0, list({tensor(1, 0), tensor(2, 1), tensor(1, 0), tensor(2, 1), tensor(1, 0)})},
      Field{1, to.vector(Numbers{0})}, Field{2, to.vector(Numbers{4})},
      Field{3, list({layer(0), layer(2)})});
  const fb::Reference buffer = is_outside ? to.table(Field{1, offset}, Field{2, std::uint64_t{16}})
                                          : to.table(Field{0, to.raw_vector(weights, 1)});
  REQUIRE_OK(
      to.finish(to.table(Field{0, 3}, Field{1, list({to.table(Field{3, Builtin::FullyConnected})})},
                         Field{2, list({graph})}, Field{4, list({to.table(), buffer})}),
                "TFL3"));
  file.insert(file.end(), weights.begin(), weights.end());
  return file;
}

TEST_CASE("weights that nothing shares are replaced where they lie") {
  const Blob file = fixture("shared_biases.tflite");
  const Blob saved = train_and_save(file, 1);
  REQUIRE(saved.size() == file.size());
  std::size_t changed = 0;
  for (std::size_t at = 0; at < file.size(); ++at) changed += saved[at] != file[at] ? 1 : 0;
  CHECK(changed <= (9 * 6 + 9) * sizeof(float));
}

TEST_CASE("biases that the converter merged are parted, from each other and from frozen layers") {
  const Blob file = fixture("shared_biases.tflite");
  for (const Index layers : {2, 3, 4}) {
    const Blob saved = train_and_save(file, layers);
    CHECK(saved.size() > file.size());
    CHECK(SignatureList{saved}[0].name == "serving_default");
    CHECK(
        Loaded { saved } -> internals().graph.has_dynamic_axes ==
        Loaded { file } -> internals().graph.has_dynamic_axes);
    CHECK(train_and_save(saved, layers).size() == saved.size());
  }
}

TEST_CASE("tensors that share a buffer are parted, wherever it lies") {
  for (const bool is_outside : {false, true})
    for (const Index layers : {1, 2}) train_and_save(twins(is_outside), layers);
}

TEST_CASE("another file, and weights that are not finite, are refused") {
  const Blob file = fixture("shared_biases.tflite");
  Learner learner{file};
  for (const Blob& other : {twins(false), Blob{}, train_and_save(file, 0)})
    CHECK(trained_file(other, learner.trainer).status().error() == Error::OtherModel);
  learner->parameters().back() = std::numeric_limits<float>::infinity();
  CHECK(trained_file(file, learner.trainer).status().message() == "weights: is not finite");
}

}  // namespace
