// What real writers put in a file that the common cases never do, in files of a single node.
#include <doctest/doctest.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/flatbuffers/builder.hpp>
#include <windrow/ops/shape/pad.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using fb::Field;
using fb::Reference;
using Integers = std::vector<std::int32_t>;
using References = std::vector<Reference>;
using Steps = std::vector<std::int8_t>;

struct File {
  Blob memory = Blob(4096);
  fb::Builder builder{memory};

  Blob finish(Reference root, std::string_view identifier) {
    const auto bytes = builder.finish(root, identifier);
    REQUIRE_OK(bytes);
    return {bytes->begin(), bytes->end()};
  }
};

struct TfliteFile : File {
  Reference int16(float scale) {
    return builder.table(
        Field{0, builder.vector(Integers{2})}, Field{1, std::int8_t{7}},
        Field{4, builder.table(Field{2, builder.vector(std::vector<float>{scale})})});
  }

  /// The last tensor is the result, and the others are the inputs.
  Blob of(Reference code, const References& tensors, std::uint8_t tag = 0, Reference options = {},
          std::string_view identifier = "TFL3") {
    Integers indices;
    while (indices.size() + 1 < tensors.size()) indices.push_back(static_cast<int>(indices.size()));
    const Reference inputs = builder.vector(indices);
    const Reference outputs = builder.vector(Integers{static_cast<int>(indices.size())});
    const Reference node =
        builder.table(Field{1, inputs}, Field{2, outputs}, Field{3, tag}, Field{4, options});
    const Reference graph =
        builder.table(Field{0, builder.vector(tensors)}, Field{1, inputs}, Field{2, outputs},
                      Field{3, builder.vector(References{node})});
    return finish(builder.table(Field{0, 3}, Field{1, builder.vector(References{code})},
                                Field{2, builder.vector(References{graph})}),
                  identifier);
  }
};

struct ArmnnFile : File {
  References layers;

  Reference int8(const Integers& shape, float scale, std::int32_t offset = 0) {
    return builder.table(Field{0, builder.vector(shape)}, Field{1, std::int8_t{8}}, Field{2, scale},
                         Field{3, offset});
  }

  /// Adds a layer that reads the `inputs` layers before it.
  void add(ArmnnLayer kind, int inputs, Reference result, Reference descriptor = {},
           Reference weights = {}) {
    struct Connection {
      int layer;
      int slot;
    };
    const auto index = static_cast<int>(layers.size());
    References slots;
    for (int i = 0; i < inputs; ++i)
      slots.push_back(builder.table(Field{0, i}, Field{1, Connection{index - inputs + i, 0}}));
    const References results(kind == ArmnnLayer::Output ? 0 : 1, builder.table(Field{1, result}));
    Reference base = builder.table(Field{0, index}, Field{3, builder.vector(slots)},
                                   Field{4, builder.vector(results)});
    if (kind == ArmnnLayer::Input || kind == ArmnnLayer::Output)
      base = builder.table(Field{0, base}, Field{1, index});
    const Reference layer = builder.table(Field{0, base}, Field{1, descriptor}, Field{2, weights});
    layers.push_back(builder.table(Field{0, static_cast<std::uint8_t>(kind)}, Field{1, layer}));
  }

  /// What the last layer computes.
  Steps run(const std::vector<Blob>& inputs) {
    add(ArmnnLayer::Output, 1, {});
    const Blob file = finish(builder.table(Field{0, builder.vector(layers)}), "ARMN");
    const Loaded model{file};
    return values_in<std::int8_t>(Running{model}(inputs)[0]);
  }

  /// Windows two wide and one apart, over a row of three.
  void add_pool(bool average, int padding_right, Reference result) {
    add(ArmnnLayer::Input, 0, int8({1, 1, 3, 1}, 1, 1));
    add(ArmnnLayer::Pooling2d, 1, result,
        builder.table(Field{0, average}, Field{2, padding_right}, Field{5, 2}, Field{6, 1},
                      Field{7, 1}, Field{8, 1}));
  }
};

