/// \file
/// Just enough of a test framework for a board with 16 kB of RAM. Each `*_cases.cpp` is an image
/// of its own, run on every board, whose `firmware_main` ends with `return harness::finish()`.
#pragma once

#include <board.hpp>
#include <cstddef>
#include <cstdint>
#include <type_traits>

/// Counts a check. If it fails, prints it with any further text and integers. Gives its outcome.
#define EXPECT(condition, ...) \
  harness::expect(static_cast<bool>(condition), __LINE__, #condition __VA_OPT__(, ) __VA_ARGS__)

namespace harness {

inline int checks = 0;
inline int failures = 0;

bool expect(bool passed, int line, const char* condition, auto... context) {
  constexpr int most_reports = 10;
  ++checks;
  if (passed || ++failures > most_reports) return passed;
  board::print("line ", line, ": failed: ", condition, " ", context...);
  return false;
}

/// The exit status. A run that checked nothing fails.
inline int finish() {
  board::print(checks, " checks, ", failures, " failed");
  return checks > 0 && failures == 0 ? 0 : 1;
}

/// A linear congruential generator: the same numbers on every board and in the recording scripts.
class Random {
 public:
  std::uint32_t next() { return state_ = state_ * 1664525U + 1013904223U; }

  /// In [low, high], which may span up to 2^24 values.
  std::int32_t between(std::int32_t low, std::int32_t high) {
    return low +
           static_cast<std::int32_t>((next() >> 8) % static_cast<std::uint32_t>(high - low + 1));
  }

  /// Any integer of up to 32 bits, or a float in [-1, 1) that is a multiple of 1/128.
  template <typename T>
  T element() {
    if constexpr (std::is_floating_point_v<T>)
      return static_cast<T>(element<std::int8_t>()) / 128;
    else
      return static_cast<T>(next() >> (32 - 8 * sizeof(T)));
  }

  template <typename T>
  void fill(T* data, std::ptrdiff_t count) {
    for (std::ptrdiff_t i = 0; i < count; ++i) data[i] = element<T>();
  }

 private:
  std::uint32_t state_ = 1;
};

/// Room for up to `capacity` elements, with sentinels on both sides that show a stray write.
template <typename T, std::size_t capacity>
class Guarded {
 public:
  /// `count` elements that start `skew` (under 16) elements past a 16-byte boundary.
  T* reset(std::ptrdiff_t count, std::ptrdiff_t skew = 0) {
    begin_ = margin + skew;
    end_ = begin_ + count;
    if (end_ + margin > total) __builtin_trap();
    for (T& element : elements_) element = sentinel;
    return elements_ + begin_;
  }

  /// Whether everything around the elements is as `reset` left it.
  [[nodiscard]] bool intact() const {
    for (std::ptrdiff_t i = 0; i < total; ++i)
      if ((i < begin_ || i >= end_) && elements_[i] != sentinel) return false;
    return true;
  }

 private:
  static constexpr std::ptrdiff_t margin = 16;
  static constexpr std::ptrdiff_t total = capacity + 3 * margin;
  static constexpr auto sentinel = static_cast<T>(0x5A);

  alignas(16) T elements_[total]{};
  std::ptrdiff_t begin_ = 0;
  std::ptrdiff_t end_ = 0;
};

}  // namespace harness
