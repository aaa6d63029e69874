/// \file
/// tflite-micro's custom operators that take samples to the loudness in each band. The transform
/// among them is in `fourier.hpp`.
#pragma once

#include <windrow/kernels/signal/spectrum.hpp>
#include <windrow/ops/signal/stage.hpp>
#include <windrow/ops/support/known.hpp>

namespace windrow {

/// The size of a filter bank.
struct FilterBankDescriptor {
  std::int32_t channels = 0;  ///< One fewer than there are bands. If 0, it follows from those.
};

namespace ops {

/// `audio::window` of each row. Input 1 holds the weights.
struct SignalWindow {
  using Descriptor = ShiftDescriptor;
  static constexpr Signature signature{.name = "SignalWindow", .min_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_shift(node, "shift");
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_input_types(planner, {DataType::Int16, DataType::Int16}));
    const Result<Index> length = row_length(planner);
    WINDROW_TRY(length);
    WINDROW_TRY(expect_elements(planner, 1, *length));
    const std::int32_t shift = planner.descriptor<Descriptor>().shift;
    WINDROW_TRY(check_shift(shift));
    return plan_stage(planner, run, Rows{*length, shift}, planner.input(0).info(), *length);
  }

 private:
  struct Rows {
    Index length;
    Index shift;
  };

  static void run(const Call& call) noexcept {
    const auto [length, shift] = call.parameters<Rows>();
    for (Index at = call.begin * length; at < call.end * length; at += length)
      detail::apply_window(call.in<std::int16_t>(0) + at, call.in<std::int16_t>(1), length,
                           static_cast<std::int32_t>(shift), call.out<std::int16_t>() + at);
  }
};

/// `audio::auto_scale`. Its second result is the shift, an int32 scalar.
struct SignalFftAutoScale {
  static constexpr Signature signature{.name = "SignalFftAutoScale", .outputs = 2};

  static constexpr Status prepare(Planner& planner) noexcept {
    const Value& input = planner.input(0);
    WINDROW_TRY(detail::expect_input_types(planner, {DataType::Int16}));
    WINDROW_TRY(planner.set_output(planner.allocate(input.info()), 0));
    WINDROW_TRY(planner.set_output(planner.allocate(TensorInfo{DataType::Int32}), 1));
    planner.add_step(run, input.size(), planner.dense_inputs(), planner.outputs(),
                     {1, 2 * input.size()});
    return {};
  }

 private:
  static void run(const Call& call) noexcept {
    *call.out<std::int32_t>(1) = detail::scale_up(
        call.in<std::int16_t>(0), call.parameters<Index>(), call.out<std::int16_t>());
  }
};

/// `audio::energy`.
struct SignalEnergy {
  using Descriptor = EnergyDescriptor;
  static constexpr Signature signature{.name = "SignalEnergy"};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_custom_options(node, [](const flex::Value& options) {
      return Descriptor{options["start_index"].get<std::int32_t>(),
                        options["end_index"].get<std::int32_t>()};
    });
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_input_types(planner, {DataType::Int16}));
    const Result<Index> length = row_length(planner);
    WINDROW_TRY(length);
    if (*length % 2 != 0) return Status{Error::NotDivisible, Subject::Input}.expecting(2, *length);
    WINDROW_TRY(expect_elements(planner, 0, *length));
    const auto wanted = planner.descriptor<Descriptor>();
    WINDROW_TRY(check_energy(wanted, *length / 2));
    return plan_stage(planner, run, wanted, {DataType::UInt32, with_rows_of(planner, *length / 2)});
  }

 private:
  static void run(const Call& call) noexcept {
    detail::find_energy(call.in<std::int16_t>(0), call.parameters<Descriptor>(), call.range(),
                        call.out<std::uint32_t>());
  }
};

/// `audio::filter_bank`. Inputs 1 to 5 are the lists of an `audio::FilterBank`, of which the last
/// three must be constants.
struct SignalFilterBank {
  using Descriptor = FilterBankDescriptor;
  static constexpr Signature signature{.name = "SignalFilterBank", .min_inputs = 6};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_custom_options(node, [](const flex::Value& options) {
      return Descriptor{options["num_channels"].get<std::int32_t>()};
    });
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    using enum DataType;
    WINDROW_TRY(expect_input_types(planner, {UInt32, Int16, Int16, Int16, Int16, Int16}));
    const Result<Index> bins = row_length(planner);
    WINDROW_TRY(bins);
    WINDROW_TRY(expect_elements(planner, 0, *bins));
    const Index weights = planner.input(1).size();
    WINDROW_TRY(expect_elements(planner, 2, weights));
    Index channels = planner.descriptor<Descriptor>().channels;
    if (channels == 0) channels = planner.input(3).size() - 1;
    if (channels < 1 || channels > most_channels)
      return Status{Error::OutOfRange, Subject::Channels}.expecting(most_channels, channels);
    for (const Index slot : {3, 4, 5}) {
      WINDROW_TRY(expect_elements(planner, slot, channels + 1));
      WINDROW_TRY(expect_known(planner, slot));
    }
    Index terms = 0;
    for (Index band = 0; band <= channels; ++band) {
      const auto of = [&](Index slot) {
        return load<std::int16_t>(known_element(planner.input(slot), band));
      };
      WINDROW_TRY(check_band(of(3), of(4), of(5), *bins, weights));
      terms += of(5) + 1;
    }
    const Value result = planner.allocate({UInt64, with_rows_of(planner, channels)});
    planner.add_step(run, channels, planner.dense_inputs(), result, {1, terms});
    return planner.set_output(result);
  }

 private:
  static constexpr Index most_channels = 4096;  // Each is checked while planning.

  static void run(const Call& call) noexcept {
    const auto list = [&](Index slot) { return call.in<std::int16_t>(slot); };
    detail::sum_bands(call.in<std::uint32_t>(0), {list(1), list(2), list(3), list(4), list(5)},
                      call.parameters<Index>(), call.out<std::uint64_t>());
  }
};

/// `audio::square_root`. Input 1 is the shift, and one outside [0, 31] gives zeros.
struct SignalFilterBankSquareRoot {
  static constexpr Signature signature{.name = "SignalFilterBankSquareRoot", .min_inputs = 2};

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_input_types(planner, {DataType::UInt64, DataType::Int32}));
    WINDROW_TRY(expect_elements(planner, 1, 1));
    return plan_stage(planner, run, NoDescriptor{}, {DataType::UInt32, planner.input(0).shape()});
  }

 private:
  static void run(const Call& call) noexcept {
    detail::find_roots(call.in<std::uint64_t>(0), *call.in<std::int32_t>(1), call.range(),
                       call.out<std::uint32_t>());
  }
};

}  // namespace ops
}  // namespace windrow
