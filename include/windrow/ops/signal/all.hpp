/// \file
/// Fourier transforms, complex numbers, and the stages of an audio front end.
#pragma once

#include <windrow/ops/signal/complex.hpp>
#include <windrow/ops/signal/fourier.hpp>
#include <windrow/ops/signal/loudness.hpp>
#include <windrow/ops/signal/spectrum.hpp>
