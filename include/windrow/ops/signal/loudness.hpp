/// \file
/// tflite-micro's custom operators that take the loudness in each band to features.
#pragma once

#include <windrow/kernels/signal/loudness.hpp>
#include <windrow/ops/signal/stage.hpp>

namespace windrow::ops {

/// `audio::spectral_subtraction`. The noise is state of the execution, and the second result.
struct SignalSpectralSubtraction {
  using Descriptor = SpectralSubtractionDescriptor;
  static constexpr Signature signature{.name = "SignalFilterBankSpectralSubtraction", .outputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_custom_options(node, [](const flex::Value& options) {
      const auto share = [&](std::string_view key) { return options[key].get<std::uint32_t>(); };
      const auto number = [&](std::string_view key) { return options[key].get<std::int32_t>(); };
      return Descriptor{share("smoothing"),
                        share("one_minus_smoothing"),
                        share("alternate_smoothing"),
                        share("alternate_one_minus_smoothing"),
                        share("min_signal_remaining"),
                        number("spectral_subtraction_bits"),
                        number("smoothing_bits"),
                        number("clamping")};
    });
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_input_types(planner, {DataType::UInt32}));
    const auto how = planner.descriptor<Descriptor>();
    WINDROW_TRY(check_subtraction(how));
    const TensorInfo info = planner.input(0).info();
    WINDROW_TRY(planner.set_output(planner.allocate(info), 0));
    WINDROW_TRY(planner.set_output(planner.state(info), 1));
    planner.add_step(run, how, planner.dense_inputs(), planner.outputs(), {info.shape.size(), 12});
    return {};
  }

 private:
  static void run(const Call& call) noexcept {
    detail::subtract_noise(call.in<std::uint32_t>(0), call.parameters<Descriptor>(), call.range(),
                           call.out<std::uint32_t>(1), call.out<std::uint32_t>());
  }
};

/// `audio::pcan`. Inputs 1 and 2 are the noise and the table of gains.
struct SignalPcan {
  using Descriptor = ShiftDescriptor;
  static constexpr Signature signature{.name = "SignalPCAN", .min_inputs = 3};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_shift(node, "snr_shift");
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_input_types(planner, {DataType::UInt32, DataType::UInt32, DataType::Int16}));
    WINDROW_TRY(expect_elements(planner, 1, planner.input(0).size()));
    WINDROW_TRY(expect_elements(planner, 2, pcan_table_size));
    const std::int32_t shift = planner.descriptor<Descriptor>().shift;
    WINDROW_TRY(check_shift(shift));
    return plan_stage(planner, run, shift, planner.input(0).info());
  }

 private:
  static void run(const Call& call) noexcept {
    detail::apply_pcan(call.in<std::uint32_t>(0), call.in<std::uint32_t>(1),
                       call.in<std::int16_t>(2), call.parameters<std::int32_t>(), call.range(),
                       call.out<std::uint32_t>());
  }
};

/// `audio::logarithm`.
struct SignalFilterBankLog {
  using Descriptor = FilterBankLogDescriptor;
  static constexpr Signature signature{.name = "SignalFilterBankLog"};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_custom_options(node, [](const flex::Value& options) {
      return Descriptor{options["input_correction_bits"].get<std::int32_t>(),
                        options["output_scale"].get<std::uint32_t>()};
    });
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_input_types(planner, {DataType::UInt32}));
    const auto how = planner.descriptor<Descriptor>();
    WINDROW_TRY(check_shift(how.correction_bits));
    return plan_stage(planner, run, how, {DataType::Int16, planner.input(0).shape()});
  }

 private:
  static void run(const Call& call) noexcept {
    detail::find_logarithms(call.in<std::uint32_t>(0), call.parameters<Descriptor>(), call.range(),
                            call.out<std::int16_t>());
  }
};

}  // namespace windrow::ops
