/// \file
/// A graph written in code. It loads like a file, at run time or into a `StaticModel`.
#pragma once

#include <optional>
#include <windrow/graph/graph_writer.hpp>
#include <windrow/ops/arithmetic/add.hpp>
#include <windrow/ops/shape/reshape.hpp>
#include <windrow/ops/shape/strided_slice.hpp>
#include <windrow/tensor/accessor.hpp>

namespace windrow {

/// A layer of a `GraphBuilder`, and its result. A default one stands for an absent operand.
struct LayerId {
  std::int32_t index = detail::none;

  constexpr bool operator==(const LayerId&) const noexcept = default;
};

/// A layer's name, and what is declared about its result.
struct LayerOptions {
  std::string_view name{};
  std::optional<DataType> type{};  ///< By default, that of the first input.
  /// By default, that of the first input if the type is too.
  std::optional<Quantization> quantization{};
  std::optional<Shape> shape{};  ///< If given, it is checked against the inferred one.
};

namespace detail {

/// Some bytes of a builder's pool. Offsets and not pointers, so that a copy is a clone.
struct Pooled {
  Index first = 0;
  Index size = 0;

  [[nodiscard]] constexpr std::span<const Byte> in(const Byte* pool) const noexcept {
    return {pool + first, static_cast<std::size_t>(size)};
  }

  [[nodiscard]] constexpr Name name_in(const Byte* pool) const noexcept {
    return {pool + first, static_cast<std::size_t>(size)};
  }
};

struct BuiltLayer {
  Origin origin = Origin::Node;  ///< `None` for a further result of the layer before.
  TensorInfo info{};
  bool has_shape = false;
  Signature signature{};
  Pooled name{};
  Pooled operator_name{};
  Pooled inputs{};  ///< int32 indices.
  Pooled data{};    ///< A node's descriptor, or a constant's elements.
  Pooled scales{};
  std::int32_t scales_axis = 0;
};

}  // namespace detail

/// What `GraphBuilder::visit` shows of a layer. It views the builder.
class Layer {
 public:
  /// \cond
  constexpr Layer(const detail::BuiltLayer& layer, LayerId id, const Byte* pool) noexcept
      : layer_{layer}, id_{id}, pool_{pool} {}
  /// \endcond

  [[nodiscard]] constexpr LayerId id() const noexcept { return id_; }
  [[nodiscard]] constexpr Name name() const noexcept { return layer_.name.name_in(pool_); }
  /// "INPUT", "CONSTANT", "VARIABLE", "RESULT", or the name in the operator's signature.
  [[nodiscard]] constexpr std::string_view operator_name() const noexcept {
    return layer_.signature.name;
  }
  /// As declared. The shapes of results are inferred when the graph is loaded.
  [[nodiscard]] constexpr const TensorInfo& info() const noexcept { return layer_.info; }
  [[nodiscard]] constexpr Index input_count() const noexcept { return layer_.inputs.size / 4; }

  [[nodiscard]] constexpr LayerId input(Index slot) const noexcept {
    if (slot < 0 || slot >= input_count()) return {};
    return {detail::load<std::int32_t>(pool_ + layer_.inputs.first + 4 * slot)};
  }

  /// The layer's descriptor, if its operator is `Op`.
  template <typename Op>
  [[nodiscard]] constexpr std::optional<typename Op::Descriptor> parameters() const noexcept {
    using Descriptor = typename Op::Descriptor;
    if (operator_name() != Op::signature.name || layer_.data.size != sizeof(Descriptor)) return {};
    return detail::load<Descriptor>(pool_ + layer_.data.first);
  }

 private:
  const detail::BuiltLayer& layer_;
  LayerId id_;
  const Byte* pool_;
};

/// Holds up to `layer_capacity` layers and as many outputs, and `byte_capacity` bytes of names,
/// descriptors and constants, all by value: a copy is a clone. Mistakes, and running out of room,
/// are reported when the graph is loaded, by layer and slot. A loaded model views the builder.
template <Index layer_capacity = 32, Index byte_capacity = 4096>
class GraphBuilder {
  using Pooled = detail::Pooled;

  template <typename T>
  constexpr Pooled keep(Index count, const auto& element_at) noexcept {
    constexpr Index size = sizeof(T);
    const auto first = detail::align_up(bytes_, alignof(T));
    bytes_ = first + detail::min_of(count, (detail::max_bytes - first) / size) * size;
    if (bytes_ > byte_capacity) return {};
    for (Index i = 0; i < count; ++i) detail::store(pool_ + first + i * size, T(element_at(i)));
    return {first, count * size};
  }

  constexpr Pooled keep_text(std::string_view text) noexcept {
    return keep<char>(std::ssize(text), [&](Index i) { return text[static_cast<std::size_t>(i)]; });
  }

