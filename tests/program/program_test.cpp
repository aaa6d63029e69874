// The commands of the windrow program.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "support/program.hpp"
#include "support/tflite_model.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using Floats = std::vector<float>;
using Names = std::set<std::string>;

const std::string models = "'" WINDROW_FIXTURES "/../../examples/models'/";
const std::string hostile_name = "\x1b[2J\"];<b>&\\N\n\xff";

TEST_CASE_FIXTURE(Program, "a sequence runs entry by entry, and stacks the outputs") {
  save_float_sum();
  save("as.npy", {3, 2}, {1, 2, 3, 4, 5, 6});
  save("bs.npy", {3, 2}, {10, 10, 20, 20, 30, 30});
  save("short.npy", {2, 2}, {1, 2, 3, 4});
  check_refused("run sum --sequence -i as.npy -i short.npy -o out", "have 3 entries");
  check_refused("run sum --sequence -i as.npy -i b.npy -o out", "needs a leading axis");
  check_refused("run sum --sequence --random-inputs -o out", "needs an input from a file");
  succeed("run sum --sequence -i as.npy -i bs.npy -o out");
  CHECK(output() == Floats{21, 22, 43, 44, 65, 66});
  CHECK(contains(succeed("run sum --sequence -i as.npy -i bs.npy"), "float32[3, 2]"));
}

TEST_CASE_FIXTURE(Program, "signatures are listed and chosen, and state lasts through a sequence") {
  TfliteModel::Subgraph same{.signature = "same"}, delay{.signature = "delay"};
  same.outputs = {same.input(1)};
  const std::int32_t past = delay.node(Builtin::ReadVariable, {delay.handle(0)});
  delay.tensors[static_cast<std::size_t>(past)].length = 1;
  delay.assign(0, delay.input(1));
  delay.outputs = {past};
  REQUIRE_OK(write_file(path() / "two", TfliteModel{{same, delay}}.bytes()));
  save<std::int32_t>("x.npy", {3, 1}, {7, 8, 9});

  CHECK(contains(succeed("inspect two"), R"(signatures: "same", "delay"; this is "same")"));
  CHECK(contains(succeed("inspect two --signature delay --json"), "ASSIGN_VARIABLE"));
  CHECK(contains(call("run two --random-inputs").err, R"(took "same")"));
  check_refused("run two --signature other -i x.npy -o out", R"(the file has "same", "delay")");
  succeed("run two --signature delay --sequence -i x.npy -o out --trace trace.json");
  CHECK(output() == Floats{0, 7, 8});
}

TEST_CASE_FIXTURE(Program, "help and version succeed, and wrong usage ends with status 2") {
  CHECK(contains(succeed("--help"), "inspect"));
  CHECK(succeed("--version") == std::string{"windrow "} + version + "\n");
  for (const char* arguments :
       {"", "walk m", "run", "run m n", "run m --threads 0", "run m --layout chwn",
        "run m --max-memory lots", "run m --max-memory 0", "bench m --seconds -1",
        "inspect m --json --dot", "embed m --name 'a;b'", "embed m --name int",
        "--baseline --back-end avx2 run m", "embed m --name xor", "embed m --name main",
        "embed m --name __LINE__", "convert m out.onnx", "run m --top 0", "run m --pixel-range 1"})
    CHECK_MESSAGE(call(arguments).status == 2, std::string{arguments});
}

TEST_CASE_FIXTURE(Program, "inputs go by order or by name, from .npy or raw files") {
  save_float_sum();
  const Blob raw = blob_of<float>({10, 20});
  write("b.bin", {raw.begin(), raw.end()});
  for (const char* inputs :
       {"--input a.npy --input b.npy", "-i b=c=b.npy -i a.npy", "-i a=a.npy -i b.bin"}) {
    succeed(std::string{"run "} + inputs + " sum --output-dir new/out");
    CHECK(output("new/out") == Floats{21, 42});
    std::filesystem::remove_all(path() / "new");
  }
  CHECK(succeed("run sum -i a.npy -i b.npy") ==
        "output 0 \"b=c\": float32[2]\n[21, 42]\noutput 1: float32[2]\n[10, 20]\n");
}

