/// \file
/// The jobs in windrow: whole calls, with their checks.
#include <windrow/kernels/map.hpp>
#include <windrow/kernels/matmul.hpp>
#include <windrow/kernels/reductions.hpp>
#include <windrow/tensor/views.hpp>

#include "job.hpp"

namespace bench {
namespace {

namespace wr = windrow;
using wr::dynamic;

template <typename T>
using Rows =
    wr::TensorAccessor<T, wr::Strided<wr::Extents<dynamic, dynamic>, wr::Strides<dynamic, 1>>>;
using Row = wr::TensorAccessor<float, wr::Extents<dynamic>>;
using Pixel = wr::TensorAccessor<const float, wr::Extents<3>>;

bool store(const auto& result, float* out) {
  if (result) *out = static_cast<float>(*result);
  return result.ok();
}

}  // namespace

bool run_windrow(const Job& job, const Data& data) {
  const Index rows = job.rows;
  const Index columns = job.columns;
  const auto input = [&]<typename T>(T* first) {
    return Rows<T>{first, {{rows, columns}, {job.pitch}}};
  };
  const auto a = input(data.a);
  const auto b = input(data.b);
  const Rows<float> out{data.out, rows, columns};
  switch (job.formula) {
    case Formula::Chain: return copy(max((a - b) * data.gain + 0.5F, 0.0F), out).ok();
    case Formula::Distance:
      return map([](auto x, auto y) { return min(abs(x - y), 1.0F); }, a, b, out).ok();
    case Formula::Magnitude: {
      const wr::TensorAccessor<const float, wr::Extents<dynamic, 2>> pairs{data.a, columns};
      const auto re = slice(pairs, wr::all, wr::at<0>);
      const auto im = slice(pairs, wr::all, wr::at<1>);
      return copy(sqrt(square(re) + square(im)), Row{data.out, columns}).ok();
    }
    case Formula::ByteDistance:
      return map([](auto x, auto y) { return max(x, y) - min(x, y); }, input(data.p), input(data.q),
                 Rows<std::uint8_t>{data.bytes, rows, columns})
          .ok();
    case Formula::Normalise: {
      using Image = wr::Extents<dynamic, dynamic, 3>;
      const wr::TensorAccessor<const std::uint8_t, wr::Strided<Image, wr::Strides<dynamic, 3, 1>>>
          crop{data.p, {{rows, columns}, {job.pitch}}};
      return copy((wr::cast<float>(crop) - Pixel{data.b}) * Pixel{data.b + 3},
                  wr::TensorAccessor<float, Image>{data.out, rows, columns})
          .ok();
    }
    case Formula::Window: return copy(a * b[0], out).ok();
    case Formula::Exponentials: return copy(exp(a - Rows<const float>{data.b, rows, 1}), out).ok();
    case Formula::Energy: return store(sum(a * a), data.out);
    case Formula::Peak: return store(max(a), data.out);
    case Formula::ColumnSums: return sum(a, Row{data.out, columns}, 0).ok();
    case Formula::RowPeaks: return max(a, Row{data.out, rows}, 1).ok();
    case Formula::ChannelMeans:
      return mean(wr::TensorAccessor<const std::uint8_t, wr::Extents<dynamic, 3>>{data.p, columns},
                  Row{data.out, 3}, 0)
          .ok();
    case Formula::Tanh: return copy(tanh(a * data.gain), out).ok();
    case Formula::Decibels: return copy(log(square(a) + 1) * data.gain, out).ok();
    case Formula::Threshold: return copy(select(a > b, a, 0), out).ok();
    case Formula::AddTransposed: return copy(a + transpose(b), out).ok();
    case Formula::Argmax: return store(argmax(a), data.out);
    case Formula::Product: return matmul(a, b, out).ok();
  }
  return false;
}

}  // namespace bench
