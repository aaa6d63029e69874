/// \file
/// A model's multiply-adds, and how long the core would take for them at its measured peak.
#pragma once

#include "job.hpp"

namespace windrow::program {

/// Multiply-adds a microsecond, on one core.
struct Peak {
  double int8 = 0;
  double float32 = 0;

  static Peak measure(const tables::Table& table);
};

struct Workload {
  struct Node {
    Index number = 0;
    TensorInfo result{};
    double multiply_adds = 0;
    double peak_us = 0;  ///< With all of the job's threads at the peak.
  };

  /// Runs the job once more, since its inputs decide the shapes. If that fails, there are no nodes.
  Workload(Job& job, const Options& options);

  Peak peak;
  std::vector<Node> nodes;  ///< In the order of execution.
};

}  // namespace windrow::program
