cmake_minimum_required(VERSION 3.16)
project(application LANGUAGES CXX)

if(WINDROW_CHECKOUT)
  add_subdirectory("${WINDROW_CHECKOUT}" windrow)
else()
  find_package(windrow REQUIRED)
endif()

add_executable(application main.cpp)
target_link_libraries(application PRIVATE windrow::tflm)