TEST_CASE_FIXTURE(Program, "an input of another shape resizes the model") {
  save_float_sum();
  save("rows.npy", {2, 1}, {1, 2});
  succeed("run sum -i rows.npy -i b.npy -o out");
  CHECK(output() == Floats{21, 41, 22, 42});
  save("three.npy", {3}, {1, 2, 3});
  check_refused("run sum -i three.npy -i b.npy -o other",
                "input 0 resized from float32[2] to float32[3]");
}

TEST_CASE_FIXTURE(Program, "resizing an axis that the model fixes gives a warning") {
  const auto warning = [&](const Shape& shape, const std::string& command = "run") {
    save("x.npy", shape, Floats(static_cast<std::size_t>(shape.size())));
    const Outcome outcome =
        call(command + " '" WINDROW_FIXTURES "/models/two_names.tflite' -i x.npy");
    CHECK(outcome.status == 0);
    return outcome.err;
  };
  CHECK(warning({1, 2, 2, 3}).empty());
  CHECK(warning({5, 2, 2, 3}).empty());  // The batch is dynamic.
  CHECK(warning({5, 3, 2, 2}, "run --layout nchw").empty());
  CHECK(contains(
      warning({1, 2, 4, 3}),
      "warning: x.npy: input 0 is resized from float32[1, 2, 2, 3] to float32[1, 2, 4, 3]"));
  CHECK(contains(warning({2, 2, 3}), "warning"));
  CHECK(contains(warning({1, 2, 2, 3}, "bench --seconds 0 --layout nchw"), "warning"));
}

TEST_CASE_FIXTURE(Program, "nothing that a command reads is overwritten") {
  save_float_sum();
  const std::string model = read("sum");
  write("pack/sum.armnn", model);
  write("pack/metadata/MANIFEST", R"({"models": ["sum.armnn"]})");
  write("out/output_1.npy", read("a.npy"));
  write("out/output_2.npy", read("a.npy"));
  std::filesystem::create_symlink("sum", path() / "link.armnn");
  check_refused("run sum --random-inputs --trace ./sum", "sum: is the model");
  check_refused("run sum --random-inputs -o new --minmax new/../sum", "is the model");
  check_refused("inspect link.armnn --memory-map sum", "is the model");
  check_refused("convert sum link.armnn", "is the model");
  check_refused("run sum -i a=a.npy -i b.npy --minmax a.npy", "a.npy: is an input");
  check_refused("run sum -i out/output_1.npy -i b.npy -o out", "output_1.npy: is an input");
  check_refused("run sum -i out/output_2.npy -i b.npy -o out", "output_2.npy: is an input");
  check_refused("convert pack pack/sum.armnn", "is part of the model");
  check_refused("inspect pack --memory-map pack/metadata/MANIFEST", "is part of the model");
  CHECK(read("sum") == model);
  CHECK(read("out/output_1.npy") == read("a.npy"));
  succeed("inspect pack --memory-map pack/map.svg");
}

TEST_CASE_FIXTURE(Program, "outputs of an earlier run do not stay beside new ones") {
  save_float_sum();
  for (const char* name : {"output_0.npy", "output_2.npy", "output_3.npy", "output_10.npy",
                           "output_02.npy", "output_2.npy.old", "input_2.npy"})
    write(std::string{"out/"} + name, "old");
  check_refused("run sum --random-inputs -o out --trace lost/t.json", "cannot write");
  succeed("run sum -i a.npy -i b.npy -o out --trace out/output_3.npy");
  CHECK(run("LC_ALL=C ls -m -w0 out").out ==
        "input_2.npy, output_0.npy, output_02.npy, output_1.npy, output_2.npy.old, output_3.npy\n");
  CHECK(output() == Floats{21, 42});
}

