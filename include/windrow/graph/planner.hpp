/// \file
/// What an operator's `prepare` works with: its node's operands, and the means to turn them into
/// views and steps. The library's own operators have nothing more.
#pragma once

#include <windrow/graph/plan_writer.hpp>
#include <windrow/graph/producer.hpp>

namespace windrow {

namespace detail {

/// One node's operands.
struct NodeContext {
  std::span<Value> inputs{};
  const std::int32_t* tensors = nullptr;  ///< For each input: which of the graph's, or `none`.
  std::span<Value> outputs{};
  const TensorInfo* declared = nullptr;  ///< For each output.
  const Byte* descriptor = nullptr;
  std::int32_t node = none;  ///< `none` for an operator that another one applies.
};

/// `Op`'s `prepare`, for the types in `set`.
template <typename Op, TypeSet set>
consteval auto prepare_of() noexcept -> Status (*)(Planner&) {
  if constexpr (requires(Planner & planner) { Op::template prepare<set>(planner); })
    return Op::template prepare<set>;
  else
    return Op::prepare;
}

struct NoDescriptor {};

}  // namespace detail

/// Plans one node. `prepare` must behave the same each time it is called: it runs once to count
/// memory and once to fill it. A call that gives a `Value` and cannot be granted gives an empty
/// one. That refusal sticks: later calls do no harm, and the node is refused when `prepare`
/// returns.
class Planner {
 public:
  /// \cond
  constexpr Planner(detail::PlanWriter& writer, const detail::NodeContext& node) noexcept
      : writer_{writer}, node_{node} {}

  // For variables and regions, which span nodes.
  [[nodiscard]] constexpr detail::PlanWriter& writer() const noexcept { return writer_; }
  [[nodiscard]] constexpr const detail::NodeContext& context() const noexcept { return node_; }
  /// \endcond

  /// The refusal that stuck, if any. For `WINDROW_TRY`, before relying on a value's shape.
  [[nodiscard]] constexpr const Status& status() const noexcept { return writer_.status(); }

  /// \name The node
  ///@{
  /// What the operator's `parse` stored, or what the builder was given.
  template <typename Descriptor>
  [[nodiscard]] constexpr Descriptor descriptor() const noexcept {
    return detail::load<Descriptor>(node_.descriptor);
  }

  [[nodiscard]] constexpr Index input_count() const noexcept { return std::ssize(node_.inputs); }
  [[nodiscard]] constexpr Index output_count() const noexcept { return std::ssize(node_.outputs); }

  /// An input, which may be strided. One that is absent is not `present()`.
  [[nodiscard]] constexpr const Value& input(Index slot) const noexcept {
    return slot < input_count() ? node_.inputs.data()[slot] : detail::absent;
  }

  /// The type and quantisation that the model gives an output. The shape may be a placeholder.
  [[nodiscard]] constexpr const TensorInfo& declared_output(Index slot = 0) const noexcept {
    return node_.declared[slot];
  }

  /// Whether the node is a layer of an Arm NN file.
  [[nodiscard]] constexpr bool is_armnn() const noexcept {
    if (node_.node == detail::none || node_.outputs.empty()) return false;
    const detail::Graph& graph = writer_.graph();
    return graph.tensors[graph.outputs_of(graph.nodes[node_.node])[0]].is_armnn;
  }

  /// The node that wrote an input.
  [[nodiscard]] constexpr Producer producer(Index slot) const noexcept {
    return {writer_.graph(), writer_.plan(), input_tensor(slot)};
  }

  /// The elements of an input that holds indices or a shape. int64 is clamped to int32.
  constexpr Result<IndexList> integers(Index slot) const noexcept {
    IndexList list;
    WINDROW_TRY(read_integers(slot, list));
    return list;
  }

