// A tiny GPT-2 in a test's workspace, and what transformers made of it: see tests/gpt2/record.py.
#pragma once

#include <cstring>

#include "support/lab.hpp"

namespace lab::test {

inline const Json& recorded_gpt2() {
  static const Json kRecorded = Json::parse(read_file(layout().root / "tests/gpt2/recorded.json"));
  return kRecorded;
}

struct Gpt2Workspace : Workspace {
  Gpt2Workspace() {
    write("lesson.txt", tiny["text"]);
    environment = {{"HF_HOME", path("cache")}, {"HF_HUB_CACHE", ""}, {"HF_HUB_OFFLINE", "1"}};
  }

  // Into `out`. A later option takes the place of an earlier one of the same name.
  [[nodiscard]] Words training(const std::string& out, int steps, const Words& more = {}) const {
    Words usual = tiny["options"];
    append(usual, {"--train", path("lesson.txt"), "--out", path(out), "--steps",
                   std::to_string(steps), "--backend", "cpu"});
    Words words{"gpt2"};
    for (size_t i = 0; i < usual.size(); i += 2) {
      if (std::find(more.begin(), more.end(), usual[i]) == more.end())
        append(words, {usual[i], usual[i + 1]});
    }
    append(words, more);
    return words;
  }
  Result train(const std::string& out, int steps,
               const Words& more = {}) const {  // NOLINT(modernize-use-nodiscard)
    Words words = training(out, steps, more);
    words.emplace_back("--json");
    return lab(words);
  }

  // With the model in the folder "model".
  [[nodiscard]] Result speak(const std::string& prompt, const Words& more = {}) const {
    Words words{"gpt2", prompt, "--model", path("model"), "--backend", "cpu"};
    append(words, more);
    words.emplace_back("--json");
    return lab(words);
  }

  const Json& tiny = recorded_gpt2()["tiny"];
};

struct TensorBytes {
  explicit TensorBytes(const fs::path& file) : data(read_file(file)) {
    uint64_t size = 0;
    std::memcpy(&size, data.data(), sizeof size);
    header = Json::parse(data.substr(sizeof size, size));
    data.erase(0, sizeof size + size);
  }

  [[nodiscard]] std::vector<float> floats() const {
    std::vector<float> values(data.size() / sizeof(float));
    std::memcpy(values.data(), data.data(), data.size());
    return values;
  }
  [[nodiscard]] std::string file() const {
    const std::string text = header.dump();
    const uint64_t size = text.size();
    return std::string(reinterpret_cast<const char*>(&size), sizeof size) + text + data;
  }

  Json header;
  std::string data;
};

template <class A, class B>
double largest_difference(const A& ours, const B& theirs) {
  REQUIRE(ours.size() == theirs.size());
  double largest = 0;
  for (size_t i = 0; i < ours.size(); ++i) {
    const double difference = std::abs(double(ours[i]) - double(theirs[i]));
    largest = difference <= largest ? largest : std::isnan(difference) ? HUGE_VAL : difference;
  }
  return largest;
}

}  // namespace lab::test
