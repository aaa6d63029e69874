/// \file
/// Arduino finds a library by a header at its top, so a sketch includes this one first.
#pragma once

#include <windrow/windrow.hpp>
