/// \file
/// One inference of the model that is named, between two calls of `mark`, for count.py to trace.
#include <fstream>
#include <iterator>
#include <vector>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/loader.hpp>
#include <windrow/ops/all.hpp>

extern "C" [[gnu::noinline]] void mark() { asm volatile("" ::: "memory"); }

int main(int count, char** arguments) {
  using namespace windrow;
  using namespace windrow::ops;
  constexpr const OperatorSet& operators =
      operators_for<types<float, std::int8_t>, Conv2d, DepthwiseConv2d, FullyConnected,
                    AveragePool2d, Softmax, Add, Reshape>;
  if (count != 2) return 2;
  std::ifstream stream{arguments[1], std::ios::binary};
  const std::vector<Byte> bytes{std::istreambuf_iterator<char>{stream}, {}};
  static Byte storage[32 << 20];
  static Byte memory[32 << 20];
  const auto model = load_model(FileIn<Format::Tflite>{bytes}, storage, operators,
                                {.repack_weights = true, .io_in_arena = true});
  if (!model) return 1;
  auto execution = Execution::create(*model, memory);
  if (!execution) return 1;
  mark();
  const Status status = execution->execute();
  mark();
  return status.ok() ? 0 : 1;
}
