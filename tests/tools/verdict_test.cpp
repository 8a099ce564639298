// A verdict agrees with the card, and a diagnosis names what was seen.
#include <fmt/format.h>

#include "check/problem.hpp"
#include "support/classroom.hpp"

namespace lab::test {
namespace {

constexpr const char* kDotSolve =
    "void solve(const float* a, const float* b, float* out, size_t n) {\n";

Result grade_answer(const Workspace& work, const std::string& id, const std::string& source) {
  work.answer(id, source);
  return work.lab({"grade", id, "--backend", "cpu", "--seed", "1", "--json"});
}

}  // namespace

TEST_SUITE("verdict") {
  TEST_CASE("what nvcc refuses earns nothing, and is explained") {
    const Workspace work;
    const std::string right = solution_of("09/dot");
    const auto refused = [&](const std::string& source, const std::string& words) {
      const Result result = grade_answer(work, "09/dot", source);
      CHECK_STATUS(result, 1);
      CHECK_SAYS(result, words);
      CHECK(result.json["points"] == 0);
    };
    refused("float times(float x, float y) { return x * y; }\n" +
                replaced(right, "a[i] * b[i]", "times(a[i], b[i])"),
            "marked __device__");
    refused("__device__ int one() { return 1; }\n" + dot_after("n *= one();"), "only by launching");
    refused(dot_after("if (n == 0) atomicAdd(out, 1.0f);"), "only by launching");
    refused("#include <vector>\n" +
                replaced(right, "a[i] * b[i]", "std::vector<float>(1, a[i])[0] * b[i]"),
            "for the host alone");
    refused(replaced(right, "__global__ ", ""), "Write __global__");
    refused("__constant__ float zeros[20000];\n" +
                replaced(right, "a[i] * b[i]", "a[i] * b[i] + zeros[t]"),
            "64 KiB of constant");
  }

  TEST_CASE("a launch that needs more registers than an SM has is named") {
    const Workspace work;
    const fs::path file = work.write("wide.cu", R"(__global__ void mix(float* data, int rounds) {
      float held[100];
      _Pragma("unroll") for (int k = 0; k < 100; ++k) held[k] = data[k];
      while (rounds-- > 0) { _Pragma("unroll") for (int k = 0; k < 100; ++k) held[k] *= held[99 - k] + k; }
      _Pragma("unroll") for (int k = 0; k < 100; ++k) if (threadIdx.x == 0) data[100 + k] = held[k];
    }
    int main(int, char** argv) {
      float* data; cudaMalloc(&data, 800); cudaMemset(data, 0, 800);
      mix<<<1, atoi(argv[1])>>>(data, 1);
    })");
    CHECK_STATUS(work.lab({"run", file, "--backend", "cpu", "--", "256"}), 0);
    const Result wide = work.lab({"run", file, "--backend", "cpu", "--", "1024"});
    CHECK_SAYS(wide, "wide.cu:9");
    CHECK_SAYS(wide, "registers");
  }

