# For FetchContent and add_subdirectory. windrow itself is built, tested and installed with Meson.
cmake_minimum_required(VERSION 3.16)
project(windrow LANGUAGES CXX)

add_library(windrow INTERFACE)
add_library(windrow::windrow ALIAS windrow)
target_include_directories(windrow INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_compile_features(windrow INTERFACE cxx_std_20)

if(NOT TARGET xsimd)
  find_package(xsimd CONFIG QUIET)
endif()
if(TARGET xsimd)
  # Only its headers: Debian's target also links a library, xtl, that does not exist.
  get_target_property(xsimd_include xsimd INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(windrow SYSTEM INTERFACE "${xsimd_include}")
else()
  message(STATUS "windrow: no xsimd package; kernels are scalar unless its headers are found")
endif()
