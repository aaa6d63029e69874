# Adds xsimd's headers to an interface target, if there is an xsimd for the target machine.
function(windrow_add_xsimd target)
  if(CMAKE_CROSSCOMPILING)
    # The system's paths lead to the build machine's /usr/include, and so to its C library. The
    # compiler finds what is in a sysroot by itself.
    set(where NO_CMAKE_ENVIRONMENT_PATH NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_PACKAGE_REGISTRY
              NO_CMAKE_SYSTEM_PATH NO_CMAKE_SYSTEM_PACKAGE_REGISTRY)
  else()
    set(where "")
  endif()
  if(NOT TARGET xsimd)
    find_package(xsimd CONFIG QUIET ${where})
  endif()
  if(TARGET xsimd)
    # Only its headers: Debian's target also links a library, xtl, that does not exist.
    get_target_property(headers xsimd INTERFACE_INCLUDE_DIRECTORIES)
    target_include_directories(${target} SYSTEM INTERFACE "${headers}")
  elseif(NOT windrow_FIND_QUIETLY AND NOT CMAKE_CROSSCOMPILING)
    message(STATUS "windrow: no xsimd package; kernels are scalar unless its headers are found")
  endif()
endfunction()
