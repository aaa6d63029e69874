/// \file
/// The few calls on an open file that differ between Windows and POSIX.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#elif __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace windrow::detail {

struct CloseFile {
  void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

// Each sets `errno` if it fails. `create_new` refuses a file that exists.

#ifdef _WIN32

inline OpenFile open_to_read(const std::filesystem::path& path) {
  return OpenFile{_wfopen(path.c_str(), L"rb")};
}

inline OpenFile open_to_write(const std::filesystem::path& path) {
  return OpenFile{_wfopen(path.c_str(), L"wb")};
}

inline OpenFile create_new(const std::filesystem::path& path) {
  // The C library that MinGW uses does not know the mode "x".
  const int file =
      _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  return OpenFile{file < 0 ? nullptr : _fdopen(file, "wb")};
}

inline bool reach_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

#else

inline OpenFile open_to_read(const std::filesystem::path& path) {
  return OpenFile{std::fopen(path.c_str(), "rb")};
}

inline OpenFile open_to_write(const std::filesystem::path& path) {
  return OpenFile{std::fopen(path.c_str(), "wb")};
}

inline OpenFile create_new(const std::filesystem::path& path) {
  return OpenFile{std::fopen(path.c_str(), "wbx")};
}

inline bool reach_disk([[maybe_unused]] std::FILE* file) {
#if __has_include(<unistd.h>)
  return fsync(fileno(file)) == 0 || errno == EINVAL;  // Some file systems cannot.
#else
  return true;
#endif
}

#endif

}  // namespace windrow::detail
