/// \file
/// `windrow.Model`: a session over NumPy's arrays.
#pragma once

#include <algorithm>
#include <mutex>

#include "../runner.hpp"
#include "arrays.hpp"

namespace windrow::python {

/// An input or an output, as `Model.inputs` lists it.
struct Port {
  std::string name;
  TensorInfo info;
};

class PythonModel {
 public:
  PythonModel(const OwnedModel& model, const char* back_end, Index threads)
      : model_{model}, back_end_{back_end} {
    require(runner_.start(model, threads));
  }

  [[nodiscard]] const char* back_end() const { return back_end_; }

  std::vector<Port> inputs() {
    const auto turn = take_turn();
    std::vector<Port> ports;
    for (Index index = 0; index < model_.input_count(); ++index)
      ports.push_back(
          {std::string{bindings::name_of(*model_.input(index))}, session().input(index)->info});
    return ports;
  }

  /// With the declared shapes, if the true ones follow from the inputs' values.
  std::vector<Port> outputs() {
    const auto turn = take_turn();
    // The last run's arrays may be gone, and planning could read them.
    for (Index index = 0; index < model_.input_count(); ++index)
      require(session().set_input(index, nullptr, 0));
    const Failure failure = runner_.plan();
    if (!model_.needs_input_values()) require(failure);
    std::vector<Port> ports;
    for (Index index = 0; index < model_.output_count(); ++index) {
      const PortInfo own = *model_.output(index);
      ports.push_back({std::string{bindings::name_of(own)},
                       failure.ok() ? session().output(index)->info : own.info});
    }
    return ports;
  }

  void resize(Index index, const std::vector<Index>& shape) {
    const auto turn = take_turn();
    set_shape(index, shape);
  }

  void reset() {
    const auto turn = take_turn();
    session().reset();
  }

  nb::tuple run(const nb::args& given, nb::handle out) { return run_showing(given, out, {}); }

  /// Also puts each tensor that the run computes into `tensors`, by its index in the file.
  nb::tuple run_keeping_tensors(const nb::args& given, const nb::dict& tensors) {
    const auto keep = [&](const Event& event) {
      if (event.kind != Event::Kind::Tensor || event.info.type > DataType::Complex64) return;
      const nb::gil_scoped_acquire with_the_lock;
      tensors[nb::int_{event.tensor}] =
          Array::copy_of(event.info.type, event.layout, event.data).object();
    };
    return run_showing(given, nb::none(), {.dump_minmax = true, .observer = keep});
  }

  /// Both must be idle.
  void take_variables(PythonModel& other) {
    const std::unique_lock own{mutex_, std::try_to_lock};
    const std::unique_lock others{other.mutex_, std::try_to_lock};
    if (!own || !others) throw Refusal{"another thread is using the interpreter"};
    require(session().take_variables(other.session()));
  }

 private:
  Session& session() { return runner_.session; }

  /// Waits without Python's lock, which the thread whose turn it is needs in order to finish.
  std::unique_lock<std::mutex> take_turn() {
    std::unique_lock turn{mutex_, std::try_to_lock};
    if (!turn) {
      const nb::gil_scoped_release without_the_lock;
      turn.lock();
    }
    return turn;
  }

  nb::tuple run_showing(const nb::args& given, nb::handle out, const ExecutionOptions& options) {
    // Before the turn, since these may run any Python code.
    std::vector<Array> inputs = arrays_of(given, "input", model_.input_count());
    std::vector<Array> outputs = out.is_none() ? std::vector<Array>{} : buffers_of(out);
    const auto results = owned<nb::tuple>(PyTuple_New(model_.output_count()));

    const auto turn = take_turn();
    session().options() = options;
    for (std::size_t index = 0; index < inputs.size(); ++index) bind_input(index, inputs[index]);
    require(runner_.plan());
    for (std::size_t index = 0; const PortDescription& port : session().context().desc.outputs) {
      const Array array = out.is_none() ? Array::empty(port.info) : outputs[index];
      if (!out.is_none()) expect_buffer(index, array, port.info);
      require(session().set_output(index, array.data(), array.bytes()));
      PyTuple_SET_ITEM(results.ptr(), index++, array.object().inc_ref().ptr());
    }
    require([&] {
      const nb::gil_scoped_release without_the_lock;
      return session().execute();
    }());
    return results;
  }

  static std::vector<Array> arrays_of(const nb::tuple& given, const char* side, Index count) {
    if (std::cmp_not_equal(given.size(), count))
      nb::raise_type_error("expected %zd %s array%s, got %zu", count, side, count == 1 ? "" : "s",
                           given.size());
    std::vector<Array> arrays;
    arrays.reserve(given.size());
    for (const nb::handle each : given) arrays.emplace_back(each);
    return arrays;
  }

  [[nodiscard]] std::vector<Array> buffers_of(nb::handle out) const {
    const nb::tuple given = PyArray_Check(out.ptr()) ? nb::make_tuple(out) : nb::tuple{out};
    for (const nb::handle each : given)
      if (!PyArray_Check(each.ptr())) nb::raise_type_error("out must hold NumPy arrays");
    return arrays_of(given, "output", model_.output_count());
  }

  /// An axis that the file leaves open takes the array's extent.
  void bind_input(std::size_t index, Array& array) {
    const TensorInfo& info = session().context().desc.inputs[index].info;
    if (!array.holds(info.type))
      throw nb::type_error(mismatch("input", index, info, array).c_str());
    const DataType type = info.type;
    if (!std::ranges::equal(array.extents(), info.shape)) {
      if (!differs_only_in_open_axes(index, info.shape, array.extents()))
        throw Refusal{mismatch("input", index, info, array)};
      set_shape(static_cast<Index>(index), array.extents());
    }
    if (!array.is_dense()) array = array.dense_copy(type);
    require(session().set_input(index, array.data(), array.bytes()));
  }

  static void expect_buffer(std::size_t index, const Array& array, const TensorInfo& info) {
    if (!array.holds(info.type))
      throw nb::type_error(mismatch("output", index, info, array).c_str());
    if (!std::ranges::equal(array.extents(), info.shape))
      throw Refusal{mismatch("output", index, info, array)};
    if (!array.is_dense() || !array.is_writable())
      throw Refusal{"output " + std::to_string(index) +
                    ": must be writable, C-contiguous, aligned and in the machine's byte order"};
  }

  [[nodiscard]] bool differs_only_in_open_axes(std::size_t index, const Shape& shape,
                                               std::span<const Index> extents) const {
    const detail::Graph& graph = model_.internals().graph;
    const unsigned open =
        graph.tensors[graph.inputs[static_cast<Index>(index)].tensor].dynamic_axes;
    if (std::ssize(extents) != shape.rank()) return open == 0xFF;
    for (Index axis = 0; const Index extent : extents) {
      if (extent != shape[axis] && (open >> axis & 1) == 0) return false;
      ++axis;
    }
    return true;
  }

  void set_shape(Index index, std::span<const Index> extents) {
    if (std::ssize(extents) > max_rank)
      require(Status{Error::TooLarge, Subject::Rank}.expecting(max_rank, extents.size()));
    require(session().set_input_shape(index, Shape{extents}));
  }

  static std::string mismatch(const char* side, std::size_t index, const TensorInfo& wanted,
                              const Array& got) {
    return nb::str("{} {}: expected {} {}, got {}")
        .format(side, index, name_of(wanted.type), tuple_of(wanted.shape), got.description())
        .c_str();
  }

  OwnedModel model_;
  const char* back_end_;
  bindings::Runner runner_;
  std::mutex mutex_;
};

}  // namespace windrow::python