TEST_CASE_FIXTURE(Program, "wrong inputs are refused with what the model wants") {
  save_float_sum();
  write("short.bin", "123");
  check_refused("run sum -o out", "input 1 \"b=c\": float32[2]");
  check_refused("run sum -i a.npy -i a.npy -i a.npy", "too many");
  check_refused("run sum -i z=a.npy", "no input is named \"z\"");
  check_refused("run sum -i a=a.npy -i a=b.npy", "given twice");
  check_refused("run sum -i a.npy -i short.bin",
                "short.bin: holds 3 bytes, but float32[2] takes 8");
  check_refused("run sum -i a.npy -i lost.npy", "lost.npy: cannot read");
  check_refused("run a.npy", "a.npy: not a .tflite");
  check_refused("inspect .", "MANIFEST: cannot read");
}

TEST_CASE_FIXTURE(Program, "a quantised model takes real numbers only when told to") {
  const TensorInfo quantized{DataType::Int8, {2}, {0.5F, 4}};
  save_sum(quantized, quantized);
  save("a.npy", {2}, {1, -3});
  check_refused("run sum -i a.npy -i a.npy", "--float-io");
  succeed("run sum -i a.npy -i a.npy --float-io -o out");
  CHECK(output() == Floats{3, -9});
}

TEST_CASE_FIXTURE(Program, "with --layout nchw the caller's channels come first") {
  GraphBuilder graph;  // Reverses the channels.
  const LayerId image = graph.input({DataType::Float32, {1, 1, 3, 2}});
  graph.output(graph.strided_slice(
      image,
      {.begin = {0, -1}, .end = {0, 0}, .stride = {1, -1}, .end_mask = 2, .ellipsis_mask = 1}));
  save("swap", graph);
  save("planes.npy", {1, 2, 1, 3}, {1, 2, 3, 4, 5, 6});
  succeed("run swap -i planes.npy --layout NCHW -o out");
  CHECK(output() == Floats{4, 5, 6, 1, 2, 3});
}

TEST_CASE_FIXTURE(Program, "random inputs give the same results with any threads and kernels") {
  const TensorInfo large{DataType::Int8, {500, 1000}, {0.1F, 0}};
  save_sum(large, large);
  succeed("run sum --random-inputs -o one");
  succeed("--baseline run sum --random-inputs --threads 3 -o three");
  const Floats values = output("one");
  CHECK((values == output("three")));
  CHECK(std::set(values.begin(), values.end()).size() == 256);
}

TEST_CASE_FIXTURE(Program, "the fastest back end that the CPU has is used, unless one is named") {
  const std::string inspect = " inspect --json " + models + "waveforms_int8.tflite ";
  const auto used = [&](const std::string& arguments) {
    return nlohmann::json::parse(succeed(arguments))["back_end"].get<std::string>();
  };
  std::vector<std::string> usable;
  std::istringstream lines{succeed("back-ends")};
  for (std::string line; std::getline(lines, line);) {
    const std::string name = line.substr(0, line.find(' '));
    const std::string arguments = (inspect + "--back-end ").append(name);
    if (name != line)
      check_refused(arguments, "which this CPU lacks");
    else
      CHECK(used(arguments) == usable.emplace_back(name));
  }
  REQUIRE(!usable.empty());
  CHECK(used(inspect) == usable.front());
  CHECK(used("--baseline" + inspect) == usable.back());
  check_refused("--back-end mmx" + inspect, "no back end is named \"mmx\"; this build has");
}

TEST_CASE_FIXTURE(Program, "a run can be traced, profiled and measured at once") {
  save_float_sum();
  const std::string profile =
      succeed("run sum -i a.npy -i b.npy -o out --profile --trace t.json --minmax m.json");
  CHECK(output() == Floats{21, 42});
  CHECK(contains(profile, "ADD +"));
  CHECK((nlohmann::json::parse(read("t.json"))["traceEvents"][0]["name"] == "execute"));
  CHECK((nlohmann::json::parse(read("m.json")).back()["max"] == 42));
}

TEST_CASE_FIXTURE(Program, "a failed write leaves no output") {
  save_sum({DataType::Float32, {1}}, {DataType::Float32, {5000}});
  check_refused("run sum --random-inputs -o new/out --trace t.json", "output_0.npy: cannot write",
                "ulimit -f 8; ");
  check_refused("run sum --random-inputs -o out --trace lost/t.json", "t.json: cannot write");
  check_refused("run sum --random-inputs -o sum", "cannot write");
  check_refused("convert sum lost/sum.armnn", "cannot write");
  check_refused("inspect sum --memory-map lost/map.svg", "cannot write");
  check_refused("embed sum >&-", "standard output");
}

