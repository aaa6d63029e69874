/// \file
/// Gradients as the graph's writer sees them: records, which depend on no instruction set.
#pragma once

#include <windrow/graph/operator.hpp>

namespace windrow {

namespace detail::train {

struct Gradient {
  const Signature* of;
  Operator backward;
  Operator trained;  ///< Stands in for the operator, in a layer that is trained.
};

}  // namespace detail::train

/// The gradients that training may use, and so the only ones that a program links. Made by
/// `gradients` or `all_gradients`.
struct GradientSet {
  /// \cond
  std::span<const detail::train::Gradient> records;
  detail::Operator loss;
  detail::Operator update;
  Index widest_pass;  // Several samples at once save fetching weights, and cost memory.

  // An index into `records`, or -1.
  [[nodiscard]] constexpr Index find(const Signature& signature) const noexcept {
    for (std::size_t i = 0; i < records.size(); ++i)
      if (records[i].of->builtin == signature.builtin && records[i].of->name == signature.name)
        return static_cast<Index>(i);
    return -1;
  }
  /// \endcond
};

}  // namespace windrow
