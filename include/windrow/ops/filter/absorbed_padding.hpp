/// \file
/// Lets a convolution do the PAD before it, which converters write for any padding but SAME.
#pragma once

#include <windrow/ops/filter/filter_operands.hpp>
#include <windrow/ops/shape/pad.hpp>

namespace windrow::detail {

/// If `input` is an NHWC image that PAD has given a border of zeros, takes the image and adds the
/// border to the window's own.
[[gnu::cold]] WINDROW_NOINLINE constexpr void absorb_padding(const Planner& planner, Value& input,
                                                             FilterWindow& window) noexcept {
  const Producer pad = planner.producer(0);
  if (!planner.optimizes() || !pad.is<ops::Pad>() || pad.has_other_readers() ||
      pad.input_count() != 2 || pad.descriptor<PadDescriptor>().has_value != 0 ||
      input.rank() != 4 || window.channels_first != 0 ||
      window.padding.mode != Padding::Mode::Explicit)
    return;
  const Value amounts = pad.input(1);
  const Value image = pad.input(0);
  if (!amounts.place.known || amounts.type != DataType::Int32 || !is_dense(amounts.layout) ||
      image.extent(0) != input.extent(0) || image.extent(3) != input.extent(3))
    return;
  Padding padding = window.padding;
  const Byte* amount = amounts.place.data + amounts.place.offset + 8;
  for (std::int32_t* side : {&padding.top, &padding.bottom, &padding.left, &padding.right}) {
    // Only a thin border suits the quickest methods.
    const auto more = load<std::int32_t>(std::exchange(amount, amount + 4));
    if (more > 8 || *side != 0) return;
    *side = more;
  }
  window.padding = padding;
  input = image;
}

}  // namespace windrow::detail
