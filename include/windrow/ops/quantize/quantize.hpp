/// \file
/// QUANTIZE: to int8, uint8 or int16, from floats; and between any two of those and int32.
#pragma once

#include <windrow/kernels/quantize.hpp>
#include <windrow/ops/support/lookup.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A change of quantisation, for `plan_lookup` or the engine.
template <typename From, typename To>
struct Requantization {
  Quantization input;
  Quantization output;

  [[nodiscard]] constexpr Status check() const noexcept {
    return check_quantizations<From, To>(input, output);
  }
  [[nodiscard]] constexpr auto make() const noexcept {
    return make_requantizer<From, To>(input, output);
  }
};

/// To or from int32, whose other side is `Narrow`.
template <typename Narrow>
constexpr Status plan_wide_requantization(Planner& planner) noexcept {
  const auto plan = [&]<typename From, typename To>(From, To) -> Status {
    const Quantization input = planner.input(0).quantization;
    const Quantization output = planner.declared_output().quantization;
    WINDROW_TRY(check_quantizations<From, To>(input, output));
    return planner.map_node(lean(WideRequantizer<From, To>::make(input, output)));
  };
  return planner.input(0).type == DataType::Int32 ? plan(std::int32_t{}, Narrow{})
                                                  : plan(Narrow{}, std::int32_t{});
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// QUANTIZE, and Arm NN's Quantize. An operator set needs only the integer types.
struct Quantize {
  static constexpr Signature signature{
      .name = "QUANTIZE", .builtin = Builtin::Quantize, .layers = {ArmnnLayer::Quantize}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    const TensorInfo& output = planner.declared_output();
    if constexpr (set.has(DataType::Int32))
      if (input.type == DataType::Int32 || output.type == DataType::Int32)
        return with_type<set, std::int8_t, std::uint8_t, std::int16_t>(
            input.type == DataType::Int32 ? output.type : input.type,
            [&]<typename T>(T) { return plan_wide_requantization<T>(planner); });
    return with_type<set, std::int8_t, std::uint8_t, std::int16_t>(
        output.type, [&]<typename To>(To) {
          if (input.type == DataType::Float32)
            return plan_elementwise(planner, Quantizer<To>::make(output.quantization));
          return with_type<set, std::int8_t, std::uint8_t, std::int16_t>(
              input.type, [&]<typename From>(From) {
                const Requantization<From, To> change{input.quantization, output.quantization};
                if constexpr (sizeof(From) == 1 && sizeof(To) == 1)
                  return plan_lookup<From, To>(planner, change);
                else
                  return plan_elementwise(planner, change.make());
              });
        });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
