/// \file
/// How far a run has come, and its losses so far. A checkpoint file is the trainer's own
/// checkpoint, followed by this.
#pragma once

#include <windrow/train/trainer.hpp>

#include "../commands.hpp"

namespace windrow::program {

/// Any number of values in a fixed room: once that is full, neighbours are merged.
struct Series {
  static constexpr std::uint64_t room = 256;

  std::uint64_t count = 0;
  std::uint64_t stride = 1;  ///< Values in a point.
  double sums[room]{};

  void add(double value) {
    if (count == stride * room) {
      for (std::uint64_t i = 0; i < room; ++i)
        sums[i] = 2 * i < room ? sums[2 * i] + sums[2 * i + 1] : 0;
      stride *= 2;
    }
    sums[count++ / stride] += value;
  }
};

struct Record {
  std::uint64_t epochs = 0;   ///< That are complete.
  std::uint64_t samples = 0;  ///< Of the next one, that have been learnt from,
  double loss = 0;            ///< and the sum of their losses.
  std::uint64_t order = 0;    ///< Tells in which order, and of how many, those were the first.
  Series training;            ///< A value for each step.
  Series validation;          ///< A value for each epoch.
};

/// `model` is the file that is trained.
Result<std::vector<Byte>, Failure> checkpoint_file(Trainer& trainer, const Record& record,
                                                   std::span<const Byte> model);

/// Restores the trainer. A checkpoint that a device wrote has no record, and gives a new one.
Result<Record, Failure> resume(Trainer& trainer, std::span<const Byte> checkpoint,
                               std::span<const Byte> model);

}  // namespace windrow::program
