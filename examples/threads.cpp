// One kernel on several threads: with the library's pool, and with threads of your own.
#include <algorithm>
#include <iostream>
#include <thread>
#include <vector>
#include <windrow/host/print.hpp>
#include <windrow/host/thread_pool.hpp>
#include <windrow/kernels/add.hpp>

namespace wr = windrow;

namespace {

wr::Status add_twice(wr::TensorAccessor<float> total, wr::TensorAccessor<const float> row) {
  wr::AddKernel kernel;
  if (auto status = kernel.configure(total, row, total); !status) return status;

  wr::ThreadPool pool{4};
  kernel.run(pool);

  std::thread other{[&] { kernel.run(kernel.window().split(1, 2)); }};
  kernel.run(kernel.window().split(0, 2));
  other.join();
  return {};
}

}  // namespace

int main() {
  std::vector<float> total(512 * 512, 1);
  const std::vector<float> row(512, 2);
  const wr::Status status = add_twice({total, wr::Shape{512, 512}}, {row, wr::Shape{512}});
  std::cout << status << ": 1 + 2 + 2 = " << total.back() << '\n';
  return std::ranges::count(total, 5.F) == std::ssize(total) ? 0 : 1;
}
