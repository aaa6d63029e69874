/// \file
/// `windrow inspect`.
#include <cmath>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "model.hpp"
#include "multiply_adds.hpp"
#include "report.hpp"
#include "sources.hpp"
#include "target_costs.hpp"

namespace windrow::program {
namespace {

using Json = nlohmann::ordered_json;

const char* format_name(Format format) {
  switch (format) {
    case Format::Tflite: return "tflite";
    case Format::Circle: return "circle";
    case Format::Armnn: return "armnn";
    default: return "nnpackage";
  }
}

/// Null if the node has none.
const Report::Tensor* result_of(const Report& report, const Report::Node& node) {
  if (node.outputs.empty()) return nullptr;
  return &report.tensors[static_cast<std::size_t>(node.outputs.front())];
}

std::string text_of(const Report::Tensor* result) {
  if (result == nullptr) return "";
  return result->info.type == DataType::Resource ? "handle" : type_and_shape(result->info);
}

/// What `--target` adds.
struct OnTarget : targets::Costs {
  std::int64_t multiply_adds = 0;  ///< Of a loop's body, for one pass.
};

Result<OnTarget, Failure> plan_for_target(const Report& report, std::span<const Byte> file,
                                          const Options& options) {
  if (file.empty())
    return about_model(options,
                       {Error::Unsupported, "--target needs a model's file, not a package"});
  if (report.model.needs_input_values())
    return about_model(options, {Error::NotConstant,
                                 "shapes depend on the inputs, so it cannot be a StaticModel"});
  using enum targets::Core;
  const targets::Core core = options.target == "cortex-m0"   ? CortexM0
                             : options.target == "cortex-m4" ? CortexM4
                                                             : CortexM55;
  OnTarget costs{costs_on(core, file, options.signature, memory_cap(options))};
  if (!costs.refusal.empty()) return about_model(options, {Error::Unsupported, costs.refusal});

  const detail::Graph& graph = report.model.internals().graph;
  double total = 0;
  for (std::size_t position = 0; position < report.nodes.size(); ++position)
    if (report.nodes[position].fate == Report::Fate::Step)
      total += multiply_adds(graph, graph.nodes[graph.order[static_cast<Index>(position)]],
                             [&](std::int32_t tensor) {
                               return report.tensors[static_cast<std::size_t>(tensor)].info.shape;
                             });
  costs.multiply_adds = std::llround(detail::min_of(total, 1e18));
  return costs;
}

void print_text(const OnTarget& costs, const Options& options) {
  std::cout << "\nAs a StaticModel on " << options.target << ", with io_in_arena:\nRAM            "
            << costs.ram_bytes << " bytes";
  if (costs.streamed_ram_bytes.value_or(costs.ram_bytes) < costs.ram_bytes)
    std::cout << " (" << *costs.streamed_ram_bytes << " with stream_input)";
  std::cout << "\nweights        " << costs.weights_bytes << " bytes";
  if (costs.unpacked_weights_bytes < costs.weights_bytes)
    std::cout << " (" << costs.unpacked_weights_bytes << " without repack_weights)";
  std::cout << "\nmultiply-adds  " << costs.multiply_adds << '\n';
}

void print_text(const Report& report, std::span<const Byte> file, const Options& options,
                const OnTarget* on_target) {
  const char* const back_end = options.table->name();
  const Model& model = report.model;
  std::cout << format_name(model.format()) << " model";
  std::cout << (on_target != nullptr ? "" : std::string{", planned for "} + back_end + " kernels")
            << '\n';
  if (const Index count = SignatureList{file}.size(); count > 0) {
    std::cout << "signatures: " << detail::list_signatures(file);
    if (const std::string_view shown = signature_in_use(file, options); count > 1 && !shown.empty())
      std::cout << "; this is " << detail::in_quotes(shown);
    std::cout << '\n';
  }
  for (Index port = 0; port < model.input_count(); ++port)
    std::cout << describe("input", *model.input(port)) << '\n';
  for (Index port = 0; port < model.output_count(); ++port)
    std::cout << describe("output", *model.output(port)) << '\n';

  std::cout << "\n node  operator            result                    became\n";
  for (const Report::Node& node : report.nodes)
    std::cout << std::right << std::setw(5) << node.number << "  " << std::left << std::setw(19)
              << node.op << ' ' << std::setw(25) << text_of(result_of(report, node)) << ' '
              << describe_fate(report, node)
              << (node.subgraph.empty() ? "" : ", in " + detail::in_quotes(node.subgraph)) << '\n';

  if (on_target != nullptr) return print_text(*on_target, options);
  if (model.needs_input_values()) {
    std::cout << "\nShapes depend on the inputs, so the model is planned when it runs.\n";
    return;
  }
  std::cout << "\nsteps    " << report.steps.size() << "\narena    " << model.arena_bytes()
            << " bytes (activations and scratch)\nstorage  " << model.storage_bytes()
            << " bytes (graph, plan and packed weights)\n";
  if (model.state_bytes() > 0)
    std::cout << "state    " << model.state_bytes() << " bytes (kept between runs)\n";
}

Json to_json(std::string_view name, const TensorInfo& info) {
  Json json{{"name", name},
            {"type", windrow::name_of(info.type)},
            {"shape", std::vector<Index>(info.shape.begin(), info.shape.end())}};
  if (info.quantization.is_quantized()) {
    json["scale"] = info.quantization.scale;
    json["zero_point"] = info.quantization.zero_point;
  }
  return json;
}

Json to_json(const PortInfo& port) {
  Json json = to_json(port.name.view(), port.info);
  if (!port.signature_name.empty()) json["signature_name"] = port.signature_name.view();
  return json;
}

Json to_json(const Report& report, const Report::Node& node) {
  const Report::Tensor* const result = result_of(report, node);
  Json json{{"node", node.number},
            {"operator", node.op},
            {"result", result != nullptr ? to_json(result->name, result->info) : Json()},
            {"became", name_of(node.fate)}};
  if (node.fate == Report::Fate::Step) {
    json["step"] = node.step;
    json["fused"] = report.steps[static_cast<std::size_t>(node.step)].fused > 1;
  }
  return json;
}

Json to_json(const SignatureList& signatures) {
  Json names = Json::array();
  for (Index index = 0; index < signatures.size(); ++index)
    names.push_back(signatures[index].name.view().substr(0, 1024));
  return names;
}

/// The host's sizes give way.
void add_to(Json& json, const OnTarget& costs, const Options& options) {
  json.erase("storage_bytes");
  json["arena_bytes"] = costs.arena_bytes;
  json["state_bytes"] = costs.state_bytes;
  json["target"] = options.target;
  json["ram_bytes"] = costs.ram_bytes;
  if (costs.streamed_ram_bytes) json["streamed_ram_bytes"] = *costs.streamed_ram_bytes;
  json["weights_bytes"] = costs.weights_bytes;
  json["unpacked_weights_bytes"] = costs.unpacked_weights_bytes;
  json["multiply_adds"] = costs.multiply_adds;
}

void print_json(const Report& report, std::span<const Byte> file, const Options& options,
                const OnTarget* on_target) {
  const char* const back_end = options.table->name();
  const Model& model = report.model;
  Json inputs = Json::array();
  Json outputs = Json::array();
  Json operators = Json::array();
  for (Index port = 0; port < model.input_count(); ++port)
    inputs.push_back(to_json(*model.input(port)));
  for (Index port = 0; port < model.output_count(); ++port)
    outputs.push_back(to_json(*model.output(port)));
  for (const Report::Node& node : report.nodes) operators.push_back(to_json(report, node));
  Json json{{"format", format_name(model.format())},
            {"back_end", back_end},
            {"inputs", std::move(inputs)},
            {"outputs", std::move(outputs)},
            {"operators", std::move(operators)},
            {"needs_input_values", model.needs_input_values()},
            {"steps", report.steps.size()},
            {"arena_bytes", model.arena_bytes()},
            {"storage_bytes", model.storage_bytes()},
            {"state_bytes", model.state_bytes()},
            {"signatures", to_json(SignatureList{file})}};
  if (on_target != nullptr) add_to(json, *on_target, options);
  // In ASCII, so that no name can steer a terminal.
  std::cout << json.dump(2, ' ', true, Json::error_handler_t::replace) << '\n';
}

}  // namespace

Failure inspect(const Options& options) {
  std::vector<Byte> bytes;
  const auto model = open_model(options, bytes);
  WINDROW_TRY(model);
  const Report report{*model};

  if (!options.memory_map.empty()) {
    if (model->needs_input_values())
      return about_model(
          options, {Error::NotConstant, "shapes depend on the inputs, so there is no memory map"});
    WINDROW_TRY(Sources{options}.protect(detail::path_of(options.memory_map)));
    std::ostringstream svg;
    draw_memory_map(report, svg);
    WINDROW_TRY(write_file(detail::path_of(options.memory_map), svg.str()));
  }
  const auto costs = options.target.empty() ? OnTarget{} : plan_for_target(report, bytes, options);
  WINDROW_TRY(costs);
  const OnTarget* const on_target = options.target.empty() ? nullptr : &*costs;
  if (options.dot)
    draw_graph(report, std::cout);
  else if (options.json)
    print_json(report, bytes, options, on_target);
  else
    print_text(report, bytes, options, on_target);
  return {};
}

}  // namespace windrow::program
