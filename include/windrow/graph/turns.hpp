/// \file
/// Lets the compiler read and plan a model of any size. It allows only so much work in one
/// evaluation, so a job is run several times on the same tables, and each run does its own share.
#pragma once

#include <type_traits>
#include <windrow/core/arithmetic.hpp>

namespace windrow::detail {

/// Deals a job's items to evaluations. A job must ask for the same items on every run, and change
/// nothing outside the ones that it gets. At run time it gets them all, and this costs no code.
class Turns {
 public:
  /// Costs are rough counts of Clang's steps, in hundreds. Its limit is 2.5 times this.
  static constexpr Index budget = 4000;

  /// For run time.
  constexpr Turns() noexcept = default;
  /// The share of evaluation number `turn`.
  constexpr explicit Turns(Index turn) noexcept : begin_{turn * budget}, end_{begin_ + budget} {}

  /// Those of the next `count` items that are to be done now.
  WINDROW_INLINE constexpr Range take(Index count, Index cost) noexcept {
    if (!std::is_constant_evaluated()) return {0, count};
    cost = clamp<Index>(cost, 1, budget);
    const auto items_before = [&](Index mark) {
      return min_of(ceil_div(max_of<Index>(mark - spent_, 0), cost), count);
    };
    const Range items{items_before(begin_), items_before(end_)};
    spent_ += count * cost;
    return items;
  }

  /// Whether the next item is to be done now.
  WINDROW_INLINE constexpr bool take_one(Index cost) noexcept {
    const Range items = take(1, cost);
    return items.begin != items.end;
  }

  /// After a run: whether it left nothing for the next.
  [[nodiscard]] constexpr bool finished() const noexcept { return spent_ <= end_; }

 private:
  Index begin_ = 0;
  Index end_ = 0;
  Index spent_ = 0;
};

}  // namespace windrow::detail
