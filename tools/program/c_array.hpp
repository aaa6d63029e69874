/// \file
/// Finds a model in C source, as `xxd -i`, TensorFlow and `windrow embed` write it.
#pragma once

#include <vector>
#include <windrow/host/failure.hpp>

namespace windrow::program {

/// The bytes of the one array or string in `source` that holds a model.
Result<std::vector<Byte>, Failure> model_in_source(std::string_view source);

}  // namespace windrow::program
