# Lets `ctest -L lecture09` work from the root of the checkout, by pointing into build/.
if(NOT EXISTS build/lab-configured)
  message(FATAL_ERROR "Kernel Lab is not set up yet. Run `./lab list` or `cmake -B build` once, then ctest again.")
endif()
subdirs(build)
