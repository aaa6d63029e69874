/// \file
/// The one rule by which windows and schedulers deal out work.
#pragma once

#include <windrow/core/arithmetic.hpp>

namespace windrow::detail {

/// Share `part` of `[0, work)` cut into `parts`. The first shares take one extra unit each.
constexpr Range share_of(Index work, Index part, Index parts) noexcept {
  const auto start = [&](Index i) { return i * (work / parts) + min_of(i, work % parts); };
  return {start(part), start(part + 1)};
}

}  // namespace windrow::detail
