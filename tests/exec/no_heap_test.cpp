// Replaces the global allocator, so it is a program of its own.
#include <doctest/doctest.h>

#include <cstdlib>
#include <new>

#include "support/training.hpp"

namespace {
std::size_t allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  if (void* const block = std::malloc(size + 1)) return block;
  throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}

TEST_CASE("loading, planning again and running allocate nothing") {
  using namespace windrow;
  const std::size_t at_start = allocations;
  const test::Blob file = test::example_model("waveforms_int8.tflite");
  test::Blob storage(1 << 17), plan_storage(1 << 17), memory(1 << 17);
  const float signal[128]{};
  std::int8_t scores[5]{};
  const OperatorSet& operators = test::operators();
  REQUIRE(allocations > at_start);  // So the counter works.

  const std::size_t before = allocations;
  const Result<Model> model = load_model(file, storage, operators, {.repack_weights = true});
  Result<Execution> run = Execution::create(*model, memory);
  run->set_plan_storage(plan_storage);
  const bool ran = run->set_input_type(0, DataType::Float32).ok() &&
                   run->set_input(0, signal, sizeof signal).ok() &&
                   run->set_output(0, scores, sizeof scores).ok() && run->execute().ok();
  const std::size_t after = allocations;
  CHECK(ran);
  CHECK(after == before);
}

TEST_CASE("loading for training, a step and a checkpoint allocate nothing") {
  using namespace windrow;
  const test::Blob file = test::example_model("waveforms_tunable.tflite");
  test::Blob storage(1 << 17), memory(1 << 17), saved(1 << 12);
  const std::int8_t signal[128]{};
  const float expected[6]{1};
  const OperatorSet& operators = test::operators();
  const Training training{file, test::training::table_gradients(), {.last_layers = 1}};

  const std::size_t before = allocations;
  Result<Trainer> trainer = Trainer::create(*load_model(training, storage, operators), memory);
  const bool ran = trainer->step(signal, expected).ok() && trainer->save_checkpoint(saved).ok();
  const std::size_t after = allocations;
  CHECK(ran);
  CHECK(after == before);
}
