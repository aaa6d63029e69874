/// \file
/// Covers a run of neighbouring elements with vectors, for kernels whose output lies apart from
/// their input: the last vector steps back over the one before it, so there is no tail.
#pragma once

#include <windrow/simd/pieces.hpp>

namespace windrow::detail {

/// The lane in which elements of type `T` are summed.
template <typename T>
using SumLane = std::conditional_t<std::is_floating_point_v<T>, T, std::int32_t>;

/// The most int8 values, less their zero point, whose sum is sure to fit its lane.
inline constexpr Index max_int8_terms = Index{1} << 23;

inline namespace WINDROW_ISA {

/// Moves `count` elements to and from lanes of type `L`, which may be wider than the elements.
/// The count is a whole vector, or 1.
template <typename L, Index count = lanes<L>>
struct LaneGroup {
  using Lane = L;
  static constexpr Index width = count;

  template <typename T>
  WINDROW_INLINE static Vector<Lane> load(const T* from) noexcept {
    if constexpr (width < lanes<Lane>)
      return splat<Lane>(*from);
    else if constexpr (sizeof(T) < sizeof(Lane))
      return load_widened(from);
    else
      return load_vector(from);
  }

  /// Saturates.
  template <typename T>
  WINDROW_INLINE static void store(T* to, Vector<Lane> value) noexcept {
    if constexpr (width < lanes<Lane>) {
      T all[lanes<Lane>];
      LaneGroup<Lane>::store(all, value);
      *to = all[0];
    } else if constexpr (sizeof(T) < sizeof(Lane)) {
      store_narrowed(to, value);
    } else {
      store_vector(to, value);
    }
  }
};

/// The same for fewer elements than fill a vector, if the target `has_masked_moves`.
template <typename Lane>
struct ShortLaneGroup {
  Index count;

  template <typename T>
  WINDROW_INLINE Vector<Lane> load(const T* from) const noexcept {
    T all[register_bytes / sizeof(T)];
    store_bytes(all, load_first_bytes(from, count * Index{sizeof(T)}));
    return LaneGroup<Lane>::load(all);
  }

  template <typename T>
  WINDROW_INLINE void store(T* to, Vector<Lane> value) const noexcept {
    T all[register_bytes / sizeof(T)]{};
    LaneGroup<Lane>::store(all, value);
    store_pieces<register_bytes, 1>(to, 0, load_bytes(all), count * Index{sizeof(T)});
  }
};

/// Calls `visit(group, first)` with `LaneGroup`s that cover `[0, count)`, some elements twice.
template <typename Lane, typename Visit>
WINDROW_INLINE void for_each_lane_group(Index count, const Visit& visit) noexcept {
  if (lanes<Lane> == 1 || count >= lanes<Lane>) {
    for (Index at = 0; at < count; at += lanes<Lane>)
      visit(LaneGroup<Lane>{}, lanes<Lane> == 1 ? at : min_of(at, count - lanes<Lane>));
  } else if constexpr (has_masked_moves) {
    if (count > 0) visit(ShortLaneGroup<Lane>{count}, 0);
  } else {
    for (Index at = 0; at < count; ++at) visit(LaneGroup<Lane, 1>{}, at);
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
