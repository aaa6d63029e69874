/// \file
/// Opens the model that the command line names.
#pragma once

#include <windrow/host/owned_model.hpp>

#include "commands.hpp"

namespace windrow::program {

/// A file's bytes, if they are within the memory cap.
Result<std::vector<Byte>, Failure> read_capped(const std::string& path, const Options& options);

/// The bytes must outlive the model.
Result<OwnedModel, Failure> load_bytes(std::span<const Byte> bytes, const Options& options);

/// A file or an nnpackage. A file's bytes go into `bytes`, which must outlive the model.
Result<OwnedModel, Failure> open_model(const Options& options, std::vector<Byte>& bytes);

std::size_t memory_cap(const Options& options);

/// Says how to get past the memory cap, if that is the cause.
Failure with_advice(const Failure& failure);

/// Names the model in a failure, and says how to get past the memory cap.
Failure about_model(const Options& options, const Failure& failure);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

std::string_view without_byte_order_mark(std::string_view text);

/// The one that was asked for, or else the one of the first subgraph, if it has any.
std::string_view signature_in_use(std::span<const Byte> file, const Options& options);

/// `int8[1, 49, 10]`.
std::string type_and_shape(const TensorInfo& info);

/// `input 0 "image": int8[1, 49, 10], scale 0.5, zero point -3`.
std::string describe(const char* side, const PortInfo& port);

}  // namespace windrow::program
