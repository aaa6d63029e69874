/// \file
/// The products of a layer that has weights, as it is defined: with the taps on its padding.
#pragma once

#include <functional>
#include <windrow/graph/graph.hpp>

namespace windrow::program {

/// 0 for any other node. `shape_of` gives a tensor's.
double multiply_adds(const detail::Graph& graph, const detail::Node& node,
                     const std::function<Shape(std::int32_t)>& shape_of);

}  // namespace windrow::program
