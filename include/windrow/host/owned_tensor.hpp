/// \file
/// A tensor that owns its elements on the heap, and whose shape is a run-time value.
#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <windrow/host/failure.hpp>
#include <windrow/tensor/accessor.hpp>

namespace windrow {

/// Dense, row-major, and aligned for any vector. Like `Tensor`, it passes its constness on to its
/// elements, and every kernel and view takes it. It moves but does not copy, since a copy can fail.
///
///     auto image = OwnedTensor<float>::create({height, width, 3});
template <typename T>
class OwnedTensor {
  static_assert(std::is_trivially_copyable_v<T>, "elements are copied as bytes");

 public:
  /// Stops a view from being taken of a temporary.
  using OwnsElements = void;

  /// One axis, with no elements. So is a tensor that was moved from.
  OwnedTensor() noexcept = default;
  OwnedTensor(OwnedTensor&& other) noexcept { *this = std::move(other); }
  OwnedTensor& operator=(OwnedTensor&& other) noexcept {
    elements_ = std::exchange(other.elements_, nullptr);
    layout_ = std::exchange(other.layout_, BoundedLayout{Shape{0}});
    return *this;
  }

  /// With `value` in every element. Refuses an invalid shape, and one that cannot be allocated.
  static Result<OwnedTensor, Failure> create(const Shape& shape, const T& value = {}) {
    WINDROW_TRY(shape.check(sizeof(T)));
    const std::size_t bytes = static_cast<std::size_t>(shape.size()) * sizeof(T);
    OwnedTensor tensor;
    tensor.elements_.reset(static_cast<T*>(::operator new(bytes, alignment, std::nothrow)));
    if (!tensor.elements_) return detail::out_of_memory(bytes);
    tensor.layout_ = BoundedLayout{shape};
    std::uninitialized_fill_n(tensor.data(), shape.size(), value);
    return tensor;
  }

  /// \name Layout
  ///@{
  [[nodiscard]] const BoundedLayout& layout() const noexcept { return layout_; }
  [[nodiscard]] const Shape& shape() const noexcept { return layout_.shape(); }
  [[nodiscard]] Index rank() const noexcept { return layout_.rank(); }
  [[nodiscard]] Index size() const noexcept { return layout_.size(); }
  [[nodiscard]] Index extent(auto axis) const noexcept { return view().extent(axis); }
  [[nodiscard]] Index stride(auto axis) const noexcept { return view().stride(axis); }
  ///@}

  /// \name Elements, as in `Tensor`
  ///@{
  [[nodiscard]] T* data() noexcept { return elements_.get(); }
  [[nodiscard]] const T* data() const noexcept { return elements_.get(); }
  [[nodiscard]] T* begin() noexcept { return data(); }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] T* end() noexcept { return data() + size(); }
  [[nodiscard]] const T* end() const noexcept { return data() + size(); }
  [[nodiscard]] T& at(const auto&... indices) noexcept { return view().at(indices...); }
  [[nodiscard]] const T& at(const auto&... indices) const noexcept { return view().at(indices...); }
  T& operator[](const Coordinates& point) noexcept { return at(point); }
  const T& operator[](const Coordinates& point) const noexcept { return at(point); }
  TensorAccessor<T> operator[](std::integral auto index) & noexcept { return view()[index]; }
  TensorAccessor<const T> operator[](std::integral auto index) const& noexcept {
    return view()[index];
  }
  void operator[](std::integral auto index) const&& = delete;
  ///@}

  bool operator==(const OwnedTensor& other) const {
    return shape() == other.shape() && std::equal(begin(), end(), other.begin());
  }

 private:
  static constexpr std::align_val_t alignment{detail::max_of<std::size_t>(64, alignof(T))};

  struct Release {
    void operator()(T* elements) const noexcept { ::operator delete(elements, alignment); }
  };

  [[nodiscard]] TensorAccessor<T> view() const noexcept { return {elements_.get(), layout_}; }

  std::unique_ptr<T, Release> elements_;
  BoundedLayout layout_{Shape{0}};
};

}  // namespace windrow
