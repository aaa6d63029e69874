/// \file
/// `--sequence`: inputs with one more leading axis, along which the model runs and keeps its state.
#pragma once

#include <windrow/host/npy.hpp>
#include <windrow/host/session.hpp>

#include "commands.hpp"

namespace windrow::program {

class Job;

class Sequence {
 public:
  /// Takes the entries of an input that has `rank` axes, and leaves the first in `array`.
  Failure take(std::size_t port, Index rank, Array& array);

  /// Runs once for each entry, and stacks the outputs.
  Result<std::vector<Array>, Failure> run(Job& job, const Options& options) const;

 private:
  struct Input {
    std::size_t port;
    std::vector<Byte> entries;
  };

  std::vector<Input> inputs_;
  Index length_ = 0;
};

/// Copies of the outputs of the latest run, which the next may change.
std::vector<Array> outputs_of(const Session& session);

}  // namespace windrow::program