  /// The same, in place of what `list` held.
  constexpr Status read_integers(Index slot, IndexList& list) const noexcept {
    const Value& value = input(slot);
    const Index count = value.size();
    Status status;
    if (!value.present())
      status.error = Error::Missing;
    else if (value.type != DataType::Int32 && value.type != DataType::Int64)
      status.expecting(DataType::Int32, value.type).error = Error::TypeMismatch;
    else if (count > IndexList::capacity)
      status.expecting(IndexList::capacity, count).error = Error::TooLarge;
    else if (!value.place.known)
      status.error = Error::NotConstant;
    if (!status) status.about(Subject::Input, slot);
    list = {};
    for (Index i = 0; i < count && status.ok(); ++i) list.push_back(integer_at(value, i));
    return status;
  }

  /// The same, or `fallback` if the node has no such input.
  constexpr Result<IndexList> integers_or(Index slot, const IndexList& fallback) const noexcept {
    return slot < input_count() ? integers(slot) : fallback;
  }

  /// The scales of an input that has one for each channel.
  struct ChannelScales {
    Value values;  ///< Constant floats at any alignment, for `derive`. Absent if there are none.
    const Byte* data;  ///< The same floats, to be checked.
    Index axis;        ///< The axis of the input that they lie along, and whose extent they have.
  };

  WINDROW_COLD constexpr ChannelScales channel_scales(Index slot) noexcept {
    const std::int32_t index = input_tensor(slot);
    if (index == detail::none || !writer_.graph().tensors[index].has_channel_scales())
      return {detail::absent, nullptr, 0};
    const detail::StoredTensor& tensor = writer_.graph().tensors[index];
    const Index count = writer_.graph().extents[tensor.first_extent - 1];
    return {{DataType::UInt8,
             {},
             BoundedLayout{Shape{count, 4}},
             writer_.add_place(4 * count, 1, detail::Space::Constant, index, tensor.scales)},
            tensor.scales,
            tensor.scales_axis};
  }

  /// A sparse constant, which as an `input` is absent.
  struct SparseInput {
    Value file;              ///< All the model's bytes, for `derive`.
    std::uint32_t position;  ///< Of the tensor's table in those.
    TensorInfo info;
  };

  constexpr SparseInput sparse_input(Index slot) noexcept {
    const std::int32_t index = input_tensor(slot);
    const detail::StoredTensor& tensor = writer_.graph().tensors[index];
    const Index bytes = writer_.graph().extents[tensor.first_extent + tensor.rank];
    return {{DataType::UInt8,
             {},
             BoundedLayout{Shape{bytes}},
             writer_.add_place(bytes, 1, detail::Space::Constant, 0, tensor.data)},
            tensor.position,
            writer_.graph().info(index)};
  }

  /// Has `input(slot)` give the same numbers in another form. Its `channel_scales` stay.
  constexpr void replace_input(Index slot, const Value& value) noexcept {
    node_.inputs.data()[slot] = value;
  }

  /// Whether a node's result may be left out, if its reader can do without.
  [[nodiscard]] constexpr bool optimizes() const noexcept { return writer_.options().optimize; }

  /// Whether weights may be copied into an order that suits the kernel.
  [[nodiscard]] constexpr bool repack_weights() const noexcept {
    return writer_.options().repack_weights;
  }
  ///@}

  /// \name New tensors
  ///@{
  /// A new dense tensor, of the first output's declared type and quantisation.
  WINDROW_COLD constexpr Value allocate(const Shape& shape) noexcept {
    return allocate({declared_output().type, shape, declared_output().quantization});
  }

  /// A new dense tensor. Its space is reused once its last reader has run.
  constexpr Value allocate(const TensorInfo& info) noexcept {
    return writer_.add_buffer(info, detail::Space::Arena);
  }

  /// The same, to be filled by `copy` from the node's inputs alone. If they are known while
  /// planning and it is small, as a shape is, then it is known too.
  constexpr Value allocate_for_inputs(const TensorInfo& info) noexcept {
    bool known = detail::PlanWriter::is_small(info);
    for (const Value& value : node_.inputs) known = known && value.place.known;
    return known ? writer_.add_known(info) : allocate(info);
  }

