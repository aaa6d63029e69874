/// \file
/// A classifier's best classes, for `--labels` and `--top`.
#pragma once

#include <windrow/graph/tensor_info.hpp>
#include <windrow/host/npy.hpp>

#include "commands.hpp"

namespace windrow::program {

struct Scores {
  std::string heading;
  TensorInfo info;
  const void* data;
};

/// For each row of each output that has a score for every label, the best of them.
Result<std::string, Failure> best_classes(const std::vector<Scores>& outputs,
                                          const Options& options);

}  // namespace windrow::program
