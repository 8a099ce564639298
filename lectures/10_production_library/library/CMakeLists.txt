# A project of its own. Its kernel is a template that the user's steps complete, so it is all
# headers, and installing it needs no compiler.
cmake_minimum_required(VERSION 3.22...4.0)
project(Cropkit VERSION 1.0.0 LANGUAGES NONE)

add_library(cropkit INTERFACE)
add_library(Cropkit::cropkit ALIAS cropkit)
target_include_directories(cropkit INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:include>)
target_compile_features(cropkit INTERFACE cuda_std_17)

include(CMakePackageConfigHelpers)
set(package share/cmake/Cropkit)
write_basic_package_version_file(CropkitConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/ DESTINATION include)
install(TARGETS cropkit EXPORT CropkitTargets)
install(EXPORT CropkitTargets NAMESPACE Cropkit:: DESTINATION ${package})
install(FILES CropkitConfig.cmake ${PROJECT_BINARY_DIR}/CropkitConfigVersion.cmake DESTINATION ${package})
