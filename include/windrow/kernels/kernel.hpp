/// \file
/// What every kernel object shares: it is configured once, and then run whole, window by window,
/// or through a scheduler. Running cannot fail.
#pragma once

#include <utility>
#include <windrow/kernels/placement_status.hpp>
#include <windrow/kernels/scheduler.hpp>
#include <windrow/tensor/window_iterator.hpp>

namespace windrow {

/// How many elements a kernel reads on each side of the region that it writes.
struct BorderSize {
  Index top = 0;
  Index right = 0;
  Index bottom = 0;
  Index left = 0;

  constexpr bool operator==(const BorderSize&) const noexcept = default;
};

namespace detail {

/// The points of `dimension` that lie in `[0, extent)`.
constexpr Dimension clip(Dimension dimension, Index extent) noexcept {
  auto [start, end, step] = dimension;
  if (step <= 0) return {0, 0};
  if (start < 0) start = start % step == 0 ? 0 : start % step + step;
  return {start, min_of(end, extent), min_of(step, max_of<Index>(extent, 1))};
}

/// Calls `run` with the longest ranges of row-major positions in `shape` that `window` covers.
/// The window's last axis stands for all those of `shape` from there inwards, as after `collapse`.
template <typename Run>
constexpr void for_each_range(const Window& window, const Shape& shape, const Run& run) {
  Shape extents;
  for (Index axis = 0; axis < window.rank(); ++axis)
    extents.push_back(axis < shape.rank() ? shape[axis] : 1);
  for (Index axis = window.rank(); axis < shape.rank() && window.rank() > 0; ++axis)
    extents[window.rank() - 1] *= shape[axis];
  const BoundedLayout positions{extents};

  Window starts;
  for (Index axis = 0; axis < window.rank(); ++axis)
    starts.push_back(clip(window[axis], extents[axis]));
  if (starts.iterations() == 0 || shape.size() == 0) return;

  // Whole inner axes, and one partial axis outside them, make up a single range.
  Index length = window.rank() == 0 ? shape.size() : 1;
  for (Index axis = starts.rank(); axis-- > 0 && starts[axis].step == 1;) {
    const Index count = starts[axis].iterations();
    length *= count;
    starts[axis].end = starts[axis].start + 1;
    if (count != extents[axis]) break;
  }
  for (const Coordinates& point : starts) {
    Index first = 0;
    for (Index axis = 0; axis < point.rank(); ++axis) first += point[axis] * positions.stride(axis);
    run(Range{first, first + length});
  }
}

/// The base of a kernel object. `Derived` gives it `run_range(Range) const`, which writes those
/// row-major positions of the output. A kernel that is new, moved from, or whose last `configure`
/// was refused has an empty window.
template <typename Derived>
class Kernel {
 public:
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;

  /// All of the work: the output, unless the kernel says otherwise.
  [[nodiscard]] constexpr Window window() const noexcept { return Window::over(shape_); }
  /// Whether disjoint windows may run at the same time.
  static constexpr bool is_parallelisable() noexcept { return true; }
  /// Zero: the kernel reads nothing around its tensors.
  static constexpr BorderSize border_size() noexcept { return {}; }

  /// Writes all of the output.
  void run() const noexcept {
    if (size_ > 0) self().run_range(Range{0, size_});
  }

  /// Writes the part of the output that `part` covers. Points outside `window()` are left out.
  void run(const Window& part) const noexcept {
    for_each_range(part, shape_, [this](Range range) { self().run_range(range); });
  }

  /// Writes all of the output, on as many threads as are worth using.
  void run(const Scheduler& scheduler) const {
    run_parts(scheduler, [this](Range range, Index /*part*/) { self().run_range(range); });
  }

 protected:
  constexpr Kernel() noexcept = default;
  constexpr Kernel(Kernel&& other) noexcept { *this = std::move(other); }
  constexpr Kernel& operator=(Kernel&& other) noexcept {
    shape_ = std::exchange(other.shape_, Shape{0});
    size_ = std::exchange(other.size_, 0);
    cost_per_element_ = other.cost_per_element_;
    return *this;
  }
  ~Kernel() = default;

  /// As `run`, for a kernel that needs to know the part: `run_part(Range, part)`.
  void run_parts(const Scheduler& scheduler, const auto& run_part) const {
    if (size_ > 0) run_split(scheduler, size_, cost_per_element_, run_part);
  }

  constexpr void clear_work() noexcept { set_work(Shape{0}, 1); }
  /// The cost is as `run_split` counts it.
  constexpr void set_work(const Shape& output, Index cost_per_element) noexcept {
    shape_ = output;
    size_ = output.size();
    cost_per_element_ = cost_per_element;
  }

 private:
  [[nodiscard]] constexpr const Derived& self() const noexcept {
    return static_cast<const Derived&>(*this);
  }

  Shape shape_{0};
  Index size_ = 0;
  Index cost_per_element_ = 1;
};

template <typename Object>
Status run_once(const Scheduler& scheduler, auto&&... arguments) {
  Object kernel;
  WINDROW_TRY(kernel.configure(arguments...));
  kernel.run(scheduler);
  return {};
}

}  // namespace detail
}  // namespace windrow
