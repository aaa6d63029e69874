// Replaces the global allocator, so it is a program of its own.
#include <doctest/doctest.h>

#include <cstdlib>
#include <new>

#include "support/model_runs.hpp"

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
