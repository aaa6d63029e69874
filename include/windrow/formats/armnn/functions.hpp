/// \file
/// The Arm NN layers whose descriptor picks what they compute.
#pragma once

#include <initializer_list>
#include <windrow/core/config.hpp>
#include <windrow/core/operator_codes.hpp>

namespace windrow::detail::armnn {

/// One such layer, and its functions in the order of their codes. In bytes, to spare flash.
class Functions {
 public:
  /// The descriptor has the code in `slot`.
  constexpr Functions(ArmnnLayer layer, std::uint8_t slot,
                      std::initializer_list<ArmnnLayer> functions) noexcept
      : layer_{static_cast<std::uint8_t>(layer)}, slot_{slot} {
    for (std::uint8_t* to = functions_; const ArmnnLayer function : functions)
      *to++ = static_cast<std::uint8_t>(function);
  }

  [[nodiscard]] constexpr ArmnnLayer layer() const noexcept { return ArmnnLayer{layer_}; }
  [[nodiscard]] constexpr int slot() const noexcept { return slot_; }

  /// The layer itself for a code that is not known.
  [[nodiscard]] constexpr ArmnnLayer function(std::uint8_t code) const noexcept {
    return ArmnnLayer{code < sizeof functions_ && functions_[code] != 0 ? functions_[code]
                                                                        : layer_};
  }

 private:
  std::uint8_t layer_;
  std::uint8_t slot_;
  std::uint8_t functions_[13]{};
};

inline constexpr auto families = [] {
  using enum ArmnnLayer;
  struct All {
    Functions rows[10];
  };
  return All{{{Activation,
               0,
               {Sigmoid, TanH, Linear, ReLu, BoundedReLu, SoftReLu, LeakyReLu, AbsActivation, Sqrt,
                Square, Elu, HardSwish, Gelu}},
              {Pooling2d, 0, {MaxPooling2d, AveragePooling2d, L2Pooling2d}},
              {ElementwiseBinary,
               0,
               {Addition, Division, Maximum, Minimum, Multiplication, Subtraction, SqDiff, Power,
                FloorDiv}},
              {ElementwiseUnary, 0, {Abs, Rsqrt, Sqrt, Exp, Neg, LogicalNot, Log, Sin, Ceil}},
              {Comparison, 0, {Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual}},
              {LogicalBinary, 0, {LogicalAnd, LogicalOr}},
              {Pad, 2, {Pad, MirrorPad, MirrorPad}},
              {Resize, 2, {NearestNeighbor, Resize}},
              {ArgMinMax, 0, {ArgMin, ArgMax}},
              {Reduce, 2, {ReduceSum, ReduceMax, ReduceMean, ReduceMin, ReduceProd}}}};
}();

}  // namespace windrow::detail::armnn
