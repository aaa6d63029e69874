/// \file
/// Saves a model of add, strided slice, reshape and constants as a .armnn file. What Arm NN would
/// misread is rewritten into layers that it reads rightly, or else refused.
#pragma once

#include <windrow/exec/lowering.hpp>
#include <windrow/exec/model.hpp>
#include <windrow/host/armnn_writer.hpp>
#include <windrow/host/file.hpp>
#include <windrow/ops/arithmetic/add.hpp>
#include <windrow/ops/shape/strided_slice.hpp>

namespace windrow {
namespace detail {

/// What a slice takes from each axis of `shape`. Slicing a layout whose only stride is that axis's
/// tells it, whatever the masks are.
inline std::vector<ArmnnWriter::Run> runs_of(const Shape& shape,
                                             const StridedSliceDescriptor& slice) {
  std::vector<ArmnnWriter::Run> runs;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    BoundedLayout probe;
    for (Index other = 0; other < shape.rank(); ++other)
      probe.push_back(shape[other], other == axis ? 1 : 0);
    const View view = *slice_layout(probe, slice);
    ArmnnWriter::Run& run = runs.emplace_back(ArmnnWriter::Run{view.offset, 1, 1});
    for (Index kept = 0; kept < view.layout.rank(); ++kept)
      if (view.layout.stride(kept) != 0)
        run = {view.offset, view.layout.extent(kept), view.layout.stride(kept)};
  }
  return runs;
}

class ArmnnLowering {
 public:
  ArmnnLowering(const ModelData& model, fb::Builder& builder)
      : model_{model},
        graph_{model.graph},
        writer_{builder},
        slots_(static_cast<std::size_t>(graph_.tensors.size)) {}

  Result<std::span<const Byte>, Failure> run() {
    if (model_.plan->pending) return refusal("shapes that depend on input values");
    WINDROW_TRY(mark_needed());
    for (const Port& port : graph_.inputs) {
      WINDROW_TRY(check_tensor(port.tensor));
      name_layers(port.signature_name.empty() ? port.name : port.signature_name);
      slot(port.tensor) = writer_.input(info(port.tensor));
    }
    for (std::int32_t tensor = 0; tensor < graph_.tensors.size; ++tensor)
      WINDROW_TRY(add_constant(tensor));
    for (const std::int32_t index : graph_.order) {
      const Node& node = graph_.nodes[index];
      if (node.outputs > 0 && is_needed(graph_.outputs_of(node).front()))
        WINDROW_TRY(add_node(node).in(place_of(node)));
    }
    for (const Port& port : graph_.outputs) {
      name_layers(port.signature_name.empty() ? port.name : port.signature_name);
      writer_.output(slot(port.tensor));
    }
    const auto file = writer_.finish();
    if (!file) return Failure{file.status()};
    return *file;
  }

 private:
  using Slot = ArmnnWriter::Slot;

  static constexpr Index highest_rank = 5;
  static constexpr Index highest_slice_rank = 4;

  static Failure refusal(const std::string& what) {
    return {Error::Unsupported, "cannot save " + what + " for Arm NN"};
  }

  static std::string place_of(const Node& node) {
    return "node " + std::to_string(node.number) + " (" + std::string{node.op->signature->name} +
           ")";
  }

  /// How many of the node's inputs hold data rather than bounds or a shape; 0 if it cannot be
  /// saved.
  static std::size_t data_inputs(const Node& node) {
    switch (node.op->signature->builtin) {
      case Builtin::Add: return 2;
      case Builtin::StridedSlice:
      case Builtin::Reshape:
      case Builtin::Squeeze:
      case Builtin::ExpandDims: return 1;
      default: return 0;
    }
  }

  Slot& slot(std::int32_t tensor) { return slots_[static_cast<std::size_t>(tensor)]; }
  [[nodiscard]] bool is_needed(std::int32_t tensor) const {
    return needed_[static_cast<std::size_t>(tensor)];
  }
  [[nodiscard]] TensorInfo info(std::int32_t tensor) const {
    return value_of(graph_, *model_.plan, tensor).info();
  }
  void name_layers(Name name) { writer_.name_layers(name.view()); }

  /// Finds the tensors whose data reaches an output. Arithmetic on shapes is not among them.
  Failure mark_needed() {
    needed_.resize(slots_.size());
    for (const Port& port : graph_.outputs) needed_[static_cast<std::size_t>(port.tensor)] = true;
    for (Index at = graph_.order.size; at-- > 0;) {
      const Node& node = graph_.nodes[graph_.order[at]];
      bool is_read = false;
      for (const std::int32_t tensor : graph_.outputs_of(node))
        is_read = is_read || is_needed(tensor);
      if (!is_read) continue;
      if (data_inputs(node) == 0)
        return refusal("operators other than add, strided slice and reshape").in(place_of(node));
      for (const std::int32_t tensor : graph_.inputs_of(node).first(data_inputs(node)))
        needed_[static_cast<std::size_t>(tensor)] = true;
    }
    return {};
  }

  Failure check_tensor(std::int32_t tensor) const {
    const TensorInfo held = info(tensor);
    std::string what;
    if (ArmnnWriter::type_code(held) < 0) {
      what = name_of(held.type);
      if (can_be_quantized(held.type))
        what += held.quantization.is_quantized() ? " with a zero point" : " without a scale";
    }
    if (held.shape.rank() > highest_rank) what = "a rank above 5";
    if (held.shape.size() == 0) what = "an empty tensor";
    if (held.bytes() > highest<std::int32_t>) what = "a tensor of over 2 GiB";
    return what.empty() ? Failure{} : refusal(what).in("tensor " + std::to_string(tensor));
  }

