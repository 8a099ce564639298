// Compiling the files that a run needs.
#pragma once

#include "compile/build.hpp"
#include "course/course.hpp"
#include "platform/layout.hpp"

namespace lab::capstone {

inline fs::path capstone_folder() {
  fs::path folder = LectureFolder{"49_capstone"}.path();
  if (!fs::exists(folder))
    throw UsageError("this copy of the course leaves out lectures/49_capstone, which that needs");
  return folder;
}

// As build_module(), but a failure is an error.
inline fs::path module_of(const KernelFile& file, const Target& target,
                          const std::string& signature, const std::string& driver = "") {
  const Build build = build_module(file, target, signature, driver);
  if (build.failure)
    throw UsageError(shown(file.path) + ": " + build.failure->headline + "\n" +
                     build.failure->detail);
  return build.binary;
}

}  // namespace lab::capstone
