// `windrow run MODEL [--sequence] [--input FILE]... --output-dir DIR`, for the one model that was
// compiled in.
#include <iostream>
#include <memory>
#include <windrow/exec/static_model.hpp>
#include <windrow/host/npy.hpp>

#include MODEL_HEADER

namespace {

using namespace windrow;
using Compiled = StaticModel<embedded_model>;

/// The entries of one input or output.
struct Entries {
  TensorInfo info;
  Array array{};

  [[nodiscard]] Shape shape(bool is_sequence, Index length) const {
    Shape stacked{length};
    for (const Index extent : info.shape) stacked.push_back(extent);
    return is_sequence ? stacked : info.shape;
  }

  template <typename Accessor>
  Accessor at(Index entry) {
    return Accessor{reinterpret_cast<detail::PointeeOf<Accessor>*>(array.bytes.data()) +
                    entry * info.shape.size()};
  }
};

Status call(auto& model, const auto&... tensors) {
  if constexpr (Compiled::can_fail) {
    return model(tensors...);
  } else {
    model(tensors...);
    return {};
  }
}

template <Index... in, Index... out>
Failure run(std::integer_sequence<Index, in...> /*inputs*/,
            std::integer_sequence<Index, out...> /*outputs*/, bool is_sequence, char** flags) {
  Entries inputs[]{{Compiled::input_info<in>}...};
  Entries outputs[]{{Compiled::output_info<out>}...};
  Index length = 1;
  for (Entries& input : inputs) {
    auto array = read_npy(flags[1], input.info.type);
    WINDROW_TRY(array);
    input.array = *array;
    if (is_sequence && &input == inputs) length = array->shape[0];
    if (array->shape != input.shape(is_sequence, length)) return Status{Error::ExtentMismatch};
    flags += 2;
  }
  for (Entries& output : outputs)
    output.array.bytes.resize(output.info.bytes() * static_cast<std::size_t>(length));

  const auto model = std::make_unique<Compiled>();
  for (Index entry = 0; entry < length; ++entry)
    WINDROW_TRY(call(*model, inputs[in].template at<Compiled::Input<in>>(entry)...,
                     outputs[out].template at<Compiled::Output<out>>(entry)...));
  for (const Entries& output : outputs)
    WINDROW_TRY(
        write_npy(std::string{flags[1]} + "/output_" + std::to_string(&output - outputs) + ".npy",
                  output.info.type, output.shape(is_sequence, length), output.array.bytes.data()));
  return {};
}

}  // namespace

int main(int count, char** arguments) {
  constexpr int flags = 2 * Compiled::input_count + 2;
  const bool is_sequence = count == flags + 4;
  if (count != flags + 3 && !is_sequence) return 2;
  const Failure failure = run(std::make_integer_sequence<Index, Compiled::input_count>{},
                              std::make_integer_sequence<Index, Compiled::output_count>{},
                              is_sequence, arguments + count - flags);
  std::cerr << failure.message();
  return failure.ok() ? 0 : 1;
}
