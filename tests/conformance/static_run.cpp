// `windrow run MODEL --input FILE --output-dir DIR`, for the one model that was compiled in.
#include <iostream>
#include <memory>
#include <windrow/exec/static_model.hpp>
#include <windrow/host/npy.hpp>

#include MODEL_HEADER

namespace {

using Compiled = windrow::StaticModel<embedded_model>;

windrow::Failure run(const std::filesystem::path& file, const std::filesystem::path& folder) {
  constexpr windrow::TensorInfo in = Compiled::input_info<0>;
  constexpr windrow::TensorInfo out = Compiled::output_info<0>;
  const auto input = windrow::read_npy(file, in.type);
  WINDROW_TRY(input);
  if (input->shape != in.shape) return windrow::Status{windrow::Error::ExtentMismatch};

  std::vector<windrow::ElementOf<out.type>> output(static_cast<std::size_t>(out.shape.size()));
  const auto* const elements =
      reinterpret_cast<const windrow::ElementOf<in.type>*>(input->bytes.data());
  (*std::make_unique<Compiled>())(Compiled::Input<0>{elements}, Compiled::Output<0>{output.data()});
  return windrow::write_npy(folder / "output_0.npy", out.type, out.shape, output.data());
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 7) return 2;
  const windrow::Failure failure = run(arguments[4], arguments[6]);
  std::cerr << failure.message();
  return failure.ok() ? 0 : 1;
}
