/// \file
/// What applications count on, beyond the right outputs. Run from the repository's root.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <fstream>
#include <memory>
#include <random>
#include <vector>

#include "every_operator.hpp"
#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/micro/recording_micro_interpreter.h"

namespace tflite {
// NOLINTNEXTLINE(readability-identifier-naming)
uint32_t GetCurrentTimeTicks() {
  static uint32_t now = 0xFFFFFFF0;
  return now += 5;
}
}  // namespace tflite

namespace {

using Bytes = std::vector<std::uint8_t>;
using doctest::Contains;

std::string printed;

/// What was printed since the last call.
doctest::String take_log() { return std::exchange(printed, {}).c_str(); }

Bytes read(const char* path) {
  RegisterDebugLogCallback([](const char* text) { printed += text; });
  printed.clear();
  std::ifstream file{path, std::ios::binary};
  const Bytes bytes{std::istreambuf_iterator<char>{file}, {}};
  return {bytes.begin(), bytes.end()};  // With no spare room, so that a read past it is seen.
}

constexpr const char* waveforms = "examples/models/waveforms_int8.tflite";
constexpr const char* frame_mix = "examples/models/frame_mix_int8.tflite";
constexpr const char* stream = "tests/fuzz/seeds/variable_ring_buffer_int8.tflite";

struct Application {
  explicit Application(const char* path, const tflite::MicroOpResolver& resolver = every_operator())
      : file{read(path)},
        interpreter{tflite::GetModel(file.data()), resolver, arena.data(), arena.size()} {}

