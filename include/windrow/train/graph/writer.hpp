/// \file
/// Turns a model's graph into the graph that trains it. The model's nodes stay, with parameters in
/// place of their constants. The loss follows, then a node for each on the way back, then the
/// update.
#pragma once

#include <windrow/graph/graph_writer.hpp>
#include <windrow/train/graph/feeding.hpp>
#include <windrow/train/graph/records.hpp>
#include <windrow/train/graph/survey.hpp>

namespace windrow::detail::train {

constexpr Status check_options(const TrainingOptions& options) noexcept {
  constexpr Index most_samples = highest<std::int32_t>;
  constexpr float below_one = 1 - 0x1p-24F;
  if (options.batch_size < 1)
    return Status{Error::NotPositive, Subject::BatchSize}.given(options.batch_size);
  if (options.batch_size > most_samples)
    return Status{Error::TooLarge, Subject::BatchSize}.expecting(most_samples, options.batch_size);
  if (options.last_layers < 0)
    return Status{Error::OutOfRange, Subject::TrainedLayer}.given(options.last_layers);
  const bool are_sound =
      is_between(options.learning_rate, 0, highest<float>) && is_between(options.momentum, 0, 1) &&
      is_between(options.beta_1, 0, below_one) && is_between(options.beta_2, 0, below_one) &&
      is_between(options.epsilon, 0x1p-126F, highest<float>);
  return are_sound ? Status{} : Status{Error::OutOfRange, Subject::Optimizer};
}

class TrainingWriter {
 public:
  constexpr TrainingWriter(GraphWriter& writer, const GradientSet& gradients,
                           const TrainingOptions& options) noexcept
      : writer_{writer}, graph_{writer.graph()}, gradients_{gradients}, options_{options} {}

  /// Once the model has been read.
  constexpr void write() noexcept {
    if (!writer_.once(Turns::budget) || !writer_.ok() || writer_.has_unsupported()) return;
    if (writer_.counting()) return count();
    if (!is_well_formed(graph_)) return;
    if (const Status status = rewrite(); !status) writer_.fail(status);
  }

 private:
  /// What a note's `key` says of its tensor.
  enum Mark : std::int64_t { Read = 1, Varies = 2 };

  template <typename Descriptor>
  constexpr void add_node(const Operator& op, std::initializer_list<std::int32_t> inputs,
                          std::int32_t output, const Descriptor& descriptor) noexcept {
    writer_.begin_node(op, none);
    for (const std::int32_t input : inputs) writer_.add_input(input);
    if (output != none) writer_.add_output(output);
    writer_.add_descriptor(bytes_of(descriptor).bytes);
    writer_.end_node();
  }

  /// Nothing can be read back yet, so this is the most that any model of this size needs.
  constexpr void count() noexcept {
    const Index layers = options_.last_layers > 0 ? options_.last_layers : max_trained_layers;
    const Index parameters = 2 * min_of(layers, model_nodes_);
    const Index tensors = graph_.tensors.size + parameters + 3;
    graph_.lookup.claim(model_nodes_ + parameters + tensors);
    graph_.tensors.size = graph_.names.size = 2 * tensors;
    graph_.extents.claim(2);
    graph_.inputs.claim(2);
    graph_.nodes.claim(parameters + model_nodes_ + 3);
    graph_.order.claim(parameters + model_nodes_ + 3);
    graph_.edges.claim(3 * parameters + 8);
    graph_.descriptors.claim(parameters * Index{sizeof(Parameter)} + 3 * Index{sizeof(Setup)});
  }

