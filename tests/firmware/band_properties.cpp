/// \file
/// On a host, with each board's plans: a random network gives the same bytes in bands as it does
/// layer by layer, and takes no more than the peak that the search foresaw, but for gaps.
#include <cstdint>

inline std::uint8_t rehearsed_tiles = 0;
#define WINDROW_REHEARSAL rehearsed_tiles

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/loader.hpp>
#include <windrow/exec/rehearsal.hpp>

#include "harness.hpp"
#include "random_network.hpp"

namespace {

using namespace windrow;
using namespace windrow::detail;
using Bytes = std::vector<Byte>;

constexpr const OperatorSet& some_operators =
    operators_for<types<std::int8_t>, ops::Conv2d, ops::DepthwiseConv2d, ops::MaxPool2d,
                  ops::AveragePool2d, ops::Add, ops::HardSwish>;

/// With the plain kernels, and every tensor whole.
std::vector<Bytes> reference_outputs(Model model, const Bytes& input) {
  Bytes memory(model.execution_bytes());
  auto execution = Execution::create(model, memory);
  std::vector<Bytes> outputs;
  for (Index port = 0; port < model.output_count(); ++port) {
    Bytes& output = outputs.emplace_back(model.output(port)->info.bytes());
    EXPECT(execution->set_output(port, output.data(), output.size()));
  }
  EXPECT(execution->set_input(0, input.data(), input.size()) && execution->execute());
  return outputs;
}

/// Follows the schedule as its comments describe it, in an arena of exactly the planned size.
class BandRun {
 public:
  BandRun(const Plan& plan, const BandStep* bands, const Bytes& input)
      : plan_{plan},
        bands_{bands},
        input_{input},
        arena_(static_cast<std::size_t>(plan.arena_bytes), 0x5A) {
    if (bands[0].supply.kept == 0) std::ranges::copy(input, port(plan.inputs[0]));
    for (Index first = 0; first < plan.steps.size; first += plan.steps[first].group) {
      if (bands[first].leader != none)
        run_band(first);
      else
        Frame{.plan = plan, .arena = arena_.data()}.run_part(plan.steps[first],
                                                             {0, plan.steps[first].units}, 0);
    }
  }

  Byte* port(const Value& value) { return arena_.data() + plan_.buffers[value.place.buffer].where; }

 private:
  struct Window {
    Byte* first = nullptr;
    Index row_bytes = 0;
    Index kept = 0;
    Index dropped = 0;

    Byte* make_room_for(Index row) {
      if (row - dropped == kept) {
        std::memmove(first, first + row_bytes, static_cast<std::size_t>((kept - 1) * row_bytes));
        ++dropped;
      }
      return first + (row - dropped) * row_bytes;
    }
  };

  void run_band(Index first) {
    const BandStep& leader = bands_[first];
    const Index end = first + plan_.steps[first].group;
    const Overlap& overlap = leader.overlap;
    Byte* const room =
        arena_.data() + (overlap.input != none ? plan_.result_of(plan_.steps[end - 1])
                                               : plan_.buffers[plan_.steps[first].scratch])
                            .where;
    windows_.assign(static_cast<std::size_t>(plan_.buffers.size), {});
    if (overlap.input != none) {
      const Buffer& moved = plan_.buffers[overlap.input];
      std::memmove(room + overlap.lead, arena_.data() + moved.where,
                   static_cast<std::size_t>(moved.bytes));
      window(overlap.input).first = room + overlap.lead;
    }
    const auto next_row = [&](std::int32_t buffer, const Cadence& cadence, Index turn) {
      Window& rows = window(buffer);
      if (rows.kept == 0)
        rows = {room + plan_.buffers[buffer].where, plan_.buffers[buffer].bytes / cadence.rows,
                cadence.kept};
      return rows.make_room_for(cadence.row_in(turn));
    };

    if (leader.turns == 0)
      call(plan_.steps[first], room + leader.scratch, {0, plan_.steps[first].units});
    for (Index turn = 0; turn < leader.turns; ++turn) {
      if (const Cadence& supply = leader.supply; supply.kept > 0 && supply.has_row_in(turn)) {
        const Index bytes = std::ssize(input_) / supply.rows;
        std::copy_n(input_.begin() + supply.row_in(turn) * bytes, bytes,
                    next_row(plan_.inputs[0].place.buffer, supply, turn));
      }
      for (Index index = first; index < end; ++index) {
        const Step& step = plan_.steps[index];
        const Cadence& cadence = bands_[index].cadence;
        if (!cadence.has_row_in(turn)) continue;
        if (cadence.kept > 0) {
          next_row(plan_.writes(step)[0].buffer, cadence, turn);
          EXPECT(window(plan_.writes(step)[0].buffer).dropped == cadence.first_kept(turn));
        }
        const Index units = step.units / cadence.rows;
        call(step, room + leader.scratch,
             {cadence.row_in(turn) * units, (cadence.row_in(turn) + 1) * units});
      }
    }
  }

