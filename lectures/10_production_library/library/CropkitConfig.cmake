# What find_package(Cropkit) reads. The path is relative, so an installed copy can be moved.
include(${CMAKE_CURRENT_LIST_DIR}/CropkitTargets.cmake)
