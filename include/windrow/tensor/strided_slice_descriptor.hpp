/// \file
/// A NumPy index expression, spelled as TensorFlow, Circle and Arm NN store it.
#pragma once

#include <initializer_list>
#include <windrow/core/arithmetic.hpp>

namespace windrow {

/// The order of an image tensor's axes, numbered as in Arm NN.
enum class DataLayout : std::uint8_t { NHWC, NCHW, NDHWC, NCDHW };

/// One number for each term of an index expression. A list that was given too many keeps the
/// first ones, and every call that takes it refuses it.
class IndexList {
 public:
  /// Enough to drop every axis of the highest rank and add as many.
  static constexpr Index capacity = 2 * max_rank;

  constexpr IndexList() noexcept = default;
  constexpr IndexList(std::initializer_list<std::int32_t> entries) noexcept {
    for (const std::int32_t entry : entries) push_back(entry);
  }

  /// How many entries were given, which may be more than `capacity`.
  [[nodiscard]] constexpr Index size() const noexcept { return count_; }
  constexpr std::int32_t operator[](Index at) const noexcept { return entries_[at]; }
  constexpr std::int32_t& operator[](Index at) noexcept { return entries_[at]; }

  /// Appends an entry.
  constexpr void push_back(std::int32_t entry) noexcept {
    if (count_ < capacity) entries_[count_] = entry;
    if (count_ < detail::highest<std::int32_t>) ++count_;
  }

  constexpr bool operator==(const IndexList&) const noexcept = default;

 private:
  std::int32_t count_ = 0;
  std::int32_t entries_[capacity]{};
};

/// Entry `i` of the three lists and bit `i` of each mask describe term `i` of an index expression.
/// Axes that no term reaches are taken whole. If a term has several bits, an ellipsis wins over a
/// new axis, which wins over a shrink.
///
///     // x[1:, ::-1]
///     {.begin = {1, 0}, .end = {0, 0}, .stride = {1, -1}, .begin_mask = 0b10, .end_mask = 0b11}
struct StridedSliceDescriptor {
  IndexList begin{};                  ///< First index. Negative counts from the end.
  IndexList end{};                    ///< Index to stop before. Negative counts from the end.
  IndexList stride{};                 ///< Step, never 0. Negative walks backwards.
  std::int32_t begin_mask = 0;        ///< Ignore `begin`: start at the edge of the axis.
  std::int32_t end_mask = 0;          ///< Ignore `end`: run to the edge of the axis.
  std::int32_t ellipsis_mask = 0;     ///< The term stands for all the axes that are left over.
  std::int32_t new_axis_mask = 0;     ///< The term inserts an axis of extent 1.
  std::int32_t shrink_axis_mask = 0;  ///< The term takes index `begin` and drops the axis.
  bool offset = false;                ///< `end` is a signed distance from the resolved `begin`.
  DataLayout data_layout = DataLayout::NHWC;  ///< A label only: it never reorders axes.
  std::uint16_t reserved = 0;  ///< Stands in for padding, which a constant expression cannot copy.

  constexpr bool operator==(const StridedSliceDescriptor&) const noexcept = default;
};

}  // namespace windrow
