/// \file
/// A tensor while a model is being planned: a strided view of memory that may not exist yet.
#pragma once

#include <initializer_list>
#include <windrow/graph/graph.hpp>
#include <windrow/tensor/layout_algebra.hpp>

namespace windrow {

/// A tensor as an operator's `prepare` sees it. A default one stands for an absent operand.
struct Value {
  DataType type = DataType::Float32;
  Quantization quantization{};
  BoundedLayout layout{};

  /// \cond
  struct Place {
    std::int32_t buffer = detail::none;
    bool constant = false;  // The same on every run.
    bool known = false;     // Constant, and readable at `data` while planning.
    bool state = false;     // Kept between runs.
    Index offset = 0;       // Of the first element, in bytes.
    Index buffer_bytes = 0;
    const Byte* data = nullptr;  // The buffer's start.
  } place{};
  /// \endcond

  [[nodiscard]] constexpr bool present() const noexcept { return place.buffer != detail::none; }
  /// Whether it is the same on every run, and so may be given to `Planner::derive`.
  [[nodiscard]] constexpr bool is_constant() const noexcept { return place.constant; }
  [[nodiscard]] constexpr const Shape& shape() const noexcept { return layout.shape(); }
  [[nodiscard]] constexpr Index rank() const noexcept { return layout.rank(); }
  [[nodiscard]] constexpr Index size() const noexcept { return layout.size(); }
  [[nodiscard]] constexpr Index extent(Index axis) const noexcept { return layout.extent(axis); }
  [[nodiscard]] WINDROW_NOINLINE constexpr TensorInfo info() const noexcept {
    return {type, shape(), quantization};
  }

  /// The same memory under another layout, which starts `offset` elements further on.
  [[nodiscard]] constexpr Value viewed(const BoundedLayout& other,
                                       Index offset = 0) const noexcept {
    Value view = *this;
    view.layout = other;
    view.place.offset += offset * size_of(type);
    return view;
  }

  /// Axis `i` of the result is axis `order[i]` of this, where `order` is a permutation.
  [[nodiscard]] constexpr Value transposed(const Shape& order) const noexcept {
    BoundedLayout other;
    for (const Index axis : order) other.push_back(extent(axis), layout.stride(axis));
    return viewed(other);
  }
};

/// A view of the operands of a step: `{&a, &b}`, one value, or a span of any number.
class Values {
 public:
  constexpr Values() noexcept = default;
  // NOLINTBEGIN(*-explicit-*)
  constexpr Values(std::initializer_list<const Value*> list) noexcept
      : pointers_{std::data(list)}, size_{std::ssize(list)}, is_list_{true} {}
  template <std::size_t count>
  constexpr Values(const Value* const (&list)[count]) noexcept
      : pointers_{list}, size_{count}, is_list_{true} {}
  constexpr Values(std::span<const Value> values) noexcept
      : values_{values.data()}, size_{std::ssize(values)} {}
  constexpr Values(const Value& value) noexcept : values_{&value}, size_{1} {}
  // NOLINTEND(*-explicit-*)

  [[nodiscard]] constexpr Index size() const noexcept { return size_; }
  constexpr const Value& operator[](Index i) const noexcept {
    return is_list_ ? *pointers_[i] : values_[i];
  }

 private:
  union {
    const Value* const* pointers_ = nullptr;
    const Value* values_;
  };
  Index size_ = 0;
  bool is_list_ = false;
};

namespace detail {

/// Whether element `i` of the value, in row-major order, is element `i` of its buffer, for all of
/// the buffer's elements.
constexpr bool fills_buffer(const Value& value) noexcept {
  return is_dense(value.layout) && value.size() * size_of(value.type) == value.place.buffer_bytes;
}

constexpr bool share_memory(const Value& a, const Value& b) noexcept {
  return a.place.buffer == b.place.buffer && (WINDROW_PLANS_AHEAD || a.place.data == b.place.data);
}

inline constexpr Value absent{};

inline constexpr Shape nchw_to_nhwc{0, 2, 3, 1};
inline constexpr Shape nhwc_to_nchw{0, 3, 1, 2};

}  // namespace detail
}  // namespace windrow
