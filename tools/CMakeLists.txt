lab_object_library(lab_commands QUICK lab/*.cpp bench/*.cpp classroom/*.cpp page/*.cpp tune/*.cpp)
target_include_directories(lab_commands PRIVATE .)
target_link_libraries(lab_commands PRIVATE lab::cli11)

# A library, because rows of `bench` that have a PyTorch peer are measured inside a Python process.
add_library(lab_tool SHARED)
target_link_libraries(lab_tool PRIVATE lab_commands lab_common)

add_executable(lab main.cpp)
target_link_libraries(lab PRIVATE lab_tool)
lab_warnings(lab)
add_executable(KernelLab::lab ALIAS lab)