  /// A constant of at most 128 bytes, known at once. `element(i)` gives the value at each row-major
  /// position: a float for float32, and for other types an integer that holds the bits.
  template <typename Element>
  constexpr Value constant(const TensorInfo& info, const Element& element) noexcept {
    constexpr bool gives_floats = std::is_floating_point_v<decltype(element(Index{}))>;
    const Value result = add_constant(info, gives_floats);
    for (Index i = 0; i < result.size(); ++i) {
      if constexpr (gives_floats)
        set_bits(result, i, std::bit_cast<std::int32_t>(static_cast<float>(element(i))));
      else
        set_bits(result, i, static_cast<std::int64_t>(element(i)));
    }
    return result;
  }

  /// Bytes that a `constexpr` routine computes once from constants: at load, or in the compiler.
  /// Its call has `output` at the first unit of its range, and inputs at any alignment. Requests
  /// with the same routine, parameters and constants share one result. If a unit reads far
  /// more bytes than it writes, `cost_per_unit` says how many, so that a compiler takes fewer at
  /// once.
  template <typename Parameters>
  constexpr Value derive(Routine fill, const Parameters& parameters, Values constants, Index units,
                         Index unit_bytes, Index cost_per_unit = 1) noexcept {
    static_assert(std::is_trivially_copyable_v<Parameters> && alignof(Parameters) <= 8);
    return detail::with_bytes_of(parameters, [&](const auto& bytes) {
      return writer_.derive(fill, {bytes, detail::stored_size<Parameters>}, constants, unit_bytes,
                            {units, cost_per_unit});
    });
  }

  /// Memory that belongs to an execution and lasts between its runs. It starts as real zero. A step
  /// that has it as an output may also read it there, and is never dropped or moved.
  constexpr Value state(const TensorInfo& info) noexcept {
    const TensorInfo element{info.type, {}, info.quantization};
    return state(info,
                 info.type == DataType::Float32
                     ? constant(element, [](Index) { return 0.0F; })
                     : constant(element, [&](Index) { return info.quantization.zero_point; }));
  }

  /// The same, starting as a constant of that type: one element for all, or as many as it has.
  constexpr Value state(const TensorInfo& info, const Value& initial) noexcept {
    writer_.refuse(info.shape.check(size_of(info.type)));
    if (!initial.is_constant()) writer_.refuse(Error::NotConstant, Subject::Variable);
    if (initial.type != info.type)
      writer_.refuse(Error::TypeMismatch, Subject::Variable).expecting(info.type, initial.type);
    if (status().ok() && initial.size() != 1 && initial.size() != info.shape.size())
      writer_.refuse(Error::ElementCountMismatch, Subject::Variable)
          .expecting(info.shape.size(), initial.size());
    if (!status()) return allocate(info);
    const Value whole = detail::fills_buffer(initial) ? initial : writer_.clone(initial);
    if (!whole.is_constant()) writer_.refuse(Error::NotDense, Subject::Variable);
    return writer_.add_state(info, whole);
  }

  /// The state of an input that is a variable tensor, in one of the signature's `variable_slots`.
  constexpr Value variable(Index slot) noexcept {
    const std::int32_t tensor = input_tensor(slot);
    if (tensor == detail::none || writer_.graph().tensors[tensor].obstacle != Subject::Variable) {
      writer_.refuse(Error::Missing, Subject::Variable).in_slot(slot);
      return {};
    }
    if (writer_.plan().tensors[tensor].place.buffer == detail::none)
      writer_.assign(tensor, state(writer_.graph().info(tensor)));
    return detail::value_of(writer_.graph(), writer_.plan(), tensor);
  }
  ///@}

  /// \name Steps
  ///@{
  /// `value` if it is dense or absent, or else a dense copy. The copy of a constant is constant.
  constexpr Value dense(const Value& value) noexcept {
    return is_dense(value.layout) ? value : writer_.clone(value);
  }

  /// Makes every `input` dense, and gives them all.
  constexpr Values dense_inputs() noexcept {
    for (Value& value : node_.inputs) value = dense(value);
    return std::span<const Value>{node_.inputs};
  }

