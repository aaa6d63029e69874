/// \file
/// Arithmetic on tensors that broadcast.
#pragma once

#include <windrow/ops/arithmetic/add.hpp>
#include <windrow/ops/arithmetic/div.hpp>
#include <windrow/ops/arithmetic/extremes.hpp>
#include <windrow/ops/arithmetic/floor_div.hpp>
#include <windrow/ops/arithmetic/mul.hpp>
#include <windrow/ops/arithmetic/sqrt.hpp>
#include <windrow/ops/arithmetic/sub.hpp>
