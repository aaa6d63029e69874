/// \file
/// No model. Its image is the harness alone, whose size every other image is measured against.
#include "subject.hpp"

bool subject::set_up(std::span<std::byte> /*spare*/, Tensors& /*tensors*/) { return true; }

void subject::run() {}

std::span<std::byte> subject::input(std::size_t /*index*/) { return {}; }

std::span<const std::byte> subject::output(std::size_t /*index*/) { return {}; }
