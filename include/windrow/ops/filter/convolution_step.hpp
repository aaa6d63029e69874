/// \file
/// The kernels that CONV_2D and FULLY_CONNECTED both come down to.
#pragma once

#include <windrow/kernels/convolution/kernel.hpp>
#include <windrow/ops/filter/kernel_table.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <TypeSet set>
inline constexpr auto& convolution_kernels =
    kernel_table<set, convolution_methods<float>, convolution_methods<std::int8_t>>;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
