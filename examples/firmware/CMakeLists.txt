# The demo, with CMake:  cmake -B build --toolchain boards/mps2-an386/toolchain.cmake
cmake_minimum_required(VERSION 3.21)
project(firmware LANGUAGES CXX)

set(WINDROW_ROOT "${PROJECT_SOURCE_DIR}/../.." CACHE PATH "A checkout of windrow")
find_program(WINDROW_PROGRAM windrow HINTS "${WINDROW_ROOT}/build/tools" REQUIRED)
add_subdirectory("${WINDROW_ROOT}" windrow)

set(model "${PROJECT_SOURCE_DIR}/../models/waveforms_int8.tflite")
add_custom_command(
  OUTPUT waveforms_int8.hpp
  COMMAND "${WINDROW_PROGRAM}" embed "${model}" > waveforms_int8.hpp
  DEPENDS "${model}")

add_executable(demo.elf demo.cpp waveforms_int8.hpp boards/startup.cpp boards/semihosting.cpp)
target_link_libraries(demo.elf PRIVATE windrow::windrow)
target_include_directories(demo.elf PRIVATE boards "${PROJECT_BINARY_DIR}")
target_compile_options(demo.elf PRIVATE
  -O2 -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections -Wno-psabi)
target_link_options(demo.elf PRIVATE
  "-T${PROJECT_SOURCE_DIR}/boards/${BOARD}/memory.ld" "-T${PROJECT_SOURCE_DIR}/boards/sections.ld"
  -Wl,--gc-sections)
