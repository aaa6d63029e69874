/// \file
/// The few types, limits and attributes that every other header relies on.
#pragma once

#if __cplusplus <= 201703L
#error "windrow needs C++20: compile with -std=c++20 or later"
#include "stopping here"  // A missing file ends the compilation, which an #error does not.
#endif

#include <bit>
#include <cstddef>
#include <cstdint>

static_assert(std::endian::native == std::endian::little,
              "windrow needs a little-endian target: it uses a model's weights in place");

/// Without optimisation, forced inlining gains little, and takes a quarter of the compiler's time.
/// It stays on 32-bit targets, where a short vector may not survive a call: Clang 19 garbles one in
/// WebAssembly.
#if defined(__OPTIMIZE__) || __SIZEOF_POINTER__ < 8
#define WINDROW_INLINE [[gnu::always_inline]] inline
#define WINDROW_INLINE_LAMBDA __attribute__((always_inline))
#else
#define WINDROW_INLINE inline
#define WINDROW_INLINE_LAMBDA
#endif
/// GCC specialises a function for its callers, and each object file then keeps a copy of its own.
#if defined(__OPTIMIZE_SIZE__) && !defined(__clang__)
#define WINDROW_ONE_COPY [[gnu::noclone]]
#else
#define WINDROW_ONE_COPY
#endif
/// On a filter's inner loops. Compiled for size by GCC, they keep their sums in memory.
#if defined(__OPTIMIZE_SIZE__) && !defined(__clang__)
#define WINDROW_FOR_SPEED [[gnu::optimize("O2"), gnu::flatten]]
#else
#define WINDROW_FOR_SPEED
#endif
/// Mostly on planning code, where it was measured to save firmware's flash or stack.
#define WINDROW_NOINLINE [[gnu::noinline]] WINDROW_ONE_COPY
/// On an operator's planning and on what fills its tables, which are compiled for size.
#define WINDROW_RARE [[gnu::cold]] WINDROW_NOINLINE
/// On the planner's own code. Small targets want it compiled for size, and hosts for speed.
#if __SIZEOF_POINTER__ < 8
#define WINDROW_COLD WINDROW_RARE
#else
#define WINDROW_COLD WINDROW_NOINLINE
#endif
/// Microsoft's ABI ignores the standard spelling.
#if __has_cpp_attribute(msvc::no_unique_address)
#define WINDROW_NO_UNIQUE_ADDRESS [[msvc::no_unique_address]]
#else
#define WINDROW_NO_UNIQUE_ADDRESS [[no_unique_address]]
#endif

namespace windrow {

/// An extent, a stride, a count or a position. Signed, since a stride may run backwards.
using Index = std::ptrdiff_t;

/// One byte of a model or of the caller's memory: the type that `xxd -i` writes.
using Byte = unsigned char;

/// The most axes that a tensor of run-time rank can have.
inline constexpr Index max_rank = 8;

/// The library's version.
inline constexpr const char* version = "0.1.0";

namespace detail {

/// `windrow inspect --target` and some tests plan on a host as a `StaticModel` would on a board.
/// They define this as the board's `PackedTiles`, in code that shares no symbol with other code.
#ifdef WINDROW_REHEARSAL
inline constexpr bool is_rehearsal = true;
#else
inline constexpr bool is_rehearsal = false;
#endif

/// Whether memory is planned for a host's caches, and not for a microcontroller's RAM.
inline constexpr bool is_roomy = sizeof(void*) >= 8 && !is_rehearsal;

/// Whether this is a `StaticModel`'s planning, which costs a program neither code nor storage.
#define WINDROW_PLANS_AHEAD (__builtin_is_constant_evaluated() || ::windrow::detail::is_rehearsal)

/// The share `[begin, end)` of a kernel's work that one call does.
struct Range {
  Index begin;
  Index end;
};

}  // namespace detail
}  // namespace windrow