  template <TensorLike A>
  constexpr detail::BuiltLayer make_constant(const A& tensor, std::string_view name) noexcept {
    const BoundedLayout layout{tensor.layout()};
    const auto element_at = [&](Index i) { return tensor.data()[detail::offset_of(layout, i)]; };
    return {.origin = detail::Origin::Constant,
            .info = {data_type_of<ValueOf<A>>, layout.shape()},
            .signature = {.name = "CONSTANT"},
            .name = keep_text(name),
            .data = keep<ValueOf<A>>(layout.size(), element_at)};
  }

  /// What `options` leaves open is as for the result of layer `model`.
  [[nodiscard]] constexpr TensorInfo declare(Index model,
                                             const LayerOptions& options) const noexcept {
    const TensorInfo like =
        model >= 0 && model < layer_capacity ? layers_[model].info : TensorInfo{};
    const DataType type = options.type.value_or(like.type);
    const Quantization usual = type == like.type ? like.quantization : Quantization{};
    return {type, options.shape.value_or(Shape{}), options.quantization.value_or(usual)};
  }

  template <typename Op>
  constexpr LayerId add_node(std::span<const LayerId> inputs, Pooled descriptor,
                             const LayerOptions& options) noexcept {
    std::size_t like = 0;
    if constexpr (requires { Op::data_slot; }) like = Op::data_slot;
    return append(
        {.info = declare(like < inputs.size() ? inputs[like].index : detail::none, options),
         .has_shape = options.shape.has_value(),
         .signature = Op::signature,
         .name = keep_text(options.name),
         .operator_name =
             keep_text(Op::signature.builtin == Builtin::Custom ? Op::signature.name : ""),
         .inputs =
             keep<std::int32_t>(std::ssize(inputs),
                                [&](Index i) { return inputs[static_cast<std::size_t>(i)].index; }),
         .data = descriptor});
  }

 public:
  /// A layer of any operator that has a descriptor, the user's own included.
  template <typename Op>
  constexpr LayerId layer(std::initializer_list<LayerId> inputs,
                          const typename Op::Descriptor& descriptor = {},
                          const LayerOptions& options = {}) noexcept {
    const auto bytes = detail::bytes_of(descriptor);
    const Pooled kept = keep<Byte>(sizeof bytes, [&](Index i) { return bytes.bytes[i]; });
    return add_node<Op>(inputs, kept, options);
  }

  /// A layer of an operator that has none.
  template <typename Op>
  requires(!requires { typename Op::Descriptor; }) constexpr LayerId
      layer(std::initializer_list<LayerId> inputs, const LayerOptions& options = {}) noexcept {
    return add_node<Op>(inputs, {}, options);
  }

  /// One more result of the layer that was added last, by default like the one before it. It takes
  /// the room of a layer.
  constexpr LayerId next_result(const LayerOptions& options = {}) noexcept {
    return append({.origin = detail::Origin::None,
                   .info = declare(layer_count_ - 1, options),
                   .has_shape = options.shape.has_value(),
                   .signature = {.name = "RESULT"},
                   .name = keep_text(options.name)});
  }

  /// The next input of the model.
  constexpr LayerId input(const TensorInfo& info, std::string_view name = {}) noexcept {
    return append({.origin = detail::Origin::Input,
                   .info = info,
                   .signature = {.name = "INPUT"},
                   .name = keep_text(name)});
  }

  /// A tensor that an LSTM or an SVDF updates in place. It starts as real zero.
  constexpr LayerId variable(const TensorInfo& info, std::string_view name = {}) noexcept {
    return append({.origin = detail::Origin::Variable,
                   .info = info,
                   .signature = {.name = "VARIABLE"},
                   .name = keep_text(name)});
  }

  /// A copy of a tensor.
  constexpr LayerId constant(const TensorLike auto& tensor, Quantization quantization = {},
                             std::string_view name = {}) noexcept {
    detail::BuiltLayer built = make_constant(tensor, name);
    built.info.quantization = quantization;
    return append(built);
  }

  /// A copy of weights that have a scale for each index along `axis`, and a zero point of 0.
  constexpr LayerId constant(const TensorLike auto& tensor, std::span<const float> scales,
                             std::int32_t axis, std::string_view name = {}) noexcept {
    detail::BuiltLayer built = make_constant(tensor, name);
    built.scales = keep<float>(std::ssize(scales),
                               [&](Index i) { return scales[static_cast<std::size_t>(i)]; });
    built.scales_axis = axis;
    if (scales.size() == 1) built.info.quantization.scale = scales.front();
    return append(built);
  }

  /// The same as int4, two to a byte. `tensor` holds `int8_t` from -8 to 7.
  constexpr LayerId int4_constant(const TensorLike auto& tensor, std::span<const float> scales,
                                  std::int32_t axis = 0, std::string_view name = {}) noexcept {
    static_assert(std::is_same_v<ValueOf<std::remove_cvref_t<decltype(tensor)>>, std::int8_t>);
    const LayerId id = constant(tensor, scales, axis, name);
    if (id.index >= layer_capacity) return id;
    layers_[id.index].info.type = DataType::Int4;
    Pooled& data = layers_[id.index].data;
    Byte* const bytes = pool_ + data.first;
    for (Index i = 0; i < data.size; ++i)
      bytes[i / 2] = static_cast<Byte>(i % 2 == 0 ? bytes[i] & 15 : bytes[i / 2] | bytes[i] << 4);
    data.size -= data.size / 2;
    return id;
  }

