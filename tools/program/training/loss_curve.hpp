/// \file
/// The losses of a run, as a picture.
#pragma once

#include "record.hpp"

namespace windrow::program {

/// SVG, for a run that has ended. It holds no text of the user's.
std::string loss_curve(const Record& record);

}  // namespace windrow::program
