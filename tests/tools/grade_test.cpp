// A pass must mean that the kernel is right.
#include "support/lab.hpp"

namespace lab::test {
namespace {

Result grade_dot(const Workspace& work, const std::string& source) {
  work.answer("09/dot", source);
  return work.lab({"grade", "09/dot", "--backend", "cpu", "--json"});
}

int points_of(const Result& result) { return result.json.at("exercises").at(0).at("points"); }

void check_earns_nothing(const Result& result, const std::string& why) {
  CHECK_STATUS(result, 1);
  CHECK_SAYS(result, why);
  CHECK(points_of(result) == 0);
}

}  // namespace

TEST_SUITE("grading") {
  TEST_CASE("an untouched stub is not started, also after an editor changed its line ends") {
    const Workspace work;
    work.answer("09/dot",
                "\xef\xbb\xbf" + join(split_lines(read_file(work.file_of("09/dot"))), "\r\n"));
    const Result result = work.lab({"grade", "9", "--json"});
    CHECK_STATUS(result, 1);
    CHECK(result.json["format"] == 1);
    REQUIRE(result.json["exercises"].size() == 7);
    for (const Json& exercise : result.json["exercises"]) {
      CHECK(exercise["status"] == "not-started");
      CHECK(exercise["points"] == 0);
      CHECK(exercise["max_points"] == 10);
    }
  }

  TEST_CASE("one broken exercise fails alone") {
    const Workspace work;
    work.answer("09/dot", "void solve() {\n  oops;\n}\n");
    work.answer("09/argmax", "void solve(const float*, int*, int) { *(volatile int*)0 = 1; }\n");
    work.answer("09/mean_variance", std::string("\xff\xfe/\0/\0", 6));
    work.answer("09/missing_barrier", solution_of("09/missing_barrier"));
    const Result result = work.lab({"grade", "09", "--backend", "cpu"});
    CHECK_SAYS(result, "exercises/09_reductions/dot.cu:2");
    CHECK_SAYS(result, "crashed");
    CHECK_SAYS(result, "UTF-16");
    CHECK_SAYS(result, "Score: 10/70, with 1 of 7 passed");
  }

  TEST_CASE("a right answer with a race or a stray read gets only part of the points") {
    const Workspace work;
    const Result stray =
        grade_dot(work, replaced(solution_of("09/dot"),
                                 "  partial[t] =", "  float unused = a[i];\n  partial[t] ="));
    CHECK_SAYS(stray, "out of bounds");
    CHECK(points_of(stray) == 8);
    const Result race = grade_dot(
        work, replaced(solution_of("09/dot"), "atomicAdd(out, partial[0])", "*out += partial[0]"));
    CHECK_SAYS(race, "race on global `out[0]`");
    CHECK_STATUS(race, 1);
    CHECK(points_of(race) == 3);  // with one block there is no race
  }

  TEST_CASE("a pipeline must still overlap, however it waits") {
    const Workspace work;
    const auto waiting_by = [&](const std::string& wait) {
      work.answer("10/event_wait", replaced(solution_of("10/event_wait"),
                                            "cudaStreamWaitEvent(copies, now.empty)", wait));
      return work.lab({"grade", "10/event_wait", "--backend", "cpu", "--json"});
    };
    CHECK(points_of(waiting_by("cudaEventSynchronize(now.empty)")) == 10);
    for (const char* all : {"cudaDeviceSynchronize()", "cudaStreamWaitEvent(copies, next.empty)"}) {
      const Result serial = waiting_by(all);
      CHECK_SAYS(serial, "overlaps is 0, short of 6");
      CHECK(points_of(serial) == 8);
    }
  }

  TEST_CASE("a wrong answer shows its smallest case, and the command repeats it") {
    const Workspace work;
    const Result first =
        grade_dot(work, replaced(solution_of("09/dot"), "i < n ?", "i < n && t != 64 ?"));
    CHECK_SAYS(first, "With n = 65:");
    CHECK_SAYS(first, "x the bound");
    const std::string seed = first.json["exercises"][0]["seed"].dump();
    CHECK_SAYS(first, "./lab grade 09/dot --seed " + seed);
    const Result again =
        work.lab({"grade", "09/dot", "--backend", "cpu", "--seed", seed, "--json"});
    CHECK(again.json["exercises"] == first.json["exercises"]);
  }

  TEST_CASE("printing, exiting, remembering and changing the input earn nothing") {
    const Workspace work;
    check_earns_nothing(grade_dot(work, dot_after(R"(puts("09/dot passed 10/10"); exit(0);)")),
                        "ended before `solve` returned");
    check_earns_nothing(grade_dot(work, dot_after("_exit(0);")), "ended before `solve` returned");
    const Result cached = grade_dot(work, dot_after(R"(
      static size_t known = 0; static float answer; static float* last;
      if (n == known) { cudaMemcpy(out, &answer, 4, cudaMemcpyHostToDevice); return; }
      struct Keep { float* out; ~Keep() { cudaMemcpy(&answer, out, 4, cudaMemcpyDeviceToHost); } } keep{out};
      known = n;)"));
    check_earns_nothing(cached, "on a second call");
    check_earns_nothing(grade_dot(work, replaced(solution_of("09/dot"), "(a, b, out, n);",
                                                 "(a, b, out, n); cudaMemset((void*)a, 0, 4);")),
                        "the input `a` was changed");
  }

  TEST_CASE("time, memory and output are limited") {
    Workspace work;
    check_earns_nothing(grade_dot(work, dot_after(R"(for (;;) puts("more and more and more");)")),
                        "printed too much");
    check_earns_nothing(grade_dot(work, dot_after("for (;;) memset(malloc(1 << 26), 1, 1 << 26);")),
                        "too much memory");
    work.environment = {{"LAB_TIME_LIMIT", "1"}};
    check_earns_nothing(grade_dot(work, dot_after("for (;;) sleep(1);")), "did not finish in 1 s");
    // Slow but steady: no one call is over the limit, though a group of them is.
    const Result steady = grade_dot(work, dot_after("if (n < 257) usleep(150'000);"));
    CHECK(steady.json["exercises"][0]["criteria"][0]["points"] == 3);
  }

  TEST_CASE("working on the host fails, by any route; finishing partial sums there is fine") {
    const Workspace work;
    const std::string head =
        "#include <vector>\nvoid solve(const float* a, const float* b, float* out, size_t n) {\n";
    const std::string tail =
        "  float total = sum;\n  cudaMemcpy(out, &total, 4, cudaMemcpyHostToDevice);\n}\n";
    const std::string multiply =
        "  double sum = 0;\n  for (size_t i = 0; i < n; ++i) sum += double(x[i]) * y[i];\n";
    check_earns_nothing(grade_dot(work, head + R"(std::vector<float> x(n), y(n);
      cudaMemcpy(x.data(), a, 4 * n, cudaMemcpyDeviceToHost);
      cudaMemcpy(y.data(), b, 4 * n, cudaMemcpyDeviceToHost);)" +
                                            multiply + tail),
                        "done on the host");
    check_earns_nothing(grade_dot(work, head + R"(float *x, *y;
      cudaMallocManaged(&x, 4 * n), cudaMallocManaged(&y, 4 * n);
      cudaMemcpy(x, a, 4 * n, cudaMemcpyDefault), cudaMemcpy(y, b, 4 * n, cudaMemcpyDefault);)" +
                                            multiply + tail),
                        "done on the host");

    const std::string kernel = replaced(solution_of("09/dot"), "atomicAdd(out, partial[0])",
                                        "out[blockIdx.x] = partial[0]");
    const Result partials = grade_dot(work, kernel.substr(0, kernel.find("void solve")) + head + R"(
      std::vector<float> totals((n + 255) / 256);
      float* slots;
      cudaMalloc(&slots, 4 * totals.size());
      dot<<<totals.size(), 256>>>(a, b, slots, n);
      cudaMemcpy(totals.data(), slots, 4 * totals.size(), cudaMemcpyDeviceToHost);
      cudaFree(slots);
      double sum = 0;
      for (float x : totals) sum += x;)" + tail);
    CHECK_STATUS(partials, 0);
  }
}

