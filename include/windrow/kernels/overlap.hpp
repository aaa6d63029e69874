/// \file
/// Whether a kernel may write its output while it reads its inputs. Working in place is allowed,
/// and so are views that interleave without touching. Any other sharing is refused.
#pragma once

#include <cstdint>
#include <windrow/tensor/loops.hpp>
#include <windrow/tensor/operand.hpp>

namespace windrow::detail {

/// Whether all are `Tensor`s, whose types prove that they are valid, and apart or the same.
template <typename... A>
concept AllTensors = ((Owning<A> && StaticLayout<LayoutOf<A>>)&&...);

/// A tensor with its element type erased.
struct ErasedTensor {
  std::uintptr_t address;
  Index element_bytes;
  BoundedLayout layout;
};

template <TensorLike A>
ErasedTensor erased(const A& tensor) noexcept {
  return {reinterpret_cast<std::uintptr_t>(tensor.data()), sizeof(ValueOf<A>),
          BoundedLayout{tensor.layout()}};
}

/// The bytes between which a checked tensor lies.
struct Addresses {
  std::uintptr_t begin;
  std::uintptr_t end;

  static constexpr Addresses around(std::uintptr_t origin, Index element_bytes,
                                    Range offsets) noexcept {
    return {origin + static_cast<std::uintptr_t>(offsets.begin * element_bytes),
            origin + static_cast<std::uintptr_t>(offsets.end * element_bytes)};
  }

  [[nodiscard]] constexpr bool meets(Addresses other) const noexcept {
    return begin < other.end && other.begin < end;
  }
};

constexpr Addresses addresses_of(const ErasedTensor& tensor) noexcept {
  return Addresses::around(tensor.address, tensor.element_bytes, footprint(tensor.layout));
}

template <TensorLike A>
WINDROW_INLINE Addresses addresses_of(const A& tensor) noexcept {
  const auto origin = reinterpret_cast<std::uintptr_t>(tensor.data());
  if constexpr (StaticLayout<LayoutOf<A>>) {
    constexpr Range offsets = footprint(LayoutOf<A>{});
    return Addresses::around(origin, sizeof(ValueOf<A>), offsets);
  } else {
    return Addresses::around(origin, sizeof(ValueOf<A>), footprint(tensor.layout()));
  }
}

/// Decides whether `stride[0] * i0 + stride[1] * i1 + ...`, with each index between 0 and its
/// limit, can fall in an interval. That is hard in general, but views of one array leave at most
/// two candidates for each index, so a small budget settles them.
class StrideSums {
 public:
  /// Keeps the strides distinct and in descending order.
  constexpr void add_axes(const BoundedLayout& layout, Index element_bytes) noexcept {
    for (Index axis = 0; axis < layout.rank(); ++axis) {
      const Term term{magnitude(layout.stride(axis)) * element_bytes, layout.extent(axis) - 1};
      if (term.stride == 0 || term.limit == 0) continue;
      Index at = 0;
      while (at < count_ && terms_[at].stride > term.stride) ++at;
      if (at < count_ && terms_[at].stride == term.stride) {
        terms_[at].limit += term.limit;
        continue;
      }
      for (Index i = count_++; i > at; --i) terms_[i] = terms_[i - 1];
      terms_[at] = term;
    }
  }

  /// False only if no sum lies in `[low, high]`.
  WINDROW_NOINLINE constexpr bool may_reach(Index low, Index high, Index from = 0) noexcept {
    if (high < 0) return false;
    if (low <= 0 || --budget_ < 0) return true;
    if (from == count_) return false;

    const auto [stride, limit] = terms_[from];
    Index rest = 0;
    Index divisor = stride;
    for (Index i = from + 1; i < count_; ++i) {
      rest += terms_[i].stride * terms_[i].limit;
      divisor = common_divisor(divisor, terms_[i].stride);
    }
    if (high - high % divisor < low) return false;

    const Index last = min_of(limit, high / stride);
    for (Index i = ceil_div(max_of<Index>(low - rest, 0), stride); i <= last; ++i)
      if (may_reach(low - i * stride, high - i * stride, from + 1)) return true;
    return false;
  }

 private:
  struct Term {
    Index stride;
    Index limit;
  };

  static constexpr Index common_divisor(Index a, Index b) noexcept {
    while (b != 0) a = std::exchange(b, a % b);
    return a;
  }

