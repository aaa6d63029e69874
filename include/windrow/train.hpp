/// \file
/// Training, with no heap. Nothing else in windrow includes it, so inference never pays for it.
#pragma once

#include <windrow/exec/default_operators.hpp>
#include <windrow/train/gradients/all.hpp>
#include <windrow/train/static_trainer.hpp>
#include <windrow/train/trainer.hpp>
#include <windrow/train/training.hpp>
