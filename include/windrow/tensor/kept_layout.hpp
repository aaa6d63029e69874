/// \file
/// How an accessor keeps its layout, so that one which its type fixes takes no room in any ABI.
#pragma once

#include <windrow/tensor/layout_pattern.hpp>

namespace windrow::detail {

#ifdef _MSC_VER

/// Microsoft's ABI gives room to every class that has a member, even an empty one. This has none.
template <typename L>
struct ImpliedLayout {
  static constexpr L only{};

  constexpr ImpliedLayout(const L& /*layout*/ = {}) noexcept {}
  constexpr operator const L&() const noexcept { return only; }
  constexpr void set_stride(Index /*axis*/, Index /*stride*/) noexcept {}
};

template <typename L>
using KeptLayout = std::conditional_t<StaticLayout<L>, ImpliedLayout<L>, L>;

#else

template <typename L>
using KeptLayout = L;

#endif

}  // namespace windrow::detail
