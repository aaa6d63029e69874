/// \file
/// All of windrow, with the parts that need a heap or an operating system: files and threads.
#pragma once

// Arduino's and Windows' macros break <filesystem> and <thread>, so they are set aside.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("abs")
#pragma push_macro("round")
#undef min
#undef max
#undef abs
#undef round

#include <windrow/host/dispatch.hpp>
#include <windrow/host/npy.hpp>
#include <windrow/host/open.hpp>
#include <windrow/host/print.hpp>
#include <windrow/host/recorders.hpp>
#include <windrow/host/save_armnn.hpp>
#include <windrow/host/thread_pool.hpp>
#include <windrow/windrow.hpp>

#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("abs")
#pragma pop_macro("round")