  constexpr Status rewrite() noexcept {
    WINDROW_TRY(check_options(options_));
    WINDROW_TRY(check_ports());
    Setup setup = first_setup();
    const std::int32_t output = graph_.outputs[0].tensor;
    const std::int32_t numbers = add_port(DataType::Float32, 0);
    const std::int32_t request = add_port(DataType::UInt8, sizeof(Request));
    if (setup.pass_size > 1) widen(setup.pass_size, request);

    const Index first_parameter = graph_.nodes.size;
    WINDROW_TRY(add_parameters(numbers, setup));
    graph_.extents[graph_.tensors[numbers].first_extent] = setup.numbers();
    if (const DataType type = graph_.tensors[output].type; type != DataType::Float32)
      return Status{Error::TypeMismatch, Subject::Output}.expecting(DataType::Float32, type);
    WINDROW_TRY(mark_what_varies(first_parameter));

    const std::int32_t logits = find_logits(output, setup);
    if (!has(logits, Varies)) return Status{Error::Missing, Subject::TrainedLayer};
    add_node(gradients_.loss, {output, logits, request}, none, setup);
    mark_as_mattering(logits);
    for (Index index = model_nodes_; index-- > 0;) WINDROW_TRY(add_way_back(graph_.nodes[index]));
    add_node(gradients_.update, {numbers, request}, none, setup);
    graph_.outputs.size = 0;
    graph_.has_dynamic_axes = false;  // So a refusal does not wait for other shapes.
    return {};
  }

  constexpr Status check_ports() const noexcept {
    if (graph_.inputs.size != 1)
      return Status{Error::CountMismatch, Subject::Input}.expecting(1, graph_.inputs.size);
    if (graph_.outputs.size != 1)
      return Status{Error::CountMismatch, Subject::Output}.expecting(1, graph_.outputs.size);
    if (graph_.inputs.capacity <= request_port) return Status{Error::OtherFormat};  // A `Chain`.
    for (const StoredTensor& tensor : graph_.tensors)
      if (tensor.is_armnn) return Status{Error::OtherFormat};
    const Shape shape = graph_.info(graph_.inputs[0].tensor).shape;
    if (shape.rank() == 0) return Status{Error::RankMismatch, Subject::Input}.given(0);
    if (shape[0] != 1)
      return Status{Error::ExtentMismatch, Subject::Input}.on_axis(0).expecting(1, shape[0]);
    return shape.size() > 0 ? Status{} : Status{Error::NotPositive, Subject::Input}.given(0);
  }

  [[nodiscard]] constexpr Setup first_setup() const noexcept {
    const Index batch = options_.batch_size;
    const Index passes = works_on_rows(graph_) ? (batch - 1) / gradients_.widest_pass + 1 : batch;
    const Rule rule = options_.optimizer == Optimizer::Adam ? Rule::Adam
                      : options_.momentum > 0               ? Rule::Momentum
                                                            : Rule::Descent;
    return {.loss = options_.loss,
            .rule = rule,
            .learning_rate = options_.learning_rate,
            .decay = {rule == Rule::Adam ? options_.beta_1 : options_.momentum, options_.beta_2},
            .epsilon = options_.epsilon,
            .beta = 1,
            .batch_size = static_cast<std::int32_t>(batch),
            .pass_size = static_cast<std::int32_t>((batch - 1) / passes + 1),
            .parameters = 0,
            .sums_losses = options_.sums_losses,
            .is_direct = rule == Rule::Descent && passes == 1};
  }

  constexpr std::int32_t add_port(DataType type, Index size) noexcept {
    GraphTensor tensor{{.type = type}, Shape{size}};
    const std::int32_t index = writer_.add_tensor(tensor);
    writer_.add_port(graph_.inputs, {index});
    return index;
  }

  /// Of the same type and shape, and with no data.
  constexpr std::int32_t add_tensor_like(std::int32_t index) noexcept {
    const StoredTensor& other = graph_.tensors[index];
    graph_.names.push({});
    return graph_.tensors.push({.quantization = other.quantization,
                                .first_extent = other.first_extent,
                                .type = other.type,
                                .rank = other.rank});
  }

