/// \file
/// The settings of a run: the defaults, then what a .circle file stores, then the flags.
#pragma once

#include "../commands.hpp"

namespace windrow::program {

struct Settings {
  TrainingOptions options;  ///< Without its `nodes`.
  std::vector<std::int32_t> nodes;
  std::int32_t epochs = 1;
  bool has_class_numbers = false;  ///< The file's loss is the sparse cross-entropy.
};

Result<Settings, Failure> read_settings(std::span<const Byte> file, const TrainFlags& flags);

}  // namespace windrow::program
