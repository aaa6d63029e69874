/// \file
/// For back ends that move bytes only as they lie.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr bool has_streaming_stores = false;
template <Index bytes>
inline constexpr bool shuffles_across = false;
inline constexpr Index pick_width = 0;
std::uint32_t look_up(const Byte* from, Index next, const Byte* index) noexcept;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
