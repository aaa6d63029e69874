/// \file
/// How a format, a builder or a chain of models fills a `Graph`.
#pragma once

#include <windrow/core/fixed_point.hpp>
#include <windrow/graph/graph.hpp>
#include <windrow/graph/turns.hpp>

namespace windrow::detail {

/// What reading carries from one of the compiler's evaluations to the next.
struct ReadProgress {
  Turns turns;
  std::int32_t first_unsupported = none;
  Index scales = 0;
  Index first_tensor = 0;  ///< The rows at which the file that is being read starts.
  Index first_key = 0;
};

/// Every source of a graph runs twice through a writer: once to count, once to fill. It writes only
/// within `for_each` and `once`. The first refusal sticks, so a source can go on and ask `ok()`
/// where it matters.
class GraphWriter {
 public:
  constexpr GraphWriter(Graph& graph, const OperatorSet& operators, bool counting,
                        ReadProgress& progress, Status& status) noexcept
      : graph_{graph},
        operators_{operators},
        counting_{counting},
        progress_{progress},
        status_{status} {}

  /// Rough costs, for `Turns`.
  static constexpr Index node_cost = 40;
  static constexpr Index tensor_cost = 20;

  /// Calls `visit(i)` for each `i` below `count`, until there is a refusal.
  WINDROW_INLINE constexpr void for_each(Index count, Index cost, const auto& visit) noexcept {
    const Range items = progress_.turns.take(count, cost);
    for (Index i = items.begin; i < items.end && ok(); ++i) visit(i);
  }

  /// For a single piece of work: `if (once()) ...`.
  [[nodiscard]] WINDROW_INLINE constexpr bool once(Index cost = 1) noexcept {
    return progress_.turns.take_one(cost);
  }

  /// Before each file. Its own numbers count from the rows that `progress()` then gives.
  constexpr void begin_file() noexcept {
    if (!once()) return;
    progress_.first_tensor = graph_.tensors.size;
    progress_.first_key = graph_.lookup.size;
  }

  [[nodiscard]] constexpr const ReadProgress& progress() const noexcept { return progress_; }

  [[nodiscard]] constexpr Graph& graph() const noexcept { return graph_; }
  [[nodiscard]] constexpr const OperatorSet& operators() const noexcept { return operators_; }
  /// While counting, no table can be read back.
  [[nodiscard]] constexpr bool counting() const noexcept { return counting_; }
  [[nodiscard]] constexpr bool ok() const noexcept { return status_.ok(); }
  [[nodiscard]] constexpr const Status& status() const noexcept { return status_; }
  /// For adding to the refusal where it happened.
  constexpr Status& refusal() noexcept { return status_; }

  /// Gives the new refusal, for its particulars. If there was one already, they go nowhere.
  WINDROW_NOINLINE constexpr Status& fail(Error error, Subject subject = Subject::None) noexcept {
    Status& status = ok() ? status_ : ignored_;
    status.error = error;
    status.subject = subject;
    return status;
  }

  constexpr Status& fail(const Status& status) noexcept {
    return (ok() ? status_ : ignored_) = status;
  }

  /// Damage explains whatever else went wrong, so it replaces it.
  constexpr void fail_as_damaged(Error error) noexcept { status_ = Status{error}; }

  constexpr void check_limit(Subject subject, Index count, Index limit) noexcept {
    if (count > limit) fail(Error::TooLarge, subject).expecting(limit, count);
  }

  /// Starts a node, whose inputs and then outputs follow. If its operator is not in the set, that
  /// is noted and there is no node.
  constexpr bool begin_node(const OperatorId& id, Index number, Name name = {}) noexcept {
    const std::int32_t found = operators_.find(id);
    if (found == none)
      note_unsupported(id, number);
    else
      begin_node(operators_.records[static_cast<std::size_t>(found)], number, name);
    return found != none;
  }

  constexpr void begin_node(const Operator& op, Index number, Name name = {}) noexcept {
    node_ = {.op = &op,
             .name = name,
             .number = static_cast<std::int32_t>(number),
             .first_edge = static_cast<std::int32_t>(graph_.edges.size)};
  }

  /// The node that was begun.
  [[nodiscard]] constexpr const Node& node() const noexcept { return node_; }

  constexpr void add_input(std::int32_t tensor) noexcept { add_edge(tensor, node_.inputs); }
  constexpr void add_output(std::int32_t tensor) noexcept { add_edge(tensor, node_.outputs); }

  WINDROW_COLD constexpr void add_descriptor(std::span<const Byte> bytes) noexcept {
    node_.descriptor = graph_.descriptors.append(bytes);
  }

  constexpr void end_node() noexcept {
    graph_.order.push(graph_.nodes.push(node_));
    graph_.most_operands = max_of(graph_.most_operands, node_.inputs + node_.outputs);
    graph_.most_outputs = max_of(graph_.most_outputs, node_.outputs);
    check_limit(Subject::Node, graph_.nodes.size, max_nodes);
  }

