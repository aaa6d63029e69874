#include "sources.hpp"

#include <windrow/host/package.hpp>

#include "model.hpp"

namespace windrow::program {

Sources::Sources(const Options& options, const std::vector<std::string>& inputs) {
  const std::filesystem::path model = detail::path_of(options.model);
  files_.emplace_back(model, "the model");
  if (const auto manifest = detail::read_manifest(model, memory_cap(options))) {
    files_.emplace_back(model / detail::manifest_path, "part of the model");
    for (const std::string& member : manifest->models)
      files_.emplace_back(model / detail::path_of(member), "part of the model");
  }
  for (const std::string& input : inputs) files_.emplace_back(detail::path_of(input), "an input");
  files_.emplace_back(detail::path_of(options.labels), "the labels");
  files_.emplace_back(detail::path_of(options.front_end), "the front end");
}

Failure Sources::protect(const std::filesystem::path& output) const {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(output, absent)) return {};
  for (const auto& [path, role] : files_)
    if (std::filesystem::equivalent(path, output, absent))
      return detail::in_file(output, {Error::Overlap, std::string{"is "} + role +
                                                          ", and would be lost; write elsewhere"});
  return {};
}

}  // namespace windrow::program
