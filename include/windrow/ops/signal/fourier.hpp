/// \file
/// Fourier transforms of real numbers: RFFT2D, and tflite-micro's SignalRfft.
#pragma once

#include <windrow/kernels/signal/fft.hpp>
#include <windrow/ops/signal/stage.hpp>
#include <windrow/ops/support/views.hpp>

namespace windrow {

/// For SignalRfft.
struct RfftDescriptor {
  std::int32_t length = 0;  ///< A power of two, to which rows are padded with zeros.
};

namespace detail {

template <typename T>
constexpr void fill_twiddles(const Call& call) noexcept {
  const auto length = call.copy_of_parameters<Index>();
  for (Index i = call.begin; i < call.end; ++i)
    store(call.output + (i - call.begin) * Index{2 * sizeof(T)}, twiddle<T>(i, length));
}

template <typename T>
constexpr Value derive_twiddles(Planner& planner, Index length) noexcept {
  return planner.derive(fill_twiddles<T>, length, {}, twiddle_count(length), 2 * sizeof(T), 16);
}

/// Matrices, cropped or padded with zeros to `height` by `width`. Each is a unit of work.
struct FourierPlan {
  Index rows;
  Index columns;
  Index height;
  Index width;

  [[nodiscard]] constexpr Index longer_side() const noexcept { return max_of(height, width); }
  /// How many parts a row of the result has.
  [[nodiscard]] constexpr Index pitch() const noexcept { return 2 * (width / 2 + 1); }
};

WINDROW_COLD constexpr Status plan_fourier(Planner& planner, Routine run, const FourierPlan& plan,
                                           const Value& twiddles, const TensorInfo& info) noexcept {
  const Value input = planner.dense(planner.input(0));
  const Value result = planner.allocate(info);
  if (result.size() == 0) return planner.set_output(result);
  const Index bytes = plan.height * plan.pitch() * size_of(input.type);
  planner.add_step(run, plan, {&input, &twiddles}, result,
                   {result.place.buffer_bytes / bytes, bounded_product(bytes, 4),
                    plan.height > 1 ? 2 * plan.height * size_of(input.type) : 0});
  return planner.set_output(result);
}

inline namespace WINDROW_ISA {

/// Transforms the rows alone.
template <typename T>
void run_row_transforms(const Call& call) noexcept {
  const auto& plan = call.parameters<FourierPlan>();
  const Fft<T> fft{call.in<T>(1), plan.longer_side()};
  for (Index matrix = call.begin; matrix < call.end; ++matrix) {
    for (Index row = 0; row < plan.height; ++row) {
      const Index count = row < plan.rows ? min_of(plan.columns, plan.width) : 0;
      const Index first = count > 0 ? (matrix * plan.rows + row) * plan.columns : 0;
      fft.real(call.in<T>(0) + first, count, plan.width,
               call.out<T>() + (matrix * plan.height + row) * plan.pitch());
    }
  }
}

inline void run_plane_transforms(const Call& call) noexcept {
  run_row_transforms<float>(call);
  const auto& plan = call.parameters<FourierPlan>();
  const Fft<float> fft{call.in<float>(1), plan.longer_side()};
  auto* const column = reinterpret_cast<float*>(call.scratch);
  for (Index matrix = call.begin; matrix < call.end; ++matrix) {
    for (Index part = 0; part < plan.pitch(); part += 2) {
      float* const top = call.out<float>() + matrix * plan.height * plan.pitch() + part;
      fft.complex([&](Index row) { return Fft<float>::at(top + row * plan.pitch(), 0); },
                  plan.height, column);
      for (Index row = 0; row < plan.height; ++row)
        __builtin_memcpy(top + row * plan.pitch(), column + 2 * row, sizeof(Complex64));
    }
  }
}

}  // namespace WINDROW_ISA
}  // namespace detail

namespace ops {
inline namespace WINDROW_ISA {

/// RFFT2D, of the last two axes. Input 1 holds the two lengths, which are powers of two.
struct Rfft2d {
  static constexpr Signature signature{
      .name = "RFFT2D", .builtin = Builtin::Rfft2d, .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Result<IndexList> lengths = planner.integers(1);
    WINDROW_TRY(lengths);
    WINDROW_TRY(expect_count(Subject::FftLength, lengths->size(), 2));
    for (const Index axis : {0, 1}) WINDROW_TRY(check_fft_length((*lengths)[axis]));
    Shape shape = planner.input(0).shape();
    const Index last = shape.rank() - 1;
    if (last < 1) return Status{Error::RankMismatch, Subject::Input}.expecting(2, shape.rank());
    const FourierPlan plan{shape[last - 1], shape[last], (*lengths)[0], (*lengths)[1]};
    shape[last - 1] = plan.height;
    shape[last] = plan.pitch() / 2;
    return with_type<set, float>(planner.input(0).type, [&]<typename T>(T) {
      return plan_fourier(planner, plan.height > 1 ? run_plane_transforms : run_row_transforms<T>,
                          plan, derive_twiddles<T>(planner, plan.longer_side()),
                          {DataType::Complex64, shape});
    });
  }
};

/// `audio::rfft` of each row, at any length.
struct SignalRfft {
  using Descriptor = RfftDescriptor;
  static constexpr Signature signature{.name = "SignalRfft"};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_custom_options(node, [](const flex::Value& options) {
      return Descriptor{options["fft_length"].get<std::int32_t>()};
    });
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Index length = planner.descriptor<Descriptor>().length;
    WINDROW_TRY(check_fft_length(length));
    const Result<Index> samples = row_length(planner);
    WINDROW_TRY(samples);
    if (*samples > length)
      return Status{Error::TooLarge, Subject::Input}.expecting(length, *samples);
    const FourierPlan plan{1, *samples, 1, length};
    return with_type<set, float, std::int16_t>(planner.input(0).type, [&]<typename T>(T) {
      return plan_fourier(planner, run_row_transforms<T>, plan, derive_twiddles<T>(planner, length),
                          {data_type_of<T>, with_rows_of(planner, plan.pitch())});
    });
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
