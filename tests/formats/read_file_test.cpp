#include <doctest/doctest.h>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

std::string refusal_of(const Blob& file) { return Loaded{file}.message(); }

/// Loads, and runs if the model is small. Whatever the verdict, nothing may crash.
bool survives_as_model(const Blob& file) {
  const Loaded model{file, {.repack_weights = true}, test::operators(), 1 << 20};
  REQUIRE(!model.message().empty());
  if (!model.status()) return false;
  std::size_t bytes = model->execution_bytes();
  std::vector<Blob> buffers;
  const auto buffer_for = [&](const Result<PortInfo>& port) -> Blob& {
    bytes += port->info.bytes();
    return buffers.emplace_back(bytes < 1 << 20 ? port->info.bytes() : 0, Byte{1});
  };
  Blob memory(std::min<std::size_t>(bytes, 1 << 20));
  Result<Execution> run = Execution::create(*model.model, memory);
  if (!run) return false;
  for (Index i = 0; i < model->input_count(); ++i) {
    const Blob& input = buffer_for(model->input(i));
    REQUIRE_OK(run->set_input(i, input.data(), input.size()));
  }
  for (Index i = 0; i < model->output_count(); ++i) {
    Blob& output = buffer_for(model->output(i));
    REQUIRE_OK(run->set_output(i, output.data(), output.size()));
  }
  return run->execute().ok();
}

std::vector<Blob> small_models() {
  return {example_model("frame_mix_int8.tflite"), fixture("diamond_int8.circle"),
          fixture("add_slice_reshape.armnn")};
}

TEST_CASE("the format is told by content, also where Arm NN wrote no identifier") {
  const std::vector<Blob> files = small_models();
  CHECK(Loaded { files[0] } -> format() == Format::Tflite);
  CHECK(Loaded { files[1] } -> format() == Format::Circle);
  CHECK(Loaded { files[2] } -> format() == Format::Armnn);
  CHECK(std::string(files[2].begin() + 4, files[2].begin() + 8) != "ARMN");
}

TEST_CASE("a converter's model computes what its source says") {
  const Blob file = example_model("frame_mix_f32.tflite");
  const Loaded model{file};
  std::vector<float> x(64 * 40), expected;
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(i * i % 1009);
  for (std::size_t row = 0; row < 64; row += 2)
    for (std::size_t i = 0; i < 40; ++i) expected.push_back(x[row * 40 + i] + x[row * 40 + 40 + i]);
  CHECK(values_in<float>(Running{model}({blob_of(x)})[0]) == expected);
  CHECK(model->output(0)->info.shape == Shape{1, 1280});
}

TEST_CASE("a failed download is called what it is") {
  CHECK(contains(refusal_of({}), "empty"));
  CHECK(contains(refusal_of(bytes_of("version https://git-lfs.github.com/spec/v1\n")), "Git LFS"));
  CHECK(contains(refusal_of(bytes_of("\xEF\xBB\xBF\n\n<!DOCTYPE html><html>")), "HTML"));
  CHECK(contains(refusal_of(bytes_of("<HTML><body>")), "HTML"));
  CHECK(contains(refusal_of({0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 3}), "gzip"));
  CHECK(contains(refusal_of(bytes_of("PK\3\4 and so on")), "zip"));
  CHECK(contains(refusal_of(bytes_of("just some words")), "not a .tflite, .circle or .armnn"));
}

TEST_CASE("all unsupported operators are listed at once, each once, by name") {
  CHECK(refusal_of(fixture("unsupported.tflite")) ==
        "node 1: unsupported operators: ATAN2, MATRIX_DIAG");
  CHECK(contains(refusal_of(fixture("custom_operator.tflite")), "custom \"AcmeDenoise\""));
  CHECK(contains(refusal_of(fixture("lstm.armnn")), "Lstm"));
}

TEST_CASE("a cycle is refused at a node that is on it") {
  const std::string message = refusal_of(fixture("cycle.tflite"));
  CHECK(contains(message, "(ADD)"));
  CHECK(contains(message, "cycle"));
}

TEST_CASE("a model is parsed at any alignment") {
  const Blob file = example_model("waveforms_int8.tflite");
  Blob shifted(file.size() + 1);
  std::memcpy(shifted.data() + 1, file.data(), file.size());
  const Loaded model{std::span{shifted}.subspan(1)};
  REQUIRE_OK(model);
  CHECK(model->output(0)->info.shape == Shape{1, 5});
}

TEST_CASE("every truncation is refused, unless it cuts only what is never read") {
  for (const Blob& file : small_models()) {
    const Loaded whole{file};
    const std::vector<Blob> inputs{Blob(whole->input(0)->info.bytes(), 0x3C)};
    const std::vector<Blob> expected = Running{whole}(inputs);
    std::size_t refused = 0;
    for (auto end = file.begin(); end != file.end(); ++end) {
      const Blob cut(file.begin(), end);
      CAPTURE(cut.size());
      if (const Loaded model{cut}; model.status())
        CHECK(Running{model}(inputs) == expected);
      else
        ++refused;
    }
    CHECK(refused > file.size() * 9 / 10);
  }
}

TEST_CASE("no change of a single byte crashes the loader or a run") {
  for (Blob& file : small_models()) {
    std::size_t ran = 0;
    std::size_t tried = 0;
    for (Byte& byte : file) {
      const Byte original = byte;
      for (const int change : {0x01, 0x04, 0x20, 0x80, int{original}, original ^ 0xFF}) {
        byte = static_cast<Byte>(original ^ change);
        ran += survives_as_model(file) ? 1U : 0U;
        ++tried;
      }
      byte = original;
    }
    CHECK(ran > 0);
    CHECK(ran < tried);
  }
}

}  // namespace