TEST_CASE_FIXTURE(Program, "a small file cannot take much memory unasked") {
  save_sum({DataType::Float32, {20'000, 1}}, {DataType::Float32, {20'000}});
  check_refused("run sum --random-inputs -o out", "--max-memory");
  save_sum({DataType::Float32, {400'000'000}}, {DataType::Float32, {1}});
  check_refused("bench sum", "--max-memory");
  save_sum({DataType::Float32, {1000, 1}}, {DataType::Float32, {1000}});
  check_refused("run sum --random-inputs --max-memory 3MB", "--max-memory");
  succeed("run sum --random-inputs --max-memory 5MB");
}

TEST_CASE_FIXTURE(Program, "inspect gives a microcontroller's sizes") {
  const std::string inspect = "inspect " + models + "waveforms_int8.tflite --target ";
  // As the images for the boards have them.
  for (const auto& [core, weights] :
       {std::pair{"cortex-m0", 1100}, {"cortex-m4", 1664}, {"Cortex-M55", 1392}}) {
    const auto facts = nlohmann::json::parse(succeed(inspect + core + " --json"));
    CHECK(facts["ram_bytes"] == 1536);
    CHECK(facts["weights_bytes"] == weights);
    CHECK(facts["multiply_adds"] == 64 * 16 * 9 + 32 * 16 * 5 + 32 * 16 * 16 + 5 * 16);
  }
  CHECK(contains(succeed(inspect + "cortex-m4"), "RAM            1536 bytes"));
  CHECK(call(inspect + "cortex-m99").status == 2);
  check_refused("inspect --target cortex-m4 '" WINDROW_FIXTURES "/models/runtime_slice.tflite'",
                "cannot be a StaticModel");
}

TEST_CASE_FIXTURE(Program, "inspect tells views and fused steps, and the arena") {
  const auto mix =
      nlohmann::json::parse(succeed("inspect --json " + models + "frame_mix_int8.tflite"));
  std::string fates;
  for (const auto& node : mix["operators"]) fates += node["became"].get<std::string>() + " ";
  CHECK(fates == "view view step view ");
  CHECK((mix["arena_bytes"] == 0));
  CHECK(mix["outputs"][0]["shape"].dump() == "[1,1280]");

  save_float_sum();
  CHECK(contains(succeed("inspect sum"), "step 0, fused"));
  CHECK(contains(succeed("inspect '" WINDROW_FIXTURES "/models/runtime_slice.tflite'"), "pending"));
}

TEST_CASE_FIXTURE(Program, "a model's names stay text in everything that the program writes") {
  GraphBuilder graph;  // The reversal keeps the first sum in the arena, and so on the map.
  const LayerId x = graph.input({DataType::Float32, {64}}, hostile_name);
  const LayerId sum = graph.add(x, x, {}, {.name = hostile_name});
  const LayerId reversed =
      graph.strided_slice(sum, {.begin = {-1}, .end = {0}, .stride = {-1}, .end_mask = 1});
  graph.output(graph.add(sum, reversed), hostile_name);
  save("model", graph);

  const std::string dot = succeed("inspect model --dot --memory-map map.svg");
  const std::string json = succeed("inspect model --json");
  const std::string values = succeed("run model --random-inputs --trace t.json --minmax m.json");
  for (const std::string& text :
       {dot, json, values, succeed("inspect model"), call("run model").err, read("map.svg"),
        read("t.json"), read("m.json")}) {
    CHECK(contains(text, "[2J"));
    CHECK(text.find_first_of("\x1b\xff") == std::string::npos);
  }
  for (const std::string& text : {json, read("t.json"), read("m.json")})
    CHECK(nlohmann::json::accept(text));
  CHECK(contains(read("map.svg"), R"("];&lt;b&gt;&amp;\N\x0a\xff)"));
  CHECK(contains(dot, R"("];&lt;b&gt;&amp;\\N\\x0a\\xff)"));
}

