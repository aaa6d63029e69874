// windrow train. The conformance cases check what it computes.
#include <doctest/doctest.h>

#include <cmath>

#include "support/program.hpp"
#include "support/training.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using training::random_reals;
using training::Reals;

struct TrainCommand : Program {
  Random random{1};
  Reals x = random_reals(random, 10 * 84);
  Reals y = Reals(10 * 9);

  TrainCommand() {
    REQUIRE_OK(write_file(path() / "model", fixture("shared_biases.tflite")));
    for (std::size_t sample = 0; sample < 10; ++sample) y[9 * sample + sample % 9] = 1;
    save("x.npy", {10, 7, 6, 2}, x);
    save("y.npy", {10, 9}, y);
  }

  static std::string train(const std::string& flags) {
    return "train model -i x.npy --expected y.npy " + flags;
  }

  [[nodiscard]] std::string trained(const std::string& arguments) const {
    succeed(arguments + " -o trained");
    return read("trained");
  }
};

const std::string everything =
    "--loss cross-entropy --optimizer adam --batch-size 3 --shuffle --validation-share 0.2 ";

TEST_CASE_FIXTURE(TrainCommand, "resuming gives the bytes of never stopping, also after a kill") {
  const std::string whole =
      trained(train(everything + "--epochs 3 --loss-curve whole.svg --checkpoint whole"));
  succeed(train(everything + "--epochs 2 --checkpoint stopped -o half"));
  CHECK(read("half") != whole);
  // It dies when it next prints, and has saved just before the first epoch's validation.
  const Outcome killed = run("\"$WINDROW_PROGRAM\" " + train(everything) +
                             "--epochs 1000000 --checkpoint killed -o never | head -n 1");
  CHECK(contains(killed.out, "epoch 1/1000000: loss "));
  CHECK(!names().contains("never"));

  const std::string rest = "--epochs 3 --loss-curve again.svg --resume saved --checkpoint saved";
  for (const char* name : {"stopped", "killed"}) {
    write("saved", read(name));
    CHECK(trained(train(everything + rest)) == whole);
    CHECK(read("saved") == read("whole"));
    CHECK(read("again.svg") == read("whole.svg"));
  }
  CHECK(contains(read("whole.svg"), ">validation<"));
  check_refused(train(everything + "--epochs 3 --seed 5 --resume killed -o out"),
                "within an epoch");
  check_refused(train(everything + "--epochs 2 --resume whole -o out"), "has reached epoch 3");
}

TEST_CASE_FIXTURE(TrainCommand, "a checkpoint that does not belong is refused") {
  succeed(train("--checkpoint saved -o other"));
  check_refused(train("--resume saved --optimizer adam -o out"), "saved: checkpoint: is for other");
  check_refused(train("--resume saved --train-last 1 -o out"), "is for other layers");
  check_refused(train("--resume x.npy -o out"), "x.npy: checkpoint: is damaged, or is something");
  check_refused(train("--resume saved -o saved"), "would be lost");
  std::string damaged = read("saved");
  damaged[damaged.size() - 100] ^= 1;
  write("damaged", damaged);
  check_refused(train("--resume damaged -o out"), "is damaged");
  for (const std::string& other : {read("other"), read("model") + '\0'}) {
    write("model", other);
    check_refused(train("--resume saved -o out"), "is that of another model");
  }
}

TEST_CASE_FIXTURE(TrainCommand, "shuffling follows its seed, and takes each sample once") {
  const std::string first = trained(train("--shuffle --seed 1"));
  CHECK(trained(train("--shuffle --seed 1")) == first);
  CHECK(trained(train("--shuffle --seed 2")) != first);
  CHECK(trained(train("")) != first);
  const std::string still = train("--learning-rate 0 --epochs 2 -o out");
  CHECK(succeed(still + " --shuffle") == succeed(still));
}

TEST_CASE_FIXTURE(TrainCommand, "a number with leading zeros is decimal") {
  CHECK(trained(train("--shuffle --seed 010 --batch-size 009 --epochs 02")) ==
        trained(train("--shuffle --seed 10 --batch-size 9 --epochs 2")));
  CHECK(trained(train("--shuffle --seed 00 --max-memory 09MB")) == trained(train("--shuffle")));
}

TEST_CASE_FIXTURE(TrainCommand, "the validation share is the last samples, which teach nothing") {
  const std::string report = succeed(train("--validation-share 0.3 --batch-size 4 -o held"));
  const auto keep = [&](Index first, Index count) {
    save("x.npy", {count, 7, 6, 2}, Reals{x.begin() + 84 * first, x.end()});
    save("y.npy", {count, 9}, Reals{y.begin() + 9 * first, y.end()});
  };
  keep(0, 7);
  CHECK(trained(train("--batch-size 4")) == read("held"));
  keep(7, 3);
  const std::string last = succeed("train held -i x.npy --expected y.npy --batch-size 3 -o out");
  CHECK(contains(report, ", validation" + last.substr(last.find(" loss"))));
}

