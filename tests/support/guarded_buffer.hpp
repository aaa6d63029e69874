/// \file
/// Memory that ends, or starts, at an unmapped page, so that one stray access faults.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "guarded_pages.hpp"

namespace windrow::test {

/// Which side of the elements touches its guard page.
enum class Against { End, Start };

/// `size` zeroed elements between two guard pages.
template <typename T>
class GuardedBuffer {
 public:
  explicit GuardedBuffer(std::ptrdiff_t size, Against side = Against::End)
      : size_{size},
        pages_{static_cast<std::size_t>(size) * sizeof(T)},
        data_{side == Against::End ? reinterpret_cast<T*>(pages_.end()) - size
                                   : reinterpret_cast<T*>(pages_.begin())} {}

  explicit GuardedBuffer(const std::vector<T>& values, Against side = Against::End)
      : GuardedBuffer{std::ssize(values), side} {
    std::copy(values.begin(), values.end(), data_);
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::ptrdiff_t size() const { return size_; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  T& operator[](std::ptrdiff_t at) const { return data_[at]; }
  [[nodiscard]] std::vector<T> to_vector() const { return std::vector<T>(begin(), end()); }

 private:
  std::ptrdiff_t size_;
  GuardedPages pages_;
  T* data_;
};

}  // namespace windrow::test
