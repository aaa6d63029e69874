# For FetchContent and add_subdirectory. windrow itself is built, tested and installed with Meson.
cmake_minimum_required(VERSION 3.16)
project(windrow LANGUAGES CXX)

add_library(windrow INTERFACE)
add_library(windrow::windrow ALIAS windrow)
target_include_directories(windrow INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_compile_features(windrow INTERFACE cxx_std_20)

include(tools/packaging/windrowXsimd.cmake)
windrow_add_xsimd(windrow)

# The same, and TensorFlow Lite Micro's header paths.
add_library(windrow_tflm INTERFACE)
add_library(windrow::tflm ALIAS windrow_tflm)
target_include_directories(windrow_tflm INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}/tflm")
target_link_libraries(windrow_tflm INTERFACE windrow)
