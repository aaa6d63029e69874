/// \file
/// A model with its threads and its inputs bound, as `run` and `bench` both need it.
#pragma once

#include <windrow/host/npy.hpp>
#include <windrow/host/session.hpp>
#include <windrow/host/thread_pool.hpp>

#include "model.hpp"
#include "sequence.hpp"

namespace windrow::program {

class Job {
 public:
  explicit Job(const Options& options) : options_{options}, pool_{options.threads} {}

  /// Opens the model and binds every input. With `random`, those without a file get noise.
  Failure prepare(bool random);

  Failure execute();

  /// The outputs of one run or, with `--sequence`, those of all its runs.
  Result<std::vector<Array>, Failure> results();

  /// Tells standard error which signature it took, if the user left that open; and of each input
  /// that is resized along an axis that the model fixes.
  void print_notes() const;

  [[nodiscard]] Session& session() { return session_; }
  /// Empty for an nnpackage.
  [[nodiscard]] std::span<const Byte> model_bytes() const { return bytes_; }
  [[nodiscard]] const std::vector<std::string>& input_files() const { return input_files_; }

 private:
  Failure adapt_inputs();
  Failure adapt_outputs();
  Result<Array, Failure> random_input(const TensorInfo& info);

  const Options& options_;
  ThreadPool pool_;
  std::vector<Byte> bytes_;
  Session session_;
  Sequence sequence_;
  std::vector<detail::HeapBlock> inputs_;  // Aligned, so that no vector load splits a cache line.
  std::vector<std::string> input_files_;
  std::vector<std::string> warnings_;
  std::size_t random_bytes_ = 0;
};

}  // namespace windrow::program
