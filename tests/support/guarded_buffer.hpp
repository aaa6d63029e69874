/// \file
/// Memory that ends, or starts, at an unmapped page, so that one stray access faults.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace windrow::test {

/// Which side of the elements touches its guard page.
enum class Against { End, Start };

/// `size` zeroed elements between two guard pages.
template <typename T>
class GuardedBuffer {
 public:
  explicit GuardedBuffer(std::ptrdiff_t size, Against side = Against::End) : size_{size} {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t bytes = static_cast<std::size_t>(size) * sizeof(T);
    const std::size_t usable = (bytes + page - 1) / page * page;
    mapped_ = usable + 2 * page;
    mapping_ = mmap(nullptr, mapped_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping_ == MAP_FAILED) throw std::bad_alloc{};
    std::byte* const first = static_cast<std::byte*>(mapping_) + page;
    if (usable > 0 && mprotect(first, usable, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc{};
    data_ = reinterpret_cast<T*>(side == Against::End ? first + usable - bytes : first);
  }

  explicit GuardedBuffer(const std::vector<T>& values, Against side = Against::End)
      : GuardedBuffer{std::ssize(values), side} {
    std::copy(values.begin(), values.end(), data_);
  }

  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer() { munmap(mapping_, mapped_); }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::ptrdiff_t size() const { return size_; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  T& operator[](std::ptrdiff_t at) const { return data_[at]; }
  [[nodiscard]] std::vector<T> to_vector() const { return std::vector<T>(begin(), end()); }

 private:
  std::ptrdiff_t size_;
  std::size_t mapped_ = 0;
  void* mapping_ = nullptr;
  T* data_ = nullptr;
};

}  // namespace windrow::test
