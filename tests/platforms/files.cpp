/// \file
/// `host.hpp` builds for Windows, and its calls there do what those for POSIX do.
#include <doctest/doctest.h>

#include <windrow/host.hpp>

namespace {

TEST_CASE("files are written whole or not at all") {
  using namespace windrow;
  namespace fs = std::filesystem;
  const fs::path folder = fs::temp_directory_path() / "windrow-files";
  fs::remove_all(folder);
  fs::create_directories(folder);

  const auto holds = [](const fs::path& path, const std::vector<Byte>& bytes) {
    const auto read = read_file(path);
    return read && *read == bytes;
  };

  const fs::path file = folder / u8"größe 模型.bin";
  const std::vector<Byte> first{'\n', 0x1A, '\r', '\n', 0};  // Text mode would change these.
  const std::vector<Byte> second{1, 2, 3};
  REQUIRE(write_file(file, first).ok());
  CHECK(fs::file_size(file) == first.size());
  CHECK(holds(file, first));
  CHECK(write_file(file, second).ok());
  CHECK(holds(file, second));

  // As a package's MANIFEST names it.
  const auto member = windrow::detail::read_member(folder, "größe 模型.bin", second.size());
  CHECK((member && *member == second));

  // A failure leaves the old content, and no draft.
  const FileContent doomed[]{{file, first}, {folder / "absent" / "other.bin", first}};
  CHECK(!write_files(doomed).ok());
  CHECK(holds(file, second));
  CHECK(std::distance(fs::directory_iterator{folder}, {}) == 1);

  const fs::path rivals_draft = folder / ".windrow-0.tmp";
  REQUIRE(write_file(folder / "rival", second).ok());
  fs::rename(folder / "rival", rivals_draft);
  CHECK(write_file(file, first).ok());
  CHECK(holds(rivals_draft, second));
}

}  // namespace
