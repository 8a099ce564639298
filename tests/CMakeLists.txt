set(lab ${PROJECT_SOURCE_DIR}/lab)
configure_file(../cmake/CTestCustom.cmake.in ${PROJECT_BINARY_DIR}/CTestCustom.cmake @ONLY)

# Most of a rubric's compile time is its headers, so they are compiled once.
file(GENERATE OUTPUT nothing.cpp CONTENT "")
add_executable(rubric_headers EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
target_link_libraries(rubric_headers PRIVATE lab_rubric)
target_precompile_headers(rubric_headers PRIVATE ${PROJECT_SOURCE_DIR}/common/grading/rubric.hpp)

# Together the rubrics take minutes, so `lab` builds each when it is first needed.
add_custom_target(rubrics)

# The students' tests. `-L` takes a regular expression, so no other label may contain "lecture".
file(GLOB rubrics RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS lecture*/*/rubric.cpp)
foreach(rubric ${rubrics})
  string(REGEX MATCH "^lecture(0?([0-9]+))/([^/]+)" _ ${rubric})
  set(id ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_3})
  set(labels lecture${id} lecture${CMAKE_MATCH_2})
  list(REMOVE_DUPLICATES labels)
  add_executable(rubric_${id}_${name} EXCLUDE_FROM_ALL ${rubric})
  add_dependencies(rubrics rubric_${id}_${name})
  target_link_libraries(rubric_${id}_${name} PRIVATE lab_rubric)
  target_precompile_headers(rubric_${id}_${name} REUSE_FROM rubric_headers)
  lab_test(NAME ${id}/${name} LABELS ${labels} COMMAND ${lab} grade ${id}/${name} --for-ctest)
endforeach()

include(project.cmake OPTIONAL)  # a handout leaves it out
