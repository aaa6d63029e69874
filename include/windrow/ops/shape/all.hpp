/// \file
/// The operators that move elements and compute nothing.
#pragma once

#include <windrow/ops/shape/broadcast.hpp>
#include <windrow/ops/shape/concatenation.hpp>
#include <windrow/ops/shape/expand_dims.hpp>
#include <windrow/ops/shape/mirror_pad.hpp>
#include <windrow/ops/shape/pack.hpp>
#include <windrow/ops/shape/pad.hpp>
#include <windrow/ops/shape/range.hpp>
#include <windrow/ops/shape/reshape.hpp>
#include <windrow/ops/shape/reverse.hpp>
#include <windrow/ops/shape/shape.hpp>
#include <windrow/ops/shape/slice.hpp>
#include <windrow/ops/shape/space_to_batch.hpp>
#include <windrow/ops/shape/space_to_depth.hpp>
#include <windrow/ops/shape/split.hpp>
#include <windrow/ops/shape/squeeze.hpp>
#include <windrow/ops/shape/strided_slice.hpp>
#include <windrow/ops/shape/tile.hpp>
#include <windrow/ops/shape/transpose.hpp>
