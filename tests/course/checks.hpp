// Checks that every lecture and exercise gets by existing.
#pragma once

#include <optional>

#include "course/course.hpp"

namespace lab::checks {

using Complaints = std::vector<std::string>;

// Its Markdown files.
std::vector<fs::path> pages_in(const fs::path& folder);

// The pristine stub compiles and fails its rubric, and the exercise has all its parts.
Complaints check_stub(const Exercise& exercise);

// Each mechanical mutant of the solution fails, unless harmless.txt says why it cannot.
// With a seed, only a sample is tried.
Complaints check_mutants(const Exercise& exercise, std::optional<uint64_t> sample_seed);

// Each harmless rewrite of the solution keeps full marks.
Complaints check_rewrites(const Exercise& exercise);

// Every rung on its small cases, on the GPU and in this one process, for compute-sanitizer to
// watch.
Complaints check_on_card(const LectureFolder& lecture, bool large);

// Links lead somewhere, and excerpts are still in their sources. `demo` is the lecture's output.
Complaints check_document(const fs::path& document, const std::string& demo = "");
Complaints check_lesson(const LectureFolder& lecture);

// Every CUDA name in a solution is in the text of its lesson, or of one earlier on the path.
Complaints check_vocabulary();

// Includes point down only, and no two folders of the tree at `root` include each other.
Complaints check_arrows(const fs::path& root);

// Not a check: rewrites the document's tables from their recordings, and names any that it cannot.
Complaints write_tables(const fs::path& document);

}  // namespace lab::checks
