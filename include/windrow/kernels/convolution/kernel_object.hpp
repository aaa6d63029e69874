/// \file
/// The kernel object of the convolutions, and the choice between it and a dense direct call. Both
/// are written over a `Call`, which has:
///
/// | Name | Meaning |
/// |---|---|
/// | `Descriptor`, `options(descriptor, quantization, workspace)` | What it takes besides tensors |
/// | `methods<T>` | Its `Methods` |
/// | `layer(input, weights, descriptor, output_rank)` | Checks its shapes |
/// | `as_image(input, weights, descriptor)`, `image_layer` | The same layer at a rank of 4, and the
/// check of that |
#pragma once

#include <windrow/kernels/convolution/view_bands.hpp>
#include <windrow/tensor/layout_algebra.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// All but the methods of a `Call` whose operands are images already.
template <auto layer_of>
struct ImageCall {
  using Descriptor = Conv2dDescriptor;
  static constexpr auto image_layer = layer_of;

  static constexpr Result<ConvolutionLayer> layer(const Shape& input, const Shape& weights,
                                                  const Descriptor& descriptor,
                                                  Index /*output_rank*/) noexcept {
    return layer_of(input, weights, descriptor);
  }

  static constexpr ImageFilter as_image(const Shape& input, const Shape& weights,
                                        const Descriptor& descriptor) noexcept {
    return {input, weights, descriptor};
  }

  static DirectOptions options(const Descriptor& descriptor, const FilterQuantization& quantization,
                               std::span<Byte> workspace) noexcept {
    return {descriptor.activation, quantization, false, workspace};
  }
};

/// A workspace: what is derived from the weights, and then a slot for each thread. A slot holds the
/// method's scratch, a band of the input, one of the output, and a flag that says it is taken.
struct BandWorkspace {
  ViewBands bands{};
  WorkspaceLayout derived{};
  Index input = 0;
  Index output = 0;
  Index flag = 0;
  Index slot_bytes = 0;

  [[nodiscard]] constexpr Index fixed_bytes() const noexcept {
    return derived.scratch + workspace_alignment;
  }

  template <typename Call, typename T>
  static constexpr Result<BandWorkspace> of(const ImageFilter& whole) noexcept {
    const auto bands = ViewBands::of(whole, Call::image_layer);
    WINDROW_TRY(bands);
    const auto derived = lay_out_workspace(Call::template methods<T>, bands->band.problem, 1);
    WINDROW_TRY(derived);
    const Index input = bands->input.size() * Index{sizeof(T)};
    const Index output = bands->band.output.size() * Index{sizeof(T)};
    if (max_of(derived->bytes, max_of(input, output)) > max_bytes / 4)
      return Status{Error::TooLarge, Subject::Scratch};
    BandWorkspace parts{*bands, *derived, derived->scratch_pitch};
    parts.output = parts.input + round_up(input, workspace_alignment);
    parts.flag = parts.output + round_up(output, workspace_alignment);
    parts.slot_bytes = parts.flag + workspace_alignment;
    return parts;
  }
};

/// It keeps pointers to the elements, to any scales and to the workspace, which must outlive its
/// runs. After `configure`, a change to the weights or the bias may go unseen.
template <typename Call>
class FilterKernelObject : public Kernel<FilterKernelObject<Call>> {
  using Descriptor = typename Call::Descriptor;

  struct Bound {
    BandWorkspace parts{};
    FilterLayer layer{};
    FilterOperands<Byte> operands{};  ///< Whose type only `run_` knows.
    BoundedLayout input{};
    BoundedLayout output{};
    Byte* memory = nullptr;
    Index threads = 0;  ///< None if there is no work.
  };

  template <typename To, typename From>
  static FilterOperands<To> retyped(const FilterOperands<From>& from) noexcept {
    return {reinterpret_cast<const To*>(from.input), reinterpret_cast<const To*>(from.weights),
            reinterpret_cast<const SumLane<To>*>(from.bias), from.table,
            reinterpret_cast<To*>(from.output)};
  }

