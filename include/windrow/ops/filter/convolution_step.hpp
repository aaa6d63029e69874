/// \file
/// The kernels that CONV_2D, TRANSPOSE_CONV, FULLY_CONNECTED and BATCH_MATMUL all come down to.
#pragma once

#include <windrow/kernels/convolution/kernel.hpp>
#include <windrow/kernels/convolution/mixed/inner_products.hpp>
#include <windrow/kernels/convolution/mixed/outer_products.hpp>
#include <windrow/kernels/packed/methods.hpp>
#include <windrow/ops/filter/general_kernels.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <TypeSet set>
inline constexpr auto& convolution_kernels =
    kernel_table<set, convolution_methods<float>, convolution_methods<std::int8_t>>;

/// The table for a node's int8 or float weights.
template <TypeSet set>
WINDROW_INLINE constexpr std::span<const FilterKernel> convolutions_for(
    const Planner& planner) noexcept {
  if constexpr (has_packed_methods && set.has(DataType::Int8))
    if (WINDROW_PLANS_AHEAD && may_pack_records(planner))
      return kernel_table<set, Methods<>{},
                          packed_convolutions<false> + convolution_methods<std::int8_t>>;
  return convolution_kernels<set>;
}

struct MixedConvolutions {
  template <typename T, typename W>
  static constexpr auto of =
      methods_if<is_application_core, Mixed<MixedOuterProducts<TileDot<std::int8_t>>, T, W>> +
      Methods<Mixed<MixedInnerProducts, T, W>>{};
};

template <TypeSet set>
inline constexpr auto general_convolution_kernels = general_rows_of(
    only_if<set.has(DataType::Float32)>(convolution_methods<float>) +
    only_if<set.has(DataType::Int8)>(convolution_methods<std::int8_t>) +
    mixed_methods<set, MixedConvolutions>() +
    methods_if<set.has(DataType::Int16), Mixed<MixedInnerProducts, std::int16_t, std::int16_t>>);

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
