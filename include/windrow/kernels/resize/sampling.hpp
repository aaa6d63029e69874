/// \file
/// Where each pixel of a resized image lies in the original, rounded as TensorFlow Lite rounds.
#pragma once

#include <windrow/core/fixed_point.hpp>

namespace windrow::detail {

/// One axis of a resize. Both extents are positive, and fit 32 bits.
struct ResizedAxis {
  Index from;
  Index to;
  std::int32_t aligns_corners;
  std::int32_t has_half_pixels;
};

/// Dense NHWC images. A unit of work is a row of the result.
struct ResizePlan {
  ResizedAxis y;
  ResizedAxis x;
  Index pixel;  ///< Elements in a pixel; for the nearest neighbour, bytes.
};

/// Two neighbours on an axis, and the share of the second.
template <typename Weight>
struct Neighbours {
  Index first;
  Index second;
  Weight share;
};

class Sampler {
 public:
  explicit Sampler(const ResizedAxis& axis) noexcept
      : last_{axis.from - 1},
        half_{axis.has_half_pixels != 0 ? 0.5F : 0},
        rounds_{axis.aligns_corners != 0} {
    const Index ends = rounds_ && axis.to > 1 ? 1 : 0;
    const Index from = axis.from - ends;
    const Index to = axis.to - ends;
    scale_ = quotient(static_cast<float>(from), static_cast<float>(to));
    step_ = (std::int64_t{1024} * from + to / 2) / to;
  }

  [[nodiscard]] Index nearest_to(Index i) const noexcept {
    const float at = scaled(i);
    return min_of(rounds_ ? Index{nearest(at)} : static_cast<Index>(at), last_);
  }

  [[nodiscard]] Neighbours<float> around(Index i) const noexcept {
    const float at = max_of(as_rounded(scaled(i)) - half_, 0.0F);
    const auto whole = static_cast<Index>(at);
    return between(whole, as_written(at) - static_cast<float>(whole));
  }

  /// The same with positions and shares in 1024ths.
  [[nodiscard]] Neighbours<std::int32_t> around_in_steps(Index i) const noexcept {
    const std::int64_t at = max_of<std::int64_t>(i * step_ + (half_ > 0 ? step_ / 2 - 512 : 0), 0);
    return between(static_cast<Index>(at >> 10), static_cast<std::int32_t>(at & 1023));
  }

 private:
  [[nodiscard]] float scaled(Index i) const noexcept {
    return as_written(as_written(static_cast<float>(i) + half_) * scale_);
  }

  template <typename Weight>
  [[nodiscard]] Neighbours<Weight> between(Index whole, Weight share) const noexcept {
    if (whole >= last_) return {last_, last_, 0};
    return {whole, share > 0 ? whole + 1 : whole, share};
  }

  Index last_;
  std::int64_t step_;
  float scale_;
  float half_;
  bool rounds_;
};

}  // namespace windrow::detail
