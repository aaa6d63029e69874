// Models in C source, and the files of other frameworks.
#include <doctest/doctest.h>

#include <iomanip>

#include "support/program.hpp"

namespace {

using namespace windrow::test;
using namespace std::string_literals;

const std::string model_path = WINDROW_FIXTURES "/models/signature.tflite";

/// Each byte of the model between `before` and `after`, in a base.
std::string spelled(std::ios_base& (*base)(std::ios_base&), const char* before, const char* after) {
  std::ostringstream text;
  for (const unsigned char byte : bytes_of(slurp(model_path)))
    text << before << base << int{byte} << after;
  return text.str();
}

TEST_CASE_FIXTURE(Program, "a model is recovered from its array, however that is spelled") {
  const std::string hexadecimal = spelled(std::hex, "0x", ",\r\n");
  for (const std::string& source :
       {succeed("embed '" + model_path + "'"),
        "// x = {1};\nunsigned char other[] = {1, 2};\nunsigned char m[] = {" + hexadecimal +
            "};\nint n = 3;",
        "alignas(8) const uint8_t m[] PROGMEM =\n{" + spelled(std::dec, " ", "U, /* } */") + "};",
        "const char m[] = " + spelled(std::oct, "\"\\", "\"\n") + ";"}) {
    write("model.cc", source);
    check_refused("inspect model.cc", "C source, not a .tflite model; `windrow convert");
    succeed("convert model.cc model.tflite");
    CHECK(read("model.tflite") == slurp(model_path));
  }

  const std::string start = "char m[] = {" + hexadecimal.substr(0, hexadecimal.find('\n', 300));
  for (const auto& [source, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {start, "is cut off"},
           {start + "0x100};", "\"0x100};\" is not the next byte"},
           {start + "};", "damaged"},
           {"extern const unsigned char m[];", "none of its arrays holds a model"}}) {
    write("model.cc", source);
    check_refused("convert model.cc new.tflite", cause);
  }
}

TEST_CASE_FIXTURE(Program, "another framework's model is called what it is") {
  const std::string zeros(40, '\0');
  for (const auto& [start, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"\x89HDF\r\n\x1A\n", "Keras HDF5 (.h5) file"},
           {"PK\3\4" + zeros + "model.weights.h5", "from_keras_model"},
           {"PK\3\4" + zeros + "archive/data.pkl", "PyTorch checkpoint"},
           {"\x08\x09\x12\x07pytorch", "ONNX model"},
           {"\x1C\0\0\0ET12"s, "ExecuTorch"}}) {
    write("model", start + zeros);
    check_refused("run model", cause);
  }
  write("saved/saved_model.pb", "\x08\x01\x12" + zeros);
  check_refused("inspect saved", "SavedModel folder");
  check_refused("inspect saved/saved_model.pb", "from_saved_model");
}

TEST_CASE_FIXTURE(Program, "all that a model lacks is listed, with where it is and what to do") {
  const Outcome outcome = call("inspect '" WINDROW_FIXTURES "/models/obstacles.tflite'");
  CHECK(outcome.status == 1);
  for (const char* part : {" and 1 more: ATAN2: no such operator; replace the layer",
                           "custom \"FlexErf\": no such operator; convert without SELECT_TF_OPS",
                           "CAST: float64 tensors are not supported; convert that layer as float32",
                           "GATHER: string tensors are not supported; turn text into numbers"})
    CHECK_MESSAGE(contains(outcome.err, part), outcome.err);
  CHECK(std::ranges::count(outcome.err, '\n') == 5);
}

}  // namespace
