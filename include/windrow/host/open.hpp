/// \file
/// The short way from a file to a model, with every operator.
#pragma once

#include <windrow/host/package.hpp>
#include <windrow/host/session.hpp>
#include <windrow/ops/all.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// Loads a .tflite, .circle or .armnn file, or an nnpackage folder, with
/// `all_operators<Custom...>`.
template <typename... Custom>
Result<OwnedModel, Failure> open(const std::filesystem::path& path,
                                 const OpenOptions& options = {}) {
  std::error_code ignored;  // Opening it as a file will give the reason.
  if (std::filesystem::is_directory(path, ignored))
    return open_package(path, all_operators<Custom...>, options);
  return OwnedModel::open(path, all_operators<Custom...>, options);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
