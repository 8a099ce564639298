# find_package(KernelLab) gives KernelLab::lab, KernelLab::common, KernelLab::emulator and
# kernel_lab_add_test(). docs/install.md shows them in use.
include(${CMAKE_CURRENT_LIST_DIR}/KernelLabTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/KernelLabTests.cmake)
