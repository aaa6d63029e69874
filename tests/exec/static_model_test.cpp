// The embedded headers were written by `windrow embed`, and must keep compiling as they are.
#include <doctest/doctest.h>

#include <array>
#include <windrow/exec/chain.hpp>
#include <windrow/exec/static_model.hpp>
#include <windrow/tensor/tensor.hpp>

#include "../examples/models/frame_mix_f32.hpp"
#include "fixtures/embedded/add_slice_reshape.hpp"
#include "fixtures/embedded/diamond_int8.hpp"
#include "fixtures/embedded/waveforms_int8.hpp"
#include "support/model_runs.hpp"
#include "support/random.hpp"
#include "support/random_graph.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

// The compiler reads and plans these.
using FrameMix = StaticModel<frame_mix_f32_tflite>;
static_assert(FrameMix::input_count == 1 && FrameMix::output_count == 1);
static_assert(FrameMix::input_info<0> == TensorInfo{DataType::Float32, {1, 64, 40}});
static_assert(std::is_same_v<FrameMix::Output<0>, TensorAccessor<float, Extents<1, 1280>>>);
static_assert(FrameMix::arena_bytes == 0 && std::is_empty_v<FrameMix>);

using Waveforms = StaticModel<waveforms_int8_tflite>;
static_assert(sizeof(Waveforms) == Waveforms::arena_bytes);
static_assert(std::is_trivially_default_constructible_v<Waveforms>);
static_assert(Waveforms::output_info<0>.quantization == Quantization{1.0F / 256, -128});

template <typename T>
T* first_of(Blob& blob) {
  return reinterpret_cast<T*>(blob.data());
}

template <typename Compiled, Index... in, Index... out>
std::vector<Blob> run_compiled(std::vector<Blob> inputs,
                               std::integer_sequence<Index, in...> /*inputs*/,
                               std::integer_sequence<Index, out...> /*outputs*/) {
  std::vector<Blob> outputs{Blob(Compiled::template output_info<out>.bytes())...};
  Compiled model;
  model(
      typename Compiled::template Input<in>{
          first_of<ElementOf<Compiled::template input_info<in>.type>>(inputs[in])}...,
      typename Compiled::template Output<out>{
          first_of<ElementOf<Compiled::template output_info<out>.type>>(outputs[out])}...);
  return outputs;
}

/// The model that the compiler made must equal the one loaded and run a step at a time.
template <const auto& source, StaticOptions options = StaticOptions{}>
void check_against_loader() {
  using Compiled = StaticModel<source, options>;
  const Loaded loaded{source, {.optimize = false, .repack_weights = options.repack_weights}};
  REQUIRE_OK(loaded);
  Random random{5};
  std::vector<Blob> inputs;
  for (Index port = 0; port < loaded->input_count(); ++port) {
    const TensorInfo info = loaded->input(port)->info;
    std::vector<float> floats(info.bytes() / 4);
    Blob bytes(info.bytes());
    random.fill(floats);
    random.fill(bytes);
    inputs.push_back(info.type == DataType::Float32 ? blob_of(floats) : bytes);
  }
  CHECK(run_compiled<Compiled>(inputs, std::make_integer_sequence<Index, Compiled::input_count>{},
                               std::make_integer_sequence<Index, Compiled::output_count>{}) ==
        Running{loaded}(inputs));
}

constexpr std::span<const Byte> two_models[]{diamond_int8_circle, add_slice_reshape_armnn};
constexpr Chain side_by_side{two_models};

template <typename T, std::uint32_t seed, int scale>
constexpr auto random_graph = RandomGraph{seed, scale}.build<T>();

TEST_CASE("a static model takes tensors and arrays") {
  Tensor<float, 64, 40> frames{};
  std::array<float, 1280> mixed{};
  frames.at(2, 1) = 3;
  frames.at(3, 1) = 4;
  FrameMix{}(frames, mixed);
  CHECK(mixed[41] == 7);
  CHECK(mixed[40] == 0);
}

TEST_CASE("static models of all three formats equal the loader's") {
  check_against_loader<diamond_int8_circle>();
  check_against_loader<add_slice_reshape_armnn>();
  check_against_loader<waveforms_int8_tflite>();
  check_against_loader<waveforms_int8_tflite, StaticOptions{.repack_weights = false}>();
  check_against_loader<side_by_side>();
}

TEST_CASE("random built graphs equal the loader's") {
  check_against_loader<random_graph<float, 1, 1>>();
  check_against_loader<random_graph<float, 2, 1>>();
  check_against_loader<random_graph<float, 3, 200>>();
  check_against_loader<random_graph<std::int8_t, 4, 1>>();
  check_against_loader<random_graph<std::int8_t, 5, 1>>();
  check_against_loader<random_graph<std::int8_t, 6, 400>>();
}

TEST_CASE("inputs and outputs can live in the arena") {
  StaticModel<waveforms_int8_tflite, StaticOptions{.io_in_arena = true}> model;
  std::vector<std::int8_t> samples(128);
  Random{2}.fill(samples);
  std::memcpy(model.input().data(), samples.data(), samples.size());
  model();
  const Loaded loaded{waveforms_int8_tflite};
  CHECK(std::vector(model.output().data(), model.output().data() + 5) ==
        values_in<std::int8_t>(Running{loaded}({blob_of(samples)})[0]));
}

}  // namespace
