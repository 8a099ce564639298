// tune, from the outside.
#include "support/lab.hpp"

namespace lab::test {
namespace {

std::string untuned() { return read_file(layout().root / "docs/examples/untuned.cu"); }

Result tune(const Workspace& work, const fs::path& file, Words options) {
  options.insert(options.begin(),
                 {"tune", "transpose", file, "--backend", "cpu", "--out", work.path("logs")});
  options.emplace_back("--json");
  return work.lab(options);
}

Words verdicts_of(const Result& result) {
  Words verdicts;
  for (const Json& step : result.json.at("steps")) verdicts.push_back(step.at("verdict"));
  return verdicts;
}

constexpr const char* kTwoConstants =
    "#define A 1  // lab: tune 1, 2, 3\r\nconst int b = 1 ;  // lab: tune 1 5\r\n";
constexpr const char* kProductJudge =
    "awk '/define/ {a = $3} /const/ {b = $5} END {print \"score: \" a * b \" ms\"}'";

}  // namespace

TEST_SUITE("tune") {
  TEST_CASE("a counter leads the search to the padding, and the file is left alone") {
    const Workspace work;
    work.write("kernels/tile.cuh", "constexpr int kTile = 32;\n");
    const std::string source =
        replaced(untuned(), "constexpr int kTile = 32;", "#include \"tile.cuh\"");
    const fs::path file = work.write("kernels/mine.cu", source);
    const Result result = tune(work, file, {"--metric", "shared_bank_conflicts", "--steps", "1"});
    CHECK_STATUS(result, 0);
    CHECK(result.json["steps"][0]["value"] > 1000);
    CHECK(result.json["best_value"] == 0);
    CHECK(result.json["steps"][2]["again"] == true);
    CHECK(contains(read_file(work.path("logs/mine-1/best.cu")), "kPadding = 1;"));
    CHECK(read_file(file) == source);
  }

  TEST_CASE("an outside judge sees every combination once, and --apply keeps what it replaces") {
    const Workspace work;
    const fs::path file = work.write("it's mine.cu", kTwoConstants);
    const Result result = tune(
        work, file,
        {"--eval-command", kProductJudge, "--metric", "score", "--goal", "maximize", "--apply"});
    CHECK_STATUS(result, 0);
    CHECK(result.json["steps"].size() == 6 + 2);
    CHECK(result.json["best_value"] == 15);
    CHECK(read_file(file) == replaced(replaced(kTwoConstants, "A 1", "A 3"), "= 1", "= 5"));
    CHECK(read_file(work.path("logs/it's mine-1/step_000.cu")) == kTwoConstants);
  }

  TEST_CASE("a winner that cannot repeat itself does not win, and an edited file is not replaced") {
    const Workspace work;
    const fs::path file = work.write("mine.cu", kTwoConstants);
    const std::string once = "[ ! -e {}.seen ] || [ -z \"$(grep 'A 3' {})\" ] && touch {}.seen && ";
    const Result result = tune(
        work, file,
        {"--eval-command", once + kProductJudge + " {}", "--metric", "score", "--goal", "max"});
    CHECK_MESSAGE(result.json["best_value"] == 10, result.output);

    const std::string edits = "echo '// mine' >> " + file.string() + "; " + kProductJudge;
    const Result edited = tune(
        work, file, {"--eval-command", edits, "--metric", "score", "--goal", "max", "--apply"});
    CHECK_STATUS(edited, 2);
    CHECK(read_file(file).starts_with(std::string(kTwoConstants) + "// mine"));
  }

  TEST_CASE("each way for a proposer to misbehave costs one step") {
    Workspace work;
    const fs::path file = work.write("mine.cu", untuned());
    const std::string good = replaced(untuned(), "kPadding = 0", "kPadding = 1");
    const std::string launch = "  int across =";
    work.write("4", "It is easy: just make it faster.\n");
    work.write("5", replaced(good, "= tile[x][y]", "= -tile[x][y]"));
    work.write("6", replaced(good, launch, "  __builtin_trap();\n" + launch));
    work.write("7",
               replaced(good, launch, "  for (;;) __builtin_printf(\"%s\", \"\");\n" + launch));
    work.write("8", "Run:\n```sh\nmake\n```\nHere:\n```cuda\n" + good + "```\nGood luck!\n");
    const fs::path script = work.write("propose.sh", R"sh(cd "$(dirname "$0")"
echo >> count; step=$(wc -l < count); cat > prompt
case $step in 1) exit 3 ;; 2) sleep 600 ;; 3) yes ;; *) echo thinking >&2; cat "$step" ;; esac
)sh");
    work.environment = {{"LAB_TIME_LIMIT", "5"}};
    const Result result = tune(
        work, file,
        {"--metric", "shared_bank_conflicts", "--steps", "8", "--proposer", "sh " + script.string(),
         "--proposer-timeout", "2", "--instructions", "Mind the banks."});
    CHECK_STATUS(result, 0);
    CHECK(join(verdicts_of(result), " ") ==
          "correct no-answer no-answer no-answer compile-error wrong crashed timeout correct "
          "correct correct");
    CHECK(read_file(work.path("logs/mine-1/best.cu")) == good);
    const std::string prompt = read_file(work.path("prompt"));
    for (const char* part :
         {"Mind the banks.", "step 4: compile-error", "step_004.cu:1", "kPadding = 0;"})
      CHECK_MESSAGE(contains(prompt, part), prompt);
  }

  TEST_CASE("a judge that hangs or says nothing gives no winner, and bad usage is named") {
    const Workspace work;
    const fs::path file = work.write("mine.cu", kTwoConstants);
    const Result hung = tune(work, file,
                             {"--eval-command", "sleep 600 #", "--metric", "x", "--steps", "1",
                              "--eval-timeout", "0.2"});
    CHECK_STATUS(hung, 1);
    CHECK(verdicts_of(hung) == Words{"timeout", "timeout"});
    CHECK_SAYS(tune(work, file, {"--eval-command", "echo x: nan", "--metric", "x"}),
               "no line `x: NUMBER`");
    CHECK_SAYS(tune(work, file, {"--eval-command", "true"}), "needs --metric");
    CHECK_SAYS(tune(work, file, {"--metric", "barrier"}), "Did you mean `barriers`?");
    CHECK_SAYS(tune(work, file, {"--metric", "time"}), "needs a GPU");
    CHECK_SAYS(tune(work, file, {"--size", "3x4x5"}), "does not fit: transpose takes");
    CHECK_SAYS(tune(work, work.write("plain.cu", "int a = 1;\n"), {}), "marks nothing to tune");
    CHECK_SAYS(tune(work, work.write("two.cu", "\nint a = 1, b = 2;  // lab: tune 3\n"), {}),
               "line 2");
  }
}

}  // namespace lab::test