  /// Adds a step that copies between two views of one type. `from` may broadcast. They may overlap
  /// only if they are state.
  constexpr void copy(const Value& from, const Value& to) noexcept {
    if (to.place.state && from.place.buffer == to.place.buffer)
      writer_.copy(writer_.clone(from), to);
    else
      writer_.copy(from, to);
  }

  /// Adds a step with any number of inputs and outputs. `parameters` is copied, and must have no
  /// padding and no pointers.
  template <typename Parameters>
  constexpr void add_step(Routine run, const Parameters& parameters, Values inputs, Values outputs,
                          const Work& work = {}) noexcept {
    static_assert(std::is_trivially_copyable_v<Parameters> && alignof(Parameters) <= 8);
    detail::with_bytes_of(parameters, [&](const auto& bytes) {
      writer_.add_step(run, {bytes, detail::stored_size<Parameters>}, inputs, outputs, work);
    });
  }

#ifndef emit  // Qt has it as a macro.
  /// `add_step`, for one output.
  template <typename Parameters, std::size_t count>
  constexpr void emit(Routine run, const Parameters& parameters,
                      const Value* const (&inputs)[count], const Value& output,
                      const Work& work = {}) noexcept {
    add_step(run, parameters, inputs, output, work);
  }
#endif

  /// `pointwise(arithmetic)` of one to three values that broadcast, at any strides. It is folded if
  /// they are constants, and otherwise fused with its neighbours, and done in place where it can
  /// be.
  template <typename Arithmetic>
  constexpr Value map(const Mapping<Arithmetic>& mapping, Values inputs,
                      Quantization quantization = {}) noexcept {
    Value result{mapping.kernel.output, quantization};

    with_arithmetic(
        mapping, [&](auto bytes) { map(mapping.kernel, bytes, inputs, mapping.tables, result); });
    return result;
  }

  /// Plans the whole node as `map` of its first inputs. If only a slice of the result is read, then
  /// only that is computed.
  template <typename Arithmetic>
  constexpr Status map_node(const Mapping<Arithmetic>& mapping) noexcept {
    with_arithmetic(mapping, [&](auto bytes) { map_node(mapping.kernel, bytes, mapping.tables); });
    return status();
  }

  /// Plans another operator on these values, and gives its first result. `result` has that result's
  /// type and quantisation. The operator is linked, for the types in `set`.
  template <typename Op, TypeSet set = TypeSet{}, std::size_t count,
            typename Descriptor = detail::NoDescriptor>
  constexpr Value apply(const Value* const (&inputs)[count], const TensorInfo& result,
                        const Descriptor& descriptor = {}) noexcept {
    static_assert(count >= Op::signature.min_inputs && count <= Op::signature.max_inputs,
                  "the operator does not take that many inputs");
    static_assert(Op::signature.outputs == 1, "only an operator with one result can be applied");
    constexpr auto prepare = detail::prepare_of<Op, set>();
    if constexpr (!requires { typename Op::Descriptor; })
      return apply(prepare, inputs, result, descriptor);
    else if constexpr (std::is_same_v<Descriptor, detail::NoDescriptor>)
      return apply(prepare, inputs, result, typename Op::Descriptor{});
    else
      return apply(prepare, inputs, result, typename Op::Descriptor{descriptor});
  }

  /// The same for any function that plans a node of one result.
  template <std::size_t count, typename Descriptor>
  constexpr Value apply(Status (*prepare)(Planner&), const Value* const (&inputs)[count],
                        const TensorInfo& result, const Descriptor& descriptor) noexcept {
    Value values[count];
    std::int32_t tensors[count]{};
    for (std::size_t i = 0; i < count; ++i) {
      values[i] = *inputs[i];
      tensors[i] = tensor_of(*inputs[i]);
    }
    const auto bytes = detail::bytes_of(descriptor);
    Value output;
    apply(prepare, {values, tensors, {&output, 1}, &result, bytes.bytes});
    return output;
  }

