/// \file
/// nanobind's own sources, from the installed package.
#include <nb_combined.cpp>
