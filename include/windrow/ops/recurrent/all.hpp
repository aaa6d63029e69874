/// \file
/// The layers that keep their past in variable tensors.
#pragma once

#include <windrow/ops/recurrent/lstm.hpp>
#include <windrow/ops/recurrent/svdf.hpp>
