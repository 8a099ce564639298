// A copy of the course for students.
#pragma once

#include "course/course.hpp"

namespace lab::classroom {

// Those named, or all if none is.
std::vector<LectureFolder> lectures_named(const std::vector<std::string>& names);

// Writes a working checkout of these lectures into the empty `folder`. It has pristine exercises,
// and no solutions, last hints or tests of Kernel Lab's own, some of which quote solutions.
void export_course(const std::vector<LectureFolder>& lectures, const fs::path& folder);

}  // namespace lab::classroom
