/// \file
/// `exp(beta * x)`, normalised along one axis, for float and int8. Needs no scratch, and may work
/// in place.
#pragma once

#include <windrow/kernels/axis_rows.hpp>
#include <windrow/kernels/dense_operands.hpp>
#include <windrow/kernels/softmax_int8.hpp>
#include <windrow/simd/exp.hpp>

namespace windrow {

/// The options of `softmax`.
struct SoftmaxDescriptor {
  float beta = 1;          ///< Finite, and not negative.
  std::int32_t axis = -1;  ///< A negative one counts from the end.
};

namespace detail {

/// The unit of work is one row: the elements that are normalised together.
struct SoftmaxPlan : AxisRows {
  float beta;
  QuantizedSoftmax quantized;
};

template <typename T, typename Out = T>
WINDROW_RARE constexpr Result<SoftmaxPlan> plan_softmax(const Shape& shape,
                                                        SoftmaxDescriptor descriptor,
                                                        Quantization input,
                                                        Quantization output) noexcept {
  const auto [beta, given_axis] = descriptor;
  WINDROW_TRY(shape.check(sizeof(T)));
  if (!is_between(beta, 0, highest<float>)) return Status{Error::OutOfRange, Subject::Beta};
  const Index axis = given_axis < 0 ? given_axis + shape.rank() : given_axis;
  if (axis < 0 || axis >= shape.rank())
    return Status{Error::OutOfRange, Subject::Axis}.expecting(shape.rank() - 1, given_axis);

  SoftmaxPlan plan{rows_along(shape, axis), beta, {}};
  if constexpr (std::is_integral_v<T>) {
    WINDROW_TRY(check_quantization<T>(input, Subject::Input));
    WINDROW_TRY(expect_quantization(output, {1.0F / (1 << 8 * sizeof(Out)), lowest<Out>}));
    plan.quantized = QuantizedSoftmax::make(input.scale, beta);
  }
  return plan;
}

inline namespace WINDROW_ISA {

inline void run_softmax(const SoftmaxPlan& plan, const float* input, float* output,
                        Range rows) noexcept {
  const FloatRow row{plan.length, plan.stride};
  const Floats beta = splat(plan.beta);
  for (Index index = rows.begin; index < rows.end; ++index) {
    const float* const from = input + plan.row_start(index);
    float* const to = output + plan.row_start(index);

    const float peak = row.peak(from);
    Floats totals = splat(0.0F);
    for (Index at = 0; at < row.length; at += lanes<float>) {
      row.store(to, at, lane_exp((row.load(from, at, peak) - splat(peak)) * beta));
      totals = totals + row.load(to, at, 0);
    }

    const Floats scale = splat(1 / sum_of_lanes(totals));
    for (Index at = 0; at < row.length; at += lanes<float>)
      row.store(to, at, row.load(to, at, 0) * scale);
  }
}

template <std::integral T, typename Out>
inline void run_softmax(const SoftmaxPlan& plan, const T* input, Out* output, Range rows) noexcept {
  const auto run_with = [&](const auto& weights) {
    for (Index index = rows.begin; index < rows.end; ++index) {
      const Index start = plan.row_start(index);
      softmax_row<is_application_core ? 128 : 0>(weights, input + start, output + start,
                                                 plan.length, plan.stride);
    }
  };
  // Each element's weight is needed twice, and there are only this many different ones.
  constexpr std::int32_t distances = 256;
  if (!is_application_core || (rows.end - rows.begin) * plan.length < distances / 2)
    return run_with(plan.quantized);
  std::int32_t table[distances];
  for (std::int32_t distance = 0; distance < distances; ++distance)
    table[distance] = plan.quantized[distance];
  run_with(table);
}

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

/// Writes the softmax of dense float or int8 `input` to `output`, which may be `input` itself.
/// For int8, `quantization` is the input's, and the output's is `softmax_quantization`.
template <TensorLike Input, WritableTensor Output>
Status softmax(const Input& input, Output&& output, const SoftmaxDescriptor& descriptor = {},
               Quantization quantization = {}, const Scheduler& scheduler = {}) {
  using T = ValueOf<Input>;
  static_assert(detail::OneOf<T, float, std::int8_t> && std::is_same_v<T, ValueOf<Output>>,
                "softmax takes two tensors of float or two of int8_t");
  WINDROW_TRY(detail::check_dense(input, Subject::Input));
  WINDROW_TRY(detail::check_dense(output, Subject::Output));
  WINDROW_TRY(detail::expect_shape(Subject::Output, output.layout(), input.layout()));
  if (input.data() != output.data())
    WINDROW_TRY(detail::check_apart(output, input, Subject::Input));
  const auto plan = detail::plan_softmax<T>(input.layout().shape(), descriptor, quantization,
                                            softmax_quantization);
  WINDROW_TRY(plan);
  detail::run_split(scheduler, plan->rows, plan->cost_per_row(), [&](detail::Range rows, Index) {
    detail::run_softmax(*plan, input.data(), output.data(), rows);
  });
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace windrow
