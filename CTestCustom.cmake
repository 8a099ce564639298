# Read by ctest when it starts in the root of the checkout.
include("${CMAKE_CURRENT_LIST_DIR}/build/CTestCustom.cmake" OPTIONAL)