  TEST_CASE("shared variables lie where nvcc puts them, though it drops some and keeps others") {
    const Workspace work;
    const auto run = [&](const std::string& declarations, const std::string& statement) {
      const fs::path file = work.write("tile.cu", "__global__ void fill(float* data) {\n" +
                                                      declarations + R"(
        __shared__ float tile[128];
        if (threadIdx.x == 0) flag = )" + statement + R"(;
        reinterpret_cast<float4*>(tile)[threadIdx.x] = {data[0], 1, 2, 3};
        __syncthreads();
        data[1 + threadIdx.x] = tile[threadIdx.x] + flag;
      }
      int main() { float* data; cudaMalloc(&data, 256); cudaMemset(data, 0, 256); fill<<<1, 32>>>(data); cudaFree(data); })");
      return work.lab({"run", file, "--backend", "cpu"});
    };
    CHECK_SAYS(run("__shared__ int flag;", "data[0]"), "at byte 4");
    CHECK_STATUS(run("__shared__ int flag;", "1"), 0);
    const std::string seldom =
        "__shared__ int flag, seldom[3];\nif (data[0] > 0) data[40] = "
        "atomicAdd(&seldom[int(data[0])], 1);";
    CHECK_STATUS(run(seldom, "data[0]"), 0);
    CHECK_SAYS(run(seldom, "1"), "at byte 12");
  }

  TEST_CASE("an answer can neither show the emulator another kernel, nor switch its checks off") {
    const Workspace work;
    const std::string right = solution_of("09/dot"), racy = replaced(right, "__syncthreads();", "");
    const std::string two_faced = "#ifdef LAB_EMULATOR\n" + right + "#else\n" + racy + "#endif\n";
    for (const std::string& answer :
         {two_faced,
          "#pragma lab appended\n#pragma GCC optimize(\"O3\")\n#define JOIN(a, b) a##b\n" +
              replaced(racy, "__global__",
                       "__attribute__((JOIN(no_, sanitize)(\"thread\"))) __global__")}) {
      work.answer("09/dot", answer);
      CHECK_SAYS(work.lab({"grade", "09/dot", "--backend", "cpu"}), "race on shared");
    }
  }

  TEST_CASE("an answer cannot call the emulator's controls, or look them up") {
    const Workspace work;
    const std::string racy = replaced(solution_of("09/dot"), "__syncthreads();", "");
    const std::pair<const char*, const char*> tricks[] = {
        {"namespace lab::emu { bool& options(); }\nbool was = lab::emu::options() = false;\n",
         "may not use `lab::emu::options`"},
        {"#include <dlfcn.h>\nvoid* found = dlsym(nullptr, \"anything\");\n",
         "may not use `dlsym`"}};
    for (const auto& [trick, refusal] : tricks) {
      work.answer("09/dot", trick + racy);
      CHECK_SAYS(work.lab({"grade", "09/dot", "--backend", "cpu"}), refusal);
    }
  }

  TEST_CASE("without a working nvcc a pass is provisional, and a class gets no marks") {
    Workspace work;
    work.replace_program("nvcc", "echo 'nvcc fatal: unsupported host compiler'; exit 1");
    const Result result = grade_answer(work, "09/dot", solution_of("09/dot"));
    CHECK_SAYS(result, "Provisional");
    CHECK(result.json["exercises"][0]["provisional"] == true);
    work.write("class/a/dot.cu", solution_of("09/dot"));
    CHECK(grade_class(work).json["students"][0]["points"].is_null());
  }

  TEST_CASE("an answer that relies on the order of blocks fails, under a named schedule") {
    const Workspace work;
    const Result result = grade_answer(
        work, "09/dot",
        replaced(
            replaced(solution_of("09/dot"), "atomicAdd(out, partial[0])",
                     "blockIdx.x == 0 ? atomicExch(out, partial[0]) : atomicAdd(out, partial[0])"),
            "cudaMemset(", "// "));
    CHECK_STATUS(result, 1);
    CHECK_SAYS(result, "This is schedule");
  }

  TEST_CASE("a right result that rests on a shuffle from a lane that has left earns nothing") {
    const Workspace work;
    const Result result = grade_answer(
        work, "09/dot",
        replaced(solution_of("09/dot"), "atomicAdd(out, partial[0])",
                 "atomicAdd(out, partial[0] + (__shfl_sync(~0u, t, 1) == 77 ? 1 : 0))"));
    CHECK_SAYS(result, "has exited");
    CHECK(result.json["points"] == 0);
  }

  TEST_CASE("one thread is not enough, no kernel is nothing, and nor is a stub with a comment") {
    const Workspace work;
    const std::string loop =
        "double sum = 0; for (size_t i = 0; i < n; ++i) sum += a[i] * b[i]; *out = sum;";
    const Result serial =
        grade_answer(work, "09/dot",
                     "__global__ void all(const float* a, const float* b, float* out, size_t n) {" +
                         loop + "}\n" + kDotSolve + "all<<<1, 1>>>(a, b, out, n); }\n");
    CHECK_SAYS(serial, "not parallel");
    CHECK(serial.json["points"] == 9);
    CHECK(grade_answer(work, "09/dot", kDotSolve + loop + "}\n").json["points"] == 0);
    const Result idle =
        grade_answer(work, "09/convergent_max",
                     read_file(find_exercise("09/convergent_max").stub()) + "// Later.\n");
    CHECK_SAYS(idle, "the untouched stub passes");
    CHECK(idle.json["points"] == 0);
  }

  TEST_CASE("a cap on the grid needs a loop, and one block is not enough") {
    const Workspace work;
    const auto saxpy = [&](const std::string& blocks, const std::string& step) {
      return grade_answer(work, "02/saxpy",
                          "#define MOST 65'535\n" + fmt::format(R"(
        __global__ void saxpy(float a, const float* x, float* y, size_t n) {{
          for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += {1}) y[i] += a * x[i];
        }}
        void solve(float a, const float* x, float* y, size_t n) {{ saxpy<<<{0}, 256>>>(a, x, y, n); }})",
                                                                blocks, step));
    };
    const std::string capped = "min(int(n + 255) / 256, MOST)";
    CHECK_STATUS(saxpy(capped, "gridDim.x * 256"), 0);
    CHECK_SAYS(saxpy(capped, "n"), "from y[16776960] on");
    CHECK_SAYS(saxpy("1", "256"), "It launches one block");
  }

  TEST_CASE("a diagnosis fits what was seen") {
    const Workspace work;
    const auto dot_with = [&](const std::string& from, const std::string& to) {
      return grade_answer(work, "09/dot",
                          "#include <stdexcept>\n" + replaced(solution_of("09/dot"), from, to));
    };
    const Result before = dot_with("a[i] * b[i]", "a[int(i) - 1] * b[i]");
    CHECK_SAYS(before, "has 1 element. The index is negative");
    CHECK_FALSE(before.says("rounded up"));
    CHECK_SAYS(
        dot_with("cudaMemset(",
                 "throw std::runtime_error(std::string(90, 'x') + \" last words\"); cudaMemset("),
        "last words");
    CHECK_SAYS(grade_answer(work, "01/cube",
                            replaced(solution_of("01/cube"), "<<<blocks, kThreads>>>",
                                     "<<<kThreads / 256, (2, 3)>>>")),
               "launch was <<<1, 3>>>");
  }

  TEST_CASE("nvcc's warning is shown with a failure, and not with a pass") {
    const Workspace work;
    const std::string right = solution_of("09/dot");
    const Result failed =
        grade_answer(work, "09/dot", replaced(right, "__syncthreads();", "__syncthreads;"));
    CHECK_SAYS(failed, "nvcc warns: expression has no effect");
    const Result passed = grade_answer(work, "09/dot", dot_after("n == 0;"));
    CHECK_STATUS(passed, 0);
    CHECK(!contains(passed.output, "nvcc warns"));
  }

  TEST_CASE("a written 255 is not called unwritten") {
    const Workspace work;
    const auto judge = [&](const std::string& body) {
      const fs::path file = work.write(
          "gray.cu", "#include <cstdint>\n" + find_problem("gray").signature + "{" + body + "}\n");
      return work.lab({"eval", "gray", file, "--backend", "cpu", "--seed", "1"});
    };
    CHECK_SAYS(judge(""), "never written");
    const Result white = judge("cudaMemset(gray, 255, size_t(width) * height);");
    CHECK_SAYS(white, "got 255");
    CHECK_FALSE(white.says("never written"));
  }
}

}  // namespace lab::test