  constexpr void widen(std::int32_t samples, std::int32_t request) noexcept {
    std::int32_t& port = graph_.inputs[sample_port].tensor;
    const std::int32_t stack = std::exchange(port, add_tensor_like(port));
    add_node(samples_operator, {port, request}, stack, samples);
  }

  /// Gives a row for each node, whose `value` is not 0 if it is a layer to train.
  constexpr Result<Keyed*> choose_layers() noexcept {
    Keyed* const rows = graph_.lookup.data + graph_.lookup.claim(model_nodes_);
    for (Index index = 0; index < model_nodes_; ++index) rows[index] = {};
    for (const std::int32_t position : options_.nodes) {
      if (position < 0 || position >= model_nodes_)
        return Status{Error::OutOfRange, Subject::TrainedLayer}.expecting(model_nodes_ - 1,
                                                                          position);
      rows[position].key = 1;
    }
    Index chosen = 0;
    for (Index index = model_nodes_; index-- > 0;)
      if (const Node& node = graph_.nodes[index];
          is_layer(node) &&
          (options_.nodes.empty() || (node.number < model_nodes_ && rows[node.number].key != 0)) &&
          (options_.last_layers == 0 || chosen < options_.last_layers))
        rows[index].value = static_cast<std::int32_t>(++chosen);
    if (chosen <= max_trained_layers) return rows;
    return Status{Error::TooLarge, Subject::TrainedLayer}.expecting(max_trained_layers, chosen);
  }

  /// The filters come before the biases, whose odd sizes would misalign them.
  constexpr Status add_parameters(std::int32_t numbers, Setup& setup) noexcept {
    const Result<Keyed*> chosen = choose_layers();
    WINDROW_TRY(chosen);
    const Index first_key = graph_.lookup.size;
    for (const Index slot : {1, 2}) {
      for (Index index = 0; index < model_nodes_; ++index) {
        Node& layer = graph_.nodes[index];
        if ((*chosen)[index].value == 0 || slot >= layer.inputs) continue;
        Status status = add_parameter(layer, slot, first_key, numbers, setup);
        if (!status) return blame(status, layer);
        if (const Index found = gradients_.find(*layer.op->signature); found >= 0)
          layer.op = &gradients_.records[static_cast<std::size_t>(found)].trained;
      }
    }
    return {};
  }

  /// Layers that name one filter share it. They share a bias only if they share the filter too.
  constexpr Status add_parameter(const Node& layer, Index slot, Index first_key,
                                 std::int32_t numbers, Setup& setup) noexcept {
    std::int32_t* const operands = graph_.edges.data + layer.first_edge;
    const std::int32_t constant = operands[slot];
    if (constant == none) return {};
    const std::int64_t key = std::int64_t{slot == 1 ? 0 : operands[1]} << 32 | constant;
    for (const Keyed* row = graph_.lookup.data + first_key; row != graph_.lookup.end(); ++row) {
      if (row->key != key) continue;
      operands[slot] = row->value;
      setup.is_direct = 0;  // One layer would see what the other had done to the weights.
      return {};
    }

    WINDROW_TRY(check_trainable(constant, slot == 1 ? Subject::Weights : Subject::Bias));
    const Index size = graph_.size(graph_.tensors[constant]);
    if (size > max_parameters - setup.parameters)
      return Status{Error::TooLarge, Subject::Weights}.expecting(max_parameters,
                                                                 setup.parameters + size);
    operands[slot] = add_tensor_like(constant);
    graph_.lookup.push({key, operands[slot]});
    add_node(parameter_operator, {numbers, constant}, operands[slot],
             Parameter{constant, setup.parameters, static_cast<std::int32_t>(size)});
    setup.parameters += static_cast<std::int32_t>(size);
    return {};
  }