TEST_CASE("a model that cannot work with 1 for its dynamic axes waits to be resized") {
  const auto pool = [](bool dynamic, std::int8_t result_type) {
    TfliteFile file;
    fb::Builder& builder = file.builder;
    const Reference signature = dynamic ? builder.vector(Integers{1, 1, -1, 1}) : Reference{};
    return file.of(
        builder.table(Field{3, Builtin::MaxPool2D}),
        {builder.table(Field{0, builder.vector(Integers{1, 1, 1, 1})}, Field{7, signature}),
         builder.table(Field{1, result_type})},
        5, builder.table(Field{0, true}, Field{1, 1}, Field{2, 1}, Field{3, 2}, Field{4, 1}));
  };
  CHECK(Loaded{pool(false, 0)}.status().subject == Subject::Filter);
  CHECK(Loaded{pool(true, 9)}.status().error == Error::TypeMismatch);

  const Blob file = pool(true, 0);
  const Loaded model{file};
  Running run{model};
  CHECK(model->needs_input_values());
  CHECK(run->plan().subject == Subject::Filter);
  REQUIRE_OK(run->set_input_shape(0, {1, 1, 3, 1}));
  CHECK(run({blob_of<float>({4, 1, 2})})[0] == blob_of<float>({4, 2}));
}

TEST_CASE("an int16 ADD takes the power-of-two arithmetic only if it has a table of options") {
  const auto sum = [](bool has_options) {
    TfliteFile file;
    const Blob bytes =
        file.of(file.builder.table(), {file.int16(1), file.int16(0.5F), file.int16(1)},
                has_options ? 11 : 0, has_options ? file.builder.table() : Reference{});
    const Loaded model{bytes};
    return Running{model}({blob_of<std::int16_t>({3, -3}), blob_of<std::int16_t>({-1, 1})})[0];
  };
  CHECK(sum(true) == blob_of<std::int16_t>({2, -2}));   // The term's half is rounded.
  CHECK(sum(false) == blob_of<std::int16_t>({3, -3}));  // The sum's half is.
}

TEST_CASE("a signature can give one tensor several names") {
  const Blob file = fixture("two_names.tflite");
  const Loaded model{file};
  REQUIRE_OK(model);
  CHECK(model->output(0)->signature_name.view() == "logits");
  CHECK(model->output(1)->signature_name.view() == "scores");
  CHECK(model->output(1)->info.shape == Shape{1, 2, 2, 3});
}

TEST_CASE("operands that contradict their operator are refused") {
  TfliteFile file;
  fb::Builder& builder = file.builder;
  const auto code = [&](Builtin builtin) { return builder.table(Field{3, builtin}); };
  const Reference x = file.int16(1);
  const auto expect = [](const Blob& bytes, const std::string& cause) {
    const std::string message = Loaded{bytes}.message();
    CHECK_MESSAGE(contains(message, cause), message);
  };
  SUBCASE("MEAN") { expect(file.of(code(Builtin::Mean), {x, x}), "expected 2, got 1"); }
  SUBCASE("PACK") {
    expect(file.of(code(Builtin::Pack), {x, x, x}, 59, builder.table(Field{0, 3})),
           "expected 3, got 2");
  }
}

TEST_CASE("PAD takes its amounts as a pair for each axis") {
  const auto padded = [](const Shape& shape) {
    static constexpr std::int32_t amounts[]{1, 0, 0, 2, 1, 1};
    const TensorAccessor pairs{+amounts, BoundedLayout{shape}};
    GraphBuilder graph;
    const LayerId x = graph.input({DataType::Float32, {2, 3, 4}});
    graph.output(graph.layer<ops::Pad>({x, graph.constant(pairs)}, {}));
    return Loaded{graph}.status().error;
  };
  CHECK(padded({3, 2}) == Error::None);
  CHECK(padded({2, 3}) == Error::ExtentMismatch);
  CHECK(padded({6}) == Error::RankMismatch);
}

