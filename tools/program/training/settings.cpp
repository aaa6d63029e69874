#include "settings.hpp"

#include <windrow/formats/tflite/tensors.hpp>

namespace windrow::program {
namespace {

/// The slots and codes of Samsung/ONE's CTR0 tables.
namespace ctr {
constexpr int optimizer = 1, optimizer_options = 2, loss = 4, epochs = 7, batch_size = 8;
constexpr int reduction = 9, trainable_ops = 10;
constexpr int learning_rate = 0, beta_1 = 1, beta_2 = 2, epsilon = 3;
constexpr std::int8_t adam = 1, sparse_cross_entropy = 0, mean_squared_error = 2, sum = 1;
}  // namespace ctr

/// Empty if there are none. A file that is damaged is refused when it is loaded.
std::span<const Byte> stored_settings(std::span<const Byte> file) {
  namespace schema = detail::tflite;
  fb::Reader reader{file};
  std::span<const Byte> bytes;
  if (!reader.has_identifier("CIR0")) return bytes;
  const auto buffers = reader.root().vector<fb::Table>(schema::model::buffers);
  for (const fb::Table entry : reader.root().vector<fb::Table>(schema::model::metadata))
    if (entry.string(schema::metadata::name) == "CIRCLE_TRAINING")
      schema::find_bytes(buffers[entry.get<std::int32_t>(schema::metadata::buffer)], file, bytes);
  return bytes;
}

Failure read_stored(std::span<const Byte> bytes, Settings& settings) {
  fb::Reader reader{bytes};
  const fb::Table root = reader.root();
  const auto optimizer = root.get<std::int8_t>(ctr::optimizer);
  const auto loss = root.get<std::int8_t>(ctr::loss);
  const auto reduction = root.get<std::int8_t>(ctr::reduction);
  const auto epochs = root.get<std::int32_t>(ctr::epochs);
  const auto batch_size = root.get<std::int32_t>(ctr::batch_size);

  TrainingOptions& options = settings.options;
  const fb::Table rates = root.member(ctr::optimizer_options, optimizer == ctr::adam ? 2 : 1);
  options.optimizer = optimizer == ctr::adam ? Optimizer::Adam : Optimizer::Sgd;
  options.learning_rate = rates.get(ctr::learning_rate, options.learning_rate);
  options.beta_1 = rates.get(ctr::beta_1, options.beta_1);
  options.beta_2 = rates.get(ctr::beta_2, options.beta_2);
  options.epsilon = rates.get(ctr::epsilon, options.epsilon);
  options.loss = loss == ctr::mean_squared_error ? Loss::MeanSquaredError : Loss::CrossEntropy;
  options.sums_losses = reduction == ctr::sum;
  if (batch_size > 0) options.batch_size = batch_size;
  if (epochs > 0) settings.epochs = epochs;
  settings.has_class_numbers = loss == ctr::sparse_cross_entropy;
  for (const std::int32_t node : root.vector<std::int32_t>(ctr::trainable_ops))
    settings.nodes.push_back(node);

  if (!reader.has_identifier("CTR0") || !reader.ok()) return Status{Error::Corrupt};
  const auto check = [](const char* name, std::int32_t value, std::int32_t most) -> Failure {
    if (value >= 0 && value <= most) return {};
    return {Error::Unsupported,
            std::string{name} + " " + std::to_string(value) + " is not supported"};
  };
  WINDROW_TRY(check("optimizer", optimizer, ctr::adam));
  WINDROW_TRY(check("loss", loss, ctr::mean_squared_error));
  WINDROW_TRY(check("reduction", reduction, ctr::sum));
  WINDROW_TRY(check("epochs", epochs, INT32_MAX));
  return check("batch_size", batch_size, INT32_MAX);
}

}  // namespace

Result<Settings, Failure> read_settings(std::span<const Byte> file, const TrainFlags& flags) {
  Settings settings;
  if (const std::span<const Byte> stored = stored_settings(file); !stored.empty())
    WINDROW_TRY(read_stored(stored, settings).in("CIRCLE_TRAINING"));
  TrainingOptions& options = settings.options;
  options.loss = flags.loss.value_or(options.loss);
  options.optimizer = flags.optimizer.value_or(options.optimizer);
  options.learning_rate = flags.learning_rate.value_or(options.learning_rate);
  options.momentum = flags.momentum;
  options.batch_size = flags.batch_size.value_or(options.batch_size);
  options.last_layers = flags.last_layers.value_or(0);
  settings.epochs = flags.epochs.value_or(settings.epochs);
  if (flags.loss) settings.has_class_numbers = false;
  if (flags.last_layers) settings.nodes.clear();
  return settings;
}

}  // namespace windrow::program
