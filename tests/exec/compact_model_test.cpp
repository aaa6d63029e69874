// `CompactModel`, against an `Execution` on every operator and against an interpreter on programs.
#include <doctest/doctest.h>

#include <filesystem>
#include <random>
#include <windrow/exec/compact_model.hpp>

#include "support/model_runs.hpp"
#include "support/random_program.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

/// In exactly the memory that it keeps, with a workspace that is gone before it runs.
struct Compact {
  Blob memory;
  CompactModel model;

  explicit Compact(const Blob& file) {
    Blob workspace(Loaded {
      file, { .io_in_arena = true }
    } -> storage_bytes());
    const Status refusal = CompactModel::load(file, {}, test::operators(), workspace).status();
    REQUIRE((refusal.error == Error::TooSmall && refusal.subject == Subject::Memory));
    memory.resize(static_cast<std::size_t>(refusal.expected));
    auto loaded = CompactModel::load(file, memory, test::operators(), workspace);
    REQUIRE_OK(loaded);
    model = std::move(*loaded);
    CHECK(model.bytes() == memory.size());
    std::ranges::fill(workspace, Byte{0xEE});
  }
};

Result<std::vector<Blob>> run(CompactModel& model, const std::vector<Blob>& inputs) {
  for (Index port = 0; const Blob& input : inputs)
    std::ranges::copy(input, static_cast<Byte*>(model.input(port++).buffer));
  WINDROW_TRY(model.run());
  std::vector<Blob> outputs;
  for (Index port = 0; port < model.output_count(); ++port) {
    const auto* const first = static_cast<const Byte*>(model.output(port).buffer);
    outputs.emplace_back(first, first + model.output(port).size);
  }
  return outputs;
}

TEST_CASE("a compact model gives what an execution gives, for every operator") {
  int compared = 0;
  for (const auto& entry : std::filesystem::directory_iterator{WINDROW_FIXTURES "/../fuzz/seeds"}) {
    CAPTURE(entry.path().filename().string());
    const Blob file = test::bytes_of(slurp(entry.path().string()));
    const Loaded plain{file, {.io_in_arena = true}};
    if (!plain.model) {
      Blob plenty(1 << 20);
      CHECK(CompactModel::load(file, plenty, test::operators()).status().error ==
            plain.status().error);
      continue;
    }
    std::vector<Blob> inputs;
    for (Index port = 0; port < plain->input_count(); ++port) {
      const TensorInfo info = plain->input(port)->info;
      const bool is_byte = size_of(info.type) == 1 && info.type != DataType::Bool;
      Blob& input = inputs.emplace_back(info.bytes());
      for (std::size_t i = 0; i < input.size(); ++i)
        input[i] = static_cast<Byte>(is_byte                          ? i * 37
                                     : info.type == DataType::Float32 ? 60 + i % 5
                                                                      : 0);
    }
    Compact lean{file};
    const Status fault = run(lean.model, inputs).status();
    // Its sizes are inputs, and zeros are not the declared ones.
    CHECK(fault.ok() == (entry.path().stem() != "slice_f32_runtime_operands"));
    if (!fault) {
      Running running{plain};
      for (std::size_t port = 0; port < inputs.size(); ++port)
        std::ranges::copy(inputs[port], static_cast<Byte*>(running->input(port)->buffer));
      CHECK(running->execute().error == fault.error);
      continue;
    }
    lean.model.reset();
    const std::vector<Blob> wanted = Running{plain}(inputs);
    CHECK(*run(lean.model, inputs) == wanted);

    // With no workspace, and at an odd address.
    Blob memory(lean.model.loading_bytes() + 1);
    const Memory odd{memory.data() + 1, memory.size() - 1};
    auto in_place = CompactModel::load(file, odd, test::operators());
    REQUIRE_OK(in_place);
    std::fill(memory.begin() + 1 + static_cast<Index>(in_place->bytes()), memory.end(), Byte{0xEE});
    CHECK(*run(*in_place, inputs) == wanted);
    const Memory short_by_one{odd.data(), odd.size() - 1};
    CHECK(CompactModel::load(file, short_by_one, test::operators()).status().error ==
          Error::TooSmall);
    ++compared;
  }
  CHECK(compared > 80);
}

