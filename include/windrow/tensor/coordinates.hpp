/// \file
/// The two ways to name an axis. Numbers count from the outermost, as in NumPy; the letters x, y,
/// z and w count from the innermost, as in Compute Library.
#pragma once

#include <initializer_list>
#include <windrow/core/arithmetic.hpp>

namespace windrow {

/// The axis that is `n` places out from the innermost. It converts to no integer, so it cannot be
/// mistaken for an axis number.
template <Index n>
struct Dim {
  /// Its number among `rank` axes, or a negative number if there are too few.
  static constexpr Index axis(Index rank) noexcept { return rank - 1 - n; }
};

// NOLINTBEGIN(readability-identifier-naming): Compute Library's spelling.
inline constexpr Dim<0> DimX{};  ///< The innermost axis.
inline constexpr Dim<1> DimY{};  ///< The next axis out from x.
inline constexpr Dim<2> DimZ{};  ///< The next axis out from y.
inline constexpr Dim<3> DimW{};  ///< The next axis out from z.
// NOLINTEND(readability-identifier-naming)

/// One index for each axis, outermost first. A letter beyond the rank reads as 0.
class Coordinates {
 public:
  constexpr Coordinates() noexcept = default;
  constexpr Coordinates(std::initializer_list<Index> indices) noexcept {
    for (const Index index : indices) push_back(index);
  }

  [[nodiscard]] constexpr Index rank() const noexcept { return rank_; }
  constexpr Index operator[](Index axis) const noexcept { return indices_[axis]; }
  constexpr Index& operator[](Index axis) noexcept { return indices_[axis]; }
  template <Index n>
  constexpr Index operator[](Dim<n> dim) const noexcept {
    return n < rank_ ? indices_[dim.axis(rank_)] : 0;
  }

  [[nodiscard]] constexpr Index x() const noexcept { return (*this)[DimX]; }
  [[nodiscard]] constexpr Index y() const noexcept { return (*this)[DimY]; }
  [[nodiscard]] constexpr Index z() const noexcept { return (*this)[DimZ]; }
  [[nodiscard]] constexpr Index w() const noexcept { return (*this)[DimW]; }

  /// Adds an innermost axis, up to `max_rank`.
  constexpr void push_back(Index index) noexcept {
    if (rank_ < max_rank) indices_[rank_++] = index;
  }

  constexpr bool operator==(const Coordinates&) const noexcept = default;

 private:
  Index rank_ = 0;
  Index indices_[max_rank]{};
};

}  // namespace windrow
