cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES CXX)

if(WINDROW_URL)
  include(FetchContent)
  FetchContent_Declare(windrow GIT_REPOSITORY "${WINDROW_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(windrow)
else()
  find_package(windrow 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE windrow::windrow)
