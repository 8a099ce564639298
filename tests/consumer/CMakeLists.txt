# Another project, which tests its kernels with Kernel Lab and no GPU.
cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX)

if(KERNEL_LAB_URL)
  include(FetchContent)
  FetchContent_Declare(KernelLab GIT_REPOSITORY ${KERNEL_LAB_URL} GIT_TAG main)
  FetchContent_MakeAvailable(KernelLab)
else()
  find_package(KernelLab 0.1 REQUIRED)
endif()

enable_testing()
kernel_lab_add_test(NAME program SOURCE program.cu INCLUDES include)

add_executable(own_problem own_problem.cpp)
target_link_libraries(own_problem PRIVATE KernelLab::common)
add_test(NAME own_problem COMMAND own_problem ${CMAKE_CURRENT_SOURCE_DIR}/include/reverse.cuh)

# With too many threads it overruns its arrays, and the test must notice.
kernel_lab_add_test(NAME overrun SOURCE program.cu INCLUDES include BACKEND cpu ARGS overrun)
set_tests_properties(overrun PROPERTIES PASS_REGULAR_EXPRESSION out-of-bounds)
