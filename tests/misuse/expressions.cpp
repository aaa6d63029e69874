// Each statement under `// error:` must be refused with those words. See check.py.
#include <vector>
#include <windrow/kernels/add.hpp>
#include <windrow/kernels/map.hpp>
#include <windrow/kernels/matmul.hpp>

namespace {

using namespace windrow;

[[maybe_unused]] void misuse([[maybe_unused]] Tensor<float, 4, 6>& grid,
                             [[maybe_unused]] Tensor<float, 5>& five,
                             [[maybe_unused]] Tensor<std::uint8_t, 5>& bytes) {
#ifdef MISUSE
  // error: each operand's shape must equal the output's, or broadcast to it
  copy(grid + five, grid);
  // error: the operands' shapes do not broadcast together
  (void)sum(grid * five);
  // error: the operands have different element types: convert one with cast<T>(x)
  copy(five + bytes, five);
  // error: integer elements meet a floating-point number
  copy(bytes * 0.5F, bytes);
  // error: integer elements meet a floating-point number
  add(bytes, 0.5, bytes);
  // error: the result and the output have different element types
  copy(five * 2, bytes);
  // error: write max(a, b) - min(a, b)
  copy(abs(bytes - bytes), bytes);
  // error: sqrt, exp, log and tanh take floating-point elements
  copy(exp(bytes), bytes);
  // error: select needs a bool for each element
  copy(select(five == Tensor<float, 5>{}, five, 0), five);
  // error: there is no arithmetic on bool
  (void)((five > 0) + (five > 1));
  // error: any_of and all_of take bool elements
  (void)any_of(five);
  // error: an expression would outlive this temporary container
  (void)(five + std::vector<float>(5));
  // error: the output must be a tensor or a container, and not const or a temporary owner
  copy(-five, std::vector<float>(5));
  // error: the function must take one element of each input
  map([](float x) { return x; }, five, five, five);
  // error: matmul takes shapes [m, k] and [k, n] to [m, n]
  (void)matmul(grid, five, five);
#endif
}

}  // namespace
