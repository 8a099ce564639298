# First, because it takes longest.
lab_object_library(lab_judging QUICK analysis/*.cpp check/judge.cpp check/problem.cpp check/shape.cpp
                   check/staged_call.cpp check/trial.cpp demo/*.cpp grading/grade*.cpp ranks/*.cpp
                   report/*.cpp)
target_link_libraries(lab_judging PRIVATE lab::cli11)

# The emulator: one shared library that kernel files link against. Its own symbols are hidden and
# bound within it, or the loader could give it instrumented copies of std:: templates.
lab_object_library(lab_runtime OPTIMISE emulator/runtime/*.cpp)
target_compile_definitions(lab_runtime PRIVATE LAB_EMULATOR_RUNTIME)
target_compile_options(lab_runtime PRIVATE -ffp-contract=off -fno-semantic-interposition)
target_link_libraries(lab_runtime PRIVATE lab::context)
set_target_properties(lab_runtime PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(emulator/runtime/math.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)
set_source_files_properties(emulator/runtime/report.cpp PROPERTIES COMPILE_OPTIONS -O0)
# So that gdb knows the type of threadIdx.
set_source_files_properties(emulator/runtime/builtins.cpp PROPERTIES COMPILE_OPTIONS -g)

add_library(lab_emulator SHARED)
target_include_directories(lab_emulator INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/emulator/include>
  $<INSTALL_INTERFACE:share/kernel-lab/common> $<INSTALL_INTERFACE:share/kernel-lab/common/emulator/include>)
target_compile_features(lab_emulator INTERFACE cxx_std_20)
target_link_libraries(lab_emulator PRIVATE lab_runtime lab::context Threads::Threads)
target_link_options(lab_emulator PRIVATE LINKER:-Bsymbolic-functions)

add_library(lab_interpose STATIC emulator/interpose.cpp)
target_include_directories(lab_interpose PRIVATE emulator/include)
target_compile_options(lab_interpose PRIVATE -fno-builtin)
lab_warnings(lab_interpose)

string(REGEX MATCHALL "-stdlib=[^ ]+" lab_kernel_flags "${CMAKE_CXX_FLAGS}")
configure_file(../cmake/lab_config.hpp.in lab_config.hpp.in @ONLY)
file(GENERATE OUTPUT lab_config.hpp INPUT ${CMAKE_CURRENT_BINARY_DIR}/lab_config.hpp.in TARGET lab_emulator)

lab_object_library(lab_rewriter OPTIMISE emulator/rewriter/*.cpp)
lab_object_library(lab_problems LIGHT problems/*.cpp check/random.cpp check/compare.cpp)
lab_object_library(lab_image LIGHT image/*.cpp)
target_link_libraries(lab_image PRIVATE lab::stb)
set_source_files_properties(image/stb.cpp PROPERTIES COMPILE_OPTIONS -w)
lab_object_library(lab_system QUICK compile/*.cpp course/*.cpp device/*.cpp platform/*.cpp timing/*.cpp)

add_library(lab_common SHARED)
target_link_libraries(lab_common
  PUBLIC lab_emulator $<BUILD_INTERFACE:lab::fmt> $<BUILD_INTERFACE:lab::json>
  PRIVATE lab_rewriter lab_problems lab_image lab_system lab_judging Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(lab_common lab_interpose)
add_library(KernelLab::common ALIAS lab_common)
add_library(KernelLab::emulator ALIAS lab_emulator)

# All of a rubric's executable but its test cases, main() included.
lab_object_library(lab_rubric_parts QUICK grading/rubric*.cpp grading/follow_up.cpp)
target_link_libraries(lab_rubric_parts PRIVATE lab::doctest)
add_library(lab_rubric SHARED)
target_link_libraries(lab_rubric PUBLIC lab_common lab::doctest PRIVATE lab_rubric_parts)
set_source_files_properties(grading/rubric_main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
