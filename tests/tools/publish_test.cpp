// handout and report, from the outside. tests/delivery.sh builds and runs what is exported.
#include "support/lab.hpp"

namespace lab::test {

TEST_SUITE("publish") {
  TEST_CASE("tables are written again from their recording, unless it is unclear which rows") {
    const Workspace work;
    const auto page = [](const std::string& rows) {
      return "Prose 1.\n\n<!-- from: recorded/card.txt -->\n```text\n" + rows +
             "```\n\n<!-- from: CMakeLists.txt -->\n```cmake\nnot a table\n```\n";
    };
    const auto rewrite = [&](const std::string& rows) {
      return work.run(
          {layout().build / "bin/course_check", "tables", work.write("lesson.md", page(rows))});
    };
    work.write("recorded/card.txt",
               "rung time\nslow 9\nfast 2\n\nrung time\nslow 7\nwide 3\nlast 1\n");

    CHECK_STATUS(rewrite("rung time\nslow 8\nfast\n...\nlast 5\n"), 0);
    CHECK(read_file(work.path("lesson.md")) == page("rung time\nslow 9\nfast 2\n...\nlast 1\n"));
    for (const char* rows : {"slow 8\n", "gone 8\n"}) {
      const Result result = rewrite(rows);
      CHECK_STATUS(result, 1);
      CHECK_SAYS(result, "lesson.md:5: no single table in recorded/card.txt");
      CHECK(read_file(work.path("lesson.md")) == page(rows));
    }
  }

  TEST_CASE("a handout has pristine exercises, and no solution, last hint or other lecture") {
    const Workspace work;
    work.answer("09/dot", "// the instructor's own attempt\n");
    const fs::path folder = work.path("for students");
    CHECK_STATUS(work.lab({"handout", folder, "--lectures", "9,03"}), 0);
    CHECK(list_folder(folder / "exercises").size() == 2);
    CHECK(list_folder(folder / "tests").size() == 3);
    CHECK(read_file(folder / "exercises/09_reductions/dot.cu") ==
          read_file(find_exercise("09/dot").stub()));
    const std::string hints = read_file(folder / "tests/lecture09/dot/hints.md");
    CHECK(contains(hints, "## The plan"));
    CHECK_FALSE(contains(hints, "Nearly the answer"));
    CHECK_FALSE(contains(read_file(folder / "lectures/03_rgb_to_gray/README.md"), "](../04_"));
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (!entry.is_regular_file()) continue;
      CHECK(entry.path().filename() != "harmless.txt");
      CHECK_MESSAGE(!contains(read_file(entry), "partial[t] = i < n ? a[i] * b[i] : 0;"),
                    entry.path());
    }
    if (!find_programs("git").empty())
      CHECK(work.run({"git", "-C", folder, "rev-list", "--count", "--all"}).output == "1\n");

    work.write("for students/exercises/09_reductions/dot.cu", "// mine\n");
    CHECK_STATUS(work.lab({"handout", folder}), 2);
    CHECK(read_file(folder / "exercises/09_reductions/dot.cu") == "// mine\n");
    CHECK_STATUS(work.lab({"handout", work.path("other"), "--lectures", "99"}), 2);
    CHECK_FALSE(fs::exists(work.path("other")));
  }

  TEST_CASE("a program's page shows its sectors and banks, and what it wrote stays text") {
    const Workspace work;
    const fs::path file = work.write("<i>.cu", R"(#include <cstdio>
__global__ void strided(float* out) {  // </td><script>
  __shared__ float column[32][8];
  column[threadIdx.x][0] = 1;
  out[threadIdx.x * 4] = column[threadIdx.x][0];
}
int main() {
  float* out;
  cudaMalloc(&out, 512);
  strided<<<1, 32>>>(out);
  std::puts("</pre><script>\xff");
  return cudaDeviceSynchronize();
}
)");
    CHECK_STATUS(work.lab({"report", file, "--out", work.path("page.html")}), 0);
    const std::string page = read_file(work.path("page.html"));
    for (const char* part :
         {"Global store: 16 sectors, 25% used", "Shared load: 8 turns, 7 bank conflicts",
          "16 store sectors", "&lt;/pre&gt;&lt;script&gt;"})
      CHECK_MESSAGE(contains(page, part), part);
    for (const char* part : {"<script", "<i>", "\xff"}) CHECK_FALSE(contains(page, part));

    CHECK_STATUS(work.lab({"report", file, "--out", file}), 2);
    CHECK_STATUS(work.lab({"report", work.write("bad.cu", "oops"), "--out", work.path()}), 1);
    CHECK(contains(read_file(work.path("bad.html")), "does not compile"));
  }

  TEST_CASE("a lecture's page has the recorded times, a roofline and the photograph") {
    const Workspace work;
    CHECK_STATUS(work.lab({"report", "03", "--backend", "cpu", "--out", work.path(), "--pictures",
                           work.path("svg")}),
                 0);
    const std::string page = read_file(work.path("03_rgb_to_gray.html"));
    for (const char* part :
         {"Recorded on an NVIDIA H100", "matmul: roofline", "after: gray", "base64,iVBORw0KGgo"})
      CHECK_MESSAGE(contains(page, part), part);
    CHECK(contains(read_file(work.path("svg/gray_speed.svg")), ">Thrust<"));
  }
}

TEST_SUITE("pictures") {
  TEST_CASE("the lessons' drawn pictures are what `report` draws today") {
    for (const LectureFolder& lecture : all_lectures()) {
      const Workspace work;
      CHECK_STATUS(work.lab({"report", lecture.id(), "--backend", "cpu", "--out", work.path(),
                             "--pictures", work.path()}),
                   0);
      for (const fs::path& picture : list_folder(lecture.path() / "pictures/drawn")) {
        const bool same = read_file(picture) == read_file(work.path(picture.filename()));
        CHECK_MESSAGE(same, picture, " has drifted: see docs/authoring.md");
      }
    }
  }
}

}  // namespace lab::test