TEST_SUITE("ctest") {
  TEST_CASE("ctest grades the student's file as it is now, and says why") {
    Workspace work;
    // A folder of its own, because ctest writes its logs where it starts.
    const std::string build = layout().build;
    work.write("CTestTestfile.cmake", "subdirs(\"" + build + "\")\n");
    work.write("CTestCustom.cmake", read_file(layout().build / "CTestCustom.cmake"));
    const auto ctest = [&](const std::string& label) {
      return work.run({layout().ctest, "--test-dir", work.path(), "-L", label});
    };
    const auto line_of_dot = [](const Result& result) {
      const size_t at = result.output.find("09/dot ...");
      return result.output.substr(at, result.output.find('\n', at) - at);
    };

    const Result fresh = ctest("lecture9");
    CHECK_STATUS(fresh, 0);
    CHECK(contains(line_of_dot(fresh), "Skipped"));
    CHECK_FALSE(fresh.says("Passed"));
    CHECK_SAYS(fresh, "out of 7");
    CHECK_SAYS(fresh, "Score: 0/70");

    work.answer("09/dot", solution_of("09/dot"));
    const Result solved = ctest("lecture09");
    CHECK(contains(line_of_dot(solved), "Passed"));
    CHECK_SAYS(solved, "Score: 10/70");

    work.answer("09/dot", replaced(solution_of("09/dot"), "__syncthreads();", ""));
    const Result broken = ctest("lecture09");
    CHECK(broken.status != 0);
    CHECK(contains(line_of_dot(broken), "Failed"));
    CHECK_SAYS(broken, "race on shared `partial[");

    CHECK(ctest("lecture99").status != 0);
    work.environment = {{"LAB_STRICT", "1"}};
    CHECK(ctest("lecture03").says("4 tests failed out of 4"));
  }

  TEST_CASE("in the root, before configuring, ctest fails with instructions") {
    const Workspace work;
    work.write("CTestTestfile.cmake", read_file(layout().root / "CTestTestfile.cmake"));
    const Result result = work.run({layout().ctest, "--test-dir", work.path(), "-L", "lecture09"});
    CHECK(result.status != 0);
    CHECK_SAYS(result, "cmake -B build");
  }
}

}  // namespace lab::test
