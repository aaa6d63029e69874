// Eigen's matrices, maps and blocks as tensors, and a tensor as an Eigen map, with no copy.
#include <Eigen/Core>
#include <iostream>
#include <windrow/kernels/add.hpp>
#include <windrow/tensor/tensor.hpp>

namespace wr = windrow;

namespace {

// Takes anything with direct access to its elements, row-major or column-major.
auto as_tensor(auto&& matrix) {
  using Layout = wr::Strided<wr::Extents<wr::dynamic, wr::dynamic>>;
  const Layout layout{{matrix.rows(), matrix.cols()}, {matrix.rowStride(), matrix.colStride()}};
  return wr::TensorAccessor{matrix.data(), layout};
}

}  // namespace

int main() {
  const float values[]{1, 2, 3, 4, 5, 6};
  const Eigen::Map<const Eigen::MatrixXf> map{values, 2, 3};
  const Eigen::MatrixXf large = Eigen::MatrixXf::Identity(5, 5);

  wr::Tensor<float, 2, 3> sum;
  if (!wr::add(as_tensor(map), as_tensor(large.block(1, 0, 2, 3)), sum)) return 1;
  const Eigen::Map<Eigen::Matrix<float, 2, 3, Eigen::RowMajor>> result{sum.data()};

  std::cout << result << '\n';
  return result == map + large.block(1, 0, 2, 3) ? 0 : 1;
}
