/// \file
/// What an nnpackage's `metadata/MANIFEST` says: its models, and how they are wired. Keys and model
/// types may be in any letter case, and paths may use either slash.
#pragma once

#include <charconv>
#include <windrow/host/json.hpp>

namespace windrow::detail {

struct Manifest {
  /// "model:subgraph:position", where the subgraph is always 0.
  struct Port {
    Index model = 0;
    Index position = 0;
    std::string place;  ///< For messages: its key and its text.
  };
  struct Edge {
    Port from;
    Port to;
  };

  std::vector<std::string> models;  ///< Paths with forward slashes, not yet checked.
  std::vector<Edge> edges;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

/// Goes on after a refusal, with nothing to read; the first one sticks.
class ManifestReader {
 public:
  Result<Manifest, Failure> read(const Json& root) {
    read_models(root);
    manifest_.inputs = ports(member(root, "pkg-inputs"));
    manifest_.outputs = ports(member(root, "pkg-outputs"));
    for (const Json& edge : list(member(root, "model-connect"))) {
      const std::vector<Manifest::Port> from = ports(member(edge, "from"));
      const std::vector<Manifest::Port> targets = ports(member(edge, "to"));
      if (from.size() != 1 || targets.empty())
        fail(Error::Missing, R"(each entry of "model-connect" needs one "from" and a "to")");
      else
        for (const Manifest::Port& to : targets) manifest_.edges.push_back({from[0], to});
    }
    WINDROW_TRY(failure_);
    return std::move(manifest_);
  }

 private:
  void fail(Error error, const std::string& message) {
    if (failure_.ok()) failure_ = {error, message};
  }

  const Json* member(const Json& object, std::string_view key) {
    const Json* found = nullptr;
    for (const Json& item : object.items) {
      if (lower_case(item.key) != key) continue;
      if (found != nullptr) fail(Error::Repeated, in_quotes(key) + " appears more than once");
      found = &item;
    }
    return found;
  }

  /// A lone value counts as a list of one.
  static std::span<const Json> list(const Json* value) {
    if (value == nullptr || value->kind == Json::Kind::Null) return {};
    return value->kind == Json::Kind::List ? std::span{value->items} : std::span{value, 1};
  }

  std::vector<std::string> strings(const Json* value) {
    std::vector<std::string> texts;
    for (const Json& item : list(value)) {
      if (item.kind != Json::Kind::String)
        fail(Error::TypeMismatch, in_quotes(value->key) + " must hold strings");
      texts.push_back(item.text);
    }
    return texts;
  }

  void read_models(const Json& root) {
    manifest_.models = strings(member(root, "models"));
    if (manifest_.models.empty()) fail(Error::Missing, R"("models" is missing or empty)");
    for (std::string& path : manifest_.models) {
      for (std::string_view rest = path; !rest.empty() && failure_.ok();)
        if (!take_character(rest).valid)  // On Windows, no path could be made of it.
          fail(Error::Damaged, "the path " + in_quotes(path) + " is not UTF-8");
      for (char& letter : path)
        if (letter == '\\') letter = '/';
    }

    const std::vector<std::string> types = strings(member(root, "model-types"));
    if (!types.empty() && types.size() != manifest_.models.size())
      fail(Error::CountMismatch, R"("models" and "model-types" differ in length)");
    for (const std::string& type : types)
      if (const std::string name = lower_case(type);
          name != "tflite" && name != "circle" && name != "armnn")
        fail(Error::Unsupported,
             "the model type " + in_quotes(type) + " is not tflite, circle or armnn");
  }

  std::vector<Manifest::Port> ports(const Json* value) {
    std::vector<Manifest::Port> result;
    for (const std::string& text : strings(value))
      result.push_back(port(text, lower_case(value->key) + " " + in_quotes(text)));
    return result;
  }

  Manifest::Port port(std::string_view text, const std::string& place) {
    Index numbers[3]{-1, -1, -1};
    for (Index& number : numbers) {
      const std::size_t colon = &number == &numbers[2] ? text.size() : text.find(':');
      const std::string_view digits = trimmed(text.substr(0, colon));
      const char* const end = digits.data() + digits.size();
      if (std::from_chars(digits.data(), end, number).ptr != end || number < 0)
        fail(Error::Damaged, place + R"( is not of the form "model:subgraph:index")");
      text = colon < text.size() ? text.substr(colon + 1) : "";
    }
    const auto [model, subgraph, position] = numbers;
    if (model >= std::ssize(manifest_.models))
      fail(Error::OutOfRange, place + ": the model index is out of range");
    if (subgraph != 0) fail(Error::OutOfRange, place + ": only subgraph 0 can be connected");
    return {model, position, place};
  }

  Manifest manifest_;
  Failure failure_;
};

inline Result<Manifest, Failure> parse_manifest(std::string_view file) {
  if (file.size() > 1 << 20) return Failure{Error::TooLarge, "is longer than the limit of 1 MiB"};
  const auto json = parse_json(file);
  WINDROW_TRY(json);
  return ManifestReader{}.read(*json);
}

}  // namespace windrow::detail