TEST_CASE("compact and sliced programs give an interpreter's results, run after run") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    RandomProgram program{seed};
    const Blob file = program.model.bytes();
    Compact compact{file};
    const Loaded loaded{file, {.io_in_arena = true}};
    Running sliced{loaded};
    for (int life = 0; life < 2; ++life, compact.model.reset(), sliced->reset()) {
      ProgramInterpreter oracle{program.model};
      for (int turn = 0; turn < (program.length > 100 ? 2 : 9); ++turn) {
        const ProgramInterpreter::Tensors numbers{program.noise(), program.noise()};
        const std::vector<Blob> inputs{blob_of(numbers[0]), blob_of(numbers[1])};
        std::vector<Blob> wanted;
        for (const auto& output : oracle.run(numbers)) wanted.push_back(blob_of(output));
        REQUIRE(*run(compact.model, inputs) == wanted);

        for (std::size_t port = 0; port < 2; ++port)
          std::ranges::copy(inputs[port], static_cast<Byte*>(sliced->input(port)->buffer));
        Progress progress;
        do REQUIRE_OK(sliced->execute_for(progress, 150 * turn));
        while (progress.pending());
        for (std::size_t port = 0; port < wanted.size(); ++port)
          REQUIRE(std::memcmp(sliced->output(port)->buffer, wanted[port].data(),
                              wanted[port].size()) == 0);
      }
    }
  }
}

TEST_CASE("memory and a workspace of any sizes load a model, or ask for no more than would do") {
  std::minstd_rand random{5};
  int shared = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    RandomProgram program{seed};
    const Blob file = program.model.bytes();
    Compact roomy{file};
    const std::vector<Blob> inputs{blob_of(program.noise()), blob_of(program.noise())};
    const std::vector<Blob> wanted = *run(roomy.model, inputs);
    const std::size_t whole = roomy.model.loading_bytes();
    for (int turn = 0; turn < 25; ++turn) {
      Blob memory(random() % whole, 0xAA), workspace(random() % whole, 0xBB);
      CAPTURE(memory.size());
      CAPTURE(workspace.size());
      auto loaded = CompactModel::load(file, memory, test::operators(), workspace);
      std::ranges::fill(workspace, Byte{0xEE});
      if (loaded) {
        CHECK(*run(*loaded, inputs) == wanted);
        ++shared;
        continue;
      }
      REQUIRE(loaded.status().error == Error::TooSmall);
      const auto least = static_cast<std::size_t>(loaded.status().expected);
      CHECK((least > memory.size() && least <= whole));
      memory.resize(least - 1);
      if (loaded.status().subject == Subject::Memory) workspace.resize(whole);
      CHECK(!CompactModel::load(file, memory, test::operators(), workspace));
    }
  }
  CHECK(shared > 50);
}

TEST_CASE("a compact model reports its steps, and has no port past the last") {
  const Blob file = example_model("waveforms_int8.tflite");
  Compact compact{file};
  std::vector<std::string_view> steps;
  REQUIRE_OK(compact.model.run_observed([&](const Event& event) {
    if (event.kind == Event::Kind::StepEnd) steps.push_back(event.operator_name);
  }));
  CHECK(steps.front() == "CONV_2D");
  CHECK(steps.back() == "SOFTMAX");
  CHECK(compact.model.input(1).buffer == nullptr);
  CHECK(compact.model.output(-1).buffer == nullptr);
}

TEST_CASE("a change between slices ends the run, and the next call starts again") {
  const Blob file = example_model("waveforms_int8.tflite");
  const Loaded loaded{file};
  Running running{loaded};
  const Blob input(128, 7);
  const Blob wanted = running({input})[0];
  Blob output(wanted.size());
  Blob other(wanted.size());
  REQUIRE_OK(running->set_output(0, other.data(), other.size()));
  REQUIRE_OK(running->set_input(0, input.data(), input.size()));
  Progress progress;
  REQUIRE_OK(running->execute_for(progress, 500));
  REQUIRE(progress.pending());
  REQUIRE_OK(running->set_output(0, output.data(), output.size()));
  CHECK(running->execute_for(progress, 500).error == Error::Interrupted);
  CHECK(!progress.pending());
  int slices = 0;
  do REQUIRE_OK(running->execute_for(progress, 500));
  while (++slices, progress.pending());
  CHECK(slices > 3);
  CHECK(output == wanted);
}

}  // namespace
