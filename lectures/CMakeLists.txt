# Every folder with a main.cpp is a lecture. Its rungs are compiled when they are run.
file(GLOB mains RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */main.cpp)
foreach(main ${mains})
  string(SUBSTRING ${main} 0 2 id)
  add_executable(demo${id} ${main})
  target_link_libraries(demo${id} PRIVATE lab_common)
  lab_warnings(demo${id})
endforeach()
