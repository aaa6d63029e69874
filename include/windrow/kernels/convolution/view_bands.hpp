/// \file
/// A convolution between views of any strides, a band of rows at a time. Every band is the same
/// dense problem, so one set of packed weights serves all. One that is not dense in the caller's
/// tensor, or that hangs over its edge, goes through a copy.
#pragma once

#include <windrow/kernels/convolution/direct_call.hpp>
#include <windrow/kernels/tensor_copy.hpp>

namespace windrow::detail {

/// A layer's operands, all of rank 4.
struct ImageFilter {
  Shape input;
  Shape weights;
  Conv2dDescriptor descriptor;
};

struct ViewBands {
  WindowAxis y;  ///< Of the whole image.
  Shape input;   ///< Of a band.
  ConvolutionLayer band;

  /// For a `whole` that `layer_of` accepts, and that has a result.
  static constexpr Result<ViewBands> of(const ImageFilter& whole, auto layer_of) noexcept {
    Conv2dDescriptor options = whole.descriptor;
    const auto [images, y, x] = *slide(whole.input, whole.weights[1], whole.weights[2],
                                       options.padding, options.stride, options.dilation);
    if (x.after > highest<std::int32_t>) return Status{Error::TooLarge, Subject::Padding};
    options.padding = {0, 0, static_cast<std::int32_t>(x.before),
                       static_cast<std::int32_t>(x.after)};

    // Enough to fill the tiles, and to repay the rows that neighbours share. Then made even.
    const Index least_rows = max_of<Index>(ceil_div<Index>(64, x.output), y.taps > 1 ? 4 : 1);
    const Index rows = ceil_div(y.output, ceil_div(y.output, least_rows));
    const Shape input{1, (rows - 1) * y.stride + y.reach(), x.input, whole.input[3]};
    const auto band = layer_of(input, whole.weights, options);
    WINDROW_TRY(band);
    return ViewBands{y, input, *band};
  }
};

/// Some rows of one image.
template <typename T>
struct ImageRows {
  T* first;
  BoundedLayout layout;

  static ImageRows dense(Byte* memory, const Shape& shape) noexcept {
    return {reinterpret_cast<T*>(memory), BoundedLayout{shape}};
  }

  [[nodiscard]] ImageRows part(Index image, Range rows) const noexcept {
    ImageRows some{first + (image * layout.stride(0) + rows.begin * layout.stride(1)), layout};
    some.layout.set_extent(0, 1);
    some.layout.set_extent(1, rows.end - rows.begin);
    return some;
  }

  /// Null unless they are dense.
  [[nodiscard]] T* in_place(Index image, Range rows) const noexcept {
    if (rows.begin < 0 || rows.end > layout.extent(1) || layout.size() == 0) return nullptr;
    const ImageRows some = part(image, rows);
    return is_dense(some.layout) ? some.first : nullptr;
  }
};

inline namespace WINDROW_ISA {

template <typename From, typename To>
void copy_rows(const ImageRows<From>& from, const ImageRows<To>& to) noexcept {
  BoundCopy{merge_axes(from.layout, to.layout), from.first, to.first}({0, to.layout.size()});
}

/// What one thread works in.
struct BandMemory {
  Byte* scratch;
  Byte* input;
  Byte* output;
};

/// The band whose first row is `top`, of which the image may have only some.
template <typename T>
const T* band_of(const ImageRows<const T>& whole, Index image, Index top, const Shape& shape,
                 T padding, Byte* memory) noexcept {
  if (const T* band = whole.in_place(image, {top, top + shape[1]})) return band;
  const auto band = ImageRows<T>::dense(memory, shape);
  const Range inside{max_of<Index>(top, 0), min_of(top + shape[1], whole.layout.extent(1))};
  if (inside.end - inside.begin < shape[1])
    for (T& element : std::span{band.first, static_cast<std::size_t>(shape.size())})
      element = padding;
  if (inside.begin < inside.end && shape.size() > 0)
    copy_rows(whole.part(image, inside), band.part(0, {inside.begin - top, inside.end - top}));
  return band.first;
}

/// `rows` are those of the output, counted through all images.
template <typename T>
void run_bands(const auto& method, const ViewBands& bands, FilterOperands<T> operands,
               const ImageRows<const T>& input, const ImageRows<T>& output, T padding,
               const BandMemory& memory, Range rows) noexcept {
  const Index height = bands.band.output[1];
  const auto staged = ImageRows<T>::dense(memory.output, bands.band.output);
  for (Index at = rows.begin, count = 0; at < rows.end; at += count) {
    const Index image = at / bands.y.output;
    const Index top = at % bands.y.output;
    count = min_of(height, min_of(bands.y.output - top, rows.end - at));
    T* const in_place = count == height ? output.in_place(image, {top, top + count}) : nullptr;
    operands.input = band_of(input, image, bands.y.origin(top), bands.input, padding, memory.input);
    operands.output = in_place != nullptr ? in_place : staged.first;
    method.run(operands, memory.scratch, {0, method.units()});
    if (in_place == nullptr)
      copy_rows(staged.part(0, {0, count}), output.part(image, {top, top + count}));
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
