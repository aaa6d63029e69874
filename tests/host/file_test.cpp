#include <doctest/doctest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>
#include <windrow/host/file.hpp>

#include "support/shell.hpp"

namespace {

using namespace windrow;
namespace fs = std::filesystem;
using Names = std::set<std::string>;
using test::bytes_of;
using test::contains;
using test::Scratch;

/// While it lasts, no file grows past `bytes`, as if the disk were full.
class SmallDisk {
 public:
  explicit SmallDisk(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~SmallDisk() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

TEST_CASE("a file is read whole, up to exactly the limit") {
  const Scratch scratch;
  for (const std::size_t size : {0U, 1U, 4096U, 100'001U}) {
    std::string content;
    for (std::size_t i = 0; i < size; ++i) content += static_cast<char>(i % 251);
    scratch.write("file", content);
    CHECK(*read_file(scratch / "file", size) == bytes_of(content));
    if (size > 0) CHECK(read_file(scratch / "file", size - 1).status().error() == Error::TooLarge);
  }
}

TEST_CASE("a file that cannot be read is named, with the cause") {
  const Scratch scratch;
  CHECK(contains(read_file(scratch / "a\x1b[2J").status().message(),
                 "a\\x1b[2J: cannot read: No such"));
  CHECK(contains(read_file(scratch.path()).status().message(), "directory"));
}

TEST_CASE("a pipe is read and written, and stays a pipe") {
  const Scratch scratch;
  REQUIRE(mkfifo((scratch / "pipe").c_str(), 0600) == 0);
  const std::string content(100'000, 'x');
  std::thread writer{[&] { CHECK(write_file(scratch / "pipe", content).ok()); }};
  CHECK(*read_file(scratch / "pipe") == bytes_of(content));
  writer.join();
  CHECK(fs::is_fifo(scratch / "pipe"));
}

TEST_CASE("replacing a file keeps its permissions and the links to it, and never shows a part") {
  const Scratch scratch;
  scratch.write("file", "old");
  fs::permissions(scratch / "file", fs::perms::owner_all);
  fs::create_symlink("file", scratch / "link");
  std::ifstream early_reader{scratch / "file"};
  REQUIRE(write_file(scratch / "link", "new").ok());
  CHECK(scratch.read("file") == "new");
  CHECK(early_reader.get() == 'o');
  CHECK(fs::is_symlink(scratch / "link"));
  CHECK(fs::status(scratch / "file").permissions() == fs::perms::owner_all);
  CHECK(scratch.names() == Names{"file", "link"});
}

TEST_CASE("several files are all written, or none") {
  const Scratch scratch;
  scratch.write("a", "old");
  std::vector<FileContent> files{{scratch / "a", bytes_of("new")},
                                 {scratch / "b", {}},
                                 {scratch / "c", std::vector<Byte>(20'000)}};
  const auto refused = [&](const Failure& failure, const std::string& cause) {
    CHECK_MESSAGE(contains(failure.message(), cause), failure.message());
    CHECK(scratch.names() == Names{"a"});
    CHECK(scratch.read("a") == "old");
  };
  SUBCASE("all") {
    REQUIRE(write_files(files).ok());
    CHECK(scratch.names() == Names{"a", "b", "c"});
    CHECK(scratch.read("a") == "new");
    CHECK(scratch.read("c").size() == 20'000);
  }
  SUBCASE("the disk fills") {
    const auto write = [&] {
      const SmallDisk disk{10'000};
      return write_files(files);
    };
    refused(write(), "c: cannot write");
  }
  SUBCASE("a folder is missing") {
    files[2].path = scratch / "missing/c";
    refused(write_files(files), "missing/c: cannot write");
  }
  SUBCASE("a folder is in the way") {
    files[2].path = scratch.path();
    refused(write_files(files), "directory");
  }
  SUBCASE("a file is named twice") {
    files[2].path = scratch / "./a";
    refused(write_files(files), "two outputs");
  }
  SUBCASE("the last rename fails") {
    const auto write = [&] {
      detail::FileTransaction transaction;
      for (const FileContent& file : files) REQUIRE(transaction.stage(file.path, file.bytes).ok());
      fs::create_directory(scratch / "c");
      return transaction.commit();
    };
    const Failure failure = write();
    fs::remove(scratch / "c");
    refused(failure, "c: cannot replace");
  }
}

}  // namespace
