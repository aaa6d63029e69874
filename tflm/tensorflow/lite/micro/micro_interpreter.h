#include <windrow/tflm/interpreter.hpp>

// Applications count on getting these from here.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
