/// \file
/// The operators that change an image's height and width.
#pragma once

#include <windrow/ops/resize/resize.hpp>
