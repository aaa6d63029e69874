// Parses any bytes as an nnpackage's MANIFEST. It opens none of the paths that it finds.
#include <windrow/host/manifest.hpp>

#include "require.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using windrow::test::require;
  const auto manifest =
      windrow::detail::parse_manifest({reinterpret_cast<const char*>(data), size});
  if (!manifest) {
    require(!manifest.status().message().empty(), "a refusal has a message");
    return 0;
  }
  require(!manifest->models.empty(), "a package has a model");
  const auto check = [&](const auto& port) {
    require(port.model >= 0 && port.model < std::ssize(manifest->models) && port.position >= 0,
            "a port belongs to one of the models");
  };
  for (const auto& port : manifest->inputs) check(port);
  for (const auto& port : manifest->outputs) check(port);
  for (const auto& edge : manifest->edges) check(edge.from), check(edge.to);
  return 0;
}
