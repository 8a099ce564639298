#include "check/narrow.hpp"
#include "check/shape.hpp"
#include "compile/build.hpp"
#include "demo/ladder.hpp"
#include "platform/build_cache.hpp"
#include "platform/errors.hpp"
#include "support/lab.hpp"
#include "timing/timer.hpp"

namespace lab::test {

TEST_SUITE("library") {
  TEST_CASE("sizes are read as people write them") {
    CHECK(parse_shape("1,000") == Shape{1000});
    CHECK(parse_shape("1e6") == Shape{1'000'000});
    CHECK(parse_shape("64M") == Shape{1 << 26});
    CHECK(parse_shape("2^31+5") == Shape{2'147'483'653});
    CHECK(parse_shape("2^10-1") == Shape{1023});
    CHECK(parse_shape("1920X1080") == Shape{1920, 1080});
    for (const char* bad :
         {"", "0", "-5", "1.5", "abc", "12q", "640,48", "5x", "2^99", "nan", "1e400"}) {
      CHECK_THROWS_AS_MESSAGE(parse_shape(bad), UsageError, std::string(bad));
    }
  }

  TEST_CASE("a scalar may be a flag, and must fit its type") {
    Call call;
    call.scalar<bool>("causal", true);
    const Argument& flag = call.arguments().front();
    CHECK(flag.read(flag.initial, 0) == 1);
    CHECK_THROWS(call.scalar<int>("n", int64_t{1} << 31));
  }

  TEST_CASE("a timing is the median, which one slow sample does not move") {
    const Timing timing = summarise({9, 1000, 10, 11, 8});
    CHECK(timing.median_us == 10);
    CHECK(timing.spread == doctest::Approx(0.1));
  }

  TEST_CASE("capabilities are compared as numbers, on a table of cards") {
    const Workspace work;
    const Needs ampere = KernelFile(work.write("a.cu", "// lab: needs sm_80\r\n")).needs;
    const Needs hopper = KernelFile(work.write("b.cu", "// lab: needs sm_90a, cublas\n")).needs;
    for (const int card : {61, 70, 75}) CHECK_FALSE(ampere.runs_on(card));
    for (const int card : {80, 86, 89, 90, 100, 120}) {
      CHECK(ampere.runs_on(card));
      CHECK(hopper.runs_on(card) == (card == 90));
    }
    CHECK(ampere.beyond_emulator().empty());
    CHECK_FALSE(ampere.wants_hopper());
    CHECK(hopper.wants_hopper());
    CHECK(hopper.beyond_emulator() == "needs cublas, on a GPU");
    CHECK_THROWS_AS(KernelFile(work.write("c.cu", "// lab: needs luck\n")), UsageError);
  }

  TEST_CASE("a file can need shared memory and devices") {
    const Workspace work;
    const auto needs = [&](const std::string& text) {
      return KernelFile(work.write("a.cu", "// lab: needs " + text + "\n")).needs;
    };
    CHECK(needs("96 KB shared, 4 devices").shared_bytes == 96 * 1024);
    CHECK(needs("96 KB shared, 4 devices").devices == 4);
    CHECK_FALSE(needs("163 KB shared").wants_hopper());
    for (const char* newer : {"164 KB shared", "227 KB shared", "sm_86", "sm_90a, cuda"}) {
      CHECK(needs(newer).wants_hopper());
      CHECK(needs(newer).beyond_emulator().empty());
    }
    for (const char* beyond : {"228 KB shared", "sm_100"})
      CHECK_FALSE(needs(beyond).beyond_emulator().empty());
    for (const char* bad : {"-1 KB shared", "lots KB shared", "0 devices", "9 devices"})
      CHECK_THROWS_AS(needs(bad), UsageError);
  }

  TEST_CASE_TEMPLATE("16-bit floats keep every value, and round ties to even", T, Bf16, Half) {
    int wrong = 0;
    T value, next;
    for (next.bits = 1; std::isfinite(double(next)); value = next, ++next.bits) {
      const double middle = (double(value) + double(next)) / 2;
      wrong += T(double(next)).bits != next.bits || T(-double(next)).bits != (next.bits | 0x8000);
      wrong += T(middle).bits != (next.bits & ~1) || T(middle * (1 + 1e-9)).bits != next.bits;
    }
    CHECK(wrong == 0);
    CHECK(T(1.0).bits == (std::is_same_v<T, Half> ? 0x3c00 : 0x3f80));
    CHECK(T(0.0).bits == 0);
    CHECK(T(1e300).bits == next.bits);
    CHECK(std::isnan(double(T(std::nan("")))));
  }

  TEST_CASE("default sizes fit 4 GB and shrink to what is free; a given size is refused") {
    for (const std::string& name : problem_names()) {
      const Problem& problem = find_problem(name);
      CHECK_MESSAGE(problem.cost(problem.gpu_size).bytes < 3e9, name);
    }
    const Ladder ladder{};
    const Bench small_card{Backend::choose("cpu"), 0, 100 << 20};
    LadderRun run{ladder, find_problem("sum"), {}, {1 << 26}};
    fit_size(run, small_card);
    CHECK(run.shape == Shape{1 << 24});
    run.shape = {1 << 26};
    run.size_was_given = true;
    CHECK_THROWS_AS(fit_size(run, small_card), UsageError);
  }

  TEST_CASE("the cache follows the content of a file and of its headers") {
    const Workspace work;
    const fs::path file =
        work.write("my café/main.cu", "#include \"my value.h\"\nint main() { return VALUE; }\n");
    const auto status_with = [&](const std::string& value) {
      work.write("my café/my value.h", "#define VALUE " + value + "\n");
      return run_captured({{build_program(KernelFile(file), Target::checked()).binary}}).code;
    };
    CHECK(status_with("3") == 3);
    const auto built =
        fs::last_write_time(build_program(KernelFile(file), Target::checked()).binary);
    CHECK(status_with("3") == 3);
    CHECK(fs::last_write_time(build_program(KernelFile(file), Target::checked()).binary) == built);
    CHECK(status_with("4") == 4);
  }

  TEST_CASE("the precompiled headers are used, made again when stale, and not needed") {
    if (layout().compiler_is_clang) return;  // it has none
    Workspace work;
    work.environment = {{"LAB_CACHE_DIR", work.path("my cache")}};
    const fs::path folder = work.path("my cache");
    const auto prints = [&](const std::string& text) {
      const fs::path file = work.write("main.cu", "int main() { printf(\"" + text + "\"); }\n");
      return work.lab({"run", file, "--backend", "cpu"}).says(text);
    };
    CHECK(prints("first"));
    fs::path header;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".gch") header = entry;
    }
    REQUIRE_FALSE(header.empty());
    const auto made = fs::last_write_time(header);
    CHECK(prints("second"));
    CHECK(fs::last_write_time(header) == made);
    // A compiler that takes the precompiled form marks it with a `!` in its list of headers.
    CHECK(run_compiler({{"-H", "-x", "c++", "-fsyntax-only", "-include",
                         precompiled(work.write("tiny.h", "int x;"), {}), "/dev/null"}},
                       work.path())
              .output.starts_with("! "));
    write_file(header.parent_path() / "manifest", "0 " + work.path("main.cu").string() + "\n0\n");
    CHECK(prints("third"));
    CHECK(fs::last_write_time(header) != made);
    fs::remove_all(header.parent_path());
    write_file(header.parent_path(), "in the way");
    CHECK(prints("fourth"));
  }
}

}  // namespace lab::test
