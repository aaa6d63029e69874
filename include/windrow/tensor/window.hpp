/// \file
/// A box of points, with a start, an end and a step on each axis. It knows nothing of memory.
#pragma once

#include <windrow/tensor/bounded_layout.hpp>
#include <windrow/tensor/coordinates.hpp>
#include <windrow/tensor/share.hpp>

namespace windrow {

/// One axis of a window: `start`, `start + step` and so on, stopping before `end`.
struct Dimension {
  Index start = 0;
  Index end = 1;
  Index step = 1;

  /// The number of points. There are none unless the step is positive.
  [[nodiscard]] constexpr Index iterations() const noexcept {
    if (end <= start || step <= 0) return 0;
    return step == 1 ? end - start : detail::ceil_div(end - start, step);
  }

  constexpr bool operator==(const Dimension&) const noexcept = default;
};

namespace detail {

/// Public members, so that a `Window` can be a template argument.
struct WindowData {
  Index given_rank = 0;
  Dimension dimensions[max_rank]{};

  constexpr bool operator==(const WindowData&) const noexcept = default;
};

}  // namespace detail

/// Up to `max_rank` dimensions, outermost first. With none, it has one point, like a scalar.
/// Operations give a new window.
///
///     Window{{0, height}, {0, width, 16}}
class Window : public detail::WindowData {
  [[nodiscard]] constexpr Index number_of(auto axis) const noexcept {
    if constexpr (std::integral<decltype(axis)>)
      return static_cast<Index>(axis);
    else
      return axis.axis(rank());
  }

 public:
  constexpr Window() noexcept = default;
  constexpr Window(std::initializer_list<Dimension> axes) noexcept {
    for (const Dimension& axis : axes) push_back(axis);
  }

  /// Every point of a shape, a layout, an accessor or a `Tensor`.
  template <typename Shaped>
  static constexpr Window over(const Shaped& shaped) noexcept {
    Window window;
    for (Index axis = 0; axis < shaped.rank(); ++axis) window.push_back({0, shaped.extent(axis)});
    return window;
  }

  /// \name Dimensions
  /// A letter beyond the rank reads as one point.
  ///@{
  [[nodiscard]] constexpr Index rank() const noexcept {
    return detail::min_of(given_rank, max_rank);
  }
  constexpr const Dimension& operator[](Index axis) const noexcept { return dimensions[axis]; }
  constexpr Dimension& operator[](Index axis) noexcept { return dimensions[axis]; }
  template <Index n>
  constexpr Dimension operator[](Dim<n> dim) const noexcept {
    return n < rank() ? dimensions[dim.axis(rank())] : Dimension{};
  }
  [[nodiscard]] constexpr Dimension x() const noexcept { return (*this)[DimX]; }
  [[nodiscard]] constexpr Dimension y() const noexcept { return (*this)[DimY]; }
  [[nodiscard]] constexpr Dimension z() const noexcept { return (*this)[DimZ]; }
  [[nodiscard]] constexpr Dimension w() const noexcept { return (*this)[DimW]; }
  ///@}

  /// Adds an innermost axis.
  constexpr void push_back(Dimension dimension) noexcept {
    if (given_rank < max_rank) dimensions[given_rank] = dimension;
    ++given_rank;
  }

  /// The number of points, for a window that `validate` accepts.
  [[nodiscard]] constexpr Index iterations() const noexcept {
    Index points = 1;
    for (Index axis = 0; axis < rank(); ++axis) points *= dimensions[axis].iterations();
    return points;
  }

  /// Refuses too many axes, a step that is not positive, and more points than can be counted.
  constexpr Status validate() const noexcept {
    if (given_rank > max_rank)
      return Status{Error::TooLarge, Subject::Rank}.expecting(max_rank, given_rank);
    Index points = 1;
    for (Index axis = 0; axis < rank(); ++axis) {
      const auto [start, end, step] = dimensions[axis];
      if (step <= 0) return Status{Error::NotPositive, Subject::Window}.on_axis(axis).given(step);
      if (start < -detail::max_bytes || detail::max_of(end, step) > detail::max_bytes ||
          !detail::checked_multiply(points, detail::max_of<Index>(count(axis), 1)))
        return Status{Error::TooLarge, Subject::Window}.on_axis(axis);
    }
    return {};
  }

  /// With one dimension replaced. `axis` is a number or a letter; beyond the rank it does nothing.
  [[nodiscard]] constexpr Window with(auto axis, Dimension dimension) const noexcept {
    Window window = *this;
    if (const Index at = number_of(axis); at >= 0 && at < rank()) window[at] = dimension;
    return window;
  }

