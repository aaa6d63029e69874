// Kernels on views of your own memory. A view is arithmetic on a layout: nothing is copied.
#include <iostream>
#include <numeric>
#include <vector>
#include <windrow/host/print.hpp>
#include <windrow/kernels/add.hpp>
#include <windrow/kernels/reshape.hpp>
#include <windrow/kernels/strided_slice.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

namespace wr = windrow;

namespace {

bool mix_rows(const float* samples) {
  wr::TensorAccessor<const float, wr::Extents<64, 40>> x{samples};  // One pointer wide.
  wr::Tensor<float, 32, 40> mixed;                                  // Owns its elements.
  wr::add(wr::slice(x, wr::step<0, 64, 2>), wr::slice(x, wr::step<1, 64, 2>), mixed);
  auto flat = wr::reshape<1280>(mixed);

  std::cout << flat << '\n';
  return flat.at(41) == x.at(2, 1) + x.at(3, 1);
}

wr::Status mirror_last_rows(const std::vector<float>& samples, wr::Index width) {
  const auto rows = wr::reshape(wr::TensorAccessor{samples}, {-1, width});
  if (!rows) return rows.status();

  // rows[-2:, ::-1]
  const wr::StridedSliceDescriptor mirror{
      .begin = {-2, 0}, .end = {0, 0}, .stride = {1, -1}, .begin_mask = 0b10, .end_mask = 0b11};
  const auto shape = wr::StridedSliceKernel::output_shape(rows->shape(), mirror);
  if (!shape) return shape.status();
  std::vector<float> storage(static_cast<std::size_t>(shape->size()));
  const wr::TensorAccessor out{storage, *shape};
  if (auto status = wr::strided_slice(*rows, out, mirror); !status) return status;

  std::cout << out << '\n';
  return {};
}

}  // namespace

int main() {
  std::vector<float> samples(64 * 40);
  std::iota(samples.begin(), samples.end(), 0.F);
  if (!mix_rows(samples.data()) || !mirror_last_rows(samples, 8)) return 1;

  const wr::Status refusal = mirror_last_rows(samples, 7);
  std::cout << "rows of 7: " << refusal << '\n';
  return refusal.error == wr::Error::ElementCountMismatch ? 0 : 1;
}
