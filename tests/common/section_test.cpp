#include "demo/lecture.hpp"
#include "support/lab.hpp"

namespace lab::test {
namespace {

// A demo with two sections, of which the first has flags. It borrows a lecture's folder.
Result demo_with_sections(Words words) {
  const TemporaryFolder folder;
  const fs::path report = folder / "report.json";
  words.insert(words.begin(), {"demo", "--backend", "cpu", "--json", report});
  const Outcome outcome = isolate([&](const Send& send) {
    int64_t ranks = 4;
    std::string route = "ring";
    bool fail = false;
    const Section first{"first",
                        "has flags",
                        {{"--ranks", "How many", &ranks, 1, 8},
                         {"--route", "Which way", &route, 0, 0, {"ring", "tree"}},
                         {"--fail", "Go wrong", &fail}},
                        [&](const SectionRequest&, Json& entry) {
                          entry.update({{"ranks", ranks}, {"route", route}});
                          return fail ? SectionStatus::Wrong : SectionStatus::Ok;
                        }};
    const Section second{
        "second", "has none", {}, [](const SectionRequest&, Json&) { return SectionStatus::Ok; }};
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    const Lecture lecture{"03_rgb_to_gray", {}, {first, second}};
    send(std::to_string(run_lecture(lecture, int(argv.size()), argv.data())));
  });
  REQUIRE_MESSAGE(outcome.messages.size() == 1, outcome.output);
  return {std::stoi(outcome.messages[0]), outcome.output,
          fs::exists(report) ? Json::parse(read_file(report))["sections"] : Json()};
}

TEST_SUITE("library") {
  TEST_CASE("a demo's sections all run, unless --only or a flag picks one") {
    const Result all = demo_with_sections({});
    CHECK_STATUS(all, 0);
    REQUIRE(all.json.size() == 2);
    CHECK(all.json[0] ==
          Json{{"name", "first"}, {"status", "ok"}, {"ranks", 4}, {"route", "ring"}});
    CHECK(demo_with_sections({"--only", "second"}).json ==
          Json::array({{{"name", "second"}, {"status", "ok"}}}));
    CHECK(demo_with_sections({"--ranks", "8", "--route", "tree"}).json ==
          Json::array({{{"name", "first"}, {"status", "ok"}, {"ranks", 8}, {"route", "tree"}}}));
    CHECK_STATUS(demo_with_sections({"--fail"}), 1);
  }

  TEST_CASE("a section's flag refuses what it cannot take") {
    for (const char* ranks : {"0", "-1", "9", "2.5", "many"}) {
      const Result result = demo_with_sections({"--ranks", ranks});
      CHECK_STATUS(result, 2);
      CHECK_SAYS(result, "--ranks takes a whole number from 1 to 8");
    }
    CHECK_SAYS(demo_with_sections({"--route", "trea"}), "Did you mean `tree`?");
    CHECK_SAYS(demo_with_sections({"--ranks", "2", "--only", "second"}), "--ranks belongs to");
  }
}

}  // namespace
}  // namespace lab::test
