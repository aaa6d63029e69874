/// \file
/// All that the program asks of other projects' decoders. A build without them has `absent.cpp`.
#pragma once

#include <functional>
#include <string>
#include <vector>
#include <windrow/host/failure.hpp>

namespace windrow::program {

/// Rows of red, green, blue and alpha bytes, from the top.
struct Image {
  static constexpr Index channels = 4;
  Index width = 0;
  Index height = 0;
  std::vector<Byte> pixels;

  /// A black one, unless it would take more than `cap` bytes.
  static Result<Image, Failure> create(Index width, Index height, std::size_t cap) {
    const auto count = static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    if (count > cap / channels)
      return Failure{Error::TooLarge, "an image of " + std::to_string(width) + " x " +
                                          std::to_string(height) + " is over the memory cap"};
    return Image{width, height, std::vector<Byte>(count * channels)};
  }
};

Result<Image, Failure> decode_png(std::span<const Byte> file, std::size_t cap);
/// Turned upright, as its Exif data asks.
Result<Image, Failure> decode_jpeg(std::span<const Byte> file, std::size_t cap);
/// Fills `to` with all of `from`, by a bilinear filter that widens when it shrinks.
Failure stretch(const Image& from, Image& to);

/// The mean of the channels, from -1 to 1.
struct Sound {
  Index rate = 0;
  std::vector<float> samples;
};

Result<Sound, Failure> decode_wav(std::span<const Byte> file, std::size_t cap);

Result<std::vector<std::string>, Failure> zip_names(std::span<const Byte> file);
Result<std::vector<Byte>, Failure> unzip(std::span<const Byte> file, const std::string& name,
                                         std::size_t cap);

/// Gives each row's cells to `take`, with its line's number, until that refuses one.
using RowReader = std::function<Failure(std::vector<std::string>& cells, Index line)>;
Failure read_csv_rows(std::string_view text, char separator, const RowReader& take);

}  // namespace windrow::program
