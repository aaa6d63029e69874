/// \file
/// Gives the loader the model that `MODEL_HEADER` embeds.
#include MODEL_HEADER
#include "loaded_model.hpp"

std::span<const unsigned char> subject::model_file() { return embedded_model; }
