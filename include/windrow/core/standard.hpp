/// \file
/// The standard headers that break under Arduino's and Windows' macros, included with those macros
/// set aside. Outside `host/`, include this and not them.
#pragma once

#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("abs")
#pragma push_macro("round")
#undef min
#undef max
#undef abs
#undef round

#include <limits>
#include <span>
#include <string_view>

#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("abs")
#pragma pop_macro("round")