  Term terms_[2 * max_rank]{};
  Index count_ = 0;
  Index budget_ = 1024;
};

/// Whether two tensors, whose footprints meet, may share a byte.
inline bool may_share_bytes(const ErasedTensor& a, const ErasedTensor& b) noexcept {
  // Walk up from the lowest element of `a` and down from the highest of `b`: they touch if the two
  // walks together cover the distance between those elements.
  const Index distance = static_cast<Index>(b.address - a.address) +
                         (footprint(b.layout).end - 1) * b.element_bytes -
                         footprint(a.layout).begin * a.element_bytes;
  StrideSums sums;
  sums.add_axes(a.layout, a.element_bytes);
  sums.add_axes(b.layout, b.element_bytes);
  return sums.may_reach(distance - (a.element_bytes - 1), distance + (b.element_bytes - 1));
}

/// Whether each element of `output` lies exactly on the one of `input` that it is made from.
constexpr bool is_in_place(const ErasedTensor& input, const ErasedTensor& output) noexcept {
  if (input.address != output.address || input.element_bytes != output.element_bytes) return false;
  if (input.layout.size() != output.layout.size()) return false;
  // By row-major position, so that it also holds for a reshape and for extra unit axes.
  const Loops<1> read = merge_axes(input.layout);
  const Loops<1> written = merge_axes(output.layout);
  for (Index i = 0; i < max_rank; ++i)
    if (read.loop[i].extent != written.loop[i].extent ||
        read.loop[i].stride[0] != written.loop[i].stride[0])
      return false;
  return true;
}

/// Refuses an input that is invalid, or shares memory with a valid output without being in place.
WINDROW_NOINLINE inline Status check_input(const ErasedTensor& input,
                                           const ErasedTensor& output) noexcept {
  WINDROW_TRY(check_layout(input.layout, input.element_bytes));
  if (input.layout.size() == 0) return {};
  if (input.address == 0) return Status{Error::Unbound, Subject::Input};
  if (output.layout.size() == 0 || is_in_place(input, output)) return {};
  if (addresses_of(input).meets(addresses_of(output)) && may_share_bytes(input, output))
    return Status{Error::Overlap, Subject::Input};
  return {};
}

/// Refuses any sharing between checked tensors, for a kernel that cannot work in place.
inline Status check_apart(const ErasedTensor& input, const ErasedTensor& output) noexcept {
  const bool shares = input.layout.size() > 0 && output.layout.size() > 0 &&
                      addresses_of(input).meets(addresses_of(output)) &&
                      may_share_bytes(input, output);
  return shares ? Status{Error::Overlap, Subject::Input} : Status{};
}

/// Refuses an output in which two elements may be one: each stride must clear all that the smaller
/// strides reach, as in every slice and transpose of a dense tensor.
constexpr Status check_distinct(const Layout auto& layout) noexcept {
  for (Index axis = 0; axis < layout.rank() && layout.size() > 0; ++axis) {
    if (layout.extent(axis) == 1) continue;
    const Index stride = magnitude(layout.stride(axis));
    Index reach = 0;
    for (Index other = 0; other < layout.rank(); ++other)
      if (other != axis && magnitude(layout.stride(other)) <= stride)
        reach += magnitude(layout.stride(other)) * (layout.extent(other) - 1);
    if (stride <= reach)
      return Status{Error::Overlap, Subject::Output}.on_axis(axis).given(layout.stride(axis));
  }
  return {};
}

template <Layout L>
constexpr auto require_distinct() noexcept {
  if constexpr (StaticLayout<L>)
    static_assert(check_distinct(L{}).ok(),
                  "the output's elements overlap one another, as in a broadcast view");
}

/// Refuses an invalid layout, and a null pointer to anything but an empty tensor.
template <TensorLike A>
WINDROW_INLINE Status check_tensor(const A& tensor, Subject subject) noexcept {
  using L = LayoutOf<A>;
  constexpr Index element_bytes = sizeof(ValueOf<A>);
  if constexpr (!StaticLayout<L>) WINDROW_TRY(check_layout(tensor.layout(), element_bytes));
  if (tensor.data() == nullptr && tensor.layout().size() > 0)
    return Status{Error::Unbound, subject};
  return {};
}

template <TensorLike A>
WINDROW_INLINE Status check_output(const A& output) noexcept {
  WINDROW_TRY(check_tensor(output, Subject::Output));
  require_distinct<LayoutOf<A>>();
  if constexpr (!StaticLayout<LayoutOf<A>> && !AlwaysDense<LayoutOf<A>>)
    if (!is_dense(output.layout())) return check_distinct(output.layout());
  return {};
}

/// Settles the usual cases in a few instructions: a valid input that lies apart from the output,
/// or is the same static tensor.
template <TensorLike Input, TensorLike Output>
WINDROW_INLINE bool is_plainly_safe(const Input& input, const Output& output) noexcept {
  if constexpr (StaticLayout<LayoutOf<Input>> &&
                std::is_same_v<LayoutOf<Input>, LayoutOf<Output>> &&
                std::is_same_v<ValueOf<Input>, ValueOf<Output>>)
    if (input.data() == output.data()) return true;
  return check_tensor(input, Subject::Input).ok() &&
         !addresses_of(input).meets(addresses_of(output));
}

/// Takes accessors by value, so that the caller keeps its own in registers.
template <typename Output, typename... Inputs>
WINDROW_NOINLINE Status check_inputs(Output output, Inputs... inputs) noexcept {
  Index slot = 0;
  for (const ErasedTensor& input : {erased(inputs)...}) {
    if (Status status = check_input(input, erased(output)); !status) return status.in_slot(slot);
    ++slot;
  }
  return {};
}

/// Everything about memory that an element-wise or copying kernel must refuse. With static
/// layouts that lie apart, it is a few pointer comparisons.
template <TensorLike Output, TensorLike... Inputs>
WINDROW_INLINE Status check_memory(const Output& output, const Inputs&... inputs) noexcept {
  WINDROW_TRY(check_output(output));
  if constexpr (!AllTensors<Output, Inputs...>)
    if (!(is_plainly_safe(inputs, output) && ...)) [[unlikely]]
      return check_inputs(TensorAccessor{output}, TensorAccessor{inputs}...);
  return {};
}

}  // namespace windrow::detail
