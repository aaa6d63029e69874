/// \file
/// A second copy of the library, under another name, that plans as it does for a board.
#include "target_costs.hpp"

#include <memory>
#include <set>

namespace {
unsigned char rehearsed_tiles = 0;
}

#define WINDROW_REHEARSAL rehearsed_tiles
#ifndef WINDROW_NO_SIMD
#define WINDROW_NO_SIMD
#endif
#define windrow windrow_rehearsal  // NOLINT(*-identifier-naming)
#include <windrow/core/message.hpp>
#include <windrow/exec/rehearsal.hpp>
#include <windrow/exec/source.hpp>
#include <windrow/ops/all.hpp>

namespace targets {
namespace {

using namespace windrow;
using namespace windrow::detail;

/// As `sizeof` gives it: state brings a flag, and the object is aligned as its tensors are.
std::size_t object_bytes(const Plan& plan) {
  const Index flag = plan.state_bytes > 0 ? tensor_alignment : 0;
  return static_cast<std::size_t>(plan.state_bytes + plan.arena_bytes + flag);
}

std::size_t weights_bytes(const Plan& plan) {
  std::set<std::int32_t> counted;
  Index bytes = 0;
  for_each_constant_read(plan, [&](std::int32_t buffer) {
    if (counted.insert(buffer).second) bytes += plan.buffers[buffer].bytes;
  });
  return static_cast<std::size_t>(bytes);
}

void plan_each_way(const FileSignature& source, Storage& storage, Costs& costs, Status& status) {
  const OperatorSet& operators = all_operators<>;
  Graph graph;
  read_at_once(source, operators, graph, true, status);
  graph.place_in(storage);
  if (status.ok() && storage.fits()) read_at_once(source, operators, graph, false, status);

  const auto plan = [&](bool repacks, bool streams, const auto& use) {
    if (!status || !storage.fits()) return;
    Storage rest = storage;
    const PlanOptions options{.repack_weights = repacks, .io_in_arena = true};
    const Rehearsal made = rehearse({graph, operators, options}, streams, rest, status);
    if (!rest.fits()) storage = rest;
    if (status.ok() && rest.fits()) use(*made.plan);
  };
  plan(true, false, [&](const Plan& made) {
    costs.ram_bytes = object_bytes(made);
    costs.arena_bytes = static_cast<std::size_t>(made.arena_bytes);
    costs.state_bytes = static_cast<std::size_t>(made.state_bytes);
    costs.weights_bytes = weights_bytes(made);
  });
  plan(false, false, [&](const Plan& made) { costs.unpacked_weights_bytes = weights_bytes(made); });
  if (graph.inputs.size == 1)
    plan(true, true, [&](const Plan& made) { costs.streamed_ram_bytes = object_bytes(made); });
}

}  // namespace

Costs costs_on(Core core, std::span<const unsigned char> file, const std::string& signature,
               std::size_t memory_cap) {
  rehearsed_tiles = static_cast<unsigned char>(core == Core::CortexM4    ? PackedTiles::Halfwords
                                               : core == Core::CortexM55 ? PackedTiles::Vectors
                                                                         : PackedTiles::None);
  // Pages that are never touched cost nothing, and derived weights are only sized.
  const auto room = std::make_unique_for_overwrite<Byte[]>(memory_cap);
  Storage storage{room.get(), memory_cap};
  Costs costs;
  Status status;
  plan_each_way({file, signature}, storage, costs, status);
  if (lacks_room(status, storage)) return {"planning it takes more than the memory cap"};
  char cause[512]{};
  if (!status) format_message(status, cause);
  costs.refusal = cause;
  return costs;
}

}  // namespace targets
