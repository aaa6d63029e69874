/// \file
/// Turns the files that people have into the arrays that a model takes.
#pragma once

#include <optional>
#include <windrow/host/npy.hpp>

#include "../codecs/codecs.hpp"
#include "../model.hpp"

namespace windrow::program {

/// What one input of a model takes.
struct Wanted {
  TensorInfo info;         ///< As it is bound, after `--float-io` and `--layout`.
  TensorInfo stored;       ///< As the model has it.
  unsigned open_axes = 0;  ///< A bit for each axis of `info` that may have any extent.
  bool remembers = false;  ///< Whether the model keeps state between runs.

  [[nodiscard]] bool is_open(Index axis) const { return (open_axes >> axis & 1) != 0; }
  /// Its own shape, or that with one open axis changed, if either has `count` elements.
  [[nodiscard]] std::optional<Shape> shape_for(Index count) const;
};

/// A file, or one array of a .npz file.
struct InputFile {
  std::string path;
  std::string member{};
};

/// The file of each of the model's inputs. Named ones go to theirs, and the rest fill the others.
Result<std::vector<std::optional<InputFile>>, Failure> match_files(const Model& model,
                                                                   const Options& options);
/// `cause`, and a list of what the model wants.
Failure refuse_inputs(const Model& model, const Options& options, const std::string& cause);

/// Tells the format by the content, or for raw bytes and CSV by the extension.
Result<Array, Failure> read_input(const InputFile& file, const Wanted& wanted,
                                  const Options& options);

Result<Array, Failure> image_input(const Image& image, const Wanted& wanted,
                                   const Options& options);
Result<Array, Failure> csv_input(std::string_view text, const Wanted& wanted);
Result<Array, Failure> sound_input(const Sound& sound, const Wanted& wanted,
                                   const Options& options);

/// What `--front-end` makes of a sound, as a sequence. A model that remembers gets each frame once,
/// and another gets the latest frames after each hop.
Result<Array, Failure> features_input(const std::string& path, const Wanted& wanted,
                                      const Options& options);

/// Stores real numbers as `info` does: quantised, or rounded to the nearest value of its type.
Result<Array, Failure> from_reals(std::vector<float> reals, const TensorInfo& info);

/// Even whole floats, such as a mask of 0.0 and 1.0, are more likely real values than stored ones.
inline Failure refuse_reals(const std::string& what, const TensorInfo& info) {
  return {Error::TypeMismatch,
          "holds " + what + ", but the input is quantised " + name_of(info.type) +
              "; give stored values as integers, or real ones with --float-io"};
}

}  // namespace windrow::program
