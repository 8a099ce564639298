cmake_minimum_required(VERSION 3.22...4.0)

# The root holds a CTestTestfile.cmake of its own, which a build there would overwrite.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "Build in a folder of its own: cmake -B build")
endif()

# C++ only. Kernel files are compiled when they are first run, for the card that is there then.
project(KernelLab VERSION 0.1.0 LANGUAGES CXX)

option(LAB_FETCH "Download the libraries that are not installed" ON)
option(LAB_UNITY "Compile each group of files as one unit" ON)
option(LAB_WARNINGS_AS_ERRORS "Fail on compiler warnings in the source" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)  # the emulator needs it, and the other project's choice is its own
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)
include(cmake/Helpers.cmake)
include(cmake/KernelLabTests.cmake)

add_subdirectory(tools)  # its one large unit should start first, or a core would idle at the end
add_subdirectory(common)
if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  add_subdirectory(lectures)
  add_subdirectory(tests)
  include(cmake/Install.cmake)
else()
  add_subdirectory(lectures EXCLUDE_FROM_ALL)  # `lab demo` builds the one that it is asked for
endif()

# Tells ./lab that this folder is ready, with which CMake, and from which folder it is built.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/lab-configured CONTENT "${CMAKE_COMMAND}\n${CMAKE_BINARY_DIR}\n")
