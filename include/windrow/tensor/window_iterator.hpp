/// \file
/// Visits a run of a window's points in row-major order. The run may start and stop mid-row.
#pragma once

#include <windrow/tensor/window.hpp>

namespace windrow {

/// An iterator over `Coordinates` that is also its own range. It keeps a copy of the window, which
/// must be one that `validate` accepts.
///
///     for (const Coordinates& point : WindowIterator{window, 5, 12}) ...
class WindowIterator {
 public:
  /// What `end` gives.
  struct End {};
  using value_type = Coordinates;
  using difference_type = Index;

  /// All points.
  constexpr explicit WindowIterator(const Window& window) noexcept
      : WindowIterator{window, 0, window.iterations()} {}

  /// From the point numbered `first` until before the one numbered `last`. Numbers outside the
  /// window are clipped.
  constexpr WindowIterator(const Window& window, Index first, Index last) noexcept
      : window_{window} {
    const Index points = window.iterations();
    Index skip = detail::clamp<Index>(first, 0, points);
    remaining_ = detail::clamp(last, skip, points) - skip;
    for (Index axis = 0; axis < window.rank(); ++axis) point_.push_back(window[axis].start);
    for (Index axis = window.rank(); skip > 0 && axis-- > 0; skip /= window[axis].iterations())
      point_[axis] += skip % window[axis].iterations() * window[axis].step;
  }

  constexpr const Coordinates& operator*() const noexcept { return point_; }
  constexpr WindowIterator& operator++() noexcept { return advance(1); }
  constexpr void operator++(int) noexcept { advance(1); }
  constexpr bool operator==(End /*end*/) const noexcept { return remaining_ == 0; }
  [[nodiscard]] constexpr WindowIterator begin() const noexcept { return *this; }
  static constexpr End end() noexcept { return {}; }

  /// The number of points left, this one included.
  [[nodiscard]] constexpr Index remaining() const noexcept { return remaining_; }

  /// Calls `visit(first_point, count)` for each row that is left. The first and the last may be
  /// partial.
  template <typename Visit>
  constexpr void for_each_row(Visit&& visit) const {
    for (WindowIterator row = *this; row.remaining_ > 0;) {
      const Dimension rest{row.point_.x(), window_.x().end, window_.x().step};
      const Index count = detail::min_of(rest.iterations(), row.remaining_);
      visit(*row, count);
      row.advance(count);
    }
  }

 private:
  /// `count` reaches at most the start of the next row.
  constexpr WindowIterator& advance(Index count) noexcept {
    remaining_ -= count;
    for (Index axis = window_.rank(); axis-- > 0; count = 1) {
      point_[axis] += count * window_[axis].step;
      if (point_[axis] < window_[axis].end) break;
      point_[axis] = window_[axis].start;
    }
    return *this;
  }

  Window window_;
  Coordinates point_;
  Index remaining_;
};

/// Lets a range-for visit every point of a window.
constexpr WindowIterator begin(const Window& window) noexcept { return WindowIterator{window}; }
/// Lets a range-for visit every point of a window.
constexpr WindowIterator::End end(const Window& /*window*/) noexcept { return {}; }

}  // namespace windrow
