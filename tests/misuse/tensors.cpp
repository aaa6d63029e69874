// Each statement under `// error:` must be refused with those words. See check.py.
#include <array>
#include <windrow/kernels/reshape.hpp>
#include <windrow/kernels/strided_slice.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>
#include <windrow/tensor/window_loop.hpp>

namespace {

using namespace windrow;

[[maybe_unused]] void misuse(Tensor<float, 4, 6>& grid, std::array<float, 5>& five) {
  const TensorAccessor<float, Strided<Extents<4, 6>, Strides<dynamic, 1>>> pitched = grid;
  [[maybe_unused]] auto image = pitched;
  [[maybe_unused]] TensorAccessor dense{grid};
  [[maybe_unused]] const TensorAccessor row{five};
#ifdef MISUSE
  // error: the layout reaches outside the storage
  TensorAccessor<float, Extents<2, 3>> too_large{five};
  // error: give one value for each dynamic extent
  TensorAccessor<float, Extents<dynamic, dynamic>> half_given{five, 5};
  // error: an extent cannot be negative
  Extents<-1, 3> inferred;
  // error: a Tensor has constant extents
  Tensor<float, dynamic> growing;
  // error: at takes one index for each axis
  grid.at(1) = 0;
  // error: get_ptr has more indices than axes
  *dense(0, 0, 0) = 0;
  // error: the tensor has no such axis
  (void)dense.stride(DimZ);
  // error: this stride is a constant of the layout's type
  image.set_stride(DimX, 2);
  // error: Extents is always dense
  (void)dense.set_strides(8, 1);

  // error: a view of a temporary Tensor would dangle
  slice(Tensor<float, 2>{}, reversed);
  // error: use copy(source, view)
  slice(grid, at<0>) = slice(grid, at<1>);
  // error: use copy(source, view)
  slice(grid, 0) = slice(grid, 1);
  // error: use copy(source, view)
  *slice(grid, 0) = 1.0F;
  // error: the slice has more terms than the tensor has axes
  slice(grid, all, all, all);
  // error: the index lies outside its axis
  slice(grid, at<4>);
  // error: a slice's step cannot be 0
  slice(grid, step<0, 4, 0>);
  // error: a slice has at most one ellipsis
  slice(grid, ellipsis, ellipsis);
  // error: the new shape does not hold the same number of elements
  reshape<5, -1>(grid);
  // error: at most one -1
  reshape<-1, -1>(grid);
  // error: these strides cannot express the new shape
  reshape<24>(transpose(grid));
  // error: to broadcast, each extent must be 1 or equal the new one
  broadcast<4, 7>(grid);
  // error: the order must name each axis once
  transpose<1, 1>(grid);

  // error: the window must have each tensor's rank and lie inside it
  execute_window_loop(
      StaticWindow<Window{{0, 6}}>{}, [](float&) {}, row);
  // error: the body takes one element of each tensor
  (void)execute_window_loop(
      Window{}, [](float&) {}, grid, grid);

  // error: the input's shape must equal the output's, or broadcast to it
  (void)copy(row, grid);
  // error: the input and the output need the same element type
  (void)copy(Tensor<int>{}, grid);
  // error: the output must not be const, or a temporary Tensor
  (void)copy(grid, Tensor<float, 4, 6>{});
  // error: the output's elements overlap one another
  (void)copy(row, broadcast<2, 5>(row));
  // error: the output does not hold the same number of elements as the input
  (void)reshape(grid, row);
#endif
}

}  // namespace
