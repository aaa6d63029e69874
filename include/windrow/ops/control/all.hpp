/// \file
/// The operators that call subgraphs.
#pragma once

#include <windrow/ops/control/call_once.hpp>
#include <windrow/ops/control/if.hpp>
#include <windrow/ops/control/while.hpp>
