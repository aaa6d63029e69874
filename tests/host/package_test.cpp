#include <doctest/doctest.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/package.hpp>
#include <windrow/host/save_armnn.hpp>
#include <windrow/host/session.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

/// `sum.armnn` adds two float[2]. The MANIFEST computes `(a + b) + (a + b)`, last model first.
const std::string clean = R"({
  "major-version": "1", "minor-version": "3", "patch-version": "0",
  "models": ["parts/sum.armnn", "parts/sum.armnn"],
  "model-types": ["armnn", "armnn"],
  "pkg-inputs": ["1:0:0", "1:0:1"],
  "pkg-outputs": ["0:0:0"],
  "model-connect": [{"from": "1:0:0", "to": ["0:0:0", "0:0:1"]}]
})";

std::string edited(const std::string& from, const std::string& to, std::string text = clean) {
  REQUIRE(contains(text, from));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

struct Folder : Scratch {
  Folder() {
    GraphBuilder graph;
    const LayerId a = graph.input({DataType::Float32, {2}});
    graph.output(graph.add(a, graph.input({DataType::Float32, {2}})));
    const Blob file = *encode_armnn(*Loaded{graph}.model);
    write("package/parts/sum.armnn", {file.begin(), file.end()});
    write("outside.armnn", {file.begin(), file.end()});
  }

  [[nodiscard]] Result<OwnedModel, Failure> open(const std::string& manifest,
                                                 const OpenOptions& options = {}) const {
    write("package/metadata/MANIFEST", manifest);
    return open_package(path() / "package/", test::operators(), options);
  }

  [[nodiscard]] std::vector<float> result(const std::string& manifest) const {
    const auto model = open(manifest);
    REQUIRE_OK(model);
    auto session = Session::create(*model);
    const float a[]{1, 2};
    const float b[]{10, 20};
    std::vector<float> sum(2);
    REQUIRE_OK(session->set_input(0, a, sizeof a));
    REQUIRE_OK(session->set_input(1, b, sizeof b));
    REQUIRE_OK(session->set_output(0, sum.data(), sizeof a));
    REQUIRE_OK(session->execute());
    return sum;
  }

  void check_refused(const std::string& manifest, const std::string& cause) const {
    const std::string message = open(manifest).status().message();
    CHECK_MESSAGE(contains(message, cause), "wanted '", cause, "' in '", message, "'");
  }
};

TEST_CASE_FIXTURE(Folder, "a package runs as one model, however its MANIFEST was saved") {
  for (const std::string& manifest :
       {clean, "\xEF\xBB\xBF" + clean, edited("\n", "\r\n"), edited("\"armnn\"", "\" ArmNN\""),
        edited("parts/", "parts\\\\"), edited("parts/", "./metadata/../parts/"),
        edited("model-connect", "Model-Connect"), edited("1:0:1", "1 : 0 : 1"),
        edited("\"pkg-", "\"unused-")})
    CHECK(result(manifest) == std::vector<float>{22, 44});
  CHECK(result(R"({"models": ["parts/sum.armnn"]})") == std::vector<float>{11, 22});
}

TEST_CASE_FIXTURE(Folder, "no path leads out of a package") {
  std::filesystem::create_symlink("../outside.armnn", path() / "package/link");
  for (const std::string& name :
       {std::string{"../outside.armnn"}, (path() / "outside.armnn").string(),
        std::string{"parts/../../outside.armnn"}, std::string{"C:/a"}, std::string{"link"}})
    check_refused(edited("parts/sum.armnn", name), '"' + name + "\" leaves the package");
  check_refused(edited("parts/", "..\\\\"), "leaves the package");
  check_refused(edited("sum.armnn", "sum.armnn\\u0000"), "names no file");
  check_refused(edited("sum.", "sum\xEB."), R"("parts/sum\xeb.armnn" is not UTF-8)");
  check_refused(edited("/sum.armnn", ""), "parts: is not a plain file");
  check_refused(edited("sum.", "lost."), "lost.armnn: cannot read");
}

TEST_CASE_FIXTURE(Folder, "wrong wiring is refused by name") {
  check_refused(edited("1:0:1", "2:0:1"), R"(pkg-inputs "2:0:1": the model index is out of range)");
  check_refused(edited("0:0:1", "0:0:2"), R"(to "0:0:2": the index is out of range)");
  check_refused(edited("0:0:1", "0:1:1"), "only subgraph 0");
  for (const std::string port : {"0:0", "0:0:1:0", "0:0:-1", "0::1", "0:0:99999999999999999999"})
    check_refused(edited("0:0:1", port), '"' + port + "\" is not of the form");
  check_refused(edited("0:0:1", "1:0:1"), R"("1:0:1": that input is fed twice)");
  check_refused(edited(", \"0:0:1\"", ""), R"(nothing feeds the input "0:0:1")");
  check_refused(edited(R"("from": "1:0:0")", R"("from": "0:0:0")"), "cycle");
}

TEST_CASE_FIXTURE(Folder, "a MANIFEST that makes no sense is refused by name") {
  check_refused("", "MANIFEST: line 1: not JSON");
  check_refused("[]", R"("models" is missing)");
  check_refused(R"({"models": [1]})", R"("models" must hold strings)");
  check_refused(edited("model-types", "models"), "more than once");
  check_refused(edited("\"armnn\"]", "\"tvn\"]"), R"(model type "tvn")");
  check_refused(edited(", \"armnn\"]", "]"), "differ in length");
  check_refused(edited("\"to\"", "\"too\""), R"(needs one "from" and a "to")");
  write("package/page.tflite", "<!DOCTYPE html>");
  check_refused(edited("parts/sum.armnn\"]", "page.tflite\"]"),
                "page.tflite: this is an HTML page");
}

TEST_CASE_FIXTURE(Folder, "the memory cap counts a package's files together") {
  const std::size_t one_file = read("outside.armnn").size();
  CHECK(contains(open(clean, {.max_bytes = one_file + 1}).status().message(), "the package needs"));
}

}  // namespace