  constexpr Status check_trainable(std::int32_t index, Subject subject) const noexcept {
    const StoredTensor& tensor = graph_.tensors[index];
    DataType stored = tensor.type;
    if (const Index writer = tensor.origin == Origin::Constant ? none : find_writer(graph_, index);
        writer != none && is_one_of(graph_.nodes[writer], {Builtin::Dequantize}))
      stored = graph_.tensors[graph_.inputs_of(graph_.nodes[writer])[0]].type;
    if (stored != DataType::Float32)
      return Status{Error::TypeMismatch, Subject::TrainedLayer}.expecting(DataType::Float32,
                                                                          stored);
    if (tensor.obstacle != Subject::None) return Status{Error::NoGradient, tensor.obstacle};
    return tensor.origin == Origin::Constant ? Status{} : Status{Error::NotConstant, subject};
  }

  [[nodiscard]] constexpr bool has(std::int32_t tensor, Mark mark) const noexcept {
    return tensor != none && (note_on(graph_, tensor).key & mark) != 0;
  }

  /// Notes which tensors depend on a parameter.
  constexpr Status mark_what_varies(Index first_parameter) noexcept {
    for (Index left = graph_.tensors.size; left > 0; --left) graph_.lookup.push({0, none});
    for (Index index = first_parameter; index < graph_.nodes.size; ++index) {
      const std::int32_t parameter = graph_.outputs_of(graph_.nodes[index])[0];
      note_on(graph_, parameter).key = Varies;
      mark_as_mattering(parameter);
    }
    for (Index index = 0; index < model_nodes_; ++index) {
      const Node& node = graph_.nodes[index];
      bool varies = false;
      for (const std::int32_t input : graph_.inputs_of(node)) {
        varies = varies || has(input, Varies);
        if (input != none) note_on(graph_, input).key |= Read;
      }
      if (!varies || reads_only_shapes(node)) continue;
      // What goes into a variable could come back anywhere.
      if (node.outputs == 0) return refusal(Error::NoGradient, node);
      for (const std::int32_t output : graph_.outputs_of(node)) {
        if (has(output, Read)) return refusal(Error::OutOfOrder, node);
        note_on(graph_, output).key |= Varies;
      }
    }
    return {};
  }

  /// Gives a tensor that varies, and that the loss depends on, a tensor for its gradient.
  constexpr void mark_as_mattering(std::int32_t tensor) noexcept {
    if (has(tensor, Varies) && gradient_tensor(graph_, tensor) == none)
      note_on(graph_, tensor).value = add_tensor_like(tensor);
  }

  /// Cross-entropy takes a last SOFTMAX's operand, where the two together cannot overflow.
  constexpr std::int32_t find_logits(std::int32_t output, Setup& setup) const noexcept {
    const Index last = find_writer(graph_, output);
    if (setup.loss != Loss::CrossEntropy || last == none ||
        !is_softmax_of_rows(graph_, graph_.nodes[last]))
      return output;
    setup.beta = descriptor_of<SoftmaxDescriptor>(graph_, graph_.nodes[last]).beta;
    return graph_.inputs_of(graph_.nodes[last])[0];
  }

  /// The way back through a node is a node with the same inputs and descriptor.
  constexpr Status add_way_back(Node node) noexcept {
    bool matters = false;
    for (const std::int32_t output : graph_.outputs_of(node))
      matters = matters || gradient_tensor(graph_, output) != none;
    if (!matters) return {};
    const Index found = gradients_.find(*node.op->signature);
    if (found < 0) return refusal(Error::NoGradient, node);
    for (const std::int32_t input : graph_.inputs_of(node)) mark_as_mattering(input);
    node.op = &gradients_.records[static_cast<std::size_t>(found)].backward;
    node.outputs = 0;
    graph_.order.push(graph_.nodes.push(node));
    return {};
  }

  static constexpr Status refusal(Error error, const Node& node) noexcept {
    Status status{error};
    return blame(status, node);
  }

  GraphWriter& writer_;
  Graph& graph_;
  const GradientSet& gradients_;
  const TrainingOptions& options_;
  Index model_nodes_ = graph_.nodes.size;
};

}  // namespace windrow::detail::train
