#include <doctest/doctest.h>

#include <cstdint>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>
#include <windrow/host/print.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

namespace {

using namespace windrow;

std::string printed(const auto& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

TEST_CASE("a tensor prints in aligned rows, in the order of its view") {
  const Tensor<std::int8_t, 2, 2, 2> cube{1, 2, 3, 4, 5, 6, 7, -100};
  CHECK(printed(slice(cube, all, reversed)) ==
        "int8[2, 2, 2]\n"
        "[[[   3,    4],\n"
        "  [   1,    2]],\n"
        "\n"
        " [[   7, -100],\n"
        "  [   5,    6]]]");
}

TEST_CASE("each element type prints as a number, in full") {
  CHECK(printed(Tensor<float, 2>{0.1F, 16777215.F}) == "float32[2]\n[     0.1, 16777215]");
  CHECK(printed(Tensor<Float16>{Float16{0x3E00}}) == "float16[]\n1.5");
  CHECK(printed(Tensor<bool, 2>{true, false}) == "bool[2]\n[ true, false]");
  CHECK(printed(Tensor<double, 1>{0.25}) == "tensor[1]\n[0.25]");
}

TEST_CASE("a large tensor shows only the ends of its axes") {
  std::vector<std::int16_t> values(1002);
  std::iota(values.begin(), values.end(), std::int16_t{0});
  CHECK(printed(TensorAccessor{values, Shape{2, 501}}) ==
        "int16[2, 501]\n"
        "[[   0,    1,    2, ...,  498,  499,  500],\n"
        " [ 501,  502,  503, ...,  999, 1000, 1001]]");
}

TEST_CASE("a tensor without elements says so") {
  CHECK(printed(Tensor<float, 3, 0>{}) == "float32[3, 0]\n[]");
  CHECK(printed(TensorAccessor<float, Extents<3>>{}) == "float32[3] (no buffer)");
}

TEST_CASE("shapes, windows and refusals print on one line") {
  CHECK(printed(Shape{2, 3}) == "[2, 3]");
  CHECK(printed(Window{{0, 4}, {2, 16, 2}}) == "[0:4, 2:16:2]");
  CHECK(printed(Status{Error::Zero, Subject::Stride}.on_axis(1)) ==
        "stride, axis 1: must not be 0");
  CHECK(printed(Failure{Error::System, "disk full"}) == "disk full");
  CHECK(printed(Failure{}) == "ok");
}

}  // namespace
