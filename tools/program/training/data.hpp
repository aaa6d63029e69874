/// \file
/// The samples of a run, checked against the model.
#pragma once

#include <windrow/host/npy.hpp>
#include <windrow/train/trainer.hpp>

#include "settings.hpp"

namespace windrow::program {

struct Data {
  Array inputs;
  Array expected;
  std::size_t for_training = 0;  ///< The first so many. The others are for validation.

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(inputs.shape[0]); }
};

Result<Data, Failure> read_data(const Trainer& trainer, const Settings& settings,
                                const Options& options);

}  // namespace windrow::program
