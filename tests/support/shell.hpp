/// \file
/// Scratch folders and other programs, for tests that need the operating system.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace windrow::test {

inline std::string slurp(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream{path, std::ios::binary}.rdbuf();
  return text.str();
}

inline std::vector<unsigned char> bytes_of(const std::string& text) {
  return {text.begin(), text.end()};
}

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// How a command ended, and what it printed.
struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// A new folder that goes, with all that is in it, when the test ends.
class Scratch {
 public:
  Scratch() {
    std::string name = (std::filesystem::temp_directory_path() / "windrow-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot create " + name};
    root_ = name;
    std::filesystem::create_directory(path());
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(root_); }

  [[nodiscard]] std::filesystem::path path() const { return root_ / "files"; }
  std::filesystem::path operator/(const std::string& name) const { return path() / name; }

  void write(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories((path() / name).parent_path());
    std::ofstream{path() / name, std::ios::binary} << content;
  }

  [[nodiscard]] std::string read(const std::string& name) const { return slurp(path() / name); }

  /// Every file and folder inside, hidden ones included.
  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator{path()})
      found.insert(entry.path().lexically_relative(path()).string());
    return found;
  }

  /// Runs a shell command in the folder.
  [[nodiscard]] Outcome run(const std::string& command) const {
    const std::string line = "cd '" + path().string() + "' && (" + command + ") >../out 2>../err";
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, slurp(root_ / "out"),
            slurp(root_ / "err")};
  }

 private:
  std::filesystem::path root_;
};

}  // namespace windrow::test
