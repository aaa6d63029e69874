/// \file
/// A model that the C++ compiler reads, checks and plans. There is no generator, no interpreter
/// and no set-up: what remains in the program is the weights and the calls of the kernels.
#pragma once

#include <windrow/exec/bindings.hpp>
#include <windrow/exec/saved_state.hpp>
#include <windrow/exec/static/diagnostics.hpp>
#include <windrow/exec/static/slices.hpp>
#include <windrow/exec/static/steps.hpp>
#include <windrow/ops/all.hpp>
#include <windrow/tensor/accessor.hpp>

namespace windrow {

/// How a `StaticModel` is planned.
struct StaticOptions {
  /// As in `PlanOptions`. The repacked weights replace the others. On Cortex-M, false takes the
  /// least flash, and about twice the instructions.
  bool repack_weights = true;
  /// As in `PlanOptions`. Use `input<i>()`, `output<i>()` and a call with no arguments.
  bool io_in_arena = false;
  /// Stops a run whose loops do more than this.
  std::uint64_t work_cap = default_work_cap;
  /// Take the one input row by row, from a callable, so that it need never exist whole. It implies
  /// `io_in_arena`.
  bool stream_input = false;
  /// Run on `Weights`, an `Arena` and `State` that you define, in any section.
  bool placed = false;
  /// On a microcontroller, run layers row by row where that makes the arena smaller.
  bool bands = true;
};

namespace detail {

/// `PartsOf` a compiled plan, from a list that does not point into it.
template <typename Input>
struct StaticParts {
  static constexpr Index count = [] {
    Index parts = 0;
    PartsOf{compiled_plan<Input>.plan}([&](const StatePart&) { ++parts; });
    return parts;
  }();

  static constexpr auto list = [] {
    Rows<StatePart, count> parts;
    Index next = 0;
    PartsOf{compiled_plan<Input>.plan}([&](const StatePart& part) { parts.rows[next++] = part; });
    return parts;
  }();

  constexpr void operator()(const auto& visit) const noexcept {
    for (Index index = 0; index < count; ++index) visit(list.rows[index]);
  }
};

/// Port `index` of a compiled plan, counting the inputs and then the outputs.
template <typename Input, Index index>
struct StaticPort {
  static constexpr const Plan& plan = compiled_plan<Input>.plan;
  static constexpr bool is_input = index < plan.inputs.size;
  static constexpr Value value = plan.port(index);

  template <Index... axis>
  static Extents<value.extent(axis)...> extents(std::integer_sequence<Index, axis...>);

  using Element = ElementOf<value.type>;
  using Shaped = decltype(extents(std::make_integer_sequence<Index, value.rank()>{}));
  using Writable = TensorAccessor<Element, Shaped>;
  using Accessor = TensorAccessor<std::conditional_t<is_input, const Element, Element>, Shaped>;

  template <typename A>
  static consteval bool takes() noexcept {
    if constexpr (TensorLike<A>) {
      if constexpr (StaticLayout<LayoutOf<A>> && windrow::Element<ValueOf<A>>)
        return data_type_of<ValueOf<A>> == value.type &&
               (is_input || WritableTensor<A>)&&is_dense(LayoutOf<A>{}) &&
               same_but_for_unit_axes(LayoutOf<A>{}.shape(), value.shape());
      return false;
    } else if constexpr (Sized<A>) {
      return std::is_constructible_v<Accessor, A> && static_size_of<A> == value.size();
    } else {
      return false;
    }
  }

