/// \file
/// `windrow train`.
#include <iostream>
#include <sstream>
#include <windrow/host/trained_file.hpp>
#include <windrow/train/training.hpp>

#include "../../tables/training/choice.hpp"
#include "../model.hpp"
#include "../sources.hpp"
#include "batches.hpp"
#include "loss_curve.hpp"
#include "progress.hpp"

namespace windrow::program {
namespace {

Failure with_hint(const Failure& failure, const std::string& hint) {
  return {failure.error(), failure.message() + "; " + hint};
}

/// So that a long run does not end in a refusal that was plain from the start.
Failure check_outputs(const Options& options) {
  const TrainFlags& flags = options.train;
  const Sources data{options, {flags.input, flags.expected}};
  const Sources all{options, {flags.input, flags.expected, flags.resume}};
  detail::FileTransaction trial;
  for (const std::string* path : {&flags.output, &flags.checkpoint, &flags.loss_curve}) {
    if (path->empty()) continue;
    WINDROW_TRY((path == &flags.checkpoint ? data : all).protect(detail::path_of(*path)));
    WINDROW_TRY(trial.stage(detail::path_of(*path), {}));
  }
  return {};
}

Result<OwnedModel, Failure> load_for_training(std::span<const Byte> file, const Settings& settings,
                                              const Options& options) {
  TrainingOptions wanted = settings.options;
  wanted.nodes = settings.nodes;
  auto model = OwnedModel::load(Training{file, tables::gradients_of(*options.table), wanted},
                                options.table->operators, {.max_bytes = memory_cap(options)});
  if (model) return model;

  // What would stop it from running is the better reason.
  const auto plain = load_bytes(file, options);
  WINDROW_TRY(plain);
  Failure failure = model.status();
  if (plain->format() == Format::Armnn)
    failure = {Error::OtherFormat, "only .tflite and .circle models can be trained"};
  else if (plain->input_count() != 1 || plain->output_count() != 1)
    failure = with_hint(failure, "a model to train has one input and one output");
  else if (wanted.last_layers != 1 &&
           (failure.error() == Error::NoGradient || failure.error() == Error::TypeMismatch))
    failure = with_hint(failure, "--train-last N freezes all but the last N layers");
  else if (failure.error() == Error::Missing)
    failure = with_hint(failure, "layers are CONV_2D, DEPTHWISE_CONV_2D and FULLY_CONNECTED");
  return about_model(options, failure);
}

Result<Trainer, Failure> make_trainer(const OwnedModel& model, detail::HeapBlock& memory) {
  const std::size_t bytes = Trainer::memory_bytes(model);
  if (bytes > model.max_bytes()) return detail::over_cap("training", bytes, model.max_bytes());
  WINDROW_TRY(detail::check_work(*model.internals().plan, model.max_bytes()));
  memory = detail::HeapBlock{bytes};
  if (memory.size() < bytes) return detail::out_of_memory(bytes);
  Result<Trainer> trainer = Trainer::create(model, memory.memory());
  WINDROW_TRY(trainer);
  return std::move(*trainer);
}

class TrainingRun {
 public:
  TrainingRun(const Options& options, std::span<const Byte> file, const Settings& settings,
              Trainer& trainer, const Data& data)
      : options_{options},
        file_{file},
        epochs_{static_cast<std::uint64_t>(settings.epochs)},
        trainer_{trainer},
        data_{data},
        batches_{trainer, data, settings.options} {}

  Failure run() {
    if (!flags_.resume.empty()) WINDROW_TRY(take_up_checkpoint());
    record_.order = order();
    ProgressLine line{share_done()};
    while (record_.epochs < epochs_)
      if (const Failure failure = run_epoch(line); !failure) return explained(failure);
    return explained(save());
  }

 private:
  using Clock = Batches::Clock;
  static constexpr std::chrono::milliseconds between_redraws{100};
  static constexpr std::chrono::seconds between_checkpoints{2};

  [[nodiscard]] std::uint64_t order() const {
    return detail::VariableKey{}
        .with_number(data_.for_training)
        .with_number(flags_.shuffle ? 1 : 0)
        .with_number(flags_.seed)
        .bits;
  }

  Failure take_up_checkpoint() {
    const auto bytes = read_capped(flags_.resume, options_);
    WINDROW_TRY(bytes);
    const auto record = resume(trainer_, *bytes, file_);
    if (!record) return detail::in_file(flags_.resume, record.status());
    record_ = *record;
    if (record_.samples > 0 && record_.order != order())
      return detail::in_file(flags_.resume,
                             {Error::OtherTraining,
                              "stopped within an epoch, so the number of samples, "
                              "--validation-share, --shuffle and --seed must be as they were"});
    const std::uint64_t begun = record_.epochs + (record_.samples > 0 ? 1 : 0);
    if (begun <= epochs_) return {};
    return detail::in_file(flags_.resume,
                           {Error::OutOfRange, "has reached epoch " + std::to_string(begun) +
                                                   "; --epochs counts from the start"});
  }

