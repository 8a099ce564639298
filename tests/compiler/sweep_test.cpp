// The sweep, from the command line.
#include "support/lab.hpp"

namespace lab::test {
namespace {

Result demo14(Words words) {
  words.insert(words.begin(), {"demo", "14", "--backend", "cpu"});
  return Workspace().lab(words);
}

TEST_SUITE("sweep") {
  TEST_CASE("--which runs one program at nine widths, and --verbose shows its stages") {
    const Result result = demo14({"--which", "softmax", "--n-rows", "3", "--verbose", "--json"});
    CHECK_STATUS(result, 0);
    for (const char* stage : {"3 x 128: graph", "3 x 128: fusion", "warp_reduce max",
                              "FLOPs and 1024 bytes", "__global__"})
      CHECK_SAYS(result, stage);
    CHECK(result.json["rungs"].empty());
    std::vector<int> widths;
    for (const Json& entry : result.json["sections"][0]["sweep"]) {
      CHECK(entry["status"] == "ok");
      CHECK(entry["rows"] == 3);
      widths.push_back(entry["cols"]);
    }
    CHECK(widths == std::vector{128, 256, 512, 768, 1024, 1536, 2048, 3072, 4096});
  }

  TEST_CASE("a sweep that cannot run says why") {
    CHECK_SAYS(demo14({"--which", "sofmax"}), "Did you mean `softmax`?");
    CHECK_SAYS(demo14({"--n-rows", "0"}), "--n-rows takes a whole number from 1");
    const Result huge = demo14({"--n-rows", "1000000000"});
    CHECK_STATUS(huge, 2);
    CHECK_SAYS(huge, "are too many");
  }
}

}  // namespace
}  // namespace lab::test
