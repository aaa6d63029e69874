/// \file
/// The methods on packed records that a plan made ahead of time may take, best first. They are
/// quicker than those of a loader, whose storage could not hold the records.
#pragma once

#include <windrow/kernels/packed/convolution.hpp>
#include <windrow/kernels/packed/depthwise.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <PackedTiles tiles>
inline constexpr bool may_plan = is_rehearsal || native_tiles == tiles;

inline constexpr bool has_packed_methods = is_rehearsal || native_tiles != PackedTiles::None;

template <bool by_taps>
inline constexpr auto packed_convolutions =
    methods_if<may_plan<PackedTiles::Halfwords>,
               PackedConvolution<HalfwordFilters, little_stack, by_taps>,
               PackedConvolution<HalfwordFilters, most_stack, by_taps>> +
    methods_if<may_plan<PackedTiles::Vectors>,
               PackedConvolution<VectorFilters, little_stack, by_taps>,
               PackedConvolution<VectorFilters, most_vector_stack, by_taps>>;

template <typename Format>
inline constexpr auto packed_taps =
    methods_if<may_plan<Format::tiles>, PackedDepthwise<Format, little_stack>,
               PackedDepthwise<Format, most_stack>>;

inline constexpr auto packed_depthwise = packed_convolutions<true> + packed_taps<HalfwordTaps> +
                                         packed_taps<VectorTaps<16>> + packed_taps<VectorTaps<8>>;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
