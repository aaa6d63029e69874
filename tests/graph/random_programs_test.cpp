// Variables, streams, branches and loops, against a plain interpreter.
#include <doctest/doctest.h>

#include "support/model_runs.hpp"
#include "support/random_program.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

TEST_CASE("random programs give an interpreter's results, run after run") {
  constexpr unsigned programs = 120;
  unsigned sliding = 0;
  for (unsigned seed = 0; seed < programs; ++seed) {
    CAPTURE(seed);
    RandomProgram program{seed};
    const Blob file = program.model.bytes();
    const Loaded model{file, {.optimize = seed % 5 != 4, .io_in_arena = seed % 3 == 2}};
    Running turns[]{Running{model}, Running{model}};
    const auto& steps = model->internals().plan->steps;
    sliding += std::ranges::count(steps, detail::Role::Slide, &detail::Step::role) > 0 ? 1U : 0U;

    ProgramInterpreter oracle{program.model};
    const auto watch = [](const Event&) {};
    Blob saved(model->saved_state_bytes());
    // Long enough for a view to reach the end of its track.
    for (int run = 0; run < (program.length > 100 ? 3 : 24); ++run) {
      CAPTURE(run);
      Running& running = turns[run < 13 ? 0 : 1];
      if (run == 13) {
        REQUIRE_OK(turns[0]->save_state(saved));
        REQUIRE_OK(running->restore_state(saved));
      }
      if (seed % 3 == 1) running->options() = {.dump_minmax = run == 2, .observer = watch};
      const ProgramInterpreter::Tensors inputs{program.noise(), program.noise()};
      std::vector<Blob> expected;
      for (const auto& output : oracle.run(inputs)) expected.push_back(blob_of(output));
      REQUIRE(running({blob_of(inputs[0]), blob_of(inputs[1])}) == expected);
    }
  }
  CHECK(sliding > programs / 2);
}

}  // namespace
