/// \file
/// Arithmetic on tensors that broadcast, and functions of one.
#pragma once

#include <windrow/ops/arithmetic/add.hpp>
#include <windrow/ops/arithmetic/add_n.hpp>
#include <windrow/ops/arithmetic/div.hpp>
#include <windrow/ops/arithmetic/exp.hpp>
#include <windrow/ops/arithmetic/extremes.hpp>
#include <windrow/ops/arithmetic/floor_div.hpp>
#include <windrow/ops/arithmetic/mul.hpp>
#include <windrow/ops/arithmetic/pow.hpp>
#include <windrow/ops/arithmetic/rounding.hpp>
#include <windrow/ops/arithmetic/rsqrt.hpp>
#include <windrow/ops/arithmetic/signs.hpp>
#include <windrow/ops/arithmetic/sine.hpp>
#include <windrow/ops/arithmetic/sqrt.hpp>
#include <windrow/ops/arithmetic/square.hpp>
#include <windrow/ops/arithmetic/sub.hpp>
