/// \file
/// A choice among a tensor's axes.
#pragma once

#include <windrow/tensor/coordinates.hpp>
#include <windrow/tensor/shape.hpp>

namespace windrow {

/// One axis or a list: `1`, `-1`, `DimX` or `{0, 2}`. A negative number counts from the end.
class Axes {
 public:
  // NOLINTBEGIN(*-explicit-*)
  constexpr Axes(std::initializer_list<Index> axes) noexcept : axes_{axes} {}
  constexpr Axes(std::integral auto axis) noexcept : axes_{static_cast<Index>(axis)} {}
  template <Index n>
  constexpr Axes(Dim<n> /*letter*/) noexcept : axes_{-1 - n} {}
  // NOLINTEND(*-explicit-*)
  constexpr explicit Axes(std::span<const Index> axes) noexcept : axes_{axes} {}

  /// A bit for each, in a tensor of this rank. Refuses an axis that it lacks, or that is repeated.
  [[nodiscard]] constexpr Result<std::uint32_t> among(Index rank) const noexcept {
    std::uint32_t bits = 0;
    for (const Index given : axes_) {
      if (given < -rank || given >= rank)
        return Status{Error::OutOfRange, Subject::Axis}.expecting(rank, given);
      const std::uint32_t flag = 1U << (given < 0 ? given + rank : given);
      if ((bits & flag) != 0) return Status{Error::Repeated, Subject::Axis}.given(given);
      bits |= flag;
    }
    if (axes_.check().subject == Subject::Rank) return Status{Error::TooLarge, Subject::Axis};
    return bits;
  }

 private:
  Shape axes_;
};

}  // namespace windrow
