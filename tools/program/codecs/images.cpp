/// \file
/// Images, through libspng, libjpeg-turbo, libexif and stb.
#include <libexif/exif-data.h>
#include <spng.h>
#include <stb/stb_image_resize.h>
#include <turbojpeg.h>

#include <algorithm>
#include <memory>

#include "codecs.hpp"

namespace windrow::program {
namespace {

/// Exif's code, from 1 to 8.
int orientation_of(std::span<const Byte> jpeg) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif{
      exif_data_new_from_data(jpeg.data(), static_cast<unsigned>(jpeg.size())), exif_data_unref};
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

Image upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool transposed = orientation >= 5;
  Image image = stored;
  if (transposed) std::swap(image.width, image.height);
  auto to = image.pixels.begin();
  for (Index y = 0; y < image.height; ++y)
    for (Index x = 0; x < image.width; ++x) {
      auto [row, column] = transposed ? std::pair{x, y} : std::pair{y, x};
      if (from_bottom) row = stored.height - 1 - row;
      if (from_right) column = stored.width - 1 - column;
      to = std::copy_n(stored.pixels.begin() + (row * stored.width + column) * Image::channels,
                       Image::channels, to);
    }
  return image;
}

/// Some cameras write files that libjpeg warns of, and yet decodes whole.
bool is_harmless(std::string_view warning) {
  return warning.find("extraneous bytes") != std::string_view::npos ||
         warning.starts_with("Invalid SOS parameters");
}

}  // namespace

Result<Image, Failure> decode_png(std::span<const Byte> file, std::size_t cap) {
  const auto refusal = [](int code) {
    return Failure{Error::Damaged,
                   std::string{"cannot decode the PNG image: "} + spng_strerror(code)};
  };
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png{spng_ctx_new(0), spng_ctx_free};
  spng_set_chunk_limits(png.get(), cap, cap);
  spng_set_png_buffer(png.get(), file.data(), file.size());
  spng_ihdr header{};
  if (const int code = spng_get_ihdr(png.get(), &header)) return refusal(code);
  auto image = Image::create(header.width, header.height, cap);
  WINDROW_TRY(image);
  if (const int code = spng_decode_image(png.get(), image->pixels.data(), image->pixels.size(),
                                         SPNG_FMT_RGBA8, SPNG_DECODE_TRNS))
    return refusal(code);
  return image;
}

Result<Image, Failure> decode_jpeg(std::span<const Byte> file, std::size_t cap) {
  const std::unique_ptr<void, decltype(&tjDestroy)> jpeg{tjInitDecompress(), tjDestroy};
  const auto verdict = [&](int code) {
    const char* cause = tjGetErrorStr2(jpeg.get());
    if (code == 0 || (tjGetErrorCode(jpeg.get()) == TJERR_WARNING && is_harmless(cause)))
      return Failure{};
    return Failure{Error::Damaged, std::string{"cannot decode the JPEG image: "} + cause};
  };
  int width = 0;
  int height = 0;
  int unused = 0;
  WINDROW_TRY(verdict(tjDecompressHeader3(jpeg.get(), file.data(), file.size(), &width, &height,
                                          &unused, &unused)));
  auto image = Image::create(width, height, cap);
  WINDROW_TRY(image);
  WINDROW_TRY(verdict(tjDecompress2(jpeg.get(), file.data(), file.size(), image->pixels.data(),
                                    width, 0, height, TJPF_RGBA, TJFLAG_LIMITSCANS)));
  return upright(std::move(*image), orientation_of(file));
}

Failure stretch(const Image& from, Image& to) {
  const auto narrow = [](Index extent) { return static_cast<int>(extent); };
  if (std::max(from.pixels.size(), to.pixels.size()) >> 31 == 0 &&
      stbir_resize_uint8_generic(from.pixels.data(), narrow(from.width), narrow(from.height), 0,
                                 to.pixels.data(), narrow(to.width), narrow(to.height), 0,
                                 Image::channels, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP,
                                 STBIR_FILTER_TRIANGLE, STBIR_COLORSPACE_LINEAR, nullptr) != 0)
    return {};
  return {Error::TooLarge, "the image is too large to resize"};
}

}  // namespace windrow::program
