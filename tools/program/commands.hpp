/// \file
/// What the command line can ask for. Each command prints to standard output, or says why not.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include <windrow/host/failure.hpp>
#include <windrow/train/options.hpp>

#include "../tables/tables.hpp"

namespace windrow::program {

/// Those that are optional replace what a .circle file stores.
struct TrainFlags {
  std::string input{};
  std::string expected{};
  std::string output{};
  std::optional<Loss> loss{};
  std::optional<Optimizer> optimizer{};
  std::optional<float> learning_rate{};
  float momentum = 0;
  std::optional<std::int32_t> batch_size{};
  std::optional<std::int32_t> epochs{};
  std::optional<std::int32_t> last_layers{};
  bool shuffle = false;
  std::uint32_t seed = 0;
  double validation_share = 0;
  std::string checkpoint{};
  std::string resume{};
  std::string loss_curve{};
};

struct Options {
  std::string model{};
  std::string signature{};
  std::size_t max_memory = 0;
  const tables::Table* table = nullptr;
  bool json = false;

  // run and bench
  std::vector<std::string> inputs{};
  bool random_inputs = false;
  bool float_io = false;
  std::string layout = "nhwc";
  bool resize = false;
  std::vector<double> pixel_range{};  ///< What black and white stand for, if given.
  Index sample_rate = 16000;
  Index threads = 1;
  double seconds = 0.5;

  // run
  bool sequence = false;
  Index hop = 0;
  std::string front_end{};
  std::string output_dir{};
  std::string trace{};
  std::string minmax{};
  bool profile = false;
  std::string labels{};
  std::size_t top = 0;

  // inspect
  bool dot = false;
  std::string memory_map{};
  std::string target{};

  // embed
  std::string name{};
  std::string c_name{};

  // convert
  std::string converted{};

  TrainFlags train{};
};

Failure run(const Options& options);
Failure bench(const Options& options);
Failure inspect(const Options& options);
Failure embed(const Options& options);
Failure embed_c(const Options& options);
Failure convert(const Options& options);
Failure train(const Options& options);

/// Why a global variable cannot have this name; empty if it can.
std::string objection_to_name(const std::string& name);

}  // namespace windrow::program
