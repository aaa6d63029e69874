/// \file
/// The widest integers whose results an oracle can hold exactly, and the type in which it does.
#pragma once

#include <cstdint>

namespace windrow::test {

#ifdef __SIZEOF_INT128__
using Longest = std::int64_t;
__extension__ using TwiceLongest = __int128;
#else
using Longest = std::int32_t;
using TwiceLongest = std::int64_t;
#endif

}  // namespace windrow::test
