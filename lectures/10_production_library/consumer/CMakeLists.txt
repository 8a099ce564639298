# Someone else's project. It knows cropkit only as an installed package, so copy it anywhere.
cmake_minimum_required(VERSION 3.22...4.0)
project(Consumer LANGUAGES CXX)
enable_testing()

find_package(Cropkit 1.0 REQUIRED)

option(EMULATE "Test on Kernel Lab's emulator, which needs no GPU and no nvcc" OFF)
if(EMULATE)
  find_package(KernelLab REQUIRED)
  get_target_property(headers Cropkit::cropkit INTERFACE_INCLUDE_DIRECTORIES)
  kernel_lab_add_test(NAME consumer SOURCE main.cu INCLUDES ${headers} BACKEND cpu)
else()
  enable_language(CUDA)
  add_executable(consumer main.cu)
  target_link_libraries(consumer PRIVATE Cropkit::cropkit)
  add_test(NAME consumer COMMAND consumer)
endif()
