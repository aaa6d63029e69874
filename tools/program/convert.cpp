/// \file
/// `windrow convert`.
#include <windrow/host/save_armnn.hpp>

#include "model.hpp"
#include "sources.hpp"

namespace windrow::program {

Failure convert(const Options& options) {
  std::vector<Byte> bytes;
  const auto model = open_model(options, bytes);
  WINDROW_TRY(model);
  WINDROW_TRY(Sources{options}.protect(options.converted));
  const auto file = encode_armnn(*model);
  WINDROW_TRY(about_model(options, file.status()));
  return write_file(options.converted, *file);
}

}  // namespace windrow::program
