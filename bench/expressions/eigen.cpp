/// \file
/// The jobs in Eigen's Array module. A single row is mapped as a vector, which is its faster form.
#ifndef __clang__
// GCC 12 warns of the deliberately undefined values in its own AVX-512 header.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <Eigen/Core>

#include "job.hpp"

namespace bench {
namespace {

using Eigen::Dynamic;
template <typename T>
using Rows = Eigen::Array<T, Dynamic, Dynamic, Eigen::RowMajor>;
using Row = Eigen::Array<float, 1, Dynamic>;
using Matrix = Eigen::Matrix<float, Dynamic, Dynamic, Eigen::RowMajor>;
template <typename T>
using Pixels = Eigen::Array<T, 3, Dynamic>;

}  // namespace

bool run_eigen(const Job& job, const Data& data) {
  const Index rows = job.rows;
  const Index columns = job.columns;
  const auto input = [&]<typename T>(const T* first) {
    return Rows<T>::Map(first, rows, columns, Eigen::OuterStride<>{job.pitch});
  };
  const auto a = input(data.a);
  const auto b = input(data.b);
  const auto x = Row::Map(data.a, columns);
  const auto y = Row::Map(data.b, columns);
  auto out = Rows<float>::Map(data.out, rows, columns);
  auto row = Row::Map(data.out, columns);
  switch (job.formula) {
    case Formula::Chain:
      if (rows == 1)
        row = ((x - y) * data.gain + 0.5F).max(0.0F);
      else
        out = ((a - b) * data.gain + 0.5F).max(0.0F);
      break;
    case Formula::Distance: out = (a - b).abs().min(1.0F); break;
    case Formula::Magnitude:
      row = Row::Map(data.a, columns, Eigen::InnerStride<2>{}).square() +
            Row::Map(data.a + 1, columns, Eigen::InnerStride<2>{}).square();
      row = row.sqrt();  // A pass of its own, which Eigen vectorises.
      break;
    case Formula::ByteDistance:
      Rows<std::uint8_t>::Map(data.bytes, rows, columns) =
          input(data.p).max(input(data.q)) - input(data.p).min(input(data.q));
      break;
    case Formula::Normalise: {
      const Eigen::Array3f mean{data.b};
      const Eigen::Array3f scale{data.b + 3};
      for (Index i = 0; i < rows; ++i)
        Pixels<float>::Map(data.out + 3 * i * columns, 3, columns) =
            (Pixels<std::uint8_t>::Map(data.p + i * job.pitch, 3, columns).cast<float>().colwise() -
             mean)
                .colwise() *
            scale;
      break;
    }
    case Formula::Window: out = a.rowwise() * y; break;
    case Formula::Exponentials:
      for (Index i = 0; i < rows; ++i) out.row(i) = (a.row(i) - data.b[i]).exp();
      break;
    case Formula::Energy: *data.out = x.square().sum(); break;
    case Formula::Peak: *data.out = a.maxCoeff(); break;
    case Formula::ColumnSums: row = a.colwise().sum(); break;
    case Formula::RowPeaks: Eigen::ArrayXf::Map(data.out, rows) = a.rowwise().maxCoeff(); break;
    case Formula::ChannelMeans:
      Eigen::Array3f::Map(data.out) =
          Pixels<std::uint8_t>::Map(data.p, 3, columns).cast<int>().rowwise().sum().cast<float>() /
          static_cast<float>(columns);
      break;
    case Formula::Tanh: row = (x * data.gain).tanh(); break;
    case Formula::Decibels: row = (x.square() + 1).log() * data.gain; break;
    case Formula::Threshold: out = (a > b).select(a, 0); break;
    case Formula::AddTransposed: out = a + b.transpose(); break;
    case Formula::Argmax: {
      Index position = 0;
      x.maxCoeff(&position);
      *data.out = static_cast<float>(position);
      break;
    }
    case Formula::Product:
      Matrix::Map(data.out, rows, columns).noalias() =
          Matrix::Map(data.a, rows, columns) * Matrix::Map(data.b, rows, columns);
      break;
  }
  return true;
}

}  // namespace bench
