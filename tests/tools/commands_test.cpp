// demo, run, eval, bench and debug, from the outside.
#include "support/lab.hpp"

namespace lab::test {
namespace {

fs::path emulator_test(const std::string& name) { return layout().root / "emulator/tests" / name; }

std::string sum_rung() {
  return read_file(layout().root / "lectures/09_reductions/sum/06_coarsened.cu");
}

Result eval_source(const Workspace& work, const std::string& problem, const std::string& source) {
  return work.lab(
      {"eval", problem, work.write("candidate.cu", source), "--backend", "cpu", "--json"});
}

void check_refused(const Result& result, const std::string& verdict, const std::string& why) {
  CHECK_STATUS(result, verdict == "unsupported" ? 2 : 1);
  CHECK(result.json["verdict"] == verdict);
  CHECK_SAYS(result, why);
  CHECK_FALSE(result.says("max float diff"));
}

}  // namespace

TEST_SUITE("commands") {
  TEST_CASE("a demo takes a size and a rung, and reports each rung") {
    const Result result = Workspace().lab({"demo", "lecture9", "--backend", "cpu", "--size", "1000",
                                           "--only", "shuffles,CUB", "--json"});
    CHECK_STATUS(result, 0);
    const Json& rungs = result.json["rungs"];
    REQUIRE(rungs.size() == 2);
    CHECK(rungs[0]["problem"] == "sum");
    CHECK(rungs[0]["name"] == "07_shuffles");
    CHECK(rungs[0]["status"] == "ok");
    CHECK(rungs[0]["counters"]["global_load_sectors"] == 125);
    CHECK_FALSE(rungs[0].contains("time_us"));
    CHECK(rungs[1]["status"] == "skipped");
  }

  TEST_CASE("a leading zero does not make a number octal") {
    const Result result = Workspace().lab(
        {"grade", "00/map", "--solutions", "--backend", "cpu", "--seed", "010", "--json"});
    CHECK(result.json["exercises"][0]["seed"] == 10);
  }

  TEST_CASE("a tensor map can be made however the caller's stack is aligned") {
    const Workspace work;
    const fs::path file = work.write("maps.cu", R"(// lab: needs sm_90a
#include <alloca.h>
#include "device/hopper.cuh"
void make(lab::bf16* matrix) { lab::matrix_map(matrix, 64, 64, 64); }
int main() {
  lab::bf16* matrix;
  cudaMalloc(&matrix, 64 * 64 * sizeof *matrix);
  void (*volatile call)(lab::bf16*) = make;
  for (volatile int bytes = 1; bytes < 64; bytes = bytes + 16) {
    *static_cast<volatile char*>(alloca(bytes)) = 0;
    call(matrix);
  }
})");
    const Result result =
        work.lab({"run", file, "-I", layout().root / "common", "--backend", "cpu", "--unchecked"});
    CHECK_STATUS(result, 0);
  }

  TEST_CASE("bad usage gets status 2 and its cause") {
    const Workspace work;
    const std::vector<std::pair<Words, std::string>> mistakes{
        {{"grad"}, "Did you mean `grade`?"},
        {{"demo", "reducshuns"}, "Did you mean `reductions`?"},
        {{"demo", "09", "--only", "shufles"}, "Did you mean `shuffles`?"},
        {{"demo", "09", "--size", "0"}, "at least 1"},
        {{"demo", "09", "--size=-4"}, "at least 1"},
        {{"demo", "09", "--size", "2^40"}, "too large"},
        {{"demo", "09", "--size", "3x4"}, "sum takes n"},
        {{"demo", "09", "--backend", "tpu"}, "tpu"},
        {{"demo", "09", "--only", "CUB", "--backend", "cpu"}, "nothing that was asked for can run"},
        {{"grade", "09/dto"}, "Did you mean `dot`?"},
        {{"grade", "42"}, "no lecture or exercise"},
        {{"eval", "sofmax", "x.cu"}, "Did you mean `softmax`?"},
        {{"run", "absent.cu"}, "No such file"},
        {{"run", emulator_test("devices.cu"), "17"}, "arguments go after --"},
        {{"run", emulator_test("devices.cu"), "-D", "=1"}, "NAME or NAME=VALUE"},
        {{"list", "--json", work.write("file", "").string() + "/x.json"}, "Not a directory"},
        {{"bench", "--only", "summ"}, "Did you mean `sum`?"},
        {{"bench", "--only", "sgemm", "--size", "3x4"}, "sgemm takes m x k x n"},
        {{"bench", "--size", "64"}, "--only"},
        {{"bench", "--only", "sgemm", "--size", "64", "--backend", "cpu"}, "nothing was measured"},
        {{"bench", "--backend", "cpu"}, "nothing was measured"}};
    for (const auto& mistake : mistakes) {
      const Result result = work.lab(mistake.first);
      CHECK_STATUS(result, 2);
      CHECK_SAYS(result, mistake.second);
    }
  }

  TEST_CASE(
      "run takes a BOM, CRLF and arguments, from any folder, and leaves stdout to the program") {
    const Workspace work;
    work.write("my file.cu",
               "\xef\xbb\xbf#include <cstdio>\r\n__global__ void k(int* p) {\r\n  *p = 1;\r\n}\r\n"
               "int main(int, char** v) { puts(v[1]); k<<<1, \\\r\n1>>>(nullptr); }\r\n");
    const Result result =
        work.run({"sh", "-c", R"(cd "$0" && "$1" run "my file.cu" --backend cpu -- --hello >out)",
                  work.path(), layout().root / "lab"});
    CHECK_STATUS(result, 1);
    CHECK_SAYS(result, "my file.cu:3 thread 0 of block 0 writes *p = 1;");
    CHECK(read_file(work.path("out")) == "--hello\n");
  }

  TEST_CASE("run builds a program of several files, with macros, OpenMP and a lerp of its own") {
    const Workspace work;
    const fs::path main = work.write("main.cpp", R"(#include <cuda_runtime.h>
      #include <omp.h>
      #include <cstdio>
      inline float rsqrtf(float x) { return x; }  // the host has none
      extern "C" int twice(int);
      void launch(float*);
      int main() {
        float* out;
        cudaMallocManaged(&out, 3 * sizeof(float));
        #pragma omp parallel num_threads(3)
        launch(out + omp_get_thread_num());
        cudaDeviceSynchronize();
        printf("%g %g %d\n", out[0], out[2], twice(N));
      })");
    const fs::path kernel = work.write("kernel.cu", R"(#include <mma.h>
      using namespace std;
      __device__ float lerp(float a, float b, float t) { return a + 2 * t * (b - a); }
      extern __device__ float far;
      __global__ void mix(float* out) { *out = lerp(0.0F, far, 0.5F) + N; }
      void launch(float* out) { mix<<<1, ONE>>>(out); })");
    const fs::path table = work.write("table.cu", "__device__ float far = 10;");
    const auto run = [&](const std::string& n) {
      return work.lab({"run", main, kernel, table, work.path("twice.c"), "-DN=" + n, "-D", "ONE",
                       "--backend", "cpu"});
    };
    work.write("twice.c", "int twice(int class) { return 2 * class; }");
    const Result result = run("4");
    CHECK_STATUS(result, 0);
    CHECK_SAYS(result, "14 14 8");
    work.write("twice.c", "int twice(int x) { return -x; }");
    CHECK_SAYS(run("4"), "14 14 -4");
  }

  TEST_CASE("run refuses by name what only the emulator lacks, and not a slip of the pen") {
    const Workspace work;
    const auto run = [&](const std::string& text) {
      return work.lab({"run", work.write("a.cu", text), "--backend", "cpu"});
    };
    const Result rare = run("int main() { cudaUserObjectRetain(nullptr); }");
    CHECK_STATUS(rare, 2);
    CHECK_SAYS(rare, "the emulator does not have `cudaUserObjectRetain`");
    CHECK_STATUS(run("int main() { cudaUserObjectRetian(nullptr); }"), 1);
    CHECK_SAYS(run("#include <cufft.h>"), "the emulator does not have <cufft.h>");
  }

  TEST_CASE("run reports counters by line, and folds repeats of a finding") {
    const Workspace work;
    const Json kernel =
        work.lab({"run", emulator_test("reduction.cu"), "--counters", "--json"}).json["kernels"][0];
    CHECK(kernel["name"] == "sum");
    CHECK(kernel["barriers"] == 2 * 8 * 8);
    CHECK(kernel["divergent_branches"] == 2 * 6);
    CHECK(kernel["global_atomics"] == 2);
    CHECK(kernel["lines"][0]["source"] == "partial[t] = i < n ? in[i] : 0;");
    CHECK(kernel["lines"][0]["global_load_sectors"] == 64);
    const Json findings =
        work.lab({"run", emulator_test("faults/missing_guard.cu"), "--backend", "cpu", "--json"})
            .json["findings"];
    REQUIRE(findings.size() == 1);
    CHECK(findings[0]["count"] == 24);
    CHECK(findings[0]["array"] == "out");
  }

  TEST_CASE("several devices copy to each other, and need leave to reach across") {
    const Workspace work;
    const Result ring = work.lab({"run", emulator_test("devices.cu"), "--devices", "3"});
    CHECK_STATUS(ring, 0);
    CHECK_SAYS(ring, "3 cards, result 4");
    CHECK(work.lab({"run", emulator_test("devices.cu"), "--devices", "3", "--", "rude"})
              .says("wrong-device"));
  }

  TEST_CASE("the emulated card follows --arch, for nvcc too") {
    const Workspace work;
    const fs::path file = work.write("card.cu", R"(#include <cstdio>
      __global__ void show() {
        asm volatile("fence.proxy.async;");
      #ifdef __CUDA_ARCH__
        printf("compiled for %d\n", __CUDA_ARCH__);
      #endif
      }
      int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
    CHECK_SAYS(work.lab({"run", file, "--arch", "sm_90a"}), "compiled for 900");
    CHECK_SAYS(work.lab({"run", file, "--arch", "sm_80"}), "lab: needs sm_90a");
    CHECK_STATUS(work.lab({"run", file, "--arch", "sm_75"}), 2);
    CHECK_STATUS(work.lab({"run", emulator_test("programs/bulk_copy.cu"), "--arch", "sm_80"}), 2);
  }

  TEST_CASE("an allocation past the card's 4 GiB fails as on a card") {
    const Workspace work;
    const fs::path file = work.write("big.cu", R"(int main() {
      void *a, *b;
      if (cudaMalloc(&a, 3ull << 30) != cudaSuccess) return 1;
      if (cudaMalloc(&b, 3ull << 29) != cudaErrorMemoryAllocation || b != nullptr) return 1;
      cudaFree(a);
      return cudaMalloc(&b, 3ull << 29); })");
    CHECK(work.lab({"run", file, "--unchecked"}).status == 0);
  }

  TEST_CASE("eval accepts a right kernel, with counters in place of time") {
    const Workspace work;
    for (const char* problem : {"softmax", "mlp"}) {
      const Result result = eval_source(
          work, problem,
          read_file(layout().root / "common/problems/baseline" / (problem + std::string(".cu"))));
      CHECK_STATUS(result, 0);
      CHECK(result.output.starts_with("verdict: correct\nmax float diff: "));
      CHECK_SAYS(result, "global_load_sectors: ");
      CHECK_FALSE(result.says("speedup"));
    }
  }

  TEST_CASE("eval gives each kind of failure its verdict") {
    const Workspace work;
    check_refused(eval_source(work, "sum", "```cuda\n" + sum_rung() + "```\n"), "compile-error",
                  "Markdown fence");
    check_refused(eval_source(work, "sum",
                              replaced(sum_rung(), "solve(const float* in, float* out, size_t",
                                       "solve(const float* in, float* out, int")),
                  "compile-error", "wrong signature");
    check_refused(eval_source(work, "sum", "\n\nint x = ;\n"), "compile-error", "candidate.cu:3");
    check_refused(eval_source(work, "sum", "#include <cublas_v2.h>\n"), "unsupported",
                  "cublas_v2.h");
    check_refused(eval_source(work, "sum", "#include <cub/cub.cuh>\n"), "unsupported",
                  "cub/cub.cuh");
    check_refused(eval_source(work, "sum", replaced(sum_rung(), "__syncthreads();", "")), "unsafe",
                  "race");
    check_refused(
        eval_source(work, "sum", replaced(sum_rung(), "stride /= 2", "stride = stride / 2 | 1")),
        "timeout", "does not end");
    check_refused(
        eval_source(work, "sum",
                    replaced(sum_rung(), "cudaMemsetAsync(", "abort(), cudaMemsetAsync(")),
        "crashed", "abort");
    check_refused(
        eval_source(work, "sum", replaced(sum_rung(), "i < n ?", "i < n && i < 4'000'000 ?")),
        "wrong", "n = 5,000,011");
    check_refused(
        eval_source(work, "sum",
                    "// lab: needs n <= 2\n" + replaced(sum_rung(), "i < n ?", "i < n && i < 2 ?")),
        "wrong", "n = 7");
    check_refused(eval_source(work, "mlp", work.lab({"eval", "mlp", "--template"}).output), "wrong",
                  "never written");
  }
}

TEST_SUITE("debugger") {
  TEST_CASE("gdb stops in a kernel on a chosen thread") {
    const Result result =
        Workspace().lab({"debug", emulator_test("reduction.cu"), "--", "-batch", "-ex", "frame",
                         "-ex", "break reduction.cu:13 if threadIdx.x == 37 && blockIdx.x == 1",
                         "-ex", "continue", "-ex", "print i"});
    CHECK_SAYS(result, "#0 sum (");
    CHECK_SAYS(result, " = 293");
  }

  TEST_CASE("debug opens an exercise at its finding, in the guilty thread") {
    const Result result = Workspace().lab(
        {"debug", "03/swapped_xy", "--", "-batch", "-ex", "print y * 100 + height"});
    CHECK_SAYS(result, "width = 3, height = 7");
    CHECK_SAYS(result, "$1 = 307");
  }

  TEST_CASE("a debugged exercise has the devices that its file needs") {
    const Workspace work;
    work.answer("09/dot", "// lab: needs 3 devices\n" +
                              dot_after("int count = 0;\n  cudaGetDeviceCount(&count);\n"
                                        "  std::fprintf(stderr, \"has %d devices\\n\", count);"));
    CHECK_SAYS(work.lab({"debug", "09/dot", "--", "-batch"}), "has 3 devices");
  }
}

}  // namespace lab::test
