/// \file
/// `windrow run --profile`.
#pragma once

#include "job.hpp"

namespace windrow::program {

/// Tables of the time by layer and by operator, in the fastest of a few runs.
Result<std::string, Failure> profile(Job& job, const Options& options);

}  // namespace windrow::program
