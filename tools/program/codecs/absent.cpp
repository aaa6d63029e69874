/// \file
/// What a program that was built with `-Dcodecs=disabled` says instead of decoding.
#include "codecs.hpp"

namespace windrow::program {
namespace {

Failure left_out() {
  return {Error::Unsupported,
          "this program was built without its codecs; give a .npy file, or build it with "
          "-Dcodecs=enabled"};
}

}  // namespace

// NOLINTBEGIN(*-named-parameter)
Result<Image, Failure> decode_png(std::span<const Byte>, std::size_t) { return left_out(); }
Result<Image, Failure> decode_jpeg(std::span<const Byte>, std::size_t) { return left_out(); }
Failure stretch(const Image&, Image&) { return left_out(); }
Result<Sound, Failure> decode_wav(std::span<const Byte>, std::size_t) { return left_out(); }
Result<std::vector<std::string>, Failure> zip_names(std::span<const Byte>) { return left_out(); }
Result<std::vector<Byte>, Failure> unzip(std::span<const Byte>, const std::string&, std::size_t) {
  return left_out();
}
Failure read_csv_rows(std::string_view, char, const RowReader&) { return left_out(); }
// NOLINTEND(*-named-parameter)

}  // namespace windrow::program