  Failure add_constant(std::int32_t index) {
    const StoredTensor& tensor = graph_.tensors[index];
    if (tensor.origin != Origin::Constant || !is_needed(index)) return {};
    WINDROW_TRY(check_tensor(index));
    name_layers(graph_.names[index]);
    slot(index) = writer_.constant(info(index), {tensor.data, info(index).bytes()});
    return {};
  }

  Failure add_node(const Node& node) {
    const std::int32_t output = graph_.outputs_of(node).front();
    WINDROW_TRY(check_tensor(output));
    name_layers(node.name.empty() ? graph_.names[output] : node.name);

    // A planner that only reads, for the node's descriptor and its constant operands.
    Plan plan = *model_.plan;
    PlanProgress progress;
    Status status;
    PlanWriter no_writer{graph_, plan, *model_.operators, {}, progress, status};
    std::vector<Value> operands(static_cast<std::size_t>(node.inputs) + 1);
    TensorInfo declared;
    const NodeContext context =
        open_node(graph_, plan, static_cast<std::int32_t>(&node - graph_.nodes.data),
                  operands.data(), &declared);
    const Planner planner{no_writer, context};

    const Builtin builtin = node.op->signature->builtin;
    Slot result = slot(context.tensors[0]);
    if (builtin == Builtin::Add)
      WINDROW_TRY(add(result, slot(context.tensors[1]), info(output),
                      planner.descriptor<AddDescriptor>().activation));
    else if (result.info.quantization != info(output).quantization)
      return refusal("a view with another scale than its input's");
    if (builtin == Builtin::StridedSlice) WINDROW_TRY(slice(result, planner));
    slot(output) = writer_.reshape(result, info(output).shape);
    return {};
  }

  /// Arm NN 20.08 adds only equal ranks, and fuses no activation.
  Failure add(Slot& sum, const Slot& other, const TensorInfo& result, Activation activation) {
    if (activation != Activation::None && result.type == DataType::Int32)
      return refusal("a fused activation on int32");
    const auto ranked = [&](const Slot& operand) {
      Shape shape;
      for (Index axis = operand.info.shape.rank() - result.shape.rank();
           shape.rank() < result.shape.rank(); ++axis)
        shape.push_back(axis < 0 ? 1 : operand.info.shape[axis]);
      return writer_.reshape(operand, shape);
    };
    const Slot first = ranked(sum);
    sum = writer_.addition(first, ranked(other), result);
    if (activation != Activation::None) sum = writer_.clamp(sum, activation);
    return {};
  }

  /// Arm NN ignores two of the masks and clamps differently, so it gets exact indices. The axes
  /// that the slice adds or drops are left to a reshape.
  Failure slice(Slot& part, const Planner& planner) {
    auto descriptor = planner.descriptor<StridedSliceDescriptor>();
    WINDROW_TRY(ops::StridedSlice::resolve(planner, descriptor));
    if (part.info.type == DataType::Int32 || part.info.type == DataType::Float16)
      return refusal(std::string{"a slice of "} + name_of(part.info.type));

    const Shape shape = planner.input(0).shape();
    std::vector<ArmnnWriter::Run> runs = runs_of(shape, descriptor);
    const DataLayout layout = descriptor.data_layout;
    if (shape.rank() > highest_slice_rank) {  // The two outer axes one by one, then the rest.
      const Index rest = shape.size() / shape[0];
      const ArmnnWriter::Run outer[]{runs[0], {0, rest, 1}};
      part = writer_.slice(writer_.reshape(part, {shape[0], rest}), outer, layout);
      const Index rows = runs[0].count;
      const ArmnnWriter::Run second[]{{0, rows, 1}, runs[1], {0, rest / shape[1], 1}};
      part =
          writer_.slice(writer_.reshape(part, {rows, shape[1], rest / shape[1]}), second, layout);
      runs[1] = {0, rows * runs[1].count, 1};
      runs.erase(runs.begin());
      part = writer_.reshape(part, {runs[0].count, shape[2], shape[3], shape[4]});
    }
    if (!runs.empty()) part = writer_.slice(part, runs, layout);
    return {};
  }

  const ModelData& model_;
  const Graph& graph_;
  ArmnnWriter writer_;
  std::vector<Slot> slots_;
  std::vector<bool> needed_;
};

}  // namespace detail

/// The bytes of a .armnn file that computes what `model` does. Binding ids are the inputs' and the
/// outputs' indices, and a scalar gets the shape [1].
inline Result<std::vector<Byte>, Failure> encode_armnn(const Model& model) {
  fb::Builder counter;
  const Failure verdict = detail::ArmnnLowering{model.internals(), counter}.run().status();
  if (verdict.error() != Error::TooSmall) return verdict;
  std::vector<Byte> file(static_cast<std::size_t>(counter.size()));
  fb::Builder builder{file};
  WINDROW_TRY(detail::ArmnnLowering{model.internals(), builder}.run());
  return file;
}

/// Writes what `encode_armnn` gives, as `write_file` does.
inline Failure save_armnn(const Model& model, const std::filesystem::path& path) {
  const auto file = encode_armnn(model);
  WINDROW_TRY(file);
  return write_file(path, *file);
}

}  // namespace windrow
