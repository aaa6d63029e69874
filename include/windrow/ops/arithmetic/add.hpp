/// \file
/// ADD: the sum of two tensors that broadcast, plain or quantised, with a fused activation.
#pragma once

#include <windrow/kernels/elementwise/quantized_sum.hpp>
#include <windrow/kernels/elementwise/sum.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow {

/// The options of ADD, and of SUB.
struct AddDescriptor {
  Activation activation = Activation::None;
  /// Not 0 to have int16 with power-of-two scales take TensorFlow Lite's shifting arithmetic.
  std::int32_t power_of_two_int16 = 0;
};

namespace detail {

/// `tag` is that of the builtin options, whose fields ADD and SUB share.
constexpr Status parse_sum(NodeReader& node, std::uint8_t tag) noexcept {
  const fb::Table options = node.options(tag);
  const Result<Activation> activation = node.activation(options, tflite::arithmetic::activation);
  WINDROW_TRY(activation);
  // TensorFlow Lite applies the field's default only if the table is there.
  const bool shifts = !node.is_armnn() && options.get<bool>(tflite::arithmetic::power_of_two_int16,
                                                            static_cast<bool>(options));
  return node.store(AddDescriptor{*activation, shifts});
}

/// Sums of slices are common in these two types, and gain from an engine of their own.
template <typename T>
inline constexpr Engine sum_engine = OneOf<T, float, std::int8_t> ? Engine::Own : Engine::Shared;

}  // namespace detail

namespace ops {
inline namespace WINDROW_ISA {

/// ADD, and Arm NN's Addition.
struct Add {
  using Descriptor = AddDescriptor;
  static constexpr Signature signature{
      .name = "ADD", .builtin = Builtin::Add, .layers = {ArmnnLayer::Addition}, .min_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_sum(node, detail::tflite::tag::add);
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const auto options = planner.descriptor<Descriptor>();
    const auto plan = [&]<typename T>(T) {
      if constexpr (sizeof(T) > 2)
        return plan_elementwise<sum_engine<T>>(planner, Sum<T>::make(options.activation));
      else
        return plan_elementwise<sum_engine<T>>(
            planner, QuantizedSum<T>::make(
                         planner.input(0).quantization, planner.input(1).quantization,
                         planner.declared_output().quantization, options.activation,
                         options.power_of_two_int16 != 0 ? SumForm::AddPowerOfTwo : SumForm::Add));
    };
    return with_type<set, float, std::int8_t, std::uint8_t, std::int16_t, std::int32_t,
                     std::int64_t>(planner.input(0).type, plan);
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
