/// \file
/// What a set of types can be given so that its operators link more than plain float and int8:
/// `operators_for<types<std::int8_t> | features::int4_weights, ops::Conv2d>`. uint8 and 16x8 follow
/// from their types, and `operators<...>` has everything.
#pragma once

#include <windrow/graph/operator.hpp>

namespace windrow::features {

/// Weights of four bits.
inline constexpr TypeSet int4_weights{std::uint32_t{1} << static_cast<unsigned>(DataType::Int4)};
/// Float data with int8 weights.
inline constexpr TypeSet dynamic_range{std::uint32_t{1} << 16};
/// int8 weights whose zero point is not 0, as when they are computed.
inline constexpr TypeSet weight_zero_points{std::uint32_t{1} << 17};
/// CONV_2D in groups.
inline constexpr TypeSet grouped_convolution{std::uint32_t{1} << 18};
/// FULLY_CONNECTED on sparse weights that no DENSIFY comes before.
inline constexpr TypeSet sparse_weights{std::uint32_t{1} << 19};
/// A convolution takes over the PAD before it, and so spares a copy.
inline constexpr TypeSet absorbed_padding{std::uint32_t{1} << 20};
/// DIV of int8.
inline constexpr TypeSet int8_division{std::uint32_t{1} << 26};
/// DEQUANTIZE with a scale for each channel.
inline constexpr TypeSet channel_dequantization{std::uint32_t{1} << 27};

}  // namespace windrow::features
