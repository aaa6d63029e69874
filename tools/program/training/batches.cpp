#include "batches.hpp"

#include <numeric>

namespace windrow::program {
namespace {

Samples samples_in(const Array& array, std::size_t first, std::size_t count) {
  const std::size_t bytes = array.bytes.size() / static_cast<std::size_t>(array.shape[0]);
  return {array.type, array.bytes.data() + first * bytes, count * bytes};
}

}  // namespace

Batches::Batches(Trainer& trainer, const Data& data, const TrainingOptions& options)
    : trainer_{trainer}, data_{data}, options_{options} {}

// `std::shuffle` differs between standard libraries.
void Batches::shuffle(std::uint32_t seed, std::uint64_t epoch) {
  const auto key = detail::VariableKey{}.with_number(seed).with_number(epoch);
  order_.resize(data_.for_training);
  std::iota(order_.begin(), order_.end(), 0);
  for (std::size_t left = order_.size(); left > 1; --left)
    std::swap(order_[left - 1],
              order_[static_cast<std::size_t>(key.with_number(left).with_number(0).bits % left)]);
}

Status Batches::learn(Record& record, Clock::time_point until) {
  while (record.samples < data_.for_training) {
    const auto first = static_cast<std::size_t>(record.samples);
    const auto count =
        std::min(static_cast<std::size_t>(options_.batch_size), data_.for_training - first);
    const Result<float> loss = trainer_.step(batch_of(data_.inputs, first, count, inputs_),
                                             batch_of(data_.expected, first, count, expected_));
    WINDROW_TRY(loss);
    record.training.add(mean_of(*loss, count));
    record.loss += mean_of(*loss, count) * static_cast<double>(count);
    record.samples += count;
    if (Clock::now() >= until) break;
  }
  return {};
}

Result<double> Batches::validate() {
  const std::size_t first = data_.for_training;
  const std::size_t count = data_.size() - first;
  const Result<float> loss = trainer_.validate(samples_in(data_.inputs, first, count),
                                               samples_in(data_.expected, first, count));
  WINDROW_TRY(loss);
  return mean_of(*loss, count);
}

Status Batches::check_last_update() {
  return trainer_.validate(samples_in(data_.inputs, 0, 1), samples_in(data_.expected, 0, 1))
      .status();
}

Samples Batches::batch_of(const Array& array, std::size_t first, std::size_t count,
                          std::vector<Byte>& room) const {
  if (order_.empty()) return samples_in(array, first, count);
  const std::size_t bytes = array.bytes.size() / data_.size();
  room.resize(count * bytes);
  for (std::size_t i = 0; i < count; ++i)
    std::copy_n(array.bytes.data() + order_[first + i] * bytes, bytes, room.data() + i * bytes);
  return {array.type, room.data(), room.size()};
}

double Batches::mean_of(float loss, std::size_t samples) const {
  return double{loss} / static_cast<double>(options_.sums_losses ? samples : 1);
}

}  // namespace windrow::program
