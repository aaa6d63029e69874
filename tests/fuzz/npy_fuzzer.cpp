// Decodes any bytes as a .npy file of each element type. What is accepted must survive being saved.
#include <windrow/host/npy.hpp>

#include "require.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace windrow;
  using enum DataType;
  using test::require;
  for (const DataType type : {Float32, Float16, Int8, UInt8, Int16, Int32, Int64, Bool}) {
    const auto array = decode_npy({data, size}, type);
    if (!array) {
      require(!array.status().message().empty(), "a refusal has a message");
      continue;
    }
    require(std::ssize(array->bytes) == array->shape.size() * size_of(type),
            "an array has as many elements as its shape");
    const auto again = decode_npy(encode_npy(type, array->shape, array->bytes.data()), type);
    require(again.ok() && again->shape == array->shape && again->bytes == array->bytes,
            "a saved array reads back the same");
  }
  return 0;
}
