/// \file
/// The operators that end a detector.
#pragma once

#include <windrow/ops/detection/post_process.hpp>
