/// \file
/// The files that a command reads, which it must not write.
#pragma once

#include <filesystem>

#include "commands.hpp"

namespace windrow::program {

class Sources {
 public:
  /// The model, or the members of its package, and `inputs`.
  explicit Sources(const Options& options, const std::vector<std::string>& inputs = {});

  /// Refuses a path that leads to one of them, by any spelling or link.
  Failure protect(const std::filesystem::path& output) const;

 private:
  std::vector<std::pair<std::filesystem::path, const char*>> files_;
};

}  // namespace windrow::program