  /// `value` with the type and quantisation of `wanted`, through the operator set's own QUANTIZE or
  /// DEQUANTIZE. So it costs a program that leaves them out nothing.
  constexpr Value convert(const Value& value, const TensorInfo& wanted) noexcept {
    if (value.type == wanted.type && value.quantization == wanted.quantization) return value;
    const Builtin code = wanted.type == DataType::Float32 ? Builtin::Dequantize : Builtin::Quantize;
    const std::int32_t found = writer_.operators().find({.code = static_cast<std::int32_t>(code)});
    if (found == detail::none) {
      writer_.refuse(Error::Missing, Subject::Conversion);
      return allocate(wanted);
    }
    const Value input = dense(value);
    return apply(writer_.operators().records[static_cast<std::size_t>(found)].prepare, {&input},
                 wanted, detail::NoDescriptor{});
  }
  ///@}

  /// \name Results
  ///@{
  /// Makes `value`, which may be any view, the node's output. It takes the declared quantisation.
  /// State is copied once the node's steps have run, so that later updates do not show.
  WINDROW_COLD constexpr Status set_output(const Value& value, Index slot = 0) noexcept {
    const TensorInfo& declared = declared_output(slot);
    if (value.type != declared.type)
      return Status{Error::TypeMismatch, Subject::Output}.in_slot(slot).expecting(value.type,
                                                                                  declared.type);
    Value& output = node_.outputs.data()[slot];
    output = value;
    output.quantization = declared.quantization;
    return {};
  }

  /// What `set_output` was given, for a step that writes all the node's results.
  [[nodiscard]] constexpr Values outputs() const noexcept {
    return std::span<const Value>{node_.outputs};
  }

  /// Makes a part of input 0 the node's output. `narrow(Value&)` turns any value of that shape into
  /// the same part of itself, and returns a `Status`. If the input comes from `map_node` and
  /// nothing else reads it, that step works on parts of its own inputs instead.
  template <typename Narrow>
  constexpr Status set_output_to_part(const Narrow& narrow) noexcept {
    Value& result = node_.outputs[0] = node_.inputs[0];
    WINDROW_TRY(narrow(result));
    if (reads_latest_map()) narrow_latest_map(narrow, result);
    return set_output(result);
  }
  ///@}

 private:
  [[nodiscard]] constexpr std::int32_t input_tensor(Index slot) const noexcept {
    return slot < input_count() ? node_.tensors[slot] : detail::none;
  }

  /// For `input(slot)` itself, so that an applied operator finds its scales and its producer.
  [[nodiscard]] constexpr std::int32_t tensor_of(const Value& value) const noexcept {
    for (Index slot = 0; slot < input_count(); ++slot)
      if (detail::is_same_address(&input(slot), &value)) return node_.tensors[slot];
    return detail::none;
  }

  static constexpr std::int32_t integer_at(const Value& value, Index position) noexcept {
    const Byte* const at = value.place.data + value.place.offset +
                           detail::offset_of(value.layout, position) * size_of(value.type);
    if (value.type == DataType::Int32) return detail::load<std::int32_t>(at);
    return static_cast<std::int32_t>(detail::clamp<std::int64_t>(detail::load<std::int64_t>(at),
                                                                 detail::lowest<std::int32_t>,
                                                                 detail::highest<std::int32_t>));
  }

  constexpr Value add_constant(const TensorInfo& info, bool of_floats) noexcept {
    if (of_floats != (info.type == DataType::Float32))
      writer_.refuse(Error::TypeMismatch, Subject::Constant).given(info.type);
    if (!detail::PlanWriter::is_small(info)) writer_.refuse(Error::TooLarge, Subject::Constant);
    return status().ok() ? writer_.add_known(info) : allocate(info);
  }

  constexpr void set_bits(const Value& known, Index position, std::int64_t bits) noexcept {
    const Index size = size_of(known.type);
    for (Index i = 0; i < size; ++i)
      writer_.writable(known)[position * size + i] = static_cast<Byte>(bits >> 8 * i);
  }

  template <typename Arithmetic>
  static constexpr void with_arithmetic(const Mapping<Arithmetic>& mapping,
                                        const auto& use) noexcept {
    detail::with_bytes_of(mapping.arithmetic, [&](const auto& bytes) {
      use(std::span<const Byte>{bytes, detail::stored_size<Arithmetic>});
    });
  }

