/// \file
/// Feeds the samples to the trainer. This is where a run spends its time.
#pragma once

#include <chrono>

#include "data.hpp"
#include "record.hpp"

namespace windrow::program {

class Batches {
 public:
  using Clock = std::chrono::steady_clock;

  Batches(Trainer& trainer, const Data& data, const TrainingOptions& options);

  /// The order depends on these two numbers alone, so a resumed run finds it again.
  void shuffle(std::uint32_t seed, std::uint64_t epoch);

  /// Takes steps from where the record stands, until the epoch ends or the time has come.
  Status learn(Record& record, Clock::time_point until);

  /// The mean loss of the samples that are held back.
  Result<double> validate();

  /// No step follows the last to find that its weights overflow, so this tries a sample.
  Status check_last_update();

 private:
  /// Of the samples at these places in the epoch.
  Samples batch_of(const Array& array, std::size_t first, std::size_t count,
                   std::vector<Byte>& room) const;
  [[nodiscard]] double mean_of(float loss, std::size_t samples) const;

  Trainer& trainer_;
  const Data& data_;
  const TrainingOptions& options_;
  std::vector<std::size_t> order_;  ///< Empty for the order of the file.
  std::vector<Byte> inputs_;
  std::vector<Byte> expected_;
};

}  // namespace windrow::program
