// A camera frame with padded rows, used where the driver left it.
#include <cstdint>
#include <iostream>
#include <vector>
#include <windrow/host/print.hpp>
#include <windrow/kernels/add.hpp>
#include <windrow/kernels/tensor_copy.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

namespace wr = windrow;

namespace {

constexpr int height = 6;
constexpr int width = 10;
constexpr int pitch = 64;  // Bytes from one row to the next. A row's pixels take 30.

using wr::dynamic;
using Bgr = wr::Strided<wr::Extents<dynamic, dynamic, 3>, wr::Strides<dynamic, 3, 1>>;

// Brightens the frame in place, and gives a crop of it as red, green and blue planes.
wr::Status preprocess(std::uint8_t* pixels, wr::Tensor<std::uint8_t, 3, 2, 4>& planes) {
  wr::TensorAccessor<std::uint8_t, Bgr> frame{pixels, height, width};
  frame.set_stride(wr::DimZ, wr::Bytes{pitch});

  const wr::Tensor<std::uint8_t, 3> lift{0, 10, 250};
  if (auto status = wr::add(frame, lift, frame, wr::ConvertPolicy::Saturate); !status)
    return status;

  const auto crop = wr::slice(frame, wr::range(2, 4), wr::range(3, 7), wr::reversed);
  return wr::copy(wr::transpose<2, 0, 1>(crop), planes);
}

}  // namespace

int main() {
  std::vector<std::uint8_t> buffer(height * pitch);
  for (std::size_t i = 0; i < buffer.size(); ++i) buffer[i] = static_cast<std::uint8_t>(i % pitch);

  wr::Tensor<std::uint8_t, 3, 2, 4> planes;
  if (const wr::Status status = preprocess(buffer.data(), planes); !status) {
    std::cerr << status << '\n';
    return 1;
  }
  std::cout << planes << '\n';
  const bool padding_intact = buffer[31] == 31;
  return planes.at(0, 0, 0) == 255 && planes.at(1, 1, 0) == 20 && padding_intact ? 0 : 1;
}