  /// Moved along an axis.
  [[nodiscard]] constexpr Window shift(auto axis, Index distance) const noexcept {
    const auto [start, end, step] = dimension_at(number_of(axis));
    return with(axis, {start + distance, end + distance, step});
  }

  /// Part `part` of `parts` along an axis, cut between steps. Ten points over four parts give 3,
  /// 3, 2 and 2. Parts may be empty, as is any outside `[0, parts)`.
  [[nodiscard]] constexpr Window split(auto axis, Index part, Index parts) const noexcept {
    const Index at = number_of(axis);
    if (at < 0 || at >= rank()) return part == 0 && parts > 0 ? *this : emptied();
    if (part < 0 || part >= parts) return emptied();
    const auto [start, end, step] = dimensions[at];
    const detail::Range share = detail::share_of(count(at), part, parts);
    return with(at, {detail::min_of(start + share.begin * step, end),
                     detail::min_of(start + share.end * step, end), step});
  }

  /// The same, along the outermost axis that divides evenly enough, or else the most even one.
  [[nodiscard]] constexpr Window split(Index part, Index parts) const noexcept {
    Index best = 0;
    Index least_idle = detail::highest<Index>;
    for (Index axis = 0; axis < rank() && parts > 0 && least_idle > 1; ++axis) {
      if (count(axis) == 0) continue;
      // How long the parts wait for the largest of them, in sixteenths of the work.
      const Index idle = (parts - count(axis) % parts) % parts * 16 / count(axis);
      if (idle >= least_idle) continue;
      best = axis;
      least_idle = idle;
    }
    return split(best, part, parts);
  }

  /// Merges axis `first` and all inside it into one, whose indices count in row-major order of
  /// `full`. Refused unless they have step 1, and the inner ones are whole, from 0 to their end in
  /// `full`.
  constexpr Result<Window> collapse(const Window& full, Index first = 0) const noexcept {
    if (full.rank() != rank())
      return Status{Error::RankMismatch, Subject::Window}.expecting(full.rank(), rank());
    if (rank() == 0) return *this;
    if (first < 0 || first >= rank())
      return Status{Error::OutOfRange, Subject::Axis}.expecting(rank(), first);
    Window window;
    for (Index axis = 0; axis < rank(); ++axis) {
      const Dimension& own = dimensions[axis];
      if (axis >= first && own != Dimension{axis == first ? own.start : 0,
                                            axis == first ? own.end : full[axis].end, 1})
        return Status{Error::NotDense, Subject::Window}.on_axis(axis);
      if (axis <= first)
        window.push_back(own);
      else
        window[first] = {window[first].start * own.end, window[first].end * own.end};
    }
    return window;
  }

  /// The points of an operand of `shape` that NumPy's broadcasting reads to fill this window.
  [[nodiscard]] constexpr Window broadcast(const Shape& shape) const noexcept {
    Window window;
    for (Index axis = 0; axis < shape.rank(); ++axis)
      window.push_back(shape[axis] == 1 ? Dimension{} : dimension_at(axis + rank() - shape.rank()));
    return iterations() == 0 ? window.emptied() : window;
  }

  constexpr bool operator==(const Window&) const noexcept = default;

 private:
  [[nodiscard]] constexpr Index count(Index axis) const noexcept {
    return dimensions[axis].iterations();
  }
  [[nodiscard]] constexpr Dimension dimension_at(Index axis) const noexcept {
    return axis >= 0 && axis < rank() ? dimensions[axis] : Dimension{};
  }
  [[nodiscard]] constexpr Window emptied() const noexcept {
    Window window = *this;
    window.given_rank = detail::max_of<Index>(given_rank, 1);
    window[0] = {0, 0};
    return window;
  }
};

/// A window that is a constant of its type. It takes no storage, and loops over it have constant
/// bounds. Any constant window will do, so all operations apply:
///
///     StaticWindow<Window::over(Extents<8, 8>{}).split(0, 2)> top;
template <Window window>
struct StaticWindow {
  static_assert(window.validate().ok(), "a window needs positive steps and at most max_rank axes");

  static constexpr Window value = window;

  constexpr operator const Window&() const noexcept { return value; }  // NOLINT(*-explicit-*)

  /// \name As in Window
  ///@{
  static constexpr Index rank() noexcept { return value.rank(); }
  static constexpr Index iterations() noexcept { return value.iterations(); }
  constexpr Dimension operator[](auto axis) const noexcept { return value[axis]; }
  static constexpr Dimension x() noexcept { return value.x(); }
  static constexpr Dimension y() noexcept { return value.y(); }
  static constexpr Dimension z() noexcept { return value.z(); }
  static constexpr Dimension w() noexcept { return value.w(); }
  static constexpr Window split(Index part, Index parts) noexcept {
    return value.split(part, parts);
  }
  ///@}
};

}  // namespace windrow