TEST_CASE("an Arm NN constant has the scale and the offset of its output slot") {
  ArmnnFile file;
  fb::Builder& builder = file.builder;
  const Reference bytes = builder.table(Field{0, builder.vector(Steps{4, -2})});
  file.add(ArmnnLayer::Input, 0, file.int8({2}, 1));
  file.add(ArmnnLayer::Constant, 0, file.int8({2}, 3, 1),
           builder.table(Field{0, file.int8({2}, 1)}, Field{1, std::uint8_t{1}}, Field{2, bytes}));
  file.add(ArmnnLayer::Addition, 2, file.int8({2}, 1));
  CHECK(file.run({blob_of(Steps{1, 1})}) == Steps{10, -8});
}

TEST_CASE("one of Circle's own operators is named from the wide code too") {
  TfliteFile file;
  const Blob bytes = file.of(file.builder.table(Field{0, std::int8_t{127}}, Field{3, -2}),
                             {file.int16(1), file.int16(1)}, 0, {}, "CIR0");
  CHECK(contains(Loaded{bytes}.message(), "INSTANCE_NORM"));
}

TEST_CASE("Arm NN 20.08 gives depthwise weights a scale for each output channel, all on axis 0") {
  const auto filtered = [](const Integers& shape, const Steps& pixel) {
    ArmnnFile file;
    fb::Builder& builder = file.builder;
    const Reference info = builder.table(Field{0, builder.vector(shape)}, Field{1, std::int8_t{9}},
                                         Field{4, builder.vector(std::vector<float>{1, 2, 3, 4})});
    const Reference weights =
        builder.table(Field{0, info}, Field{1, std::uint8_t{1}},
                      Field{2, builder.table(Field{0, builder.vector(Steps{1, 2, 3, 4})})});
    file.add(ArmnnLayer::Input, 0, file.int8({1, 1, 1, shape[1]}, 1));
    file.add(ArmnnLayer::DepthwiseConvolution2d, 1, file.int8({1, 1, 1, 4}, 1),
             builder.table(Field{4, 1}, Field{5, 1}, Field{9, std::int8_t{0}}), weights);
    return file.run({blob_of(pixel)});
  };
  CHECK(filtered({1, 4, 1, 1}, {1, 1, 1, -1}) == Steps{1, 4, 9, -16});
  CHECK(filtered({2, 2, 1, 1}, {1, -1}) == Steps{1, 6, -6, -16});
}

TEST_CASE("an Arm NN pool drops a last window that starts beyond the image") {
  ArmnnFile file;
  file.add_pool(false, 2, file.int8({1, 1, 3, 1}, 1, 1));
  CHECK(file.run({blob_of(Steps{5, -2, -7})}) == Steps{5, -2, -7});
}

TEST_CASE("an Arm NN layer may give its result another scale") {
  ArmnnFile file;
  fb::Builder& builder = file.builder;
  const auto add_inputs = [&] {
    file.add(ArmnnLayer::Input, 0, file.int8({2}, 1));
    file.add(ArmnnLayer::Input, 0, file.int8({2}, 2, 1));
  };
  const std::vector<Blob> inputs{blob_of(Steps{5, -3}), blob_of(Steps{2, 3})};
  SUBCASE("an average is rounded once") {
    file.add_pool(true, 0, file.int8({1, 1, 2, 1}, 0.125F, -10));
    CHECK(file.run({blob_of(Steps{1, 2, 5})}) == Steps{-6, 10});
  }
  SUBCASE("a maximum compares real values, also under a slice") {
    add_inputs();
    file.add(ArmnnLayer::Maximum, 2, file.int8({2}, 0.5F));
    const auto list = [&](std::int32_t value) { return builder.vector(Integers{value}); };
    file.add(ArmnnLayer::StridedSlice, 1, file.int8({2}, 0.5F),
             builder.table(Field{0, list(1)}, Field{1, list(-3)}, Field{2, list(-1)}));
    CHECK(file.run(inputs) == Steps{8, 10});
  }
  SUBCASE("a join converts each input") {
    add_inputs();
    file.add(ArmnnLayer::Stack, 2, file.int8({2, 2}, 1), builder.table());
    CHECK(file.run(inputs) == Steps{5, -3, 2, 4});
  }
}

}  // namespace
