/// \file
/// `GetModel`: a name for the bytes of a .tflite file, whose length it is not told.
#pragma once

#include <windrow/core/arithmetic.hpp>
#include <windrow/flatbuffers/reader.hpp>
#include <windrow/formats/tflite/schema.hpp>

#define TFLITE_SCHEMA_VERSION (3)

namespace windrow::detail::tflm {

/// Stands for a length that is not known.
inline constexpr std::size_t any_length = highest<std::size_t>;

/// Without a length, all that a file could span. Of what is no .tflite file it gives only the
/// start, so that nothing there is followed as an offset.
inline std::span<const Byte> file_at(const void* start, std::size_t length = any_length) noexcept {
  if (start == nullptr) return {};
  const std::size_t addresses_left = ~reinterpret_cast<std::uintptr_t>(start);
  length = min_of(length, min_of<std::size_t>(addresses_left, highest<std::int32_t>));
  const std::span file{static_cast<const Byte*>(start), length};
  return fb::Reader{file}.has_identifier("TFL3") ? file
                                                 : file.first(min_of<std::size_t>(length, 8));
}

/// The tensors that are the first subgraph's inputs, or its outputs.
class TensorIndices {
 public:
  TensorIndices(std::span<const Byte> file, int slot) noexcept {
    fb::Reader reader{file};
    const fb::Table first = reader.root().vector<fb::Table>(tflite::model::subgraphs)[0];
    bytes_ = first.vector<std::int32_t>(slot).bytes();
  }

  [[nodiscard]] std::uint32_t size() const noexcept {
    return static_cast<std::uint32_t>(bytes_.size() / sizeof(std::int32_t));
  }
  /// -1 past the end.
  [[nodiscard]] std::int32_t Get(std::size_t index) const noexcept {
    return index < size() ? load<std::int32_t>(bytes_.data() + index * sizeof(std::int32_t)) : -1;
  }
  std::int32_t operator[](std::size_t index) const noexcept { return Get(index); }

 private:
  std::span<const Byte> bytes_;
};

}  // namespace windrow::detail::tflm

namespace tflite {

/// There is no such object: its address is the file's.
struct Model {
  Model() = delete;
  Model(const Model&) = delete;

  /// 0 for what is no .tflite file.
  [[nodiscard]] std::uint32_t version() const noexcept {
    namespace detail = windrow::detail;
    windrow::fb::Reader reader{detail::tflm::file_at(this)};
    return reader.root().get<std::uint32_t>(detail::tflite::model::version);
  }
};

/// Checks nothing: `AllocateTensors` does. Opaque, since the compiler would otherwise warn of reads
/// past an array's end that only a damaged file could ask for.
WINDROW_NOINLINE inline const Model* GetModel(const void* bytes) noexcept {
  return static_cast<const Model*>(bytes);
}

}  // namespace tflite
