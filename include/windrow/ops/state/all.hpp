/// \file
/// The operators of named variables.
#pragma once

#include <windrow/ops/state/variables.hpp>
