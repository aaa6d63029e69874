/// \file
/// WASI's C++ library has no file streams. This is as much of them as the tests use.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <sstream>

template <>
class std::basic_ifstream<char> : public std::stringstream {
 public:
  explicit basic_ifstream(const char* path) {
    std::FILE* const file = std::fopen(path, "r");
    if (file == nullptr) std::abort();
    for (int each = 0; (each = std::fgetc(file)) != EOF;) put(static_cast<char>(each));
    std::fclose(file);
  }
};

/// For doctest's `--out`, which is not given.
template <>
class std::basic_fstream<char> : public std::stringstream {
 public:
  void open(const char* /*path*/, openmode /*mode*/) { std::abort(); }
  [[nodiscard]] bool is_open() const { return false; }
  void close() {}
};
