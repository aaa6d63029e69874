/// \file
/// Archives, through libzip.
#include <zip.h>

#include <memory>
#include <windrow/host/owned_model.hpp>

#include "codecs.hpp"

namespace windrow::program {
namespace {

using Archive = std::shared_ptr<zip_t>;

Failure bad_archive(const char* cause) {
  return {Error::Damaged, std::string{"cannot read the archive: "} + cause};
}

Result<Archive, Failure> open_archive(std::span<const Byte> file) {
  zip_error_t error{};
  zip_source_t* source = zip_source_buffer_create(file.data(), file.size(), 0, &error);
  if (zip_t* archive = zip_open_from_source(source, ZIP_RDONLY, &error))
    return Archive{archive, zip_discard};
  Failure failure = bad_archive(zip_error_strerror(&error));
  zip_source_free(source);
  zip_error_fini(&error);
  return failure;
}

}  // namespace

Result<std::vector<std::string>, Failure> zip_names(std::span<const Byte> file) {
  const auto archive = open_archive(file);
  WINDROW_TRY(archive);
  std::vector<std::string> names;
  while (const char* name = zip_get_name(archive->get(), names.size(), 0)) names.emplace_back(name);
  return names;
}

Result<std::vector<Byte>, Failure> unzip(std::span<const Byte> file, const std::string& name,
                                         std::size_t cap) {
  const auto archive = open_archive(file);
  WINDROW_TRY(archive);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member{
      zip_fopen(archive->get(), name.c_str(), 0), zip_fclose};
  zip_stat_t facts{};
  if (!member || zip_stat(archive->get(), name.c_str(), 0, &facts) != 0)
    return bad_archive(zip_strerror(archive->get()));
  if (facts.size > cap) return detail::over_cap("the array", facts.size, cap);

  std::vector<Byte> bytes(facts.size);
  Byte beyond = 0;  // Only a read that meets the end checks the checksum.
  if (zip_fread(member.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(member.get(), &beyond, 1) != 0)
    return bad_archive(zip_file_strerror(member.get()));
  return bytes;
}

}  // namespace windrow::program
