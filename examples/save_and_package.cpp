/// \file
/// Saves a graph as a .armnn file, chains two of it in an nnpackage, and runs that from one .npy
/// file to another. Everything goes into the folder that the first argument names.
#include <iostream>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/npy.hpp>
#include <windrow/host/package.hpp>
#include <windrow/host/save_armnn.hpp>
#include <windrow/host/session.hpp>
#include <windrow/ops/operator_set.hpp>

namespace {

namespace wr = windrow;

constexpr const wr::OperatorSet& operators = wr::operators_for<wr::types<float>, wr::ops::Add>;

constexpr std::string_view manifest = R"({
  "models": ["twice.armnn", "twice.armnn"],
  "model-types": ["armnn", "armnn"],
  "pkg-inputs": ["0:0:0"],
  "pkg-outputs": ["1:0:0"],
  "model-connect": [{"from": "0:0:0", "to": ["1:0:0"]}]
})";

wr::Failure save(const std::filesystem::path& folder) {
  wr::GraphBuilder graph;
  const wr::LayerId x = graph.input({wr::DataType::Float32, {3}}, "x");
  graph.output(graph.add(x, x), "twice");
  const auto model = wr::OwnedModel::load(graph, operators);
  WINDROW_TRY(model);
  WINDROW_TRY(wr::save_armnn(*model, folder / "twice.armnn"));

  WINDROW_TRY(wr::write_file(folder / "metadata/MANIFEST", manifest));
  const std::int64_t counts[]{1, 2, 3};
  return wr::write_npy(folder / "x.npy", wr::DataType::Int64, {3}, counts);
}

wr::Failure run(const std::filesystem::path& folder) {
  const auto model = wr::open_package(folder, operators);
  WINDROW_TRY(model);
  auto session = wr::Session::create(*model);
  WINDROW_TRY(session);

  const auto x = wr::read_npy(folder / "x.npy", wr::DataType::Float32);
  WINDROW_TRY(x);
  WINDROW_TRY(session->set_input(0, x->bytes.data(), x->bytes.size()));
  float y[3];
  WINDROW_TRY(session->set_output(0, y, sizeof y));
  WINDROW_TRY(session->execute());
  std::cout << "four times 1, 2, 3 is " << y[0] << ", " << y[1] << ", " << y[2] << '\n';
  return wr::write_npy(folder / "y.npy", wr::DataType::Float32, {3}, y);
}

}  // namespace

int main(int argc, char** argv) {
  const std::filesystem::path folder = argc > 1 ? argv[1] : "build/package";
  std::filesystem::create_directories(folder / "metadata");
  wr::Failure failure = save(folder);
  if (failure.ok()) failure = run(folder);
  if (!failure.ok()) std::cerr << failure.message() << '\n';
  return failure.ok() ? 0 : 1;
}
