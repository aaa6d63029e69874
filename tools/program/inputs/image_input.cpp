/// \file
/// Lays an image out as a model's input.
#include <algorithm>

#include "inputs.hpp"

namespace windrow::program {
namespace {

/// Where an input keeps an image.
struct Frame {
  Shape shape;
  Index width = 0;
  Index height = 0;
  Index channels = 1;
  bool is_planar = false;
};

bool are_channels(Index extent) { return extent == 1 || extent == 3 || extent == 4; }

/// The image's own extents stand in where the model leaves them open, or has flattened them.
std::optional<Frame> frame_for(const Image& image, const Wanted& wanted, const Options& options) {
  Frame frame{wanted.info.shape, image.width, image.height};
  Shape& shape = frame.shape;
  const Index rank = shape.rank();
  if (rank > 0 && shape[rank - 1] == shape.size() && (rank < 3 || wanted.open_axes <= 1)) {
    frame.channels = shape.size() / (image.width * image.height);
    const bool fits = frame.channels * image.width * image.height == shape.size();
    return fits && are_channels(frame.channels) ? std::optional{frame} : std::nullopt;
  }
  if (rank < 2) return {};

  Index x = rank - 1;
  if (rank > 2 && are_channels(shape[rank - 1]) && !(options.layout == "nchw" && rank == 4)) {
    frame.channels = shape[x--];
  } else if (rank > 2) {
    frame.channels = shape[rank - 3];
    frame.is_planar = true;
  }
  if (wanted.is_open(x)) shape[x] = image.width;
  if (wanted.is_open(x - 1)) shape[x - 1] = image.height;
  frame.width = shape[x];
  frame.height = shape[x - 1];
  const bool holds_one = shape.size() == frame.width * frame.height * frame.channels;
  return holds_one && shape.size() > 0 && are_channels(frame.channels) ? std::optional{frame}
                                                                       : std::nullopt;
}

/// With the weights of ITU-R BT.601.
int grey_of(const Byte* pixel) {
  return (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000;
}

std::vector<float> levels_of(const Image& image, const Frame& frame) {
  const Index pixels = image.width * image.height;
  std::vector<float> levels(static_cast<std::size_t>(pixels * frame.channels));
  for (Index i = 0; i < pixels; ++i)
    for (Index channel = 0; channel < frame.channels; ++channel) {
      const Byte* pixel = image.pixels.data() + i * Image::channels;
      const Index to = frame.is_planar ? channel * pixels + i : i * frame.channels + channel;
      levels[static_cast<std::size_t>(to)] =
          static_cast<float>(frame.channels == 1 ? grey_of(pixel) : pixel[channel]);
    }
  return levels;
}

/// Makes real numbers of levels from 0 to 255. Bytes hold the levels themselves, unless asked.
void interpret(std::vector<float>& levels, const TensorInfo& stored, const Options& options) {
  const auto [scale, zero_point] = stored.quantization;
  for (float& level : levels)
    if (const auto& range = options.pixel_range; !range.empty()) {
      level = static_cast<float>(range[0] + (range[1] - range[0]) * level / 255);
    } else if (size_of(stored.type) == 1) {
      if (stored.type == DataType::Int8) level -= 128;
      if (scale != 0) level = (level - static_cast<float>(zero_point)) * scale;
    }
}

std::string size_in_words(Index width, Index height) {
  return std::to_string(width) + " x " + std::to_string(height);
}

}  // namespace

Result<Array, Failure> image_input(const Image& image, const Wanted& wanted,
                                   const Options& options) {
  const std::string what = "is an image of " + size_in_words(image.width, image.height);
  const std::optional<Frame> frame = frame_for(image, wanted, options);
  if (!frame)
    return Failure{Error::ExtentMismatch,
                   what + ", which " + type_and_shape(wanted.info) + " does not hold"};

  std::vector<float> levels;
  if (frame->width == image.width && frame->height == image.height) {
    levels = levels_of(image, *frame);
  } else if (options.resize) {
    auto resized = Image::create(frame->width, frame->height, memory_cap(options));
    WINDROW_TRY(resized);
    WINDROW_TRY(stretch(image, *resized));
    levels = levels_of(*resized, *frame);
  } else {
    return Failure{Error::ExtentMismatch, what + ", but the model takes " +
                                              size_in_words(frame->width, frame->height) +
                                              "; --resize scales it"};
  }
  interpret(levels, wanted.stored, options);
  return from_reals(std::move(levels), {wanted.info.type, frame->shape, wanted.info.quantization});
}

}  // namespace windrow::program
