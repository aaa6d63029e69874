/// \file
/// Copies one tensor into another of any strides. With a view as its input, this is how a slice,
/// a transpose or a broadcast becomes dense memory.
#pragma once

#include <windrow/kernels/kernel.hpp>
#include <windrow/kernels/movement/copy.hpp>
#include <windrow/kernels/movement/ordered_copy.hpp>
#include <windrow/kernels/overlap.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// What the types show to be wrong with any copy. A deduced return type makes Clang instantiate
/// this at once, so that its error names the user's line.
template <typename Input, typename Output>
constexpr auto require_copyable() noexcept {
  static_assert(WritableTensor<Output>, "the output must not be const, or a temporary Tensor");
  static_assert(std::is_same_v<ValueOf<Input>, ValueOf<Output>>,
                "a copy converts nothing: the input and the output need the same element type");
  static_assert(std::is_trivially_copyable_v<ValueOf<Output>>, "elements are copied as bytes");
}

template <typename Input, typename Output>
constexpr auto require_assignable() noexcept {
  require_copyable<Input, Output>();
  require_distinct<LayoutOf<Output>>();
  if constexpr (FixedRankLayout<LayoutOf<Input>> && FixedRankLayout<LayoutOf<Output>>)
    static_assert(check_broadcast(pattern_of<LayoutOf<Input>>, pattern_of<LayoutOf<Output>>).ok(),
                  "the input's shape must equal the output's, or broadcast to it");
}

/// A checked copy, with its element type erased.
class BoundCopy {
 public:
  constexpr BoundCopy() noexcept = default;

  template <typename T>
  BoundCopy(const Loops<2>& loops, const T* from, T* to) noexcept
      : loops_{loops},
        from_{reinterpret_cast<const Byte*>(from)},
        to_{reinterpret_cast<Byte*>(to)},
        copy_{copy_elements<sizeof(T)>} {}

  /// Checked tensors that start at one address are in place, and need no copy.
  void operator()(Range range) const noexcept {
    if (from_ != to_) copy_(loops_, from_, to_, range);
  }

 private:
  Loops<2> loops_{};
  const Byte* from_ = nullptr;
  Byte* to_ = nullptr;
  void (*copy_)(const Loops<2>&, const Byte*, Byte*, Range) noexcept = nullptr;
};

constexpr Loops<2> copy_loops(const Layout auto& from, const Layout auto& to) noexcept {
  return merge_axes(broadcast_layout(BoundedLayout{from}, to.shape()), to);
}

/// With constant loops, only the row loop that they need is left.
template <typename From, typename To, typename T>
[[gnu::flatten]] inline void copy_static(const T* from, T* to) noexcept {
  static constexpr Loops<2> loops = copy_loops(From{}, To{});
  if (loops.size > 0 && from != to)
    copy_elements<sizeof(T)>(loops, reinterpret_cast<const Byte*>(from),
                             reinterpret_cast<Byte*>(to), Range{0, loops.size});
}

/// Makes a copy that was refused only because its tensors overlap, if some order makes it right.
template <typename Input, typename Output>
WINDROW_NOINLINE Status copy_despite(const Status& refusal, Input input, Output output) noexcept {
  const bool copied =
      refusal.error == Error::Overlap && refusal.subject == Subject::Input &&
      try_ordered_copy(copy_loops(input.layout(), output.layout()), sizeof(ValueOf<Output>),
                       reinterpret_cast<const Byte*>(input.data()),
                       reinterpret_cast<Byte*>(output.data()));
  return copied ? Status{} : refusal;
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// `copy` as an object. It refers to the tensors' memory, which must outlive its runs.
class CopyKernel : public detail::Kernel<CopyKernel> {
 public:
  /// Refuses an input that does not broadcast to the output. Unlike `copy` it refuses all partial
  /// overlap, since its windows may run in any order.
  template <TensorLike Input, TensorLike Output>
  static Status validate(const Input& input, Output&& output) noexcept {
    detail::require_assignable<const Input&, Output>();
    if constexpr (!detail::StaticShape<LayoutOf<Input>> || !detail::StaticShape<LayoutOf<Output>>)
      WINDROW_TRY(detail::check_broadcast(input.layout(), output.layout()));
    return detail::check_memory(output, input);
  }

  /// Validates, and prepares to run.
  template <detail::Borrowed Input, TensorLike Output>
  Status configure(Input&& input, Output&& output) noexcept {
    clear_work();
    WINDROW_TRY(validate(input, std::forward<Output>(output)));
    copy_ = {detail::copy_loops(input.layout(), output.layout()), input.data(), output.data()};
    set_work(output.layout().shape(), 2 * sizeof(ValueOf<Output>));
    return {};
  }

 private:
  friend Kernel;
  void run_range(detail::Range range) const noexcept { copy_(range); }

  detail::BoundCopy copy_;
};

/// `output = input`, for any trivially copyable element, with NumPy's broadcasting: a scalar input
/// fills. The two may overlap if all elements move the same way in memory, as when a buffer
/// scrolls. Gives `Ok` for two `Tensor`s, and a `PlacementStatus` for other static layouts.
template <TensorLike Input, TensorLike Output>
auto copy(const Input& input, Output&& output) noexcept {
  detail::require_assignable<const Input&, Output>();
  Status status = CopyKernel::validate(input, std::forward<Output>(output));
  if (!status) [[unlikely]] {
    if constexpr (!detail::AllTensors<Input, Output>)
      status = detail::copy_despite(status, TensorAccessor{input}, TensorAccessor{output});
  } else if constexpr (StaticLayout<LayoutOf<Input>> && StaticLayout<LayoutOf<Output>>) {
    detail::copy_static<LayoutOf<Input>, LayoutOf<Output>>(input.data(), output.data());
  } else if (output.layout().size() > 0) {
    const auto loops = detail::copy_loops(input.layout(), output.layout());
    detail::BoundCopy{loops, input.data(), output.data()}({0, loops.size});
  }
  if constexpr (detail::AllTensors<Input, Output>)
    return Ok{};
  else if constexpr (StaticLayout<LayoutOf<Input>> && StaticLayout<LayoutOf<Output>>)
    return PlacementStatus{status};
  else
    return status;
}

/// The same, on the scheduler's threads unless the two overlap.
template <TensorLike Input, TensorLike Output>
Status copy(const Input& input, Output&& output, const Scheduler& scheduler) {
  CopyKernel kernel;
  if (const Status status = kernel.configure(input, std::forward<Output>(output)); !status)
    return detail::copy_despite(status, TensorAccessor{input}, TensorAccessor{output});
  kernel.run(scheduler);
  return {};
}

WINDROW_ACCEPT_CONTAINERS(copy, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
