// Images, tables, archives and sound as the program's inputs, and classes as its output.
#include <doctest/doctest.h>

#include "support/program.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using Floats = std::vector<float>;

const std::string samples = " -i '" WINDROW_FIXTURES "/inputs'/";

struct Inputs : Program {
  /// Saves a model that gives its input back.
  void takes(const TensorInfo& info) const {
    GraphBuilder graph;
    graph.output(graph.input(info, "x"));
    save("echo", graph);
  }

  [[nodiscard]] Floats seen(const std::string& arguments) const {
    succeed("run echo -o out" + arguments);
    return output();
  }
};

TEST_CASE_FIXTURE(Inputs, "an image is laid out as the input has its channels") {
  takes({DataType::Float32, {1, 2, 3, 3}});
  const Floats rgb{0,  100, 250, 10, 110, 240, 20, 120, 230,
                   30, 130, 220, 40, 140, 210, 50, 150, 200};
  for (const char* name : {"rgb.png", "rgba.png", "palette.png"})
    CHECK(seen(samples + name) == rgb);
  CHECK(seen(samples + "rgb.png --pixel-range -255,255")[1] == -55);

  takes({DataType::Float32, {1, 3, 2, 3}});
  CHECK(seen(samples + "rgb.png --layout nhwc --resize").size() == rgb.size());
  takes({DataType::Int8, {1, 6}, {0.5F, 3}});
  CHECK(seen(samples + "grey_16_bits.png") == Floats{-128, -78, -28, 22, 72, 122});
  CHECK(seen(samples + "grey_16_bits.png --pixel-range 0,5.1") == Floats{3, 5, 7, 9, 11, 13});
  CHECK(seen(samples + "rgb.png")[0] == 87 - 128);
}

TEST_CASE_FIXTURE(Inputs, "a photograph is turned upright, and scaled only on request") {
  takes({DataType::Float32, {1, 8, 16, 1}});
  for (const char code : std::string{"12345678"}) {
    const Floats grey = seen(samples + "orientation_" + code + ".jpg");
    for (std::size_t i = 0; i < grey.size(); ++i)
      REQUIRE_MESSAGE((grey[i] > 128) == (i / 16 < 4 && i % 16 < 8), code);
  }
  takes({DataType::Float32, {1, 2, 2, 1}});
  check_refused("run echo" + samples + "orientation_6.jpg",
                "16 x 8, but the model takes 2 x 2; --resize");
  const Floats small = seen(samples + "orientation_6.jpg --resize");
  CHECK(small[0] > 180);
  CHECK(small[3] < 20);
}

TEST_CASE_FIXTURE(Inputs, "a file that is cut short is refused") {
  takes({DataType::Float32, {1, 8, 16, 1}});
  for (const std::string name : {"rgb.png", "orientation_1.jpg", "by_name.npz"}) {
    const std::string whole = slurp(WINDROW_FIXTURES "/inputs/" + name);
    write(name, whole.substr(0, whole.size() - 30));
    check_refused("run echo --resize -o out -i " + name, name + ": cannot ");
  }
}

