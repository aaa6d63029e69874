// Accessors, views and windows, as the manual introduces them.
#include <iostream>
#include <numeric>
#include <vector>
#include <windrow/host/print.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>
#include <windrow/tensor/window_iterator.hpp>

namespace wr = windrow;

namespace {

bool accessors(std::vector<float>& values, wr::Index rows) {
  wr::TensorAccessor<float, wr::Extents<4, 6>> fixed{values.data()};
  wr::TensorAccessor<const float, wr::Extents<wr::dynamic, 6>> mixed{values, rows};
  wr::TensorAccessor any_rank{values, wr::Shape{rows, 6}};
  wr::Tensor<float, 2, 2> owned{1, 2, 3, 4};

  std::cout << owned << '\n';
  return &fixed.at(1, 2) == mixed.get_ptr(2, 1) && any_rank(2, 1) == &values[8];
}

bool views(wr::TensorAccessor<float, wr::Extents<4, 6>> x, wr::Index n) {
  auto odd_rows = wr::slice(x, wr::step<1, wr::edge, 2>);     // x[1::2], still one pointer
  auto mirror = wr::slice(x, wr::range(0, n), wr::reversed);  // x[0:n, ::-1]
  auto row = wr::slice(x, n);                                 // x[n], a Result
  auto pairs = wr::transpose(wr::reshape<-1, 2>(x));          // x.reshape(-1, 2).T

  std::cout << odd_rows << '\n' << mirror << '\n' << pairs << '\n';
  return row && row->at(0) == 12 && mirror.at(1, 0) == 11 && pairs.at(1, 3) == 7;
}

bool windows(wr::TensorAccessor<float, wr::Extents<4, 6>> x) {
  const wr::Window even_columns = wr::Window::over(x).with(wr::DimX, {0, 6, 2});
  float sum = 0;
  for (const wr::Coordinates& point : wr::WindowIterator{even_columns, 2, 5}) sum += x.at(point);

  std::cout << "points 2 to 4 of " << even_columns << " sum to " << sum << '\n';
  return sum == 4 + 6 + 8;
}

}  // namespace

int main() {
  std::vector<float> values(24);
  std::iota(values.begin(), values.end(), 0.F);
  const wr::TensorAccessor<float, wr::Extents<4, 6>> x{values};
  return accessors(values, 4) && views(x, 2) && windows(x) ? 0 : 1;
}
