/// \file
/// All of windrow, with the parts that need a heap or an operating system: files and threads.
#pragma once

#include <windrow/host/dispatch.hpp>
#include <windrow/host/npy.hpp>
#include <windrow/host/open.hpp>
#include <windrow/host/print.hpp>
#include <windrow/host/recorders.hpp>
#include <windrow/host/save_armnn.hpp>
#include <windrow/host/thread_pool.hpp>
#include <windrow/windrow.hpp>
