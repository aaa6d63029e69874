/// \file
/// The nodes that feed a model in training: its parameters, and several samples at once.
#pragma once

#include <windrow/train/graph/setup.hpp>

namespace windrow::detail::train {

/// A view of the numbers. So is its gradient, which is there before any node adds to it.
[[gnu::cold]] constexpr Status plan_parameter(Planner& planner) noexcept {
  PlanWriter& writer = planner.writer();
  const Graph& graph = writer.graph();
  const auto setup = descriptor_of<Setup>(graph, graph.nodes[graph.nodes.size - 1]);
  const Index first = planner.descriptor<Parameter>().first;
  const Value& numbers = planner.input(0);
  const BoundedLayout layout{planner.declared_output().shape};
  writer.assign(gradient_tensor(graph, planner.context().tensors[2]),
                numbers.viewed(layout, setup.first_gradient() + first));
  return planner.set_output(numbers.viewed(layout, first));
}

struct PassShape {
  Index sample_bytes;
  Index samples;
};

/// A short pass is filled up with its first sample, whose results are as finite as that one's.
inline void gather_samples_step(const Call& call) noexcept {
  const auto [bytes, samples] = call.parameters<PassShape>();
  const Index given = call.in<Request>(1)->samples;
  for (Index i = 0; i < samples && bytes > 0; ++i)
    __builtin_memcpy(call.output + i * bytes, call.inputs[0] + (i < given ? i : 0) * bytes,
                     static_cast<std::size_t>(bytes));
}

[[gnu::cold]] constexpr Status plan_samples(Planner& planner) noexcept {
  TensorInfo info = planner.input(0).info();
  const PassShape pass{static_cast<Index>(info.bytes()), planner.descriptor<std::int32_t>()};
  info.shape[0] = pass.samples;
  const Value samples = planner.allocate(info);
  planner.add_step(gather_samples_step, pass, {&planner.input(0), &planner.input(1)}, samples);
  planner.writer().progress().resized = true;
  return planner.set_output(samples);
}

inline constexpr Operator parameter_operator{&parameter_signature, nullptr, plan_parameter};
inline constexpr Operator samples_operator{&samples_signature, nullptr, plan_samples};

}  // namespace windrow::detail::train