  /// `a + b`.
  constexpr LayerId add(LayerId a, LayerId b, const AddDescriptor& descriptor = {},
                        const LayerOptions& options = {}) noexcept {
    return layer<ops::Add>({a, b}, descriptor, options);
  }

  /// A part of `x`.
  constexpr LayerId strided_slice(LayerId x, const StridedSliceDescriptor& descriptor,
                                  const LayerOptions& options = {}) noexcept {
    return layer<ops::StridedSlice>({x}, descriptor, options);
  }

  /// `x` under another shape.
  constexpr LayerId reshape(LayerId x, const ReshapeDescriptor& descriptor,
                            const LayerOptions& options = {}) noexcept {
    return layer<ops::Reshape>({x}, descriptor, options);
  }

  /// The next output of the model.
  constexpr void output(LayerId result, std::string_view name = {}) noexcept {
    if (output_count_ < layer_capacity) outputs_[output_count_] = {result, keep_text(name)};
    ++output_count_;
  }

  /// Calls `visitor(const Layer&)` for each layer, in the order in which they were added.
  template <typename Visitor>
  constexpr void visit(const Visitor& visitor) const {
    for (std::int32_t index = 0; index < layer_count_ && index < layer_capacity; ++index)
      visitor(Layer{layers_[index], {index}, pool_});
  }

  /// \cond
  constexpr void write_to(detail::GraphWriter& writer) const noexcept {
    writer.graph().format = Format::Built;
    writer.check_limit(Subject::Builder, detail::max_of(layer_count_, output_count_),
                       layer_capacity);
    writer.check_limit(Subject::Builder, bytes_, byte_capacity);
    writer.for_each(layer_count_, writer.node_cost, [&](Index index) {
      write_layer(writer, layers_[index], static_cast<std::int32_t>(index));
      if (!writer.ok())
        writer.refusal().in_node(index).node_name = layers_[index].name.name_in(pool_);
    });
    writer.for_each(output_count_, 1, [&](Index index) {
      writer.add_port(writer.graph().outputs,
                      {outputs_[index].result.index, outputs_[index].name.name_in(pool_)});
    });
  }
  /// \endcond

 private:
  struct Output {
    LayerId result;
    Pooled name;
  };

  constexpr LayerId append(const detail::BuiltLayer& built) noexcept {
    if (layer_count_ < layer_capacity) layers_[layer_count_] = built;
    return {static_cast<std::int32_t>(layer_count_++)};
  }

  constexpr void write_layer(detail::GraphWriter& writer, const detail::BuiltLayer& built,
                             std::int32_t index) const noexcept {
    using detail::Origin;
    const Name name = built.name.name_in(pool_);
    detail::GraphTensor tensor{{.quantization = built.info.quantization,
                                .type = built.info.type,
                                .shape_is_binding = built.has_shape},
                               built.info.shape,
                               name};
    if (built.origin == Origin::Constant) writer.attach_data(tensor, built.data.in(pool_), pool_);
    if (built.origin == Origin::Variable) tensor.obstacle = Subject::Variable;
    if (built.scales.size > 4)
      writer.attach_scales(tensor, built.scales.in(pool_), built.scales_axis);
    writer.add_tensor(tensor);
    if (built.origin == Origin::Input) writer.add_port(writer.graph().inputs, {index, name});
    if (built.origin != Origin::Node) return;

    const Signature& signature = built.signature;
    const OperatorId id =
        signature.builtin == Builtin::None
            ? OperatorId{Format::Armnn, static_cast<std::int32_t>(signature.layers[0])}
            : OperatorId{Format::Built, static_cast<std::int32_t>(signature.builtin),
                         built.operator_name.name_in(pool_)};
    if (!writer.begin_node(id, index, name)) return;
    const Layer view{built, {index}, pool_};
    for (Index slot = 0; slot < view.input_count(); ++slot)
      writer.add_input(view.input(slot).index);
    if (signature.max_outputs > 0) writer.add_output(index);
    for (std::int32_t next = index + 1;
         next < layer_count_ && layers_[next].origin == Origin::None;)
      writer.add_output(next++);
    writer.add_descriptor(built.data.in(pool_));
    writer.end_node();
  }

  detail::BuiltLayer layers_[static_cast<std::size_t>(layer_capacity)]{};
  Output outputs_[static_cast<std::size_t>(layer_capacity)]{};
  alignas(16) Byte pool_[static_cast<std::size_t>(byte_capacity)]{};
  Index layer_count_ = 0;
  Index output_count_ = 0;
  Index bytes_ = 0;
};

}  // namespace windrow
