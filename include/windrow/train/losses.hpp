/// \file
/// The LOSS node. It hands over the outputs, measures them, and starts the way back.
#pragma once

#include <windrow/simd/exp.hpp>
#include <windrow/train/graph/phases.hpp>
#include <windrow/train/kernels/vectors.hpp>

namespace windrow::detail::train {

struct LossShape {
  Index pass_floats;
  Index sample_size;
  Index row_length;
  float beta;
  float per_row;  ///< A row's share of its sample's loss.
};

inline namespace WINDROW_ISA {

/// Each of these gives the loss of one row, and writes `weight` times its gradient.
inline float squared_error(const LossShape& shape, const float* output, const float* expected,
                           float weight, float* gradient) noexcept {
  const float share = 1 / static_cast<float>(shape.row_length);
  const Floats slope = splat(2 * weight * share);
  Floats sum = splat(0.0F);
  for_each_vector(shape.row_length, [&](auto place) {
    const Floats error = place.load(output) - place.load(expected);
    sum = multiply_add(error, error, sum);
    place.store(gradient, error * slope);
  });
  return sum_of_lanes(sum) * share;
}

inline float cross_entropy(const LossShape& shape, const float* logits, const float* expected,
                           float weight, float* gradient) noexcept {
  const Index length = shape.row_length;
  float top = logits[0];
  for (Index i = 1; i < length; ++i) top = max_of(top, logits[i]);
  for_each_vector(length, [&](auto place) {
    place.store(gradient, lane_exp((place.load(logits) - splat(top)) * splat(shape.beta)));
  });
  float powers = 0;
  float mass = 0;  // 1, if the expected values are probabilities.
  float shortfall = 0;
  for (Index i = 0; i < length; ++i) {
    powers += gradient[i];
    mass += expected[i];
    shortfall += expected[i] * (top - logits[i]);
  }
  for_each_vector(length, [&](auto place) {
    const Floats excess = place.load(gradient) * splat(mass / powers) - place.load(expected);
    place.store(gradient, excess * splat(weight * shape.beta));
  });
  return shape.beta * shortfall + mass * max_of_lanes(lane_log(splat(powers)));
}

template <auto loss_of_row>
void loss_step(const Call& call) noexcept {
  const auto& shape = call.parameters<LossShape>();
  Request& request = *call.out<Request>(1);
  const Index size = request.samples * shape.sample_size;
  if (request.outputs != nullptr) copy_run(call.in<float>(0), size, request.outputs);
  if (request.expected == nullptr) return;
  for (Index at = 0; at < size; at += shape.row_length)
    request.loss +=
        shape.per_row * loss_of_row(shape, call.in<float>(1) + at, request.expected + at,
                                    request.weight * shape.per_row, call.out<float>() + at);
  // The rest of a short pass teaches nothing.
  fill_run(call.out<float>() + size, shape.pass_floats - size, 0.0F);
  if (!is_finite(request.loss)) request.learns = request.updates = false;
}

[[gnu::cold]] constexpr Status plan_loss(Planner& planner) noexcept {
  const auto setup = planner.descriptor<Setup>();
  const Value output = planner.dense(planner.input(0));
  const Value logits = planner.dense(planner.input(1));
  const Value& request = planner.input(2);
  if (output.size() == 0) return Status{Error::NotPositive, Subject::Output}.given(0);
  if (output.rank() == 0) return Status{Error::RankMismatch, Subject::Output}.given(0);
  if (output.extent(0) != setup.pass_size)
    return Status{Error::ExtentMismatch, Subject::Output}.on_axis(0).expecting(
        1, output.extent(0) / setup.pass_size);

  const bool has_classes = setup.loss == Loss::CrossEntropy;
  const Index sample_size = output.size() / setup.pass_size;
  const Index row_length = has_classes ? output.extent(output.rank() - 1) : sample_size;
  const Value gradient = planner.allocate(logits.info());
  planner.add_step(has_classes ? loss_step<cross_entropy> : loss_step<squared_error>,
                   LossShape{output.size(), sample_size, row_length, setup.beta,
                             static_cast<float>(row_length) / static_cast<float>(sample_size)},
                   {&output, &logits}, {&gradient, &request}, {.cost_per_unit = output.size()});
  PlanWriter& writer = planner.writer();
  writer.assign(gradient_tensor(writer.graph(), planner.context().tensors[1]), gradient);
  begin_phase(planner, request, offsetof(Request, learns));
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train
