/// \file
/// The options of a custom operator, which TensorFlow's tools write as a FlexBuffers map.
#pragma once

#include <windrow/flatbuffers/flex.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// Stores the descriptor that `describe` makes of the map.
constexpr Status parse_custom_options(NodeReader& node, const auto& describe) noexcept {
  flex::Reader reader{node.custom_options()};
  const auto descriptor = describe(reader.root());
  return reader.ok() ? node.store(descriptor) : Status{Error::Damaged, Subject::Options};
}

}  // namespace windrow::detail
