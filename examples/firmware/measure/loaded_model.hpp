/// \file
/// What loaded_model.cpp leaves to other files, so that one build of the loader serves every image.
#pragma once

#include <span>

namespace windrow {
struct OperatorSet;
}  // namespace windrow

namespace subject {

std::span<const unsigned char> model_file();
const windrow::OperatorSet& operators();

}  // namespace subject
