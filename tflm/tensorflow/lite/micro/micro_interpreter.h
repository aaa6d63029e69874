#include <windrow/tflm/interpreter.hpp>

// Applications count on getting these from here, also after Arduino's macros.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("abs")
#pragma push_macro("round")
#undef min
#undef max
#undef abs
#undef round
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("abs")
#pragma pop_macro("round")
