# For FetchContent and add_subdirectory. windrow itself is built, tested and installed with Meson.
cmake_minimum_required(VERSION 3.16)
project(windrow LANGUAGES CXX)

add_library(windrow INTERFACE)
add_library(windrow::windrow ALIAS windrow)
target_include_directories(windrow INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_compile_features(windrow INTERFACE cxx_std_20)

include(tools/packaging/windrowXsimd.cmake)
windrow_add_xsimd(windrow)
