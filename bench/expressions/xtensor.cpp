/// \file
/// The twelve headline jobs in xtensor, with xsimd, fixed ranks and immediate reductions.
#define XTENSOR_USE_XSIMD
#include <array>
#include <xtensor/xadapt.hpp>
#include <xtensor/xmath.hpp>
#include <xtensor/xnoalias.hpp>
#include <xtensor/xview.hpp>

#include "job.hpp"

namespace bench {
namespace {

template <typename T, typename... Extents>
auto tensor(T* data, Extents... extents) {
  const std::array shape{static_cast<std::size_t>(extents)...};
  return xt::adapt(data, static_cast<std::size_t>((extents * ...)), xt::no_ownership{}, shape);
}

template <typename Target>
void assign(Target target, const auto& expression) {
  xt::noalias(target) = expression;
}

}  // namespace

bool run_xtensor(const Job& job, const Data& data) {
  constexpr auto at_once = xt::evaluation_strategy::immediate;
  const Index rows = job.rows;
  const Index columns = job.columns;
  const auto crop = [&](const auto* first) {
    return xt::view(tensor(first, rows, job.pitch), xt::all(), xt::range(0, columns));
  };
  const auto write = [&](const auto& expression) {
    assign(tensor(data.out, rows, columns), expression);
  };
  switch (job.formula) {
    case Formula::Chain:
      if (rows > 1) return false;
      assign(tensor(data.out, columns),
             xt::maximum((tensor(data.a, columns) - tensor(data.b, columns)) * data.gain + 0.5F,
                         0.0F));
      break;
    case Formula::Distance: write(xt::minimum(xt::abs(crop(data.a) - crop(data.b)), 1.0F)); break;
    case Formula::Magnitude: {
      const auto part = [&](int which) {
        return xt::view(tensor(data.a, columns, 2), xt::all(), which);
      };
      assign(tensor(data.out, columns), xt::sqrt(xt::square(part(0)) + xt::square(part(1))));
      break;
    }
    case Formula::ByteDistance:
      assign(tensor(data.bytes, rows, columns),
             xt::cast<std::uint8_t>(xt::abs(crop(data.p) - crop(data.q))));
      break;
    case Formula::Normalise: {
      const auto pixels =
          xt::view(tensor(data.p, rows, job.pitch / 3, 3), xt::all(), xt::range(0, columns));
      assign(tensor(data.out, rows, columns, 3),
             (xt::cast<float>(pixels) - tensor(data.b, 3)) * tensor(data.b + 3, 3));
      break;
    }
    case Formula::Window:
      for (Index i = 0; i < rows; ++i)
        assign(tensor(data.out + i * columns, columns),
               tensor(data.a + i * job.pitch, columns) * tensor(data.b, columns));
      break;
    case Formula::Exponentials:
      for (Index i = 0; i < rows; ++i)
        assign(tensor(data.out + i * columns, columns),
               xt::exp(tensor(data.a + i * job.pitch, columns) - data.b[i]));
      break;
    case Formula::Energy:
      *data.out = xt::sum(xt::square(tensor(data.a, columns)), at_once)();
      break;
    case Formula::Peak: *data.out = xt::amax(crop(data.a), at_once)(); break;
    case Formula::ColumnSums:
      assign(tensor(data.out, columns), xt::sum(tensor(data.a, rows, columns), {0}, at_once));
      break;
    case Formula::RowPeaks:
      assign(tensor(data.out, rows), xt::amax(tensor(data.a, rows, columns), {1}, at_once));
      break;
    case Formula::ChannelMeans:
      assign(tensor(data.out, 3),
             xt::cast<float>(xt::sum<int>(tensor(data.p, columns, 3), {0}, at_once)) /
                 static_cast<float>(columns));
      break;
    default: return false;
  }
  return true;
}

}  // namespace bench
