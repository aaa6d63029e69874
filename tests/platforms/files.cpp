/// \file
/// `host.hpp` builds, and writing is all or nothing, in the folder that is named.
#include <iostream>
#include <windrow/host.hpp>

int main(int count, char** arguments) {
  using namespace windrow;
  namespace fs = std::filesystem;
  if (count != 2) return 2;
  const fs::path folder = arguments[1];
  fs::remove_all(folder);
  fs::create_directories(folder);

  int failures = 0;
  const auto expect = [&](bool holds, const char* what) {
    if (!holds) ++failures, std::cout << "not so: " << what << '\n';
  };
  const auto holds = [](const fs::path& path, const std::vector<Byte>& bytes) {
    const auto read = read_file(path);
    return read && *read == bytes;
  };

  const fs::path file = folder / u8"größe 模型.bin";
  const fs::path draft = folder / ".windrow-0.tmp";
  const std::vector<Byte> first{'\n', 0x1A, '\r', '\n', 0};  // Text mode would change these.
  const std::vector<Byte> second{1, 2, 3};
  expect(write_file(file, first).ok() && fs::file_size(file) == first.size(), "a file is created");
  expect(holds(file, first), "it is read back");
  expect(write_file(file, second).ok() && holds(file, second), "it is replaced");

  const FileContent doomed[]{{file, first}, {folder / "absent" / "other.bin", first}};
  expect(!write_files(doomed).ok() && holds(file, second), "a failure leaves the old content");
  expect(std::distance(fs::directory_iterator{folder}, {}) == 1, "and no draft");

  expect(write_file(folder / "rival", second).ok(), "a second file is created");
  fs::rename(folder / "rival", draft);
  expect(write_file(file, first).ok() && holds(draft, second), "another writer's draft is kept");
  return failures;
}
