/// \file
/// Comparisons, logic, selection and casts.
#pragma once

#include <windrow/ops/logic/cast.hpp>
#include <windrow/ops/logic/comparison.hpp>
#include <windrow/ops/logic/logical.hpp>
#include <windrow/ops/logic/select.hpp>
