/// \file
/// What kernels take besides tensors: arrays and contiguous containers, and the `Result` of a view
/// that was made at run time.
#pragma once

#include <windrow/tensor/accessor.hpp>

namespace windrow::detail {

template <typename A>
inline constexpr bool is_tensor_result = false;
template <TensorLike A, typename Refusal>
inline constexpr bool is_tensor_result<Result<A, Refusal>> = true;

template <typename A>
concept TensorResult = is_tensor_result<std::remove_cvref_t<A>>;

/// An array, a span or a contiguous container, temporary or not. A `Shape` is none.
template <typename A>
concept PlainStorage = Sized<A&> && !std::is_same_v<std::remove_cvref_t<A>, Shape>;

template <typename A>
concept Viewable = TensorLike<A> || TensorResult<A> || PlainStorage<A>;

/// `operand` as a tensor that refers to it. A `Result` must hold one.
template <Viewable A>
WINDROW_INLINE constexpr decltype(auto) view_of(A& operand) noexcept {
  if constexpr (TensorLike<A>)
    return operand;
  else if constexpr (TensorResult<A>)
    return *operand;
  else
    return TensorAccessor{operand};
}

template <Viewable A>
using ViewOf = std::remove_reference_t<decltype(view_of(std::declval<A&>()))>;

/// Whether what is written to `A&&` can be seen afterwards.
template <typename A>
concept WritableOperand =
    Viewable<A> && !std::is_const_v<PointeeOf<ViewOf<A>>> &&
    (std::is_lvalue_reference_v<A> || (PlainStorage<A> ? Sized<A> : !Owning<ViewOf<A>>));

/// A deduced return type makes Clang instantiate this at once, so that its error names the user's
/// line.
template <typename Output, bool is_output = true>
constexpr auto require_writable() noexcept {
  static_assert(!is_output || WritableOperand<Output>,
                "the output must be a tensor or a container, and not const or a temporary owner");
}

template <Viewable A>
WINDROW_INLINE constexpr auto read_only_view(const A& operand) noexcept {
  using Viewed = ViewOf<const A>;
  return TensorAccessor<const ValueOf<Viewed>, LayoutOf<Viewed>>{view_of(operand).data(),
                                                                 view_of(operand).layout()};
}

/// The refusal of the first `Result` among `operands` that holds one.
template <typename... A>
WINDROW_INLINE constexpr Status first_refusal(const A&... operands) noexcept {
  Status status;
  [[maybe_unused]] const auto passes = [&]<typename Operand>(const Operand& operand) {
    if constexpr (TensorResult<Operand>)
      if (!operand.ok()) status = operand.status();
    return status.ok();
  };
  static_cast<void>((passes(operands) && ...));
  return status;
}

/// Whether the first `count` arguments are all tensors once viewed, though some are not yet.
template <std::size_t count, typename... A>
consteval bool needs_viewing() noexcept {
  std::size_t at = 0;
  bool all = sizeof...(A) >= count;
  bool some = false;
  ((all = all && (at >= count || Viewable<A>), some = some || (at < count && !TensorLike<A>), ++at),
   ...);
  return all && some;
}

/// Calls `kernel` with views of its first `count` arguments, the last of which is the output.
template <std::size_t count, std::size_t... i, typename... A>
auto call_on_views(const auto& kernel, std::index_sequence<i...> /*each*/, A&&... arguments) {
  (require_writable<A, i + 1 == count>(), ...);
  const auto call = [&] {
    return kernel([&]() -> decltype(auto) {
      if constexpr (i < count)
        return view_of(arguments);
      else
        return std::forward<A>(arguments);
    }()...);
  };
  if constexpr ((TensorResult<A> || ...)) {
    if (const Status status = first_refusal(arguments...); !status) return status;
    return Status{call()};
  } else {
    return call();
  }
}

}  // namespace windrow::detail

/// Overloads a kernel so that its first `count` arguments may be any `Viewable`.
#define WINDROW_ACCEPT_CONTAINERS(kernel, count)                                             \
  template <typename... Arguments>                                                           \
  requires(detail::needs_viewing<count, Arguments...>()) auto kernel(Arguments&&... given) { \
    return detail::call_on_views<count>([](auto&&... viewed) { return kernel(viewed...); },  \
                                        std::index_sequence_for<Arguments...>{},             \
                                        std::forward<Arguments>(given)...);                  \
  }