TEST_CASE_FIXTURE(Inputs, "tables give the same numbers however they were saved") {
  takes({DataType::Float32, {1, 2, 2}});
  for (const char* table :
       {"1.5,2\n-3,4e1\n", "\xEF\xBB\xBFx,y\r\n\"1.5\", 2\r\n\r\n-3,+40,\r\n",
        "Title\n\nx;y\n1,5;2\n-3;40", "# made by savetxt\n1.5  2\n-3 40\n",
        ",x,y\n0,1.5,2\n1,-3,40\n", "0,1\n1.5,2\n-3,40\n", "1.5\t2\r-3\t40\r"}) {
    write("t.csv", table);
    CAPTURE(std::string{table});
    CHECK(seen(" -i t.csv") == Floats{1.5, 2, -3, 40});
  }
  for (const auto& [table, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"1,2\n3,n/a\n", "line 2: \"n/a\" is not a number"},
           {"1,2\n3,0x4\n", "\"0x4\" is not a number"},
           {"1,2\n3,1e999\n", "\"1e999\" is not a number"},
           {"1,2\n3,4,5\n", "line 2 has 3 values"},
           {"#N/A,2\n1,2\n3,4\n", "line 1: \"#N/A\" is not a number"},
           {"1.234;2\n3,5;4\n", "use one decimal mark"},
           {"1,2\n3,4\n5,6\n", "3 rows of 2"},
           {"x,y\n", "holds no numbers"},
           {{'\xFF', '\xFE', '1', 0}, "UTF-8"}}) {
    write("t.csv", table);
    check_refused("run echo -i t.csv", cause);
  }
  takes({DataType::Int8, {2}, {0.5F, 0}});
  write("t.csv", "1.5,2\n");
  check_refused("run echo -i t.csv", "--float-io");
  CHECK(seen(" -i t.csv --float-io") == Floats{1.5, 2});
}

TEST_CASE_FIXTURE(Inputs, "an archive feeds inputs by name or by position") {
  save_sum({DataType::Float32, {2}}, {DataType::Float32, {2}}, "b");
  for (const char* name : {"by_position.npz", "by_name.npz"}) {
    succeed("run sum -o out" + samples + name);
    CHECK(output() == Floats{21, 42});
  }
  takes({DataType::Float32, {2}});
  check_refused("run echo" + samples + "by_name.npz", "holds \"b\", and no input has that name");
}

TEST_CASE_FIXTURE(Inputs, "sound is mixed down, and never resampled") {
  takes({DataType::Float32, {1, 3}});
  CHECK(seen(samples + "stereo.wav") == Floats{0.25, -1, 200.0F / 32768});
  check_refused("run echo --sample-rate 8000" + samples + "stereo.wav", "16000 samples a second");
}

TEST_CASE_FIXTURE(Inputs, "sound streams hop by hop, and through a front end") {
  constexpr float third = 200.0F / 32768;
  takes({DataType::Float32, {2}});
  CHECK(seen(samples + "stereo.wav --hop 1") == Floats{0.25, -1, -1, third});
  CHECK(seen(samples + "stereo.wav --hop 2") == Floats{0.25, -1});
  check_refused("run echo" + samples + "stereo.wav", "--hop streams them");
  check_refused("run echo --hop 1" + samples + "rgb.png", "not a .wav file");

  GraphBuilder doubling;
  const LayerId sample = doubling.input({DataType::Float32, {1}});
  doubling.output(doubling.add(sample, sample));
  save("output_0.npy", doubling);
  const std::string through = samples + "stereo.wav --front-end output_0.npy --hop ";
  CHECK(seen(through + "1") == Floats{0.5, -2, -2, 2 * third});
  check_refused("run echo" + through + "3", "gives 1 features, which do not fill float32[2]");
  check_refused("run echo -o ." + through + "1", "output_0.npy");
  takes({DataType::Int32, {2}});
  check_refused("run echo" + through + "1", "not frames of the front end's float32[1]");
}

TEST_CASE_FIXTURE(Inputs, "labels name the best classes") {
  takes({DataType::Int8, {1, 3}, {0.5F, -2}});
  save<std::int8_t>("x.npy", {1, 3}, {0, 5, -2});
  write("labels.txt",
        "\xEF\xBB\xBF"
        "cat\r\nhot dog\r\n\x1b[2J\r\n\r\n");
  CHECK(succeed("run echo -i x.npy --labels labels.txt --top 2")
            .ends_with("\n         3.5      1  hot dog\n           1      0  cat\n"));
  CHECK(!contains(succeed("run echo -i x.npy --labels labels.txt"), "\x1b"));
  write("labels.txt", "cat\ndog\n");
  check_refused("run echo -i x.npy -o out --labels labels.txt",
                "has 2 labels, but the model has 3 classes");
}

}  // namespace
