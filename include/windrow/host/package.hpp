/// \file
/// Opens an nnpackage: a folder of models, and a `metadata/MANIFEST` that wires them into one.
#pragma once

#include <map>
#include <windrow/exec/chain.hpp>
#include <windrow/host/manifest.hpp>
#include <windrow/host/owned_model.hpp>

namespace windrow {
namespace detail {

/// A `Chain` that owns what it views. Copies share it.
struct Package {
  std::shared_ptr<std::vector<std::vector<Byte>>> files =
      std::make_shared<std::vector<std::vector<Byte>>>();
  std::vector<std::span<const Byte>> models;
  std::vector<Edge> edges;
  std::vector<ChainPort> inputs;
  std::vector<ChainPort> outputs;

  void write_to(GraphWriter& writer) const noexcept {
    Chain{models, edges, inputs, outputs}.write_to(writer);
  }
};

/// A plain file under `root`. Neither `..` nor a link may lead out of it.
inline Result<std::vector<Byte>, Failure> read_member(const fs::path& root, const std::string& name,
                                                      std::size_t cap) {
  const std::string place = "the path " + in_quotes(name);
  const fs::path relative = path_of(name).lexically_normal();
  const auto leaves = [](const fs::path& path) { return path.empty() || *path.begin() == ".."; };
  const Failure outside{Error::OutOfRange, place + " leaves the package"};
  if (name.empty() || name.find('\0') != std::string::npos)
    return in_file(root, {Error::Damaged, place + " names no file"});
  if (relative.has_root_path() || name.find(":/") == 1 || leaves(relative))
    return in_file(root, outside);

  std::error_code error;
  const fs::path path = root / relative;
  const fs::path real = fs::canonical(path, error);
  if (error) return system_failure(path, "read", error);
  if (leaves(real.lexically_relative(fs::canonical(root, error)))) return in_file(root, outside);
  if (!fs::is_regular_file(real, error))
    return in_file(path, {Error::Damaged, "is not a plain file"});
  return windrow::read_file(path, cap);
}

inline constexpr char manifest_path[] = "metadata/MANIFEST";

inline Result<Manifest, Failure> read_manifest(const fs::path& root, std::size_t cap) {
  const auto text = read_member(root, manifest_path, cap);
  WINDROW_TRY(text);
  auto manifest = parse_manifest(as_text(*text));
  if (!manifest) return in_file(root / manifest_path, manifest.status());
  return manifest;
}

/// A chain's refusal has only indices. This finds the file or the MANIFEST's entry that is at
/// fault.
inline Failure find_culprit(const fs::path& root, const Manifest& manifest, const Package& package,
                            const OperatorSet& operators, const OpenOptions& options) {
  std::vector<std::pair<Index, Index>> port_counts;
  for (const std::span<const Byte> bytes : package.models) {
    const auto model = OwnedModel::load(bytes, operators, options);
    if (!model) return in_file(root / path_of(manifest.models[port_counts.size()]), model.status());
    port_counts.emplace_back(model->input_count(), model->output_count());
  }

  Failure failure;
  std::map<std::pair<Index, Index>, int> feeds;
  const auto check = [&](const Manifest::Port& port, bool is_input) {
    const auto [inputs, outputs] = port_counts[static_cast<std::size_t>(port.model)];
    const Index count = is_input ? inputs : outputs;
    if (failure.ok() && port.position >= count)
      failure = {Error::OutOfRange, port.place + ": the index is out of range: that model's " +
                                        (is_input ? "input" : "output") + " count is " +
                                        std::to_string(count)};
    if (failure.ok() && is_input && ++feeds[{port.model, port.position}] > 1)
      failure = {Error::WrittenTwice, port.place + ": that input is fed twice"};
  };
  for (const Manifest::Port& port : manifest.inputs) check(port, true);
  for (const Manifest::Port& port : manifest.outputs) check(port, false);
  for (const Manifest::Edge& edge : manifest.edges) {
    check(edge.from, false);
    check(edge.to, true);
  }
  for (Index model = 0; model < std::ssize(port_counts) && !manifest.inputs.empty(); ++model)
    for (Index port = 0; port < port_counts[static_cast<std::size_t>(model)].first; ++port)
      if (failure.ok() && !feeds.contains({model, port}))
        failure = {Error::NeverWritten, "nothing feeds the input \"" + std::to_string(model) +
                                            ":0:" + std::to_string(port) + '"'};
  return in_file(root / manifest_path, failure);
}

}  // namespace detail

/// Loads the models of an nnpackage as one `Chain`. `options.max_bytes` caps its files together.
inline Result<OwnedModel, Failure> open_package(const std::filesystem::path& folder,
                                                const OperatorSet& operators,
                                                const OpenOptions& options = {}) {
  using namespace detail;
  WINDROW_TRY(in_file(folder, explain_folder(folder)));
  const auto manifest = read_manifest(folder, options.max_bytes);
  WINDROW_TRY(manifest);

  Package package;
  std::size_t total = 0;
  for (const std::string& name : manifest->models) {
    auto file = read_member(folder, name, options.max_bytes);
    WINDROW_TRY(file);
    if ((total += file->size()) > options.max_bytes)
      return in_file(folder, over_cap("the package", total, options.max_bytes));
    package.models.emplace_back(package.files->emplace_back(std::move(*file)));
  }
  const auto chain_port = [](const Manifest::Port& port) {
    return ChainPort{port.model, port.position};
  };
  for (const auto& edge : manifest->edges)
    package.edges.push_back({chain_port(edge.from), chain_port(edge.to)});
  for (const auto& port : manifest->inputs) package.inputs.push_back(chain_port(port));
  for (const auto& port : manifest->outputs) package.outputs.push_back(chain_port(port));

  auto model = OwnedModel::load(package, operators, options);
  if (model) return model;
  WINDROW_TRY(find_culprit(folder, *manifest, package, operators, options));
  return in_file(folder, model.status());
}

}  // namespace windrow
