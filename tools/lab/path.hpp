// Where the learner stands.
#pragma once

#include <optional>

#include "course/course.hpp"

namespace lab {

// The first exercise that has not passed, of one lecture or of all.
std::optional<Exercise> next_exercise(const std::string& lecture = "");

// The one named; or the next to do, of the lecture named or of all.
Exercise named_or_next(const std::string& text);

// True for a .cu file that is not one of the exercises.
bool names_other_file(const std::string& text);

}  // namespace lab
