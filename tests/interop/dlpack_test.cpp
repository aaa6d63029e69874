#include <dlpack/dlpack.h>
#include <doctest/doctest.h>

#include <cstdint>
#include <vector>
#include <windrow/interop/dlpack.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

#include "support/random_layout.hpp"

namespace {

using namespace windrow;

/// The last six of seven floats, as a dense 2 by 3 matrix.
struct Foreign {
  float values[7]{0, 1, 2, 3, 4, 5, 6};
  std::int64_t shape[2]{2, 3};
  std::int64_t strides[2]{1, 2};
  DLTensor tensor{values, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, nullptr, sizeof(float)};
};

TEST_CASE("a DLPack tensor is read where it lies") {
  Foreign foreign;
  CHECK(from_dlpack<float>(foreign.tensor)->data() == foreign.values + 1);
  CHECK(test::values_of(*from_dlpack<float>(foreign.tensor)) ==
        std::vector<float>{1, 2, 3, 4, 5, 6});
  foreign.tensor.strides = foreign.strides;
  CHECK(test::values_of(*from_dlpack<const float>(foreign.tensor)) ==
        std::vector<float>{1, 3, 5, 2, 4, 6});
}

TEST_CASE("a DLPack tensor that cannot be used is refused with its cause") {
  const auto refusal = [](const auto& spoil) {
    Foreign foreign;
    foreign.tensor.strides = foreign.strides;
    spoil(foreign.tensor);
    return from_dlpack<float>(foreign.tensor).status().error;
  };
  CHECK(refusal([](DLTensor& t) { t.device.device_type = kDLCUDA; }) == Error::Unsupported);
  CHECK(refusal([](DLTensor& t) { t.dtype.code = kDLInt; }) == Error::TypeMismatch);
  CHECK(refusal([](DLTensor& t) { t.dtype.bits = 64; }) == Error::UnsupportedType);
  CHECK(refusal([](DLTensor& t) { t.dtype.lanes = 4; }) == Error::UnsupportedType);
  CHECK(refusal([](DLTensor& t) { t.ndim = 9; }) == Error::OutOfRange);
  CHECK(refusal([](DLTensor& t) { t.shape = nullptr; }) == Error::Missing);
  CHECK(refusal([](DLTensor& t) { t.shape[0] = -2; }) == Error::OutOfRange);
  CHECK(refusal([](DLTensor& t) { t.shape[0] = INT64_MAX; }) == Error::TooLarge);
  CHECK(refusal([](DLTensor& t) { t.strides[1] = INT64_MIN; }) == Error::TooLarge);
  CHECK(refusal([](DLTensor& t) { t.data = nullptr; }) == Error::Unbound);
  CHECK(refusal([](DLTensor& t) { t.byte_offset = 2; }) == Error::Misaligned);
  CHECK(refusal([](DLTensor& t) { t.byte_offset = UINT64_MAX - 3; }) == Error::TooLarge);
}

TEST_CASE("a view is described to DLPack with its strides") {
  Tensor<std::uint8_t, 4, 6> image;
  DlpackView view{slice(image, reversed, step<1, 6, 2>)};
  const DLTensor& tensor = *view.get();
  CHECK(tensor.data == &image.at(3, 1));
  CHECK((tensor.device.device_type == kDLCPU && tensor.ndim == 2 && tensor.byte_offset == 0));
  CHECK((tensor.dtype.code == kDLUInt && tensor.dtype.bits == 8 && tensor.dtype.lanes == 1));
  CHECK((tensor.shape[0] == 4 && tensor.shape[1] == 3));
  CHECK((tensor.strides[0] == -6 && tensor.strides[1] == 2));
  CHECK(&view.managed()->dl_tensor == &tensor);
  view.managed()->deleter(view.managed());
}

TEST_CASE_TEMPLATE("each element type survives a round trip", T, float, Float16, bool, std::int8_t,
                   std::uint8_t, std::int16_t, std::int32_t, std::int64_t) {
  const Tensor<T> scalar;
  CHECK(from_dlpack<const T>(*DlpackView{scalar}.get())->data() == scalar.data());
}

}  // namespace