  Bytes file;
  Bytes arena = Bytes(100'000);
  tflite::MicroInterpreter interpreter;
};

Bytes infer(tflite::MicroInterpreter& interpreter, unsigned seed = 1) {
  std::minstd_rand random{seed};
  std::generate_n(interpreter.input(0)->data.uint8, interpreter.input(0)->bytes, random);
  REQUIRE(interpreter.Invoke() == kTfLiteOk);
  const TfLiteTensor& output = *interpreter.output(0);
  return {output.data.uint8, output.data.uint8 + output.bytes};
}

TEST_CASE("a tensor tells its type, shape and quantisation") {
  Application app{waveforms};
  CHECK(tflite::GetModel(app.file.data())->version() == TFLITE_SCHEMA_VERSION);
  CHECK(app.interpreter.inputs().size() == 1);
  CHECK(app.interpreter.inputs()[0] == 0);
  CHECK(app.interpreter.outputs_size() == 1);
  REQUIRE(app.interpreter.AllocateTensors() == kTfLiteOk);

  const TfLiteTensor& output = *app.interpreter.output(0);
  CHECK(output.type == kTfLiteInt8);
  CHECK(std::vector(output.dims->data, output.dims->data + output.dims->size) == std::vector{1, 5});
  CHECK(tflite::ElementCount(*app.interpreter.input(0)->dims) == 128);
  CHECK(output.bytes == 5);
  CHECK(doctest::String{output.name} == Contains("StatefulPartitionedCall"));
  CHECK(output.params.scale == 1 / 256.0F);
  CHECK(output.params.zero_point == -128);
  REQUIRE(output.quantization.type == kTfLiteAffineQuantization);
  const auto& affine = *static_cast<TfLiteAffineQuantization*>(output.quantization.params);
  CHECK(affine.scale->data[0] == 1 / 256.0F);
  CHECK(affine.zero_point->data[0] == -128);
  CHECK(app.interpreter.typed_output_tensor<std::int8_t>(0) == output.data.int8);
  CHECK(tflite::micro::GetTensorData<std::int8_t>(&output) == output.data.int8);
  CHECK(app.interpreter.typed_input_tensor<float>(0) == nullptr);
  CHECK(take_log() == "");
}

TEST_CASE("a missing tensor is null, with a cause") {
  Application app{waveforms};
  CHECK(app.interpreter.input(0) == nullptr);
  CHECK(take_log() == "there is no input until AllocateTensors() has succeeded\r\n");
  CHECK(app.interpreter.Reset() == kTfLiteOk);
  REQUIRE(app.interpreter.Invoke() == kTfLiteOk);
  CHECK(app.interpreter.output(1) == nullptr);
  CHECK(take_log() == "there is no output 1: the model has 1\r\n");
  CHECK(app.interpreter.typed_input_tensor<std::int8_t>(-1) == nullptr);
}

TEST_CASE("a resolver refuses a repeat, an overflow and a stranger, and can be copied") {
  auto first = std::make_unique<tflite::MicroMutableOpResolver<3>>();
  Application app{frame_mix, *first};
  CHECK(first->AddReshape() == kTfLiteOk);
  CHECK(first->AddReshape() == kTfLiteError);
  CHECK(take_log() == "cannot add RESHAPE: it was added before\r\n");
  CHECK(first->AddAdd(tflite::Register_RESHAPE()) == kTfLiteError);
  CHECK(first->AddCustom("Mine", nullptr) == kTfLiteError);
  CHECK(take_log() == Contains("cannot add Mine: the registration is not of that operator"));
  CHECK(app.interpreter.AllocateTensors() == kTfLiteError);
  CHECK(take_log() == Contains("STRIDED_SLICE, ADD; add each to the resolver"));

  CHECK(first->AddAdd(tflite::Register_ADD_INT8()) == kTfLiteOk);
  CHECK(first->AddEthosU() == kTfLiteOk);
  CHECK(first->AddStridedSlice() == kTfLiteOk);
  CHECK(first->AddSqueeze() == kTfLiteError);
  CHECK(take_log() == Contains("SQUEEZE: the resolver is full"));
  REQUIRE(app.interpreter.AllocateTensors() == kTfLiteOk);
  const Bytes wanted = infer(app.interpreter);

  const tflite::MicroMutableOpResolver<3> copy = *first;
  first.reset();
  Application other{frame_mix, copy};
  REQUIRE(other.interpreter.AllocateTensors() == kTfLiteOk);
  CHECK(infer(other.interpreter) == wanted);
  CHECK(Application{"examples/models/frame_mix_f32.tflite", copy}.interpreter.Invoke() !=
        kTfLiteOk);
  CHECK(take_log() == Contains("(ADD)"));
}

TEST_CASE("an older application adds an operator by its code") {
  tflite::MicroMutableOpResolver resolver;
  Application app{frame_mix, resolver}, usual{frame_mix};
  namespace older = tflite::ops::micro;
  CHECK(resolver.AddBuiltin(tflite::BuiltinOperator_MUL, older::Register_RESHAPE()) ==
        kTfLiteError);
  CHECK(take_log() == "cannot add MUL: the registration is not of that operator\r\n");
  resolver.AddBuiltin(tflite::BuiltinOperator_RESHAPE, older::Register_RESHAPE());
  resolver.AddBuiltin(tflite::BuiltinOperator_ADD, older::Register_ADD_INT8(), 1, 2);
  resolver.AddBuiltin(tflite::BuiltinOperator_STRIDED_SLICE, older::Register_STRIDED_SLICE(), 2);
  REQUIRE(app.interpreter.AllocateTensors() == kTfLiteOk);
  REQUIRE(usual.interpreter.AllocateTensors() == kTfLiteOk);
  CHECK(infer(app.interpreter) == infer(usual.interpreter));
}

// Each code has the schema's name, by which `AddBuiltin` also knows its operator.
#define CHECK_CODE(Add, Register, Op, Code)                                          \
  static_assert(std::string_view{#Code}.substr(sizeof "BuiltinOperator") ==          \
                    windrow::ops::Op::signature.name &&                              \
                windrow::detail::name_of({windrow::Format::Tflite, tflite::Code}) == \
                    windrow::ops::Op::signature.name);
WINDROW_TFLM_BUILTINS(CHECK_CODE)

/// Stands in for RESHAPE, under a name of its own, and leaves the shape alone.
struct Unshaped {
  static constexpr windrow::Signature signature{
      .name = "Unshaped", .builtin = windrow::Builtin::Reshape, .max_inputs = 2};

  static constexpr windrow::Status prepare(windrow::Planner& planner) noexcept {
    return planner.set_output(planner.input(0));
  }
};

TEST_CASE("an operator of the application's own is added by its name") {
  tflite::MicroMutableOpResolver<1> resolver;
  Application app{"tests/fixtures/models/six_by_six.tflite", resolver};
  CHECK(resolver.AddCustom("Other", &windrow::tflm::registration<Unshaped>) == kTfLiteError);
  CHECK(resolver.AddCustom("Unshaped", &windrow::tflm::registration<Unshaped>) == kTfLiteOk);
  REQUIRE(app.interpreter.Invoke() == kTfLiteOk);
  CHECK(app.interpreter.output(0)->dims->size == 1);
}

TEST_CASE("control flow that was not added is named") {
  tflite::MicroMutableOpResolver<1> resolver;
  resolver.AddCallOnce();
  Application app{"tests/fuzz/seeds/while_nested_f32.tflite", resolver};
  CHECK(app.interpreter.AllocateTensors() == kTfLiteError);
  CHECK(take_log() == Contains("WHILE"));
}

TEST_CASE("any arena either works or is called too small, and is never overrun") {
  for (const char* path : {waveforms, stream}) {
    Application roomy{path};
    REQUIRE(roomy.interpreter.AllocateTensors() == kTfLiteOk);
    const std::size_t needed = roomy.interpreter.arena_used_bytes();
    const Bytes wanted = infer(roomy.interpreter);
    std::minstd_rand random{2};
    for (std::size_t turn = 0; turn < 100; ++turn) {
      const std::size_t size = turn < 40 ? needed - 1 + turn % 2 : random() % needed;
      const std::size_t offset = random() % 64;
      Bytes arena(offset + size, 0xA5);
      tflite::MicroInterpreter interpreter{tflite::GetModel(roomy.file.data()), every_operator(),
                                           arena.data() + offset, size};
      REQUIRE((interpreter.AllocateTensors() == kTfLiteOk) == (size == needed));
      if (size == needed)
        CHECK(infer(interpreter) == wanted);
      else
        CHECK(take_log() == Contains("the arena is too small: needs at least"));
    }
  }
}

TEST_CASE("what is no model, or no arena, is refused") {
  Application app{waveforms};
  const auto refusal = [&](const void* model, std::uint8_t* arena) {
    tflite::MicroInterpreter interpreter{tflite::GetModel(model), every_operator(), arena, 50'000};
    CHECK(interpreter.Invoke() == kTfLiteError);
    return take_log();
  };
  CHECK(refusal(nullptr, app.arena.data()) == Contains("not a"));
  CHECK(refusal("<!DOCTYPE html>", app.arena.data()) == Contains("not a"));
  CHECK(tflite::GetModel("<!DOCTYPE html>")->version() == 0);
  CHECK(refusal(app.file.data(), nullptr) == Contains("got 0"));
  app.file.insert(app.file.begin(), 0);
  CHECK(refusal(app.file.data() + 1, app.arena.data()) == Contains("alignas(16)"));
  CHECK(tflite::MicroAllocator::Create(app.arena.data(), 8) == nullptr);
  CHECK(tflite::MicroResourceVariables::Create(nullptr, 1) == nullptr);
}

TEST_CASE("given the length, nothing past a file that was cut short is read") {
  Application whole{waveforms};
  for (std::size_t length = 0; length < whole.file.size() - 64; length += 61) {
    const Bytes cut{whole.file.data(), whole.file.data() + length};
    tflite::MicroInterpreter interpreter{tflite::GetModel(cut.data()), every_operator(),
                                         whole.arena.data(), whole.arena.size()};
    CHECK(interpreter.AllocateTensors(length) == kTfLiteError);
  }
}

TEST_CASE("models on one allocator share their tensors' room, and keep their state") {
  const bool has_two_arenas = [] {
    SUBCASE("two arenas") { return true; }
    SUBCASE("one arena") {}
    return false;
  }();
  Bytes arena(100'000), tensors(20'000);
  tflite::MicroAllocator* const allocator =
      has_two_arenas ? tflite::MicroAllocator::Create(arena.data(), arena.size(), tensors.data(),
                                                      tensors.size())
                     : tflite::MicroAllocator::Create(arena.data(), arena.size());
  Application alone[]{Application{waveforms}, Application{stream}, Application{frame_mix}};
  std::vector<std::unique_ptr<tflite::MicroInterpreter>> together;
  std::size_t apart = 0;
  for (Application& app : alone) {
    together.push_back(std::make_unique<tflite::MicroInterpreter>(tflite::GetModel(app.file.data()),
                                                                  every_operator(), allocator));
    REQUIRE(together.back()->AllocateTensors() == kTfLiteOk);
    REQUIRE(app.interpreter.AllocateTensors() == kTfLiteOk);
    apart += app.interpreter.arena_used_bytes();
  }
  CHECK(allocator->used_bytes() < apart - 500);
  std::minstd_rand random{3};
  for (unsigned turn = 1; turn < 40; ++turn) {
    const std::size_t which = random() % 3;
    CHECK(infer(*together[which], turn) == infer(alone[which].interpreter, turn));
  }
}

TEST_CASE("state lasts until it is reset, in any of the three ways") {
  Application app{stream};
  Bytes small(1024);
  auto* const variables = tflite::MicroResourceVariables::Create(
      tflite::MicroAllocator::Create(small.data(), small.size()), 20);
  tflite::MicroInterpreter interpreter{tflite::GetModel(app.file.data()), every_operator(),
                                       app.arena.data(), app.arena.size(), variables};
  REQUIRE(interpreter.AllocateTensors() == kTfLiteOk);
  const Bytes first = infer(interpreter);
  CHECK(infer(interpreter) != first);
  SUBCASE("Reset") { interpreter.Reset(); }
  SUBCASE("ResetAll") { variables->ResetAll(); }
  SUBCASE("AllocateTensors") { interpreter.AllocateTensors(); }
  CHECK(infer(interpreter) == first);
  CHECK(infer(interpreter) != first);
}

TEST_CASE("a run that fails on its data names the node") {
  Application app{"tests/fuzz/seeds/gather_nd_i32_int64_indices.tflite"};
  REQUIRE(app.interpreter.AllocateTensors() == kTfLiteOk);
  app.interpreter.typed_input_tensor<std::int64_t>(1)[0] = 1000;
  CHECK(app.interpreter.Invoke() == kTfLiteError);
  CHECK(take_log() == Contains("node 0 (GATHER_ND)"));
}

TEST_CASE("a profiler times each step, across a wrap of the clock") {
  Application app{waveforms};
  tflite::MicroProfiler profiler;
  auto* const allocator =
      tflite::RecordingMicroAllocator::Create(app.arena.data(), app.arena.size());
  tflite::RecordingMicroInterpreter interpreter{
      tflite::GetModel(app.file.data()), every_operator(), allocator,
      tflite::MicroResourceVariables::Create(allocator, 24), &profiler};
  REQUIRE(interpreter.Invoke() == kTfLiteOk);
  CHECK(profiler.GetTotalTicks() == 7 * 5);
  profiler.LogTicksPerTagCsv();
  CHECK(take_log() ==
        Contains("tag.\"\r\nCONV_2D, 10\r\nMAX_POOL_2D, 5\r\nDEPTHWISE_CONV_2D, 5\r\nAV"));
  profiler.Log();
  CHECK(take_log() == Contains("SOFTMAX took 5 ticks (0 ms)."));
  interpreter.GetMicroAllocator().PrintAllocations();
  CHECK(take_log() ==
        Contains(("total " + std::to_string(interpreter.arena_used_bytes())).c_str()));

  profiler.ClearEvents();
  for (int i = 0; i < 5000; ++i) tflite::ScopedMicroProfiler{"own", &profiler};
  CHECK(profiler.GetTotalTicks() == 4096 * 5);
  CHECK(take_log() == "the profiler is full, and drops events until ClearEvents()\r\n");
}

TEST_CASE("the older constructors reach the profiler too") {
  Application app{frame_mix};
  tflite::MicroErrorReporter reporter;
  tflite::MicroProfiler profiler;
  const auto is_profiled = [&](auto... last) {
    profiler.ClearEvents();
    tflite::MicroInterpreter interpreter(tflite::GetModel(app.file.data()), every_operator(),
                                         app.arena.data(), app.arena.size(), last...);
    REQUIRE(interpreter.Invoke() == kTfLiteOk);
    return profiler.GetTotalTicks() > 0;
  };
  CHECK(is_profiled(&reporter, nullptr, &profiler));
  CHECK(is_profiled(nullptr, nullptr, &profiler));
  CHECK(is_profiled(nullptr, &profiler, true));
  CHECK(!is_profiled(nullptr));
  CHECK(!is_profiled(tflite::GetMicroErrorReporter()));
  TF_LITE_REPORT_ERROR(&reporter, "%s %d", "got", 3);
  CHECK(take_log() == "got 3\r\n");
}

template <typename... Values>
void check_format(const std::string& format, Values... values) {
  char wanted[400], got[400];
  CAPTURE(format);
  const int length = std::snprintf(wanted, sizeof wanted, format.c_str(), values...);
  CHECK(MicroSnprintf(got, sizeof got, format.c_str(), values...) == length);
  CHECK(std::string{got} == std::string{wanted});
}

TEST_CASE("MicroPrintf's formats are the C library's") {
  std::mt19937_64 random{4};
  const auto any = [&](std::initializer_list<const char*> parts) -> std::string {
    return parts.begin()[random() % parts.size()];
  };
  for (int turn = 0; turn < 4000; ++turn) {
    const std::string field = "%" + any({"", "-", "0", "+", " ", "+0", "- "}) +
                              any({"", "3", "14"}) + any({"", ".0", ".1", ".4", ".7"});
    const std::uint64_t bits = random() >> random() % 64;
    const std::string kind = any({"d", "i", "u", "o", "x", "X"});
    check_format(field + any({"", "h", "hh"}).append(kind), static_cast<int>(bits));
    check_format("%#" + field.substr(1) + any({"l", "ll", "z"}) + kind, bits);
    const float real = std::ldexp(static_cast<float>(static_cast<int>(random())),
                                  static_cast<int>(random() % 60) - 55);
    check_format(field + any({"f", "e", "E", "g", "G"}), static_cast<double>(real));
  }
  for (const double real :
       {0.0, -0.0, 0.5, 2.5, 0.125, 9.9999999, 1e-5, 1e-310, 1e6, HUGE_VAL, std::nan("")})
    check_format("%f|%.0f|%.2f|%e|%g|%8G", real, real, real, real, real, real);
  check_format("%g %e", 1e300, 1e300);
  check_format("%s|%-6s|%6.2s|%.*s|%*d|%c|100%%|%p", "a", "bc", "def", 1, "gh", -4, 5, 'i',
               &random);

  char cut[4];
  CHECK(MicroSnprintf(cut, sizeof cut, "%d%", 12345) == 6);
  CHECK(std::string{cut} == "123");
  read(waveforms);
  MicroPrintf("%600s", "end");
  CHECK(printed == std::string(597, ' ') + "end\r\n");
}

TEST_CASE("a real number is rounded away from zero, and saturates") {
  CHECK(tflite::FloatToQuantizedType<std::int8_t>(-1.25F, 0.5F, 10) == 7);
  CHECK(tflite::FloatToQuantizedType<std::int8_t>(1e20F, 0.5F, 10) == 127);
  CHECK(tflite::FloatToQuantizedType<std::uint8_t>(-9, 0.5F, 10) == 0);
}

}  // namespace
