// The models, executions and host calls that release 0.1 promises, used as a program would use
// them. Every later release must compile and pass this file as it is; new API goes in a new file.
#include <doctest/doctest.h>

#include <sstream>
#include <vector>
#include <windrow/flatbuffers/builder.hpp>
#include <windrow/host.hpp>

#include "../examples/models/frame_mix_f32.hpp"
#include "support/operators.hpp"
#include "support/shell.hpp"

namespace {

namespace wr = windrow;
namespace ops = wr::ops;

/// Adds a constant to each element, through a table that is derived from the descriptor.
struct Offset {
  struct Descriptor {
    std::int32_t amount = 0;
  };
  static constexpr wr::Signature signature{.name = "Offset",
                                           .builtin = wr::Builtin::Custom,
                                           .layers = {wr::ArmnnLayer::None},
                                           .min_inputs = 1,
                                           .max_inputs = 2,
                                           .outputs = 1,
                                           .weights_slot = -1};

  static constexpr wr::Status parse(wr::NodeReader& node) {
    WINDROW_TRY(node.expect_inputs(1));
    return node.store(Descriptor{node.is_armnn()
                                     ? node.options().get<std::int32_t>(0)
                                     : static_cast<std::int32_t>(node.custom_options().size())});
  }

  template <wr::TypeSet set>
  static constexpr wr::Status prepare(wr::Planner& planner) {
    const wr::Value input = planner.dense(planner.input(0));
    if (!set.has(input.type) || input.info().type != planner.declared_output().type)
      return wr::Status{wr::Error::UnsupportedType}.given(input.type);
    const wr::Value table =
        planner.derive(fill, planner.descriptor<Descriptor>(), {&planner.input(1)}, 1, 1);
    const wr::Value output = planner.allocate(input.shape());
    planner.emit(wr::Routine{run}, 0, {&input, &table}, output,
                 wr::Work{.units = input.size(), .cost_per_unit = 8, .scratch_bytes = 0});
    return planner.set_output(output);
  }

  static constexpr void fill(const wr::Call& call) {
    call.output[0] = static_cast<wr::Byte>(call.copy_of_parameters<Descriptor>().amount);
  }

