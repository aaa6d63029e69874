/// \file
/// The methods of CONV_2D and FULLY_CONNECTED that this target has.
#pragma once

#include <windrow/kernels/convolution/inner_products.hpp>
#include <windrow/kernels/convolution/matrix_vector.hpp>
#include <windrow/kernels/convolution/outer_products.hpp>
#include <windrow/kernels/convolution/winograd.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Best first. A `direct` call leaves out those whose recipes only a model repays.
template <typename T, bool direct = false>
inline constexpr auto convolution_methods =
    methods_if<is_application_core && std::is_same_v<T, float> && !direct, Winograd<4>,
               Winograd<2>> +
    methods_if<is_application_core && !direct, MatrixVector<T, TileDot<T>>> +
    methods_if<has_half_dot<T>, OuterProducts<T, HalfDot<T>>> +
    methods_if<is_application_core, OuterProducts<T, TileDot<T>>> + Methods<InnerProducts<T>>{};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