  template <TensorLike Input, TensorLike Output, typename T = ValueOf<Input>>
  static Result<Bound> bind(const Input& input, const auto& weights, const auto& bias,
                            Output& output, const Descriptor& descriptor, std::span<Byte> workspace,
                            const FilterQuantization& quantization) noexcept {
    const Shape shape = input.layout().shape();
    const auto shapes =
        Call::layer(shape, weights.layout().shape(), descriptor, output.layout().rank());
    const auto operands = checked_operands(shapes, input, weights, bias, output);
    WINDROW_TRY(operands);
    if (shapes->output.size() == 0) return Bound{};

    const ImageFilter whole = Call::as_image(shape, weights.layout().shape(), descriptor);
    const auto parts = BandWorkspace::of<Call, T>(whole);
    WINDROW_TRY(parts);
    const Shape& band = parts->bands.band.output;
    const auto from = reshape_layout(BoundedLayout{input.layout()}, whole.input);
    WINDROW_TRY(from);
    const auto to = reshape_layout(BoundedLayout{output.layout()},
                                   {whole.input[0], parts->bands.y.output, band[2], band[3]});
    WINDROW_TRY(to);

    const Index threads = clamp<Index>(
        (std::ssize(workspace) - parts->fixed_bytes()) / parts->slot_bytes, 1, most_threads);
    const auto memory =
        claim_workspace(workspace, parts->fixed_bytes() + threads * parts->slot_bytes, input,
                        weights, bias, output);
    WINDROW_TRY(memory);
    const auto layer = direct_layer<T>(parts->bands.band.problem,
                                       Call::options(descriptor, quantization, workspace));
    WINDROW_TRY(layer);
    return Bound{*parts, *layer, retyped<Byte>(*operands), *from, *to, *memory, threads};
  }

  template <typename T>
  static void run_as(const Bound& bound, Byte* slot, Range rows) noexcept {
    const auto operands = retyped<T>(bound.operands);
    const auto padding = static_cast<T>(bound.layer.numbers.template of<T>().input_zero_point);
    with_method(Call::template methods<T>, bound.layer, [&](const auto& method) {
      run_bands<T>(method, bound.parts.bands, operands, {operands.input, bound.input},
                   {operands.output, bound.output}, padding,
                   {slot, slot + bound.parts.input, slot + bound.parts.output}, rows);
    });
  }

 public:
  /// The size of a workspace in which `threads` can run at once, for elements of type `T`.
  template <OneOf<float, std::int8_t> T>
  static constexpr Result<std::size_t> workspace_bytes(const Shape& input, const Shape& weights,
                                                       const Descriptor& descriptor,
                                                       Index threads = 1) noexcept {
    const auto shapes = Call::layer(input, weights, descriptor, 2);
    const auto dense = detail::workspace_bytes<T>(Call::template methods<T>, shapes, threads);
    if (!dense || shapes->output.size() == 0) return dense;
    const auto parts = BandWorkspace::of<Call, T>(Call::as_image(input, weights, descriptor));
    WINDROW_TRY(parts);
    Index bytes = parts->slot_bytes;
    if (!checked_multiply(bytes, clamp<Index>(threads, 1, most_threads)) ||
        !checked_add(bytes, parts->fixed_bytes()))
      return Status{Error::TooLarge, Subject::Scratch};
    return max_of(static_cast<std::size_t>(bytes), *dense);
  }

  /// What `configure` would return.
  template <TensorLike Input, TensorLike Weights, TensorLike Bias, WritableTensor Output>
  static Status validate(const Input& input, const Weights& weights, const Bias& bias,
                         Output&& output, const Descriptor& descriptor, std::span<Byte> workspace,
                         const FilterQuantization& quantization = {}) noexcept {
    return bind(input, weights, bias, output, descriptor, workspace, quantization).status();
  }