  static void run(const wr::Call& call) {
    for (wr::Index i = call.begin; i < call.end; ++i)
      call.out<float>()[i] = call.in<float>(0)[i] + static_cast<float>(*call.inputs[1]);
  }
};

constexpr auto offset_graph = [] {
  wr::GraphBuilder<8, 512> graph;
  const wr::LayerId x =
      graph.input(wr::TensorInfo{.type = wr::DataType::Float32, .shape = {2}}, "x");
  const wr::LayerId sum = graph.add(x, graph.constant(wr::Tensor<float, 2>{10, 20}),
                                    wr::AddDescriptor{.activation = wr::Activation::Relu},
                                    wr::LayerOptions{.name = "sum", .shape = wr::Shape{2}});
  const wr::LayerId last = graph.strided_slice(sum, {.begin = {1}, .end = {2}, .stride = {1}});
  const wr::LayerId scalar = graph.reshape(last, wr::ReshapeDescriptor{.target_shape = {}});
  graph.output(graph.layer<Offset>({scalar}, {.amount = 3}), "y");
  return graph;
}();

TEST_CASE("0.1: the loader and an execution") {
  static_assert(wr::ModelSource<wr::Chain> && wr::max_nodes >= 1'000'000);
  static_assert(wr::max_tensors >= 4'000'000 && wr::max_operands >= 8'000'000 &&
                wr::max_channel_scales >= 16'000'000);
  std::vector<std::byte> storage(20000), plan(20000), memory(20000), moved(20000);
  const wr::OperatorSet& set =
      wr::operators_for<wr::types<float>, ops::Add, ops::StridedSlice, ops::Reshape>;
  const wr::Result<wr::Model> model = wr::load_model(
      wr::FileIn<wr::Format::Tflite, wr::Format::Circle, wr::Format::Armnn>{frame_mix_f32_tflite},
      storage, set,
      wr::PlanOptions{.optimize = true, .repack_weights = false, .io_in_arena = false});
  REQUIRE(model.ok());
  CHECK((model->format() == wr::Format::Tflite && model->input_count() == 1 &&
         model->output_count() == 1));
  CHECK((model->arena_bytes() == 0 && model->plan_bytes() < model->storage_bytes()));
  CHECK(!model->needs_input_values());
  const wr::PortInfo port = *model->input(wr::PortId{0});
  CHECK((port.index == 0 && port.info.bytes() == 10240 && !port.name.empty()));
  CHECK(model->input(port.signature_name.view()).ok());

  auto run = wr::Execution::create(*model, wr::Memory{memory.data(), model->execution_bytes(2)});
  wr::Tensor<float, 64, 40> frames{1};
  wr::Tensor<float, 1280> mixed;
  int events = 0;
  auto count = [&](const wr::Event& event) {
    events += event.kind == wr::Event::Kind::StepEnd ? 1 : 0;
  };
  run->options() = wr::ExecutionOptions{
      .trace = true, .profile = false, .dump_minmax = false, .observer = wr::Observer{count}};
  run->set_scheduler(wr::Scheduler{});
  run->set_plan_storage(plan);
  CHECK((run->set_input(0, frames).ok() && run->set_output(0, mixed.data(), 5120).ok()));
  CHECK((run->execute().ok() && mixed.at(0) == 1 && events == 1));

  CHECK((run->set_input_shape(0, {1, 70, 40}).ok() && run->context().shape_updated));
  CHECK((run->set_input_type(0, wr::DataType::Float32).ok() &&
         run->set_output_type(0, wr::DataType::Float32).ok()));
  CHECK((run->set_input_layout(0, wr::DataLayout::NHWC).ok() &&
         run->set_output_layout(0, wr::DataLayout::NHWC).ok()));
  CHECK((run->plan().ok() && *run->memory_bytes() <= moved.size() && run->set_memory(moved).ok()));
  const wr::ExecutionContext& context = run->context();
  const wr::IoDescription& io = context.desc;
  const wr::PortDescription output = *run->output(0);
  CHECK((output.buffer == io.outputs[0].buffer && output.size == 5120 &&
         output.layout == wr::DataLayout::NHWC));
  CHECK((run->input(0)->info == io.inputs[0].info && run->model().input_count() == 1));
}

TEST_CASE("0.1: built graphs, static models and a user's operator") {
  using Compiled =
      wr::StaticModel<offset_graph, wr::StaticOptions{.repack_weights = true, .io_in_arena = false},
                      Offset>;
  static_assert(Compiled::input_count == 1 && Compiled::output_count == 1 &&
                Compiled::arena_bytes < 200);
  static_assert(Compiled::input_info<0>.shape[0] == 2 &&
                Compiled::output_info<0>.shape.rank() == 0);
  const float x[]{1, 2};
  float y = 0;
  Compiled{}(Compiled::Input<0>{x}, Compiled::Output<0>{&y});
  CHECK(y == 25);

  wr::StaticModel<frame_mix_f32_tflite, wr::StaticOptions{.io_in_arena = true}> in_arena{};
  in_arena.input<0>().at(0, 1, 0) = 4;
  in_arena();
  CHECK(in_arena.output<0>().at(0, 0) == 4);

  int found = 0;
  offset_graph.visit([&](const wr::Layer& layer) {
    if (!layer.parameters<ops::Add>()) return;
    found += layer.name() == "sum" && layer.operator_name() == "ADD" && layer.input_count() == 2 &&
             layer.input(0) != layer.id() && layer.info().type == wr::DataType::Float32;
  });
  CHECK(found == 1);
}

TEST_CASE("0.1: every operator, and how the builder spells it") {
  wr::GraphBuilder<40> graph;
  const wr::LayerId x = graph.input({wr::DataType::Float32, {1, 1, 1, 1}});
  const wr::LayerId matrix = graph.constant(wr::Tensor<float, 1, 1>{1});
  graph.layer<ops::Conv2d>({x, x}, wr::Conv2dDescriptor{});
  graph.layer<ops::DepthwiseConv2d>({x, x}, wr::Conv2dDescriptor{});
  graph.layer<ops::FullyConnected>({x, matrix},
                                   wr::FullyConnectedDescriptor{.keep_axes = 1, .outputs_last = 0});
  graph.layer<ops::MaxPool2d>({x}, wr::Pool2dDescriptor{});
  graph.layer<ops::AveragePool2d>({x}, wr::Pool2dDescriptor{});
  graph.layer<ops::Mean>({x}, wr::MeanDescriptor{.axes = {1}});
  graph.layer<ops::Softmax>({x}, wr::SoftmaxDescriptor{});
  graph.layer<ops::Sub>({x, x}, wr::AddDescriptor{.power_of_two_int16 = 0});
  graph.layer<ops::Mul>({x, x}, wr::ActivationDescriptor{.activation = wr::Activation::Relu});
  graph.layer<ops::Div>({x, x});
  graph.layer<ops::Maximum>({x, graph.layer<ops::Minimum>({x, x})});
  graph.layer<ops::Sqrt>({graph.layer<ops::Relu>({graph.layer<ops::Relu6>({x})})});
  graph.layer<ops::Logistic>({graph.layer<ops::HardSwish>({x})});
  graph.layer<ops::BoundedRelu>({x}, wr::BoundedReluDescriptor{.low = 0, .high = 1});
  graph.layer<ops::LeakyRelu>({x}, wr::LeakyReluDescriptor{.alpha = 0.5F});
  graph.layer<ops::Tanh>({x}, wr::TanhDescriptor{.outer = 1, .inner = 1});
  const wr::LayerId narrow = graph.layer<ops::Quantize>(
      {x}, {.type = wr::DataType::Int8, .quantization = wr::Quantization{1, 0}});
  graph.layer<ops::Dequantize>({narrow}, {.type = wr::DataType::Float32});
  graph.layer<ops::Concatenation>({x, x}, wr::ConcatenationDescriptor{.axis = -1});
  graph.layer<ops::Pack>({x, x});
  graph.layer<ops::Pad>({matrix},
                        wr::PadDescriptor{.amounts = {0, 1, 0, 1}, .value = 2, .has_value = 1});
  graph.layer<ops::Transpose>({matrix}, wr::TransposeDescriptor{.order = {1, 0}});
  graph.layer<ops::Slice>({matrix}, wr::SliceDescriptor{.begin = {0, 0}, .size = {1, -1}});
  graph.layer<ops::ExpandDims>({x, graph.constant(wr::Tensor<std::int32_t>{0})});
  graph.layer<ops::Squeeze>({x}, wr::SqueezeDescriptor{.axes = {0}});
  graph.output(graph.layer<ops::ShapeOf>({x}, {.type = wr::DataType::Int32}));
  CHECK(wr::OwnedModel::load(graph, wr::test::operators()).status().message() == "");

  const auto refused = wr::OwnedModel::load(graph, wr::operators<ops::Reshape>);
  CHECK(refused.status().error() == wr::Error::UnsupportedOperator);
  // Named and not run, which would compile every kernel once more.
  static_assert(std::is_same_v<decltype(wr::all_operators<Offset>), const wr::OperatorSet>);
  static_assert(requires { wr::open("model.tflite", wr::OpenOptions{}); });
  static_assert(requires(wr::Memory storage) { wr::load_model(frame_mix_f32_tflite, storage); });
}

TEST_CASE("0.1: files, sessions and recorders") {
  const wr::test::Scratch scratch;
  const std::span<const wr::Byte> files[]{frame_mix_f32_tflite};
  const wr::ChainPort ports[]{{.model = 0, .port = 0}};
  const wr::OpenOptions options{.optimize = true, .repack_weights = true, .max_bytes = 1 << 20};
  const auto chain = wr::OwnedModel::load(
      wr::Chain{
          .models = files, .edges = std::span<const wr::Edge>{}, .inputs = ports, .outputs = ports},
      wr::test::operators(), options);
  REQUIRE(wr::write_file(scratch / "m.tflite", frame_mix_f32_tflite).ok());
  const auto model = wr::OwnedModel::open(scratch / "m.tflite", wr::test::operators());
  CHECK((chain->format() == wr::Format::Built && chain->max_bytes() == 1 << 20));
  CHECK(wr::save_armnn(*model, scratch / "m.armnn").ok());
  CHECK(*wr::read_file(scratch / "m.armnn") == *wr::encode_armnn(*model));
  const wr::FileContent copies[]{{.path = scratch / "copy", .bytes = {1}}};
  CHECK(wr::write_files(copies).ok());
  const wr::Failure failure = wr::open_package(scratch / "none", wr::test::operators()).status();
  CHECK((!failure && failure.in("here").message().starts_with("here: ")));

  const wr::Tensor<float, 64, 40> frames{5};
  CHECK(
      wr::write_npy(scratch / "x.npy", wr::DataType::Float32, frames.shape(), frames.data()).ok());
  const wr::Array array = *wr::read_npy(scratch / "x.npy", wr::DataType::Float32);
  CHECK(
      wr::decode_npy(wr::encode_npy(array.type, array.shape, array.bytes.data()), array.type).ok());

  wr::ThreadPool pool{2};
  wr::TraceRecorder trace{wr::Clock{[] { return std::chrono::nanoseconds{1}; }}};
  wr::ProfileRecorder profile;
  wr::MinMaxRecorder ranges;
  auto all = [&](const wr::Event& event) { trace(event), profile(event), ranges(event); };
  auto session = wr::Session::create(*model);
  session->set_scheduler(pool);
  session->options() = {true, true, true, all};
  CHECK((session->set_input(0, frames).ok() && session->execute().ok()));
  CHECK(
      (!trace.json().empty() && !ranges.json().empty() && ranges.rows().begin()->second.high == 5));
  CHECK((profile.rows()[0].name == "ADD" && profile.rows()[0].calls == 1));

  std::ostringstream text;
  text << wr::Shape{2, 3} << wr::Status{};
  CHECK(text.str() == wr::to_string(wr::Shape{2, 3}) + wr::to_string(wr::Status{}));
}

TEST_CASE("0.1: FlatBuffers") {
  wr::Byte memory[256];
  wr::fb::Builder builder{memory};
  const std::int32_t numbers[]{7, 8};
  const wr::fb::Reference root = builder.table(
      wr::fb::Field{0, builder.vector(numbers)}, wr::fb::Field{1, builder.string("hay")},
      wr::fb::Field{2, std::uint8_t{1}}, wr::fb::Field{3, builder.table(wr::fb::Field{0, 2.5F})});
  wr::fb::Reader reader{*builder.finish(root, "TEST")};
  const wr::fb::Table table = reader.root();
  const wr::fb::Vector<std::int32_t> vector = table.vector<std::int32_t>(0);
  const wr::Name name = table.string(1);
  CHECK(
      (vector.size() == 2 && vector[1] == 8 && vector.bytes().size() == 8 && name.view() == "hay"));
  CHECK((table.member(2, 1).get<float>(0) == 2.5F && table.table(3) && !table.has(4)));
  CHECK((reader.has_identifier("TEST") && reader.ok() && !wr::fb::Reader::size_prefixed({}).ok()));
}

}  // namespace
