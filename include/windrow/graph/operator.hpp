/// \file
/// An operator as the loader sees it: a record of constants and function pointers.
#pragma once

#include <windrow/core/standard.hpp>
#include <windrow/core/status.hpp>
#include <windrow/graph/call.hpp>

namespace windrow {

class NodeReader;
class Planner;

/// How files refer to an operator, and how many operands it takes.
struct Signature {
  /// For messages. A custom operator is also found by it.
  std::string_view name;
  Builtin builtin = Builtin::Custom;
  ArmnnLayer layers[2]{};
  std::int32_t min_inputs = 1;  ///< Inputs after these may be absent.
  std::int32_t max_inputs = min_inputs;
  std::int32_t outputs = 1;
  std::int32_t weights_slot = -1;  ///< An input that may have a scale for each channel, or be int4.
  std::int32_t max_outputs = outputs;
  std::uint32_t per_channel_slots = 0;  ///< A bit for each further input that may have such scales.
  /// Whether input 0 may be a sparse constant, and the result may have a scale for each channel.
  bool densifies = false;
  bool takes_sparse_weights = false;  ///< In `weights_slot`.
  /// A bit for each input that is a variable tensor, for `Planner::variable`.
  std::uint32_t variable_slots = 0;

  [[nodiscard]] constexpr bool takes_channel_scales(Index slot) const noexcept {
    return slot == weights_slot || (slot < 32 && (per_channel_slots >> slot & 1) != 0);
  }

  [[nodiscard]] constexpr bool matches(const OperatorId& id) const noexcept {
    if (id.format == Format::Armnn)
      return id.code != 0 && (ArmnnLayer{id.code} == layers[0] || ArmnnLayer{id.code} == layers[1]);
    return Builtin{id.code} == builtin && builtin != Builtin::None &&
           (builtin != Builtin::Custom || id.custom_name == name);
  }
};

/// A set of element types, as a template argument.
struct TypeSet {
  std::uint32_t bits = ~std::uint32_t{0};

  [[nodiscard]] constexpr bool has(DataType type) const noexcept {
    return (bits >> static_cast<unsigned>(type) & 1) != 0;
  }
  /// Whether it has all of `others`, which may be `features`.
  [[nodiscard]] constexpr bool has(TypeSet others) const noexcept {
    return (bits & others.bits) == others.bits;
  }
  constexpr TypeSet operator|(TypeSet others) const noexcept { return {bits | others.bits}; }
};

/// The set of just these types.
template <Element... T>
inline constexpr TypeSet types{
    ((std::uint32_t{1} << static_cast<unsigned>(data_type_of<T>)) | ...)};

namespace detail {

class GraphWriter;

namespace tflite {
struct Entry;
}

/// Reads a file whose nodes call subgraphs. False, with nothing read, for any other.
using SubgraphReader = bool (*)(GraphWriter&, const tflite::Entry&);

constexpr bool read_no_subgraphs(GraphWriter& /*writer*/, const tflite::Entry& /*entry*/) noexcept {
  return false;
}

struct Operator {
  const Signature* signature;
  Status (*parse)(NodeReader&);
  Status (*prepare)(Planner&);
};

}  // namespace detail

/// The operators that a loader may use, and so the only ones that a program links. Made by
/// `operators`, `operators_for` or `all_operators`.
struct OperatorSet {
  /// \cond
  std::span<const detail::Operator> records;
  Routine copy[4];  // For elements of 1, 2, 4 and 8 bytes.
  detail::SubgraphReader read_subgraphs = detail::read_no_subgraphs;

  /// An index into `records`, or -1.
  [[nodiscard]] constexpr std::int32_t find(const OperatorId& id) const noexcept {
    for (std::size_t i = 0; i < records.size(); ++i)
      if (records[i].signature->matches(id)) return static_cast<std::int32_t>(i);
    return -1;
  }
  /// \endcond
};

}  // namespace windrow