  /// `result` comes with its type and quantisation.
  WINDROW_COLD constexpr void map(const detail::PointwiseKernel& kernel,
                                  std::span<const Byte> arithmetic, const Values& inputs,
                                  const Values& tables, Value& result) noexcept {
    if (inputs.size() != kernel.arity) writer_.refuse(Error::CountMismatch, Subject::Input);
    TensorInfo info{result.type, {}, result.quantization};
    for (Index slot = 0; slot < inputs.size(); ++slot)
      while (info.shape.rank() < inputs[slot].rank()) info.shape.push_back(1);
    for (Index slot = 0; slot < inputs.size() && status().ok(); ++slot) {
      const Value& operand = inputs[slot];
      if (!operand.present())
        writer_.refuse(Error::Missing, Subject::Input);
      else if (operand.type != kernel.inputs[slot])
        writer_.refuse(Error::TypeMismatch, Subject::Input)
            .expecting(kernel.inputs[slot], operand.type);
      writer_.refuse(detail::broadcast_into(info.shape, info.shape, operand.shape()));
      if (!status()) writer_.refusal().about(Subject::Input, slot);
    }
    writer_.add_result(result, info, inputs, false, tables.size() == 0);
    writer_.map(kernel, arithmetic, inputs, tables, result);
  }

  WINDROW_COLD constexpr void map_node(const detail::PointwiseKernel& kernel,
                                       std::span<const Byte> arithmetic,
                                       const Values& tables) noexcept {
    const auto arity = detail::min_of<std::size_t>(kernel.arity, node_.inputs.size());
    Value& result = node_.outputs[0];
    result.type = declared_output().type;
    result.quantization = declared_output().quantization;
    map(kernel, arithmetic, std::span<const Value>{node_.inputs.data(), arity}, tables, result);
    if (result.type != kernel.output)
      writer_.refuse(Error::TypeMismatch, Subject::Output).expecting(kernel.output, result.type);
    if (writer_.options().optimize && !result.is_constant())
      writer_.progress().latest = {node_.node,
                                   static_cast<std::int32_t>(writer_.plan().steps.size - 1),
                                   kernel.arity, static_cast<std::int32_t>(arithmetic.size())};
  }

  /// Whether input 0 is the latest map's result, and nothing else reads it.
  [[nodiscard]] constexpr bool reads_latest_map() const noexcept {
    const std::int32_t latest = writer_.progress().latest.node;
    if (node_.node == detail::none || latest == detail::none) return false;
    const detail::StoredTensor& tensor = writer_.graph().tensors[node_.tensors[0]];
    return tensor.producer == latest && tensor.readers == 1;
  }

  template <typename Narrow>
  WINDROW_COLD constexpr void narrow_latest_map(const Narrow& narrow, Value& result) noexcept {
    const detail::Graph& graph = writer_.graph();
    const detail::LatestMap& latest = writer_.progress().latest;
    const std::int32_t* source = &graph.edges[graph.nodes[latest.node].first_edge];
    Value parts[detail::max_arity];
    for (Value* part = parts; part != parts + latest.arity; ++part) {
      detail::recall(*part, graph, writer_.plan(), *source++);
      part->layout = detail::broadcast_layout(part->layout, node_.inputs[0].shape());
      writer_.refuse(narrow(*part));
    }
    writer_.redo(std::span<const Value>{parts}, result);
  }

  WINDROW_COLD constexpr void apply(Status (*prepare)(Planner&),
                                    const detail::NodeContext& node) noexcept {
    Planner inner{writer_, node};
    if (status().ok()) writer_.refuse(prepare(inner));
    if (!node.outputs[0].present()) writer_.refuse(Error::Missing, Subject::Output);
    if (!status()) node.outputs[0] = allocate(*node.declared);
  }

  detail::PlanWriter& writer_;
  const detail::NodeContext& node_;
};

}  // namespace windrow
