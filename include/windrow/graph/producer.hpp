/// \file
/// The node that wrote an input, as the operator that reads it may see it.
#pragma once

#include <windrow/graph/plan.hpp>

namespace windrow {

/// Lets a consumer absorb its producer: it reads the producer's inputs in place of the result, and
/// the producer's steps are dropped if nothing else needs them. Given by `Planner::producer`.
class Producer {
 public:
  /// \cond
  constexpr Producer(const detail::Graph& graph, const detail::Plan& plan,
                     std::int32_t tensor) noexcept
      : graph_{graph},
        plan_{plan},
        tensor_{tensor},
        node_{tensor == detail::none ? detail::none : graph.tensors[tensor].producer} {}
  /// \endcond

  /// Whether there is such a node, and its operator is `Op`. The rest is only for when it is.
  template <typename Op>
  [[nodiscard]] constexpr bool is() const noexcept {
    return node_ != detail::none && node().op->signature->name == Op::signature.name;
  }

  /// Whether anything else reads that result, so that it is computed anyway.
  [[nodiscard]] constexpr bool has_other_readers() const noexcept {
    return tensor_ != detail::none && graph_.tensors[tensor_].readers > 1;
  }

  template <typename Descriptor>
  [[nodiscard]] constexpr Descriptor descriptor() const noexcept {
    return detail::load<Descriptor>(graph_.descriptors.data + node().descriptor);
  }

  [[nodiscard]] constexpr Index input_count() const noexcept { return node().inputs; }

  /// One that is absent is not `present()`.
  [[nodiscard]] constexpr Value input(Index slot) const noexcept {
    const std::int32_t tensor =
        slot < input_count() ? graph_.edges[node().first_edge + slot] : detail::none;
    return tensor == detail::none ? Value{} : detail::value_of(graph_, plan_, tensor);
  }

 private:
  [[nodiscard]] constexpr const detail::Node& node() const noexcept { return graph_.nodes[node_]; }

  const detail::Graph& graph_;
  const detail::Plan& plan_;
  std::int32_t tensor_;
  std::int32_t node_;
};

}  // namespace windrow
