// Writes a .tflite file that is a long chain of int8 nodes, each with constants of its own.
//
//   write_chain conv|logistic NODES FILE
#include <fstream>
#include <string>
#include <vector>
#include <windrow/flatbuffers/builder.hpp>

namespace {

using windrow::fb::Field;
using windrow::fb::Reference;
using Integers = std::vector<std::int32_t>;
using Floats = std::vector<float>;

constexpr int channels = 4;
constexpr std::int8_t int8 = 9, int32 = 2;

class ChainWriter {
 public:
  explicit ChainWriter(std::span<windrow::Byte> memory) : builder_{memory} {}

  void add_convolution(int number) {
    std::vector<std::int8_t> weights(std::size_t{channels} * 9 * channels);
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] = static_cast<std::int8_t>((i * 37 + static_cast<std::size_t>(number)) % 101 - 50);
    const Floats scales{0.006F, 0.007F, 0.008F, 0.005F + 1e-6F * static_cast<float>(number)};
    const Integers inputs{last_,
                          tensor({channels, 3, 3, channels}, int8, scales, 0, buffer(weights)),
                          tensor({channels}, int32, {}, 0, buffer(Integers{number, 1, 2, 3}))};
    add_node(inputs, image(0.1F, 3), 1, builder_.table(Field{1, 1}, Field{2, 1}));
  }

  /// The converter fixes a result's scale. Here each differs, so that no table is shared.
  void add_logistic(int number) {
    add_node({last_}, image(1.0F / static_cast<float>(256 + number), -128), 0, {});
  }

  auto finish(std::int8_t code) {
    const Reference graph = builder_.table(
        Field{0, builder_.vector(tensors_)}, Field{1, builder_.vector(Integers{0})},
        Field{2, builder_.vector(Integers{last_})}, Field{3, builder_.vector(nodes_)});
    const Reference codes = builder_.vector(std::vector{builder_.table(Field{0, code})});
    return builder_.finish(
        builder_.table(Field{0, 3}, Field{1, codes}, Field{2, builder_.vector(std::vector{graph})},
                       Field{4, builder_.vector(buffers_)}),
        "TFL3");
  }

 private:
  template <typename T>
  int buffer(const std::vector<T>& values) {
    const std::span bytes{reinterpret_cast<const windrow::Byte*>(values.data()),
                          values.size() * sizeof(T)};
    buffers_.push_back(builder_.table(Field{0, builder_.raw_vector(bytes, 1, 4)}));
    return static_cast<int>(buffers_.size()) - 1;
  }

  int tensor(const Integers& shape, std::int8_t type, const Floats& scales, std::int64_t zero_point,
             int data) {
    const Reference quantization =
        builder_.table(Field{2, builder_.vector(scales)},
                       Field{3, builder_.vector(std::vector(scales.size(), zero_point))});
    tensors_.push_back(builder_.table(Field{0, builder_.vector(shape)}, Field{1, type},
                                      Field{2, data}, Field{4, quantization}));
    return static_cast<int>(tensors_.size()) - 1;
  }

  int image(float scale, std::int64_t zero_point) {
    return tensor({1, 3, 3, channels}, int8, {scale}, zero_point, 0);
  }

  void add_node(const Integers& inputs, int output, std::uint8_t tag, Reference options) {
    nodes_.push_back(builder_.table(Field{1, builder_.vector(inputs)},
                                    Field{2, builder_.vector(Integers{output})}, Field{3, tag},
                                    Field{4, options}));
    last_ = output;
  }

  windrow::fb::Builder builder_;
  std::vector<Reference> buffers_{builder_.table()};
  std::vector<Reference> tensors_;
  std::vector<Reference> nodes_;
  int last_ = image(0.1F, 3);
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const bool convolves = std::string_view{argv[1]} == "conv";
  const int nodes = std::stoi(argv[2]);
  std::vector<windrow::Byte> memory(static_cast<std::size_t>(nodes + 1) * 1024);
  ChainWriter writer{memory};
  for (int number = 0; number < nodes; ++number)
    convolves ? writer.add_convolution(number) : writer.add_logistic(number);
  const auto file = writer.finish(convolves ? 3 : 14);
  if (!file) return 1;
  std::ofstream out{argv[3], std::ios::binary};
  return out.write(reinterpret_cast<const char*>(file->data()), std::ssize(*file)).flush() ? 0 : 1;
}
