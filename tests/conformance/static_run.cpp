// `windrow run MODEL [--sequence] --input FILE --output-dir DIR`, for the one model that was
// compiled in.
#include <iostream>
#include <memory>
#include <windrow/exec/static_model.hpp>
#include <windrow/host/npy.hpp>

#include MODEL_HEADER

namespace {

using Compiled = windrow::StaticModel<embedded_model>;

windrow::Shape stacked(windrow::Index length, const windrow::Shape& entry) {
  windrow::Shape shape{length};
  for (const windrow::Index extent : entry) shape.push_back(extent);
  return shape;
}

windrow::Status call(auto& model, const auto* input, auto* output) {
  if constexpr (Compiled::can_fail) {
    return model(Compiled::Input<0>{input}, Compiled::Output<0>{output});
  } else {
    model(Compiled::Input<0>{input}, Compiled::Output<0>{output});
    return {};
  }
}

windrow::Failure run(bool is_sequence, const std::filesystem::path& file,
                     const std::filesystem::path& folder) {
  constexpr windrow::TensorInfo in = Compiled::input_info<0>;
  constexpr windrow::TensorInfo out = Compiled::output_info<0>;
  const auto input = windrow::read_npy(file, in.type);
  WINDROW_TRY(input);
  const windrow::Index length = is_sequence ? input->shape[0] : 1;
  if (input->shape != (is_sequence ? stacked(length, in.shape) : in.shape))
    return windrow::Status{windrow::Error::ExtentMismatch};

  const windrow::Shape shape = is_sequence ? stacked(length, out.shape) : out.shape;
  std::vector<windrow::ElementOf<out.type>> output(static_cast<std::size_t>(shape.size()));
  const auto* const elements =
      reinterpret_cast<const windrow::ElementOf<in.type>*>(input->bytes.data());
  const auto model = std::make_unique<Compiled>();
  for (windrow::Index entry = 0; entry < length; ++entry)
    WINDROW_TRY(
        call(*model, elements + entry * in.shape.size(), output.data() + entry * out.shape.size()));
  return windrow::write_npy(folder / "output_0.npy", out.type, shape, output.data());
}

}  // namespace

int main(int count, char** arguments) {
  const bool is_sequence = count == 8;
  if (count != 7 && !is_sequence) return 2;
  const windrow::Failure failure = run(is_sequence, arguments[count - 3], arguments[count - 1]);
  std::cerr << failure.message();
  return failure.ok() ? 0 : 1;
}