  Failure run_epoch(ProgressLine& line) {
    if (flags_.shuffle) batches_.shuffle(flags_.seed, record_.epochs);
    while (record_.samples < data_.for_training) {
      WINDROW_TRY(batches_.learn(record_, Clock::now() + between_redraws));
      line.show(share_done(), status());
      WINDROW_TRY(keep_checkpoint());
    }
    std::ostringstream report;
    report << status();
    if (data_.for_training < data_.size()) {
      const Result<double> loss = batches_.validate();
      WINDROW_TRY(loss);
      record_.validation.add(*loss);
      report << ", validation loss " << *loss;
    }
    line.erase();
    std::cout << report.str() << std::endl;
    ++record_.epochs;
    record_.samples = 0;
    record_.loss = 0;
    return {};
  }

  [[nodiscard]] double share_done() const {
    const double within = std::min(
        static_cast<double>(record_.samples) / static_cast<double>(data_.for_training), 1.0);
    return (static_cast<double>(record_.epochs) + within) / static_cast<double>(epochs_);
  }

  [[nodiscard]] std::string status() const {
    std::ostringstream text;
    text << "epoch " << record_.epochs + 1 << '/' << epochs_ << ": loss "
         << record_.loss / static_cast<double>(record_.samples);
    return text.str();
  }

  Failure explained(const Failure& failure) const {
    if (failure.error() != Error::NotFinite) return failure;
    const std::string steps = std::to_string(trainer_.steps());
    return about_model(
        options_, {failure.error(), failure.message() + " after " + steps + " of the updates" +
                                        (steps == "0" ? "" : "; try a lower --learning-rate")});
  }

  Failure keep_checkpoint() {
    if (flags_.checkpoint.empty() || Clock::now() < next_checkpoint_) return {};
    const Clock::time_point start = Clock::now();
    const auto bytes = checkpoint_file(trainer_, record_, file_);
    WINDROW_TRY(bytes);
    WINDROW_TRY(write_file(detail::path_of(flags_.checkpoint), *bytes));
    // A large model on a slow disk still spends most of its time on learning.
    next_checkpoint_ = Clock::now() + between_checkpoints + 20 * (Clock::now() - start);
    return {};
  }

  Failure save() {
    auto model = trained_file(file_, trainer_);
    if (model.status().error() == Error::NotFinite) return model.status();
    if (!model) return about_model(options_, model.status());
    WINDROW_TRY(batches_.check_last_update());
    std::vector<FileContent> files{{detail::path_of(flags_.output), std::move(*model)}};
    if (!flags_.checkpoint.empty()) {
      auto checkpoint = checkpoint_file(trainer_, record_, file_);
      WINDROW_TRY(checkpoint);
      files.push_back({detail::path_of(flags_.checkpoint), std::move(*checkpoint)});
    }
    if (!flags_.loss_curve.empty()) {
      const std::string picture = loss_curve(record_);
      files.push_back({detail::path_of(flags_.loss_curve), {picture.begin(), picture.end()}});
    }
    return write_files(files);
  }

  const Options& options_;
  const TrainFlags& flags_ = options_.train;
  std::span<const Byte> file_;
  std::uint64_t epochs_;
  Trainer& trainer_;
  const Data& data_;
  Batches batches_;
  Record record_;
  Clock::time_point next_checkpoint_;  ///< The first is written at once.
};

}  // namespace

Failure train(const Options& options) {
  WINDROW_TRY(check_outputs(options));
  const auto file = read_capped(options.model, options);
  WINDROW_TRY(file);
  const auto settings = read_settings(*file, options.train);
  if (!settings) return about_model(options, settings.status());
  if (options.train.momentum != 0 && settings->options.optimizer != Optimizer::Sgd)
    std::cerr << "windrow: warning: --momentum is for sgd, and has no effect here\n";
  const auto model = load_for_training(*file, *settings, options);
  WINDROW_TRY(model);
  detail::HeapBlock memory;
  auto trainer = make_trainer(*model, memory);
  if (!trainer) return about_model(options, trainer.status());
  const auto data = read_data(*trainer, *settings, options);
  WINDROW_TRY(data);
  return TrainingRun{options, *file, *settings, *trainer, *data}.run();
}

}  // namespace windrow::program
