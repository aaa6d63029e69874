/// \file
/// What the public convolutions share: the meaning of their int8 tensors, their optional bias and
/// the caller's workspace.
#pragma once

#include <windrow/core/standard.hpp>
#include <windrow/kernels/convolution/requantization.hpp>
#include <windrow/kernels/dense_operands.hpp>

namespace windrow {

/// What the int8 tensors of a convolution stand for. The weights' zero point is 0, and the bias is
/// int32, in steps of the input's scale times the weights'.
struct FilterQuantization {
  Quantization input{};
  std::span<const float> weight_scales{};  ///< One for all output channels, or one for each.
  Quantization output{};
};

/// Stands for an absent bias, of either type.
inline constexpr TensorAccessor<const float, Extents<0>> no_bias{};

namespace detail {

inline Result<FilterScales> scales_of(const FilterQuantization& quantization,
                                      Index channels) noexcept {
  const std::span<const float> given = quantization.weight_scales;
  if (given.empty()) return Status{Error::NotQuantized, Subject::Weights};
  if (given.size() > 1 && std::ssize(given) != channels)
    return Status{Error::CountMismatch, Subject::PerChannelScales}.expecting(channels,
                                                                             given.size());
  return FilterScales{quantization.input.scale, quantization.output.scale, given[0],
                      given.size() > 1 ? reinterpret_cast<const Byte*>(given.data()) : nullptr};
}

/// The elements of a bias for `channels` channels, or null for `no_bias`.
template <typename Sum, TensorLike Output, TensorLike Bias>
Result<const Sum*> bias_of(const Output& output, const Bias& bias, Index channels) noexcept {
  if constexpr (std::is_same_v<const Bias, decltype(no_bias)>) {
    return nullptr;
  } else {
    static_assert(std::is_same_v<ValueOf<Bias>, Sum>, "a bias is float, or int32_t for int8");
    WINDROW_TRY(check_apart(output, bias, Subject::Bias));
    WINDROW_TRY(expect_shape(Subject::Bias, bias.layout(), Shape{channels}));
    return bias.data();
  }
}

/// A workspace may start at any address, so its size includes this many bytes for aligning it.
inline constexpr Index workspace_alignment = 16;

/// The aligned start of a `workspace` that holds `bytes` and lies apart from the tensors.
template <TensorLike... Tensors>
Result<Byte*> claim_workspace(std::span<Byte> workspace, Index bytes,
                              const Tensors&... tensors) noexcept {
  if (std::ssize(workspace) < bytes)
    return Status{Error::TooSmall, Subject::Scratch}.expecting(bytes, workspace.size());
  if (bytes == 0) return nullptr;
  const auto first = reinterpret_cast<std::uintptr_t>(workspace.data());
  const Addresses used{first, first + static_cast<std::uintptr_t>(bytes)};
  if ((used.meets(addresses_of(tensors)) || ...)) return Status{Error::Overlap, Subject::Scratch};
  return workspace.data() + (0 - first) % workspace_alignment;
}

}  // namespace detail
}  // namespace windrow
