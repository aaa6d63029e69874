/// \file
/// Seeded random values, the same with every standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace windrow::test {

/// The SplitMix64 generator.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_{seed} {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return mixed ^ mixed >> 31;
  }

  /// In `[low, high]`.
  std::ptrdiff_t between(std::ptrdiff_t low, std::ptrdiff_t high) {
    return low + static_cast<std::ptrdiff_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }

  bool one_in(std::ptrdiff_t count) { return between(1, count) == 1; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

  /// Any integer of type `T`, or a float in `[-8, 8)`.
  template <typename T>
  T value() {
    if constexpr (std::is_floating_point_v<T>)
      return static_cast<T>(static_cast<double>(bits() >> 11) * 0x1p-49 - 8);
    else
      return static_cast<T>(bits());
  }

  template <typename Values>
  void fill(Values& values) {
    for (auto& element : values) element = value<std::remove_reference_t<decltype(element)>>();
  }

 private:
  std::uint64_t state_;
};

}  // namespace windrow::test
