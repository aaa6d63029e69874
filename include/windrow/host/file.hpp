/// \file
/// Whole files. Writing is all or nothing: a full disk or an unwritable folder leaves what was
/// there before, also across several files.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <system_error>
#include <vector>
#include <windrow/core/arithmetic.hpp>
#include <windrow/host/failure.hpp>
#include <windrow/host/open_file.hpp>
#include <windrow/host/text.hpp>

namespace windrow {

/// One file for `write_files`.
struct FileContent {
  std::filesystem::path path;
  std::vector<Byte> bytes;
};

namespace detail {

namespace fs = std::filesystem;

/// The path that UTF-8 text names. On Windows, `fs::path` may read plain text in a code page.
inline fs::path path_of(std::string_view name) { return std::u8string{name.begin(), name.end()}; }

inline Failure in_file(const std::string& name, const Failure& failure) {
  return failure.in(printable(name));
}

inline Failure in_file(const fs::path& path, const Failure& failure) {
  return in_file(path.string(), failure);
}

inline Failure system_failure(const fs::path& path, const char* action, std::error_code error) {
  return in_file(path, {Error::System, std::string{"cannot "} + action + ": " + error.message()});
}

inline std::error_code last_error() noexcept { return {errno, std::generic_category()}; }

/// Files written beside their targets, and then renamed over them. Whatever has not been
/// committed when it is destroyed is undone.
class FileTransaction {
 public:
  FileTransaction() = default;
  FileTransaction(const FileTransaction&) = delete;
  FileTransaction& operator=(const FileTransaction&) = delete;

  ~FileTransaction() {
    std::error_code ignored;
    for (const Entry& entry : entries_) {
      if (entry.renamed && !committed_) {
        if (!entry.existed) fs::remove(entry.target, ignored);
        if (!entry.backup.empty()) fs::rename(entry.backup, entry.target, ignored);
      }
      if (!entry.renamed) fs::remove(entry.draft, ignored);
      fs::remove(entry.backup, ignored);
    }
  }

  /// `bytes` must last until `commit`.
  Failure stage(const fs::path& path, std::span<const Byte> bytes) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (fs::is_directory(old))
      return system_failure(path, "write", make_error_code(std::errc::is_a_directory));
    if (fs::is_other(old)) {  // A rename would put a plain file in the place of the device or pipe.
      streams_.push_back({path, bytes});
      return {};
    }
    const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) return system_failure(path, "write", error);
    for (const Entry& entry : entries_)
      if (entry.target == target)
        return in_file(path, {Error::Repeated, "is named for two outputs"});

    fs::path draft;
    OpenFile file = create_beside(target, draft);
    if (!file) return system_failure(path, "write", last_error());
    entries_.push_back({.target = target, .draft = draft, .existed = fs::exists(old)});
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    if (!put(file.get(), bytes) || !reach_disk(file.get()) || std::fclose(file.release()) != 0)
      return system_failure(path, "write", last_error());
    return {};
  }

  /// The file goes once all others are in place, unless it has been staged to be written.
  void stage_removal(const fs::path& path) {
    std::error_code ignored;
    const fs::path target = fs::canonical(path, ignored);
    for (const Entry& entry : entries_)
      if (entry.target == target) return;
    removals_.push_back(path);
  }

  Failure commit() {
    for (const Stream& stream : streams_) {
      const OpenFile file = open_to_write(stream.path);
      if (!file || !put(file.get(), stream.bytes))
        return system_failure(stream.path, "write", last_error());
    }
    for (Entry& entry : entries_) {
      std::error_code error;
      const bool may_yet_fail = &entry != &entries_.back() || !removals_.empty();
      if (entry.existed && may_yet_fail) {
        const fs::path backup = fs::path{entry.draft} += ".old";
        fs::create_hard_link(entry.target, backup, error);
        if (!error) entry.backup = backup;
      }
      fs::rename(entry.draft, entry.target, error);
      if (error) return system_failure(entry.target, "replace", error);
      entry.renamed = true;
    }
    for (const fs::path& path : removals_)
      if (std::error_code error; !fs::remove(path, error) && error)
        return system_failure(path, "remove", error);
    committed_ = true;
    return {};
  }

 private:
  struct Entry {
    fs::path target;
    fs::path draft;
    fs::path backup{};
    bool existed = false;
    bool renamed = false;
  };
  struct Stream {
    fs::path path;
    std::span<const Byte> bytes;
  };

  static OpenFile create_beside(const fs::path& target, fs::path& draft) {
    for (int attempt = 0;; ++attempt) {
      draft = target.parent_path() / (".windrow-" + std::to_string(attempt) + ".tmp");
      OpenFile file = create_new(draft);
      if (file || errno != EEXIST) return file;
    }
  }

  static bool put(std::FILE* file, std::span<const Byte> bytes) {
    return (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file) == 1) &&
           std::fflush(file) == 0;
  }

  std::vector<Entry> entries_;
  std::vector<Stream> streams_;
  std::vector<fs::path> removals_;
  bool committed_ = false;
};

}  // namespace detail

/// The bytes of a file or pipe. One of more than `max_bytes` is refused without being read whole.
inline Result<std::vector<Byte>, Failure> read_file(const std::filesystem::path& path,
                                                    std::size_t max_bytes = detail::max_bytes) {
  const detail::OpenFile file = detail::open_to_read(path);
  if (!file) return detail::system_failure(path, "read", detail::last_error());

  const auto limit = detail::min_of<std::size_t>(max_bytes, detail::max_bytes);
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  std::vector<Byte> bytes;
  // Asking for one byte more than the file holds shows that it has ended.
  for (std::uintmax_t guess = no_size ? 0 : size; guess <= limit;) {
    const std::size_t held = bytes.size();
    const std::size_t wanted = static_cast<std::size_t>(guess) + 1 - held;
    bytes.resize(held + wanted);
    const std::size_t got = std::fread(bytes.data() + held, 1, wanted, file.get());
    if (std::ferror(file.get()) != 0)
      return detail::system_failure(path, "read", detail::last_error());
    bytes.resize(held + got);
    if (got < wanted) return bytes;
    if (guess == limit) break;
    guess = detail::min_of<std::uintmax_t>(2 * guess + 4096, limit);
  }
  return detail::in_file(
      path, {Error::TooLarge, "is over the memory cap of " + std::to_string(limit) + " bytes"});
}

/// Creates or replaces a file in one step: a reader sees the old content or the new. A symbolic
/// link is followed, permissions are kept, and a device or pipe is simply written to.
inline Failure write_file(const std::filesystem::path& path, std::span<const Byte> bytes) {
  detail::FileTransaction transaction;
  WINDROW_TRY(transaction.stage(path, bytes));
  return transaction.commit();
}

/// `write_file` for text.
inline Failure write_file(const std::filesystem::path& path, std::string_view text) {
  return write_file(path, detail::text_bytes(text));
}

/// `write_file` for several files: all of them, or none.
inline Failure write_files(std::span<const FileContent> files) {
  detail::FileTransaction transaction;
  for (const FileContent& file : files) WINDROW_TRY(transaction.stage(file.path, file.bytes));
  return transaction.commit();
}

}  // namespace windrow
