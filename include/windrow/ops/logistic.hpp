/// \file
/// A released path to `ops/activation/logistic.hpp`.
#pragma once

#include <windrow/ops/activation/logistic.hpp>