  template <typename A>
  static const void* data_of(std::remove_reference_t<A>& argument) noexcept {
    if constexpr (!takes<A>())
      return WrongArgument<Argument<index>, Accessor, A>::data;
    else if constexpr (TensorLike<A>)
      return argument.data();
    else
      return Accessor{argument}.data();
  }
};

inline namespace WINDROW_ISA {

template <const auto& model, StaticOptions chosen, typename... Custom>
struct StaticInput {
  static constexpr const auto& source = model;
  static constexpr const OperatorSet& operators = all_operators<Custom...>;
  static constexpr PlanOptions options{.repack_weights = chosen.repack_weights,
                                       .io_in_arena = chosen.io_in_arena || chosen.stream_input};
  static constexpr bool streams = chosen.stream_input;
  static constexpr bool is_placed = chosen.placed;
  static constexpr bool may_band = chosen.bands;
  static constexpr std::uint64_t work_cap = chosen.work_cap;
};

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

/// `source` is a `constexpr` array of a file's bytes (see `windrow embed`), `GraphBuilder` or
/// `Chain`. A model that `load_model` would refuse does not compile. The object is the arena and
/// the state, and nothing else; it needs no initialising. Use one object for each thread.
///
///     windrow::StaticModel<kws_tflite> kws;
///     kws(features, scores);
template <const auto& source, StaticOptions options = StaticOptions{}, typename... Custom>
class StaticModel {
  using Compiled = detail::StaticInput<source, options, Custom...>;
  static_assert(sizeof(typename decltype(detail::verdict<Compiled>())::type) != 0);
  static constexpr const detail::Plan& plan = detail::compiled_plan<Compiled>.plan;

  template <Index index>
  using Port = detail::StaticPort<Compiled, index>;
  static_assert(!options.stream_input || plan.inputs.size == 1 ||
                    !detail::compiled_plan<Compiled>.status.ok(),
                "only a model with one input can stream it");

 public:
  static constexpr Index input_count = plan.inputs.size;
  static constexpr Index output_count = plan.outputs.size;
  /// Intermediate tensors and scratch; with `io_in_arena`, the inputs and outputs too.
  static constexpr auto arena_bytes = static_cast<std::size_t>(plan.arena_bytes);
  /// What operators keep from one run to the next.
  static constexpr auto state_bytes = static_cast<std::size_t>(plan.state_bytes);
  /// What `save_state` writes.
  static constexpr std::size_t saved_state_bytes =
      detail::StateFormat{detail::PartsOf{plan}}.bytes();
  /// Whether a step can fail on the data. A run then returns a `Status`, and otherwise nothing.
  static constexpr bool can_fail = detail::can_fail(plan);

  /// \name Type, shape and quantisation
  ///@{
  template <Index i = 0>
  requires(i >= 0 &&
           i < input_count) static constexpr TensorInfo input_info = Port<i>::value.info();
  template <Index i = 0>
  requires(i >= 0 && i < output_count) static constexpr TensorInfo output_info =
      Port<input_count + i>::value.info();
  ///@}

  /// \name Statically shaped accessors, to wrap a pointer in
  ///@{
  template <Index i = 0>
  requires(i >= 0 && i < input_count) using Input = typename Port<i>::Accessor;
  template <Index i = 0>
  requires(i >= 0 && i < output_count) using Output = typename Port<input_count + i>::Accessor;
  ///@}

  /// \name With `stream_input`
  /// An image has as many rows as it is high. An input of fewer than three axes is one row.
  ///@{
  static constexpr Index input_rows = input_count == 1 ? detail::rows_of_input(plan.inputs[0]) : 0;
  template <Index i = 0>
  requires(i == 0 && options.stream_input) using InputRow = std::span<
      typename Port<i>::Element, static_cast<std::size_t>(Port<i>::value.size() / input_rows)>;
  ///@}

  /// \name With `placed`
  /// The arena and the state need no initialising. All three must outlive the model.
  ///@{
  using Weights = detail::StaticWeights<Compiled>;
  using State = detail::StaticState<Compiled>;

  template <std::size_t bytes>
  requires(options.placed) constexpr StaticModel(const Weights& weights, Arena<bytes>& arena,
                                                 State& state) noexcept
      : memory_{&weights, large_enough(arena), state.room.storage} {}

  template <std::size_t bytes>
  requires(options.placed&& state_bytes == 0) constexpr StaticModel(const Weights& weights,
                                                                    Arena<bytes>& arena) noexcept
      : memory_{&weights, large_enough(arena), nullptr} {}
  ///@}

  StaticModel() requires(!options.placed) = default;

  /// Runs the model on its inputs and then its outputs: tensors, accessors or arrays of the right
  /// element type and static shape, but for axes of extent 1. An output may overlap no other.
  /// With `io_in_arena` there are no arguments. With `stream_input` there is one, which is called
  /// with each row's number in turn, and an `InputRow<>` to fill.
  template <typename... Arguments>
  std::conditional_t<can_fail, Status, void> operator()(Arguments&&... arguments) noexcept {
    return run<Arguments...>(
        [](const Calls& calls)
            WINDROW_INLINE_LAMBDA { detail::StaticSteps<Compiled>{calls}.run(); },
        arguments...);
  }

  /// Goes on with a run until about `work` is done. A unit is four to six instructions of a
  /// Cortex-M4. Give every slice of a run the same arguments, and leave them and the arena alone.
  template <typename... Arguments>
  std::conditional_t<can_fail, Status, void> run_for(Progress& progress, Index work,
                                                     Arguments&&... arguments) noexcept {
    return run<Arguments...>(
        [&](const Calls& calls) {
          detail::StaticSlice<Compiled>{calls, {progress, work}}.run();
        },
        arguments...);
  }

  /// Runs the model, and tells `observer` as the run and each step begin and end. A layer that runs
  /// row by row is reported for each row. Events have no `name`.
  template <std::invocable<const Event&> Callable, typename... Arguments>
  std::conditional_t<can_fail, Status, void> run_observed(Callable&& observer,
                                                          Arguments&&... arguments) noexcept {
    return run<Arguments...>(
        [&](const Calls& calls) {
          using Observed = detail::StaticSlice<Compiled, std::remove_reference_t<Callable>>;
          Progress progress;
          do Observed{calls, {progress, detail::highest<Index>}, &observer}.run();
          while (progress.pending());
        },
        arguments...);
  }

  /// Has the next run begin from the starting state.
  void reset() noexcept {
    if constexpr (state_bytes > 0) memory_.started = false;
  }

  /// As `Execution::save_state`. Either can restore what the other saved.
  Status save_state(Memory saved) noexcept requires(state_bytes > 0) {
    return saved_form().save(memory_.started ? places().state() : nullptr, saved);
  }

  /// As `Execution::restore_state`.
  Status restore_state(std::span<const Byte> saved) noexcept requires(state_bytes > 0) {
    const Result<bool> was_started = saved_form().check(saved);
    WINDROW_TRY(was_started);
    memory_.started = *was_started;
    if (memory_.started) saved_form().restore(saved, places().state());
    return {};
  }

  /// As `Execution::take_variables`, from another `StaticModel` that has state.
  template <typename Other>
  void take_variables(Other& other) noexcept requires(state_bytes > 0 && Other::state_bytes > 0) {
    if (!other.memory_.started) return;
    keep_state();
    detail::copy_variables(detail::StaticParts<typename Other::Compiled>{}, other.places().state(),
                           detail::StaticParts<Compiled>{}, places().state());
  }

  /// With `io_in_arena`: where to write an input, before every run.
  template <Index i = 0>
  requires(options.io_in_arena && !options.stream_input && i >= 0 &&
           i < input_count) auto input() noexcept {
    return in_arena<i>();
  }

  /// With `io_in_arena`: where an output is, until the next input is written.
  template <Index i = 0>
  requires(Compiled::options.io_in_arena&& i >= 0 && i < output_count) auto output() noexcept {
    return in_arena<input_count + i>();
  }

 private:
  template <const auto&, StaticOptions, typename...>
  friend class StaticModel;

  using Calls = detail::StaticCalls<Compiled>;

  template <std::size_t bytes>
  static constexpr Byte* large_enough(Arena<bytes>& arena) noexcept {
    static_assert(bytes >= arena_bytes, "the arena is too small for this model");
    return arena.storage;
  }

  WINDROW_INLINE detail::PlacesOf<Compiled> places() noexcept {
    if constexpr (options.placed)
      return memory_;
    else
      return {memory_.data()};
  }

  /// Starts the state, unless it has been.
  WINDROW_INLINE void keep_state() noexcept {
    if constexpr (state_bytes > 0)
      if (!std::exchange(memory_.started, true))
        Calls{{}, places(), nullptr, nullptr}.start_states(
            std::make_integer_sequence<Index, plan.buffers.size>{});
  }

  static auto saved_form() noexcept { return detail::StateFormat{detail::StaticParts<Compiled>{}}; }

  template <Index index>
  auto in_arena() noexcept {
    constexpr Index where = plan.buffers[Port<index>::value.place.buffer].where;
    return typename Port<index>::Writable{
        reinterpret_cast<typename Port<index>::Element*>(places().arena() + where)};
  }

  template <typename... Arguments>
  WINDROW_INLINE std::conditional_t<can_fail, Status, void> run(
      const auto& go, std::remove_reference_t<Arguments>&... arguments) noexcept {
    constexpr Index wanted = options.stream_input  ? 1
                             : options.io_in_arena ? 0
                                                   : input_count + output_count;
    static_assert(sizeof...(Arguments) == wanted || !detail::compiled_plan<Compiled>.status.ok(),
                  "give the model's inputs and then its outputs; with io_in_arena, nothing; with "
                  "stream_input, a callable");
    if constexpr (sizeof...(Arguments) == wanted && options.stream_input)
      return run_streamed(go, arguments...);
    else if constexpr (sizeof...(Arguments) == wanted)
      return run_listed<Arguments...>(go, std::make_integer_sequence<Index, wanted>{},
                                      arguments...);
  }

  template <typename... Arguments, Index... index>
  WINDROW_INLINE auto run_listed(const auto& go, std::integer_sequence<Index, index...> /*ports*/,
                                 std::remove_reference_t<Arguments>&... arguments) noexcept {
    const void* const ports[]{Port<index>::template data_of<Arguments>(arguments)..., nullptr};
    return run_on(go, ports);
  }

  template <typename Callable>
  WINDROW_INLINE auto run_streamed(const auto& go, Callable& callable) noexcept {
    using Row = InputRow<std::is_void_v<Callable> ? 1 : 0>;  // Dependent, since it may not exist.
    auto write = [&callable](Index row, Byte* to) {
      callable(row, Row{reinterpret_cast<typename Row::pointer>(to), Row::extent});
    };
    const detail::RowSupply supply{&write, [](void* erased, Index row, Byte* to) {
                                     (*static_cast<decltype(write)*>(erased))(row, to);
                                   }};
    const void* const ports[]{&supply};
    return run_on(go, ports);
  }

  WINDROW_INLINE auto run_on(const auto& go, const void* const* ports) noexcept {
    keep_state();
    if constexpr (can_fail) {
      Status status;
      go(Calls{{}, places(), ports, &status});
      return status;
    } else {
      go(Calls{{}, places(), ports, nullptr});
    }
  }

  WINDROW_NO_UNIQUE_ADDRESS std::conditional_t<
      options.placed, detail::UserPlaces<Compiled>,
      detail::OwnMemory<plan.state_bytes + plan.arena_bytes, (plan.state_bytes > 0)>>
      memory_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow
