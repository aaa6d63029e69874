/// \file
/// What a model costs as a `StaticModel` on a microcontroller, worked out with that target's own
/// planning. This header names nothing of the library, since its source has a copy of its own.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace targets {

enum class Core { CortexM0, CortexM4, CortexM55 };

struct Costs {
  std::string refusal{};                            ///< If it is empty, the rest is set.
  std::size_t ram_bytes = 0;                        ///< The object, with `io_in_arena`.
  std::optional<std::size_t> streamed_ram_bytes{};  ///< With `stream_input`, if there is one input.
  std::size_t arena_bytes = 0;
  std::size_t state_bytes = 0;
  std::size_t weights_bytes = 0;
  std::size_t unpacked_weights_bytes = 0;  ///< Without `repack_weights`.
};

/// For a file that loads on the host. Planning may take up to `memory_cap` bytes.
Costs costs_on(Core core, std::span<const unsigned char> file, const std::string& signature,
               std::size_t memory_cap);

}  // namespace targets
