// OpenMP as the scheduler. Build with -fopenmp.
#include <omp.h>

#include <algorithm>
#include <iostream>
#include <vector>
#include <windrow/kernels/add.hpp>

namespace wr = windrow;

int main() {
  std::vector<float> values(1 << 20, 1.5F);
  const wr::TensorAccessor x{values};
  wr::AddKernel kernel;
  if (!kernel.configure(x, x, x)) return 1;

  const auto on_openmp = [](wr::Index count, wr::Task task) {
#pragma omp parallel for
    for (wr::Index i = 0; i < count; ++i) task(i);
  };
  kernel.run(wr::Scheduler{on_openmp, omp_get_max_threads()});

  std::cout << "doubled " << x.size() << " values on " << omp_get_max_threads() << " threads\n";
  return std::ranges::count(values, 3.F) == x.size() ? 0 : 1;
}
