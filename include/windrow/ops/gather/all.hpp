/// \file
/// The operators that move elements to or from places that the data chooses.
#pragma once

#include <windrow/ops/gather/dynamic_update_slice.hpp>
#include <windrow/ops/gather/embedding_lookup.hpp>
#include <windrow/ops/gather/gather.hpp>
#include <windrow/ops/gather/one_hot.hpp>