  /// Checks the tensor's shape and its scale. Gives its index.
  constexpr std::int32_t add_tensor(GraphTensor& tensor) noexcept {
    tensor.rank = static_cast<std::uint8_t>(tensor.shape.rank());
    if (tensor.has_channel_scales()) graph_.extents.push(tensor.scale_count);
    tensor.first_extent =
        static_cast<std::int32_t>(graph_.extents.append({tensor.shape.begin(), tensor.rank}));
    graph_.names.push(tensor.name);
    const std::int32_t index = graph_.tensors.push(tensor);
    if (const Status status = tensor.shape.check(size_of(tensor.type)); !status)
      fail(status).in_tensor(index);
    if (tensor.quantization.is_quantized() && !is_usable_scale(tensor.quantization.scale))
      fail(Error::BadScale).in_tensor(index);
    check_limit(Subject::Tensor, graph_.tensors.size, max_tensors);
    return index;
  }

  /// Makes `tensor` a constant, if `data` is enough for it. `file` is where the file starts.
  constexpr void attach_data(GraphTensor& tensor, std::span<const Byte> data,
                             const Byte* file) noexcept {
    if (!tensor.shape.check(size_of(tensor.type))) return;  // `add_tensor` will say so.
    if (const Index bytes = bytes_for(tensor.type, tensor.shape.size()); std::ssize(data) < bytes)
      fail(Error::TooSmall, Subject::Constant).expecting(bytes, std::ssize(data));
    tensor.origin = Origin::Constant;
    tensor.data = data.data();
    tensor.position = data.empty() ? 0 : static_cast<std::uint32_t>(data.data() - file);
  }

  /// Notes that the file gives no extent for this axis.
  constexpr void leave_open(GraphTensor& tensor, Index axis) noexcept {
    tensor.dynamic_axes |= static_cast<std::uint8_t>(1U << axis);
    graph_.has_dynamic_axes = true;
  }

  /// Gives `tensor` a scale for each index along `axis`. Their values are checked where they are
  /// used. A file can point many tensors at one long list, hence the limit on the total.
  constexpr void attach_scales(GraphTensor& tensor, std::span<const Byte> floats,
                               std::int32_t axis) noexcept {
    const Shape& shape = tensor.shape;
    const auto count = static_cast<std::int32_t>(floats.size() / 4);
    tensor.scales = floats.data();
    tensor.scale_count = count;
    tensor.scales_axis = static_cast<std::uint8_t>(axis);
    progress_.scales = min_of<Index>(progress_.scales + count, max_channel_scales + 1);
    check_limit(Subject::PerChannelScales, progress_.scales, max_channel_scales);
    if (axis < 0 || axis >= shape.rank())
      fail(Error::OutOfRange, Subject::PerChannelScales).given(axis);
    else if (shape[axis] != count)
      fail(Error::CountMismatch, Subject::PerChannelScales).expecting(shape[axis], count);
  }

  constexpr void add_port(Table<Port>& ports, const Port& port) noexcept {
    ports.push(port);
    check_limit(Subject::Connection, ports.size, max_operands);
  }

  /// Whether an operator was not in the set. A source stops after its nodes if so, since the list
  /// of such operators is worth more to the user than the odd tensors that they use.
  [[nodiscard]] constexpr bool has_unsupported() const noexcept {
    return progress_.first_unsupported != none;
  }

  /// Turns the operators that were noted into a refusal.
  constexpr void finish() noexcept {
    if (ok() && has_unsupported())
      fail(Error::UnsupportedOperator).in_node(progress_.first_unsupported).unsupported = {
          graph_.unsupported.data, static_cast<std::size_t>(graph_.unsupported.size)};
  }

 private:
  static constexpr Index max_listed = 256;

  constexpr void add_edge(std::int32_t tensor, std::int32_t& count) noexcept {
    graph_.edges.push(tensor);
    ++count;
    check_limit(Subject::Connection, graph_.edges.size, max_operands);
  }

  constexpr void note_unsupported(OperatorId id, Index number) noexcept {
    if (!has_unsupported()) progress_.first_unsupported = static_cast<std::int32_t>(number);
    check_limit(Subject::Node, number, max_nodes);
    id.custom_name.size = min_of<std::size_t>(id.custom_name.size, 128);  // Bounds the comparisons.
    if (graph_.unsupported.size == max_listed) return;
    if (!counting_)
      for (const OperatorId& listed : graph_.unsupported)
        if (listed == id) return;
    graph_.unsupported.push(id);
  }

  Graph& graph_;
  const OperatorSet& operators_;
  bool counting_;
  ReadProgress& progress_;
  Status& status_;
  Node node_;
  Status ignored_;
};

}  // namespace windrow::detail
