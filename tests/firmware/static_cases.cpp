/// \file
/// Each way of running a `StaticModel` gives what the plain kernels give layer by layer: in bands,
/// streamed, in slices, observed, and placed in an arena that other models use too.
#include <algorithm>
#include <windrow/exec/static_model.hpp>

#include "harness.hpp"
#include "random_network.hpp"

namespace {

using namespace windrow;

template <std::uint32_t seed>
constexpr auto network = test::RandomNetwork{seed, 17, 4}.graph;

Arena<6 * 1024> arena;

template <std::uint32_t seed, StaticOptions options>
using Placed = StaticModel<network<seed>, options>;

template <typename Model>
Model placed_model() {
  static constinit const typename Model::Weights weights{};
  std::ranges::fill(arena.storage, 0x5A);
  return {weights, arena};
}

template <std::uint32_t seed>
void check() {
  using Plain =
      Placed<seed, StaticOptions{.repack_weights = false, .placed = true, .bands = false}>;
  using Banded = Placed<seed, StaticOptions{.placed = true}>;
  using Streamed = Placed<seed, StaticOptions{.stream_input = true, .placed = true}>;
  constexpr bool has_bands = detail::native_tiles != detail::PackedTiles::None;
  static_assert(!has_bands || Banded::arena_bytes < Plain::arena_bytes);
  static_assert(sizeof(SharedArena<Plain, Banded, Streamed>) <= sizeof arena);

  std::int8_t input[Plain::template input_info<>.bytes()];
  std::int8_t wanted[Plain::template output_info<>.bytes()];
  std::int8_t output[sizeof wanted];
  harness::Random{}.fill(input, sizeof input);
  placed_model<Plain>()(input, wanted);
  EXPECT(std::ranges::count(wanted, wanted[0]) < Index{sizeof wanted} / 2);
  const auto is_right = [&](std::int8_t* given) {
    const bool equal = std::equal(wanted, wanted + sizeof wanted, given);
    std::fill_n(given, sizeof wanted, 0);
    return equal;
  };

  auto banded = placed_model<Banded>();
  banded(input, output);
  EXPECT(is_right(output), "seed ", seed);

  Progress progress;
  for (const Index work : {0, 700, 1 << 30}) {
    int slices = 0;
    do banded.run_for(progress, work, input, output);
    while (++slices, progress.pending());
    EXPECT(is_right(output) && (slices == 1) == (work == 1 << 30), "seed ", seed, ", work ", work);
  }

  Index next_row = 0;
  const auto camera = [&](Index row, typename Streamed::template InputRow<> pixels) {
    EXPECT(row == next_row++);
    std::copy_n(input + row * std::ssize(pixels), pixels.size(), pixels.begin());
  };
  auto streamed = placed_model<Streamed>();
  streamed(camera);
  EXPECT(is_right(streamed.output().data()) && std::exchange(next_row, 0) == Streamed::input_rows);

  // With no band to take them, the rows come first, and still within the budget.
  auto whole = placed_model<
      Placed<seed, StaticOptions{.stream_input = true, .placed = true, .bands = false}>>();
  whole.run_for(progress, 0, camera);
  EXPECT(next_row == 1);
  while (progress.pending()) whole.run_for(progress, 700, camera);
  EXPECT(is_right(whole.output().data()) && std::exchange(next_row, 0) == Streamed::input_rows);

  int open = 0;
  int filters = 0;
  const auto observer = [&](const Event& event) {
    open += event.kind == Event::Kind::RunBegin || event.kind == Event::Kind::StepBegin ? 1 : -1;
    filters += event.operator_name == "CONV_2D" && event.node >= 0 ? 1 : 0;
  };
  streamed.run_observed(observer, camera);
  EXPECT(is_right(streamed.output().data()) && next_row == Streamed::input_rows);
  EXPECT(open == 0 && filters > 0);
}

using InSection = Placed<317, StaticOptions{.placed = true}>;
[[gnu::section("weights")]] constinit const InSection::Weights weights_in_section{};

}  // namespace

// The linker defines these for a section whose name is an identifier.
extern "C" const char __start_weights[], __stop_weights[];  // NOLINT(*-reserved-*, *-naming)

int firmware_main() {
  const void* const volatile placed = &weights_in_section;  // Or GCC takes the two to differ.
  EXPECT(placed == __start_weights &&
         __stop_weights - __start_weights == sizeof weights_in_section);
  // Each has windows, a residual sum within a band, and a result that overwrites its input.
  check<179>();
  check<317>();
  return harness::finish();
}