  Window& window(std::int32_t buffer) { return windows_[static_cast<std::size_t>(buffer)]; }

  Byte* address(const Operand& operand) {
    if (operand.buffer == none || window(operand.buffer).first == nullptr)
      return Frame{.plan = plan_, .arena = arena_.data()}.address(operand);
    const Window& rows = window(operand.buffer);
    return origin_of_tile(rows.first, rows.dropped, rows.row_bytes);
  }

  void call(const Step& step, Byte* scratch, Range units) {
    Call call{plan_.parameters.data + step.parameters,
              {},
              address(plan_.writes(step)[0]),
              scratch,
              units.begin,
              units.end};
    std::ranges::transform(plan_.reads(step), call.inputs,
                           [&](const Operand& operand) { return address(operand); });
    step.run(call);
  }

  const Plan& plan_;
  const BandStep* bands_;
  const Bytes& input_;
  Bytes arena_;
  std::vector<Window> windows_;
};

struct Totals {
  Index whole = 0;
  Index banded = 0;
  Index foreseen = 0;
  int streamed = 0;
};

void check(std::uint32_t seed, Totals& totals) {
  const auto network =
      std::make_unique<test::RandomNetwork>(seed, 10 + seed % 3 * 5, 2 + seed % 5, seed % 7 == 0);
  Bytes storage(1 << 17);
  const auto plain = load_model(network->graph, storage, some_operators, {.optimize = false});
  if (!EXPECT(plain, "seed ", seed)) return;
  Bytes input(plain->input(0)->info.bytes());
  harness::Random{}.fill(input.data(), std::ssize(input));
  const std::vector<Bytes> wanted = reference_outputs(*plain, input);

  rehearsed_tiles = static_cast<std::uint8_t>(1 + seed % 2);
  const PlanOptions options{.repack_weights = true, .io_in_arena = true};
  Bytes room(1 << 18);
  Storage tables{room.data(), room.size()};
  Status status;
  const Rehearsal banded =
      rehearse({plain->internals().graph, some_operators, options}, seed % 4 < 2, tables, status);
  if (!EXPECT(status && tables.fits(), "seed ", seed) || banded.bands == nullptr) return;
  run_recipes(*banded.plan);
  BandRun run{*banded.plan, banded.bands, input};
  for (std::size_t port = 0; port < wanted.size(); ++port)
    EXPECT(std::equal(wanted[port].begin(), wanted[port].end(),
                      run.port(banded.plan->outputs[static_cast<Index>(port)])),
           "seed ", seed);
  totals.whole += plain->arena_bytes() + input.size() + wanted.back().size();
  totals.banded += banded.plan->arena_bytes;
  totals.foreseen += banded.foreseen_bytes;
  totals.streamed += banded.bands[0].supply.kept > 0 ? 1 : 0;
}

}  // namespace

int firmware_main() {
  Totals totals;
  for (std::uint32_t seed = 0; seed < 400; ++seed) check(seed, totals);
  EXPECT(totals.banded < totals.whole * 2 / 3, totals.banded, " of ", totals.whole);
  EXPECT(totals.banded < totals.foreseen * 21 / 20, totals.banded, " for ", totals.foreseen);
  EXPECT(totals.streamed > 10, totals.streamed);
  return harness::finish();
}