  /// Refuses what the function does, and prepares the weights in the workspace.
  template <Borrowed Input, Borrowed Weights, Borrowed Bias, WritableTensor Output>
  Status configure(Input&& input, Weights&& weights, Bias&& bias, Output&& output,
                   const Descriptor& descriptor, std::span<Byte> workspace,
                   const FilterQuantization& quantization = {}) noexcept {
    using T = ValueOf<Input>;
    this->clear_work();
    const auto bound = bind(input, weights, bias, output, descriptor, workspace, quantization);
    WINDROW_TRY(bound);
    if (bound->threads == 0) return {};
    bound_ = *bound;
    run_ = run_as<T>;
    auto operands = retyped<T>(bound_.operands);
    derive(Call::template methods<T>, bound_.layer, operands, bound_.parts.derived, bound_.memory);
    bound_.operands = retyped<Byte>(operands);
    for (Index i = 0; i < bound_.threads; ++i) slot(i)[bound_.parts.flag] = 0;

    const BoundedLayout& rows = bound_.output;
    Index cost = weights.layout().size() / 4 + 1;
    if (!checked_multiply(cost, rows.extent(2))) cost = highest<Index>;
    this->set_work({rows.extent(0), rows.extent(1)}, cost);
    return {};
  }

  /// Writes all of the output.
  void run() const noexcept { run(Scheduler{}); }

  /// Writes some rows. Windows that run at once take turns if the workspace is for fewer threads.
  void run(const Window& part) const noexcept { Kernel<FilterKernelObject>::run(part); }

  /// Writes all of the output, on as many threads as the workspace is for, at most.
  void run(const Scheduler& scheduler) const {
    this->run_parts(Scheduler{scheduler, min_of(scheduler.threads(), bound_.threads)},
                    [this](Range rows, Index part) { run_(bound_, slot(part), rows); });
  }

 private:
  friend Kernel<FilterKernelObject>;
  static constexpr Index most_threads = 1024;

  [[nodiscard]] Byte* slot(Index number) const noexcept {
    return bound_.memory + bound_.parts.derived.scratch + number * bound_.parts.slot_bytes;
  }

  void run_range(Range rows) const noexcept {
    Index free = 0;
    while (__atomic_test_and_set(slot(free) + bound_.parts.flag, __ATOMIC_ACQUIRE))
      free = (free + 1) % bound_.threads;
    run_(bound_, slot(free), rows);
    __atomic_clear(slot(free) + bound_.parts.flag, __ATOMIC_RELEASE);
  }

  Bound bound_{};
  void (*run_)(const Bound&, Byte*, Range) noexcept = nullptr;
};

template <typename L>
inline constexpr bool is_surely_dense = AlwaysDense<L>;
template <StaticLayout L>
inline constexpr bool is_surely_dense<L> = is_dense(L{});

/// Tensors whose types make them dense link nothing for views.
template <typename Call, TensorLike Input, TensorLike Weights, TensorLike Bias, TensorLike Output>
Status convolve(const Input& input, const Weights& weights, const Bias& bias, Output& output,
                const typename Call::Descriptor& descriptor, std::span<Byte> workspace,
                const FilterQuantization& quantization, const Scheduler& scheduler) {
  const auto shapes = Call::layer(input.layout().shape(), weights.layout().shape(), descriptor,
                                  output.layout().rank());
  WINDROW_TRY(shapes);
  if constexpr (!is_surely_dense<LayoutOf<Input>> || !is_surely_dense<LayoutOf<Output>>) {
    WINDROW_TRY(check_tensor(output, Subject::Output));
    if (!is_dense(input.layout()) || !is_dense(output.layout()))
      return run_once<FilterKernelObject<Call>>(scheduler, input, weights, bias, output, descriptor,
                                                workspace, quantization);
  }
  return convolve_dense(Call::template methods<ValueOf<Input>>, shapes, input, weights, bias,
                        output, Call::options(descriptor, quantization, workspace), scheduler);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
