// A stream's state: loaded and compiled, saved and restored, and over a very long time.
#include <doctest/doctest.h>

#include <array>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/exec/static_model.hpp>
#include <windrow/host/session.hpp>

#include "fixtures/embedded/count_to_ten.hpp"
#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using Window = std::array<std::int32_t, 6>;

/// Gives its last `length` inputs, as a streaming convolution keeps them.
constexpr auto last_inputs(Index length) {
  GraphBuilder<8, 1024> graph;
  const LayerId frame = graph.input({DataType::Int32, {1}});
  const LayerId handle =
      graph.layer<ops::VarHandle>({}, VariableDescriptor{"past"}, {.type = DataType::Resource});
  const LayerId past = graph.layer<ops::ReadVariable>(
      {handle}, {.type = DataType::Int32, .shape = Shape{length - 1}});
  const LayerId window = graph.layer<ops::Concatenation>({past, frame});
  graph.layer<ops::AssignVariable>({handle, graph.layer<ops::Slice>({window}, {{1}, {-1}})});
  graph.output(graph.add(window, window));
  return graph;
}

constexpr auto last_six = last_inputs(6);

Window doubled_up_to(std::int32_t newest) {
  Window window{};
  for (std::int32_t age = 0; age < 6; ++age)
    window[static_cast<std::size_t>(5 - age)] = 2 * std::max(newest - age, 0);
  return window;
}

Blob blob_of_window(const Window& window) {
  return blob_of(std::vector(window.begin(), window.end()));
}

Blob feed(Running& running, std::int32_t frame) {
  return running({blob_of(std::vector{frame})})[0];
}

TEST_CASE("a stream takes no copy of its past, and no arena") {
  const Loaded model{last_six};
  CHECK(model->arena_bytes() == 0);
  CHECK(model->internals().plan->steps.size == 3);  // Slide, append, add.
  CHECK(model->saved_state_bytes() == 4 + 5 * sizeof(std::int32_t));
  CHECK(StaticModel<last_six>::saved_state_bytes == model->saved_state_bytes());
}

TEST_CASE("a million steps stay within the state's bytes") {
  struct {
    std::uint64_t before = 1;
    StaticModel<last_six> model;
    std::uint64_t after = 2;
  } guarded;
  Window window{};
  bool is_right = true;
  for (std::int32_t frame[]{1}; frame[0] <= 1'000'000; ++frame[0]) {
    guarded.model(frame, window);
    is_right = is_right && window[0] == 2 * std::max(frame[0] - 5, 0) && window[5] == 2 * frame[0];
  }
  CHECK(is_right);
  CHECK((guarded.before == 1 && guarded.after == 2));
}

TEST_CASE("state passes between executions, sessions and compiled models") {
  const Loaded model{last_six};
  Running first{model};
  Blob fresh(model->saved_state_bytes());
  REQUIRE_OK(first->save_state(fresh));
  for (std::int32_t frame = 1; frame <= 9; ++frame)
    CHECK(feed(first, frame) == blob_of_window(doubled_up_to(frame)));
  Blob saved(fresh.size());
  REQUIRE_OK(first->save_state(saved));

  StaticModel<last_six> compiled;
  REQUIRE_OK(compiled.restore_state(saved));
  Window window{};
  std::int32_t frame[]{10};
  compiled(frame, window);
  CHECK(window == doubled_up_to(10));
  REQUIRE_OK(compiled.save_state(saved));

  auto session = Session::create(*OwnedModel::load(last_six, test::operators()));
  REQUIRE_OK(session->restore_state(saved));
  frame[0] = 11;
  REQUIRE_OK(session->set_input(0, frame, sizeof frame));
  REQUIRE_OK(session->set_output(0, window.data(), sizeof window));
  REQUIRE_OK(session->execute());
  CHECK(window == doubled_up_to(11));

  REQUIRE_OK(first->restore_state(fresh));
  CHECK(feed(first, 1) == blob_of_window(doubled_up_to(1)));
}

TEST_CASE("bytes that are not this model's state are refused, and change nothing") {
  const auto last_seven = last_inputs(7);
  const Loaded other{last_seven};
  Blob foreign(other->saved_state_bytes());
  REQUIRE_OK(Running { other } -> save_state(foreign));

  const Loaded model{last_six};
  Running running{model};
  feed(running, 1);
  CHECK(to_string(running->restore_state(foreign)) == "saved state: is that of another model");
  Blob few(7);
  CHECK(running->restore_state(few).error == Error::TooSmall);
  CHECK(running->save_state(few).error == Error::TooSmall);
  CHECK(feed(running, 2) == blob_of_window(doubled_up_to(2)));
}

TEST_CASE("one compiled model takes the variables of another") {
  StaticModel<last_six> first;
  StaticModel<last_six, StaticOptions{.work_cap = 1}> second;  // Of another type.
  Window window{};
  for (std::int32_t frame[]{1}; frame[0] <= 4; ++frame[0]) first(frame, window);
  second.take_variables(first);
  const std::int32_t frame[]{5};
  second(frame, window);
  CHECK(window == doubled_up_to(5));
}

TEST_CASE("a compiled loop that never ends stops at its work cap") {
  // It adds its input to 0 until the sum reaches 10.
  StaticModel<count_to_ten, StaticOptions{.work_cap = 50'000}> model;
  const std::int32_t nothing[]{0};
  const std::int32_t three[]{3};
  std::int32_t sum[1]{};
  CHECK(contains(to_string(model(nothing, sum)),
                 "node 0 (WHILE): work in loops: too large: the limit is 50000"));
  CHECK(model(three, sum).ok());
  CHECK(sum[0] == 12);
}

}  // namespace