TEST_CASE_FIXTURE(Program, "bench reports latency and load time") {
  const auto json = nlohmann::json::parse(
      succeed("bench --json --seconds 0 --threads 2 " + models + "waveforms_int8.tflite"));
  CHECK(json["min_us"].get<double>() > 0);
  CHECK(json["min_us"].get<double>() <= json["median_us"].get<double>());
  CHECK(json["load_us"].get<double>() > 0);
}

TEST_CASE_FIXTURE(Program, "multiply-adds are counted for each layer, from the shapes that ran") {
  // 16 filters of 9 taps at 64 places, 5 taps and then 16 filters on 32 x 16 values, and 5 sums
  // of 16.
  const int layers[]{16 * 9 * 64, 5 * 32 * 16, 16 * 32 * 16, 5 * 16};
  const std::string model = models + "waveforms_int8.tflite ";
  const std::string profile = succeed("run --random-inputs --profile " + model);
  for (const int count : layers)
    CHECK_MESSAGE(contains(profile, ' ' + std::to_string(count) + ' '), profile);

  const auto json = nlohmann::json::parse(succeed("bench --json --seconds 0 " + model));
  const double total = std::accumulate(std::begin(layers), std::end(layers), 0);
  CHECK(json["multiply_adds"].get<double>() == total);
  CHECK(json["peak_share"].get<double>() * json["min_us"].get<double>() ==
        doctest::Approx{total / json["int8_peak_per_us"].get<double>()});

  save("batch.npy", {3, 1, 128, 1}, std::vector<std::int8_t>(3 * 128));
  CHECK(contains(succeed("run -i batch.npy --profile " + model),
                 ' ' + std::to_string(3 * layers[0]) + ' '));
}

TEST_CASE_FIXTURE(Program, "embed prints the file's bytes under a name that C++ allows") {
  const Blob model = fixture("custom_operator.tflite");
  write("9 lives.tflite", {model.begin(), model.end()});
  const std::string header = succeed("embed '9 lives.tflite'");
  CHECK(contains(header, "alignas(16) inline constexpr unsigned char model_9_lives_tflite[] = {"));
  CHECK(contains(succeed("embed '9 lives.tflite' --name cat"), " cat[]"));
  Blob printed;
  for (std::size_t at = 0; (at = header.find("0x", at)) != std::string::npos; at += 4)
    printed.push_back(static_cast<Byte>(std::stoi(header.substr(at, 4), nullptr, 16)));
  CHECK(printed == model);
  write("static.cast", {model.begin(), model.end()});
  CHECK(contains(succeed("embed static.cast"), " model_static_cast[]"));
  write("empty.tflite", "");
  check_refused("embed empty.tflite", "is empty");
}

TEST_CASE_FIXTURE(Program, "a converted model runs alone, and in a package with its original") {
  succeed("convert " + models + "frame_mix_f32.tflite mix.armnn");
  Floats frames(64 * 40);
  std::iota(frames.begin(), frames.end(), 0.0F);
  save("frames.npy", {1, 64, 40}, frames);
  Floats expected;
  for (std::size_t i = 0; i < frames.size(); ++i)
    if (i / 40 % 2 == 0) expected.push_back(frames[i] + frames[i + 40]);
  succeed("run mix.armnn -i frames.npy -o out");
  CHECK(output() == expected);

  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Float32, {1, 1280}});
  graph.output(graph.add(x, x));
  save("twice.armnn", graph);
  write("mix.tflite", slurp(WINDROW_FIXTURES "/../../examples/models/frame_mix_f32.tflite"));
  write("metadata/MANIFEST", R"({"models": ["twice.armnn", "mix.tflite"],
                                 "model-connect": [{"from": "1:0:0", "to": ["0:0:0"]}]})");
  succeed("run . -i frames.npy -o out");
  for (float& value : expected) value *= 2;
  CHECK(output() == expected);
  check_refused("convert " + models + "waveforms_int8.tflite net.armnn", "SOFTMAX");
}

}  // namespace