TEST_CASE_FIXTURE(TrainCommand,
                  "flags replace a .circle file's settings, which replace the defaults") {
  Blob file = fixture("stored_settings.circle");
  REQUIRE_OK(write_file(path() / "model", file));
  save("x.npy", {10, 11}, x);
  const std::string stored = trained(train(""));
  CHECK(trained(train("--optimizer adam --learning-rate 0.01 --loss cross-entropy --epochs 4 "
                      "--batch-size 5 --train-last 2")) == stored);
  for (const char* flag : {"--optimizer sgd", "--learning-rate 0.1", "--loss mse", "--epochs 1",
                           "--batch-size 1", "--train-last 3"})
    CHECK_MESSAGE(trained(train(flag)) != stored, std::string{flag});

  const std::size_t start = read("model").find("CTR0") - 4;
  fb::Reader settings{std::span{file}.subspan(start)};
  const std::size_t loss = start + settings.root().position_of(4);
  const auto store_loss = [&](Byte code) {
    file[loss] = code;
    REQUIRE_OK(write_file(path() / "model", file));
  };
  store_loss(0);  // The sparse cross-entropy.
  save<std::int32_t>("y.npy", {10}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 0});
  std::string sparse = trained(train(""));
  sparse[loss] = 1;
  CHECK(sparse == stored);
  save<std::int32_t>("y.npy", {10}, {0, 1, 2, 9, 4, 5, 6, 7, 8, 0});
  check_refused(train("-o out"), "y.npy: sample 3 has no class from 0 to 8");
  store_loss(7);
  check_refused(train("-o out"), "CIRCLE_TRAINING: loss 7 is not supported");
}

TEST_CASE_FIXTURE(TrainCommand, "a run that cannot go well is refused, and writes nothing") {
  check_refused(train("--learning-rate 1e30 --batch-size 10 -o out"), "is not finite");
  for (const char* flag :
       {"--learning-rate nan", "--learning-rate 0,01", "--validation-share nan", "--resume ''"})
    CHECK(call(train(flag) + " -o out").status == 2);
  save("negative.npy", {10, 9}, Reals(90, -1));
  check_refused("train model -i x.npy --expected negative.npy --loss cross-entropy -o out",
                "takes probabilities");
  check_refused(train("--loss cross-entropy --learning-rate 1e38 --loss-curve c.svg -o out"),
                "is not finite after");
  check_refused(train("-o model"), "is the model, and would be lost");
  check_refused(train("-o out --loss-curve out"), "is named for two outputs");
  check_refused(train("--epochs 1000000000 -o nowhere/out"), "nowhere/out: cannot write");
  check_refused(train("--validation-share 0.99 -o out"), "leaves none of its 10 samples");
  check_refused(train("--max-memory 5kB -o out"), "raise it with --max-memory");
  for (const char* flags :
       {"", "-o out --loss hinge", "-o out --epochs 0", "-o out --seed 1", "-o out --batch-size -1",
        "-o out --learning-rate -1", "-o out --train-last 0"})
    CHECK_MESSAGE(call(train(flags)).status == 2, std::string{flags});

  save("y.npy", {9, 9}, y);
  check_refused(train("-o out"), "y.npy: has expected values for 9 samples, but x.npy holds 10");
  save("y.npy", {10, 3, 3}, y);
  check_refused(train("-o out"),
                "y.npy: has the shape [10, 3, 3], but the model's output is float32[1, 9]");
  x[200] = NAN;
  save("x.npy", {10, 7, 6, 2}, x);
  check_refused(train("-o out"), "x.npy: sample 2 has a value that is not finite");
  save("x.npy", {0, 7, 6, 2}, x);
  check_refused(train("-o out"), "x.npy: holds no samples");

  REQUIRE_OK(write_file(path() / "model", example_model("waveforms_tunable.tflite")));
  check_refused(train("-o out"), "got int8; --train-last N");
  check_refused(train("--train-last 1 -o out"),
                "x.npy: holds float32, but the model's input is quantised int8");
  REQUIRE_OK(write_file(path() / "model", fixture("add_slice_reshape.armnn")));
  check_refused(train("-o out"), "only .tflite and .circle models can be trained");
  write("model", "");
  check_refused(train("-o out"), "the file is empty");
}

}  // namespace
