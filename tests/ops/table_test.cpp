// The table in docs/operators.md against the code: each row is made anew, from an operator's
// signature and from the types for which a graph of that one operator loads.
#include <doctest/doctest.h>

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>
#include <windrow/core/operator_names.hpp>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/owned_model.hpp>
#include <windrow/ops/all.hpp>

#include "support/one_layer.hpp"
#include "support/shell.hpp"

namespace {

using namespace windrow;
using test::add_layer;
using Builder = GraphBuilder<12, 1024>;

/// What an operator takes after its first input, which is `[1, 2, 2, 2]`.
enum class Second { None, Alike, Bytes, Matrix, Axis, Upsampled, Weights };

struct Node {
  Second second = Second::None;
  LayerOptions result{};
  Quantization (*fixed)(DataType) = nullptr;  ///< The result's, if the operator fixes it.
};

Quantization of_shares(DataType type) {
  return {type == DataType::Int16 ? 0x1p-15F : 0x1p-8F, type == DataType::Int8 ? -128 : 0};
}
Quantization of_logarithms(DataType type) { return {0x1p-4F, type == DataType::Int8 ? 127 : 255}; }
Quantization of_units(DataType type) { return {0x1p-7F, type == DataType::Int8 ? 0 : 128}; }

TensorInfo tensor_of(DataType type, const Shape& shape, std::int32_t zero_point) {
  const bool quantized =
      type == DataType::Int8 || type == DataType::UInt8 || type == DataType::Int16;
  return {type, shape,
          quantized ? Quantization{1.0F / 256, type == DataType::Int8 ? zero_point : 0}
                    : Quantization{}};
}

/// Whether a graph of one node, which `add_node` makes from its inputs, loads.
bool loads(DataType type, Second second, const auto& add_node) {
  Builder graph;
  const LayerId first =
      graph.input(tensor_of(type, {1, 2, 2, 2}, second == Second::None ? -128 : 0));
  const std::int32_t axis[] = {0};
  LayerId other;
  if (second == Second::Alike) other = graph.input(tensor_of(type, {1, 2, 2, 2}, 0));
  if (second == Second::Bytes)
    other = graph.input(tensor_of(type == DataType::Int16 ? DataType::Int8 : type, {2}, 0));
  const std::int32_t upsampled[] = {1, 3, 3, 1};
  if (second == Second::Upsampled) other = graph.constant(TensorAccessor{&upsampled[0], Shape{4}});
  if (second == Second::Weights)
    other =
        graph.input(tensor_of(type == DataType::Int16 ? DataType::Int8 : type, {1, 2, 2, 2}, 0));
  if (second == Second::Matrix) other = graph.input(tensor_of(type, {2, 2}, 0));
  if (second == Second::Axis) other = graph.constant(TensorAccessor{&axis[0], Shape{1}});
  graph.output(add_node(graph, first, other));
  return OwnedModel::load(graph, test::operators()).ok();
}

std::string cell(const std::string& text) { return text.empty() ? " |" : " " + text + " |"; }

void append(std::string& list, std::string_view item) {
  (list += list.empty() ? "" : ", ") += item;
}

std::string spellings(const Signature& signature) {
  std::string layers;
  for (const ArmnnLayer layer : signature.layers)
    if (layer != ArmnnLayer::None)
      append(layers, detail::name_of({Format::Armnn, static_cast<std::int32_t>(layer)}));
  const int code = static_cast<int>(signature.builtin);
  return cell(signature.builtin == Builtin::None ? "" : std::to_string(code)) + cell(layers);
}

template <typename Op>
std::string struct_name() {
  const std::string function = __PRETTY_FUNCTION__;
  const std::size_t end = function.find_first_of(";]", function.find("Op = "));
  const std::size_t begin = function.rfind(':', end) + 1;
  return function.substr(begin, end - begin);
}

template <typename Op, typename... Given>
std::string row(const Node& node = {}, const Given&... descriptor) {
  DataType type{};
  const auto add_node = [&](Builder& graph, LayerId first, LayerId other) {
    if (node.second == Second::Upsampled)
      return add_layer<Op>(graph, {other, first, first}, node.result, descriptor...);
    LayerOptions result = node.result;
    if (node.fixed != nullptr) result.quantization = node.fixed(type);
    if constexpr (detail::OneOf<Op, ops::Select, ops::SelectV2>) {
      result = {.type = type, .quantization = tensor_of(type, {}, 0).quantization};
      return add_layer<Op>(graph, {graph.input({DataType::Bool}), first, other}, result);
    }
    const LayerId layer = node.second == Second::None
                              ? add_layer<Op>(graph, {first}, result, descriptor...)
                              : add_layer<Op>(graph, {first, other}, result, descriptor...);
    if constexpr (std::is_same_v<Op, ops::TopkV2>) graph.next_result({.type = DataType::Int32});
    return layer;
  };
  std::string types;
  bool any = true;
  for (int code = 0; code <= static_cast<int>(DataType::Bool); ++code) {
    type = static_cast<DataType>(code);
    if (loads(type, node.second, add_node))
      append(types, name_of(type));
    else
      any = false;
  }
  return "|" + cell(std::string{Op::signature.name}) + cell("`" + struct_name<Op>() + "`") +
         spellings(Op::signature) + cell(any ? "any" : types);
}

/// An input or a result: of the type under test, unless it names one.
struct Operand {
  Shape shape{};
  std::optional<DataType> type{};
  std::vector<std::int32_t> values{};  ///< They make it a constant.
};

Operand list(const std::vector<std::int32_t>& values) {
  return {{std::ssize(values)}, DataType::Int32, values};
}

LayerId add_operand(Builder& graph, const Operand& operand, DataType tested) {
  const DataType type = operand.type.value_or(tested);
  if (operand.values.empty()) return graph.input(tensor_of(type, operand.shape, 0));
  return visit_element(type, [&]<typename T>(T) {
    T values[8]{};
    if constexpr (std::is_arithmetic_v<T>)
      for (std::size_t i = 0; i < operand.values.size(); ++i)
        values[i] = static_cast<T>(operand.values[i]);
    return graph.constant(TensorAccessor{&values[0], operand.shape});
  });
}

/// The row of an operator whose operands are all spelled out.
template <typename Op, std::size_t count, typename... Given>
std::string row_for(const Operand (&inputs)[count], const std::vector<Operand>& results = {{}},
                    const Given&... descriptor) {
  std::string types;
  bool any = true;
  for (int code = 0; code <= static_cast<int>(DataType::Complex64); ++code) {
    const auto type = static_cast<DataType>(code);
    Builder graph;
    const auto result = [&](std::size_t slot) {
      return LayerOptions{.type = results[slot].type.value_or(type)};
    };
    graph.output([&]<std::size_t... slot>(std::index_sequence<slot...>) {
      return add_layer<Op>(graph, {add_operand(graph, inputs[slot], type)...}, result(0),
                           descriptor...);
    }(std::make_index_sequence<count>{}));
    for (std::size_t slot = 1; slot < results.size(); ++slot) graph.next_result(result(slot));
    if (OwnedModel::load(graph, test::operators()).ok())
      append(types, name_of(type));
    else
      any = false;
  }
  return "|" + cell(std::string{Op::signature.name}) + cell("`" + struct_name<Op>() + "`") +
         spellings(Op::signature) + cell(any ? "any" : types);
}

std::vector<std::string> movement_and_signal_rows() {
  using enum DataType;
  const Operand image{{4, 2, 2, 4}};
  const Operand bins{{8}};
  const Operand same{};
  const Operand real{{}, Float32};
  const Operand count{{}, UInt32};
  const Operand indices{{1}, Int32};
  const Operand no_border{{4, 2}, Int32, std::vector(8, 0)};
  const Operand ones{{2}, Int16, {1, 1}};
  const Operand known{{1}, {}, {1}};
  const BatchBlockDescriptor blocks{{2, 2}, {0, 0, 0, 0}};
  return {row_for<ops::RankOf>({image}, {indices}),
          row_for<ops::Split>({image}, {same, same}),
          row_for<ops::SplitV>({image, list({1, 3})}, {same, same}),
          row_for<ops::Unpack>({image}, {same, same}, UnpackDescriptor{1}),
          row_for<ops::Reverse>({image, list({1})}),
          row_for<ops::Tile>({bins, list({2})}),
          row_for<ops::BroadcastTo>({bins, list({2, 8})}),
          row_for<ops::BroadcastArgs>({known, known}),
          row_for<ops::Fill>({list({2}), same}),
          row_for<ops::ZerosLike>({image}),
          row_for<ops::RangeOf>({known, known, known}),
          row_for<ops::PadV2>({image, no_border, same}),
          row_for<ops::MirrorPad>({image, no_border}),
          row_for<ops::SpaceToDepth>({image}),
          row_for<ops::DepthToSpace>({image}),
          row_for<ops::SpaceToBatch>({image}, {same}, blocks),
          row_for<ops::BatchToSpace>({image}, {same}, blocks),
          row_for<ops::Gather>({image, indices}),
          row_for<ops::GatherNd>({image, indices}),
          row_for<ops::EmbeddingLookup>({indices, image}),
          row_for<ops::OneHot>({indices, list({3}), same, same}),
          row_for<ops::DynamicUpdateSlice>({bins, bins, indices}),
          row_for<ops::ResizeBilinear>({image, list({3, 3})}),
          row_for<ops::ResizeNearest>({image, list({3, 3})}),
          row_for<ops::Rfft2d>({image, list({2, 4})}, {{{}, DataType::Complex64}}),
          row_for<ops::ComplexAbs>({image}, {real}),
          row_for<ops::Real>({image}, {real}),
          row_for<ops::Imag>({image}, {real}),
          row_for<ops::SignalWindow>({bins, bins}),
          row_for<ops::SignalFftAutoScale>({bins}, {same, indices}),
          row_for<ops::SignalRfft>({bins}, {same}, RfftDescriptor{8}),
          row_for<ops::SignalEnergy>({bins}, {count}),
          row_for<ops::SignalFilterBank>({bins, ones, ones, ones, ones, ones}, {{{}, UInt64}}),
          row_for<ops::SignalFilterBankSquareRoot>({bins, indices}, {count}),
          row_for<ops::SignalSpectralSubtraction>({bins}, {same, same}),
          row_for<ops::SignalPcan>({bins, bins, {{125}, Int16}}),
          row_for<ops::SignalFilterBankLog>({bins}, {ones}),
          row_for<ops::DetectionPostProcess>({{{1, 3, 4}}, {{1, 3, 1}}, {{3, 4}}},
                                             {real, real, real, real})};
}

/// The row of an operator that `add_node(graph, type)` uses in its own way.
template <typename Op>
std::string row_by(const auto& add_node) {
  std::string types;
  bool any = true;
  for (int code = 0; code <= static_cast<int>(DataType::Complex64); ++code) {
    Builder graph;
    add_node(graph, static_cast<DataType>(code));
    if (OwnedModel::load(graph, test::operators()).ok())
      append(types, name_of(static_cast<DataType>(code)));
    else
      any = false;
  }
  return "|" + cell(std::string{Op::signature.name}) + cell("`" + struct_name<Op>() + "`") +
         spellings(Op::signature) + cell(any ? "any" : types);
}

std::vector<std::string> state_rows() {
  using enum DataType;
  const auto variables = [](Builder& graph, DataType type) {
    const LayerId handle = graph.layer<ops::VarHandle>({}, {}, {.type = Resource});
    graph.layer<ops::AssignVariable>({handle, graph.input({type, {2}})});
    graph.output(graph.layer<ops::ReadVariable>({handle}, {.type = type}));
  };
  const auto bias = [](Builder& graph, DataType type) {
    return graph.input({type == Int8 ? Int32 : type == Int16 ? Int64 : type, {1}});
  };
  const auto lstm = [&](Builder& graph, DataType type) {
    const LayerId x = graph.input(tensor_of(type, {1, 1, 1}, 0));
    const LayerId w = graph.input(tensor_of(type == Int16 ? Int8 : type, {1, 1}, 0));
    const LayerId b = bias(graph, type);
    const LayerId h = graph.variable(tensor_of(type, {1}, 0));
    const LayerId c = graph.variable({type == Int8 ? Int16 : type, {1}, {0x1p-12F, 0}});
    graph.layer<ops::UnidirectionalSequenceLstm>(
        {x, w, w, w, w, w, w, w, w, {}, {}, {}, b, b, b, b, {}, {}, h, c});
  };
  const auto svdf = [](Builder& graph, DataType type) {
    const LayerId x = graph.input(tensor_of(type, {1, 1}, 0));
    graph.layer<ops::Svdf>({x, x, x, {}, graph.variable(tensor_of(type, {1}, 0))});
  };
  // A builder has no subgraphs. These move their operands by the copy that variables use.
  return {row_by<ops::VarHandle>(variables),
          row_by<ops::ReadVariable>(variables),
          row_by<ops::AssignVariable>(variables),
          row_by<ops::CallOnce>(variables),
          row_by<ops::If>(variables),
          row_by<ops::While>(variables),
          row_by<ops::UnidirectionalSequenceLstm>(lstm),
          row_by<ops::Svdf>(svdf)};
}

std::vector<std::string> rows_from_the_code() {
  const Node binary{Second::Alike};
  const Node comparison{Second::Alike, {.type = DataType::Bool}};
  const Node reduction{Second::Axis};
  const Node place{Second::Axis, {.type = DataType::Int32}};
  return {row<ops::Add>(binary),
          row<ops::Sub>(binary),
          row<ops::Mul>(binary),
          row<ops::Div>(binary),
          row<ops::FloorDiv>(binary),
          row<ops::FloorMod>(binary),
          row<ops::Pow>(binary),
          row<ops::SquaredDifference>(binary),
          row<ops::AddN>(binary),
          row<ops::Maximum>(binary),
          row<ops::Minimum>(binary),
          row<ops::Sqrt>(),
          row<ops::Rsqrt>(),
          row<ops::Square>(),
          row<ops::Abs>(),
          row<ops::Neg>(),
          row<ops::Sign>(),
          row<ops::Floor>(),
          row<ops::Ceil>(),
          row<ops::Round>(),
          row<ops::Exp>(),
          row<ops::Log>(),
          row<ops::Sin>(),
          row<ops::Cos>(),
          row<ops::Equal>(comparison),
          row<ops::NotEqual>(comparison),
          row<ops::Less>(comparison),
          row<ops::LessEqual>(comparison),
          row<ops::Greater>(comparison),
          row<ops::GreaterEqual>(comparison),
          row<ops::LogicalAnd>(binary),
          row<ops::LogicalOr>(binary),
          row<ops::LogicalNot>(),
          row<ops::Select>(binary),
          row<ops::SelectV2>(binary),
          row<ops::Cast>({.result = {.type = DataType::Float32}}),
          row<ops::Relu>(),
          row<ops::Relu6>(),
          row<ops::ReluN1To1>(),
          row<ops::Relu0To1>(),
          row<ops::BoundedRelu>(),
          row<ops::LeakyRelu>(),
          row<ops::Prelu>({Second::Bytes}),
          row<ops::Elu>(),
          row<ops::Gelu>(),
          row<ops::Logistic>(),
          row<ops::Tanh>(),
          row<ops::HardSwish>(),
          row<ops::Quantize>({.result = {.type = DataType::Int8, .quantization = {{1, 0}}}}),
          row<ops::Dequantize>({.result = {.type = DataType::Float32}}),
          row<ops::Conv2d>(binary),
          row<ops::DepthwiseConv2d>({Second::Weights}),
          row<ops::FullyConnected>({Second::Matrix}),
          row<ops::TransposeConv>({Second::Upsampled}),
          row<ops::BatchMatmul>(binary),
          row<ops::Densify>(),
          row<ops::AveragePool2d>(),
          row<ops::MaxPool2d>(),
          row<ops::L2Pool2d>(),
          row<ops::Mean>({Second::Axis}),
          row<ops::ReduceSum>(reduction),
          row<ops::ReduceProd>(reduction),
          row<ops::ReduceMax>(reduction),
          row<ops::ReduceMin>(reduction),
          row<ops::ReduceAny>(reduction),
          row<ops::ReduceAll>(reduction),
          row<ops::ArgMax>(place),
          row<ops::ArgMin>(place),
          row<ops::TopkV2>(reduction),
          row<ops::Cumsum>(reduction),
          row<ops::Softmax>({.fixed = of_shares}),
          row<ops::LogSoftmax>({.fixed = of_logarithms}),
          row<ops::L2Normalization>({.fixed = of_units}),
          row<ops::Concatenation>(binary),
          row<ops::Pack>(binary),
          row<ops::Pad>({}, PadDescriptor{{0, 0, 1, 1, 1, 1, 0, 0}}),
          row<ops::StridedSlice>(),
          row<ops::Slice>({}, SliceDescriptor{{0, 0, 0, 0}, {1, 1, 1, 1}}),
          row<ops::Reshape>({}, ReshapeDescriptor{{-1}}),
          row<ops::Transpose>({}, TransposeDescriptor{{3, 2, 1, 0}}),
          row<ops::Squeeze>(),
          row<ops::ExpandDims>({Second::Axis}),
          row<ops::ShapeOf>({.result = {.type = DataType::Int32}})};
}

std::vector<std::string> rows_from_the_manual() {
  std::istringstream page{test::slurp(WINDROW_FIXTURES "/../../docs/operators.md")};
  std::string line;
  while (std::getline(page, line) && !line.starts_with("|---")) continue;
  std::vector<std::string> rows;
  while (std::getline(page, line) && !line.empty()) rows.push_back(line);
  return rows;
}

TEST_CASE("the manual's table has every operator, with its codes and exactly its types") {
  const std::vector<std::string> written = rows_from_the_manual();
  std::vector<std::string> actual = rows_from_the_code();
  for (const std::string& line : movement_and_signal_rows()) actual.push_back(line);
  for (const std::string& line : state_rows()) actual.push_back(line);
  REQUIRE(written.size() == actual.size());
  for (std::size_t i = 0; i < actual.size(); ++i) CHECK(written[i] == actual[i]);

  for (const auto& record : test::operators().records) {
    const std::string start = "|" + cell(std::string{record.signature->name});
    CAPTURE(start);
    CHECK(std::ranges::count_if(
              written, [&](const std::string& line) { return line.starts_with(start); }) == 1);
  }
}

}  // namespace
