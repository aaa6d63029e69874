/// \file
/// Element-wise sums, plain or quantised, with NumPy's broadcasting and at any strides. The output
/// may be exactly an input; any other overlap is refused.
///
/// | Inputs | Output |
/// |---|---|
/// | Both of any built-in number type; one may be a plain number | The same |
/// | Each `uint8_t` or `int16_t` | `int16_t` |
/// | Quantised: both `uint8_t`, `int8_t` or `int16_t` | The same |
#pragma once

#include <windrow/kernels/elementwise/binary_operands.hpp>
#include <windrow/kernels/elementwise/engine.hpp>
#include <windrow/kernels/elementwise/plain.hpp>
#include <windrow/kernels/elementwise/quantized_sum.hpp>
#include <windrow/kernels/kernel.hpp>

namespace windrow {

/// How to add quantised numbers. The sum saturates, and it equals TensorFlow Lite's bit for bit.
struct QuantizedAddOptions {
  Quantization a;
  Quantization b;
  Quantization out;
  Activation activation = Activation::None;
};

namespace detail {

template <typename Options>
concept AnyAddOptions =
    std::convertible_to<Options, AddOptions> || std::same_as<Options, QuantizedAddOptions>;

inline namespace WINDROW_ISA {

template <typename A, typename B, typename Out>
constexpr auto make_sum(AddOptions options) noexcept {
  constexpr bool is_number = Arithmetic<Out> && !std::is_same_v<Out, bool>;
  constexpr bool widens = std::is_same_v<Out, std::int16_t> && OneOf<A, Out, std::uint8_t> &&
                          OneOf<B, Out, std::uint8_t>;
  static_assert(widens || (is_number && std::is_same_v<A, Out> && std::is_same_v<B, Out>),
                "add takes three tensors of one numeric type, or uint8_t and int16_t into int16_t");
  if constexpr (Element<Out> && (std::is_signed_v<Out> || sizeof(Out) == 1))
    return Sum<Out, A, B>::make(options.activation, options.policy);
  else
    return Plain<'+', Out>::make(options);
}

template <typename A, typename B, typename Out>
constexpr Result<QuantizedSum<Out>> make_sum(const QuantizedAddOptions& options) noexcept {
  static_assert(OneOf<Out, std::uint8_t, std::int8_t, std::int16_t> && std::is_same_v<A, Out> &&
                    std::is_same_v<B, Out>,
                "a quantised add takes three tensors of uint8_t, of int8_t or of int16_t");
  return QuantizedSum<Out>::make(options.a, options.b, options.out, options.activation,
                                 SumForm::Add);
}

/// Gives `use(op)`, with the operator for these tensors and options, or why there is none.
template <TensorLike A, TensorLike B, TensorLike Out, typename Options, typename Use>
WINDROW_INLINE auto with_sum(const Options& options, const Use& use) {
  const auto sum = make_sum<ValueOf<A>, ValueOf<B>, ValueOf<Out>>(options);
  if constexpr (std::same_as<Options, QuantizedAddOptions>)
    return sum ? Status{use(*sum).status()} : sum.status();
  else
    return use(sum);
}

template <TensorLike A, TensorLike B, TensorLike Out, typename Op>
WINDROW_INLINE auto add_static(const A& a, const B& b, Out& out, const Op& sum) noexcept {
  constexpr Loops<3> loops = static_loops<A, B, Out>();
  if constexpr (AllTensors<A, B, Out>) {
    constant_elementwise<loops>(sum, a.data(), b.data(), out.data());
    return Ok{};
  } else {
    const Status status{check_memory(out, a, b)};
    if (status) [[likely]]
      constant_elementwise<loops>(sum, a.data(), b.data(), out.data());
    return PlacementStatus{status};
  }
}

/// A call's arguments as one copy, so that the quick case of `add_dynamic` keeps its own in
/// registers, and needs no frame for passing them on.
template <TensorLike A, TensorLike B, TensorLike Out, typename Op>
struct CheckedAdd {
  TensorAccessor<const ValueOf<A>, LayoutOf<A>> a;
  TensorAccessor<const ValueOf<B>, LayoutOf<B>> b;
  TensorAccessor<ValueOf<Out>, LayoutOf<Out>> out;
  Op sum;

  WINDROW_NOINLINE Status run() const noexcept {
    const auto loops = checked_loops(a, b, out);
    if (loops) elementwise(*loops, sum, a.data(), b.data(), out.data(), {0, loops->size});
    return loops.status();
  }
};

template <TensorLike A, TensorLike B, TensorLike Out, typename Op>
WINDROW_INLINE Status add_dynamic(const A& a, const B& b, Out& out, const Op& sum) noexcept {
  const Index length = length_as_one_row(out, a, b);
  if (length == 0) [[unlikely]]
    return CheckedAdd<A, B, Out, Op>{a, b, out, sum}.run();
  elementwise_row(sum, a.data(), b.data(), out.data(), length);
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

/// `add`, checked and planned once, to be run many times, by windows or on threads. It keeps
/// pointers to the elements, which must outlive it.
class AddKernel : public detail::Kernel<AddKernel> {
 public:
  /// What `configure` would return.
  template <TensorLike A, TensorLike B, WritableTensor Out,
            detail::AnyAddOptions Options = AddOptions>
  static Status validate(const A& a, const B& b, Out&& out, const Options& options = {}) noexcept {
    return detail::with_sum<A, B, Out>(options, [&](const auto& /*sum*/) {
      return Status{detail::checked_loops(a, b, out).status()};
    });
  }

  /// Refuses what `add` does.
  template <detail::Borrowed A, detail::Borrowed B, WritableTensor Out,
            detail::AnyAddOptions Options = AddOptions>
  Status configure(A&& a, B&& b, Out&& out, const Options& options = {}) noexcept {
    clear_work();
    return detail::with_sum<A, B, Out>(options, [&]<typename Op>(const Op& sum) -> Status {
      const auto loops = detail::checked_loops(a, b, out);
      WINDROW_TRY(loops);
      loops_ = *loops;
      a_ = a.data();
      b_ = b.data();
      out_ = out.data();
      static_assert(sizeof sum <= sizeof sum_);
      detail::store(sum_, sum);
      run_ = detail::is_direct_plane<Op, ValueOf<A>, ValueOf<B>>(loops_) ? &run_plane_as<Op>
                                                                         : &run_as<Op>;
      set_work(out.shape(), Op::cost);
      return {};
    });
  }

 private:
  friend Kernel;

  template <typename Op>
  WINDROW_NOINLINE static void run_as(const AddKernel& kernel, detail::Range range) noexcept {
    detail::elementwise(kernel.loops_, detail::load<Op>(kernel.sum_),
                        static_cast<const typename Op::Lhs*>(kernel.a_),
                        static_cast<const typename Op::Rhs*>(kernel.b_),
                        static_cast<typename Op::Out*>(kernel.out_), range);
  }

  /// Setting up the general engine costs as much as adding a few hundred elements.
  template <typename Op>
  static void run_plane_as(const AddKernel& kernel, detail::Range range) noexcept {
    if (range.end - range.begin != kernel.loops_.size) return run_as<Op>(kernel, range);
    detail::elementwise_plane(kernel.loops_, detail::load<Op>(kernel.sum_),
                              static_cast<const typename Op::Lhs*>(kernel.a_),
                              static_cast<const typename Op::Rhs*>(kernel.b_),
                              static_cast<typename Op::Out*>(kernel.out_));
  }

  void run_range(detail::Range range) const noexcept { run_(*this, range); }

  detail::Loops<3> loops_{};
  const void* a_ = nullptr;
  const void* b_ = nullptr;
  void* out_ = nullptr;
  alignas(8) Byte sum_[72]{};  ///< The operator, whose type only `run_` knows.
  void (*run_)(const AddKernel&, detail::Range) noexcept = nullptr;
};

/// Writes `a + b` to `out`, which must have the shape that they broadcast to.
///
///     add(a, b, out);
///     add(a, b, out, ConvertPolicy::Saturate);
///     add(a, b, out, QuantizedAddOptions{{0.5F, -3}, {0.25F, 0}, {0.6F, 10}, Activation::Relu});
///
/// Constant shapes that do not fit are a compile error. For plain numbers in static layouts the
/// result may be ignored: it is `Ok` for three `Tensor`s, and otherwise a `PlacementStatus`.
template <TensorLike A, TensorLike B, WritableTensor Out,
          detail::AnyAddOptions Options = AddOptions>
WINDROW_INLINE auto add(const A& a, const B& b, Out&& out, const Options& options = {}) noexcept {
  return detail::with_sum<A, B, Out>(options, [&](const auto& sum) WINDROW_INLINE_LAMBDA {
    if constexpr (detail::AllStatic<A, B, Out>)
      return detail::add_static(a, b, out, sum);
    else
      return detail::add_dynamic(a, b, out, sum);
  });
}

/// The same, on as many of the scheduler's threads as are worth using.
template <TensorLike A, TensorLike B, WritableTensor Out,
          detail::AnyAddOptions Options = AddOptions>
Status add(const A& a, const B& b, Out&& out, const Options& options, const Scheduler& scheduler) {
  AddKernel kernel;
  WINDROW_TRY(kernel.configure(a, b, out, options));
  kernel.run(scheduler);
  return {};
}

/// The same, with the default options.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status add(const A& a, const B& b, Out&& out, const Scheduler& scheduler) {
  return add(a, b, out, AddOptions{}, scheduler);
}

WINDROW_ACCEPT_CONTAINERS_AND_NUMBERS(add)

}  // namespace WINDROW_ISA
}  // namespace windrow
