// `./lab gpt2`: models' files as they come, tokenizers, and downloads.
#include "check/narrow.hpp"
#include "support/gpt2.hpp"

namespace lab::test {
namespace {

// Runs with one file of the model changed, and puts it back.
Result with_file(const Gpt2Workspace& work, const std::string& name, const std::string& content) {
  const std::string before = read_file(work.path("model") / name);
  work.write("model/" + name, content);
  Result result = work.speak("ab", {"--tokens", "2"});
  work.write("model/" + name, before);
  return result;
}

struct HubWorkspace : Gpt2Workspace {
  HubWorkspace() {
    train("model", 0);
    environment.back().second = "";  // of HF_HUB_OFFLINE
  }

  Result fetch(const std::string& manner, const std::string& name = "some/model") {
    under = {"python3", layout().root / "tests/gpt2/hub.py", path("model"), manner};
    return lab({"gpt2", "ab", "--tokens", "1", "--model", name, "--backend", "cpu"});
  }

  [[nodiscard]] fs::path cached() const {
    return path("cache/hub/models--some--model/snapshots") / std::string(40, 'c') /
           "model.safetensors";
  }
};

}  // namespace

TEST_SUITE("gpt2") {
  TEST_CASE("the tokenizer cuts any text as transformers does, from either kind of file") {
    const Gpt2Workspace work;
    work.write("model/config.json", R"({"model_type": "gpt2"})");
    const Json whole = Json::parse(read_file(layout().root / "tests/gpt2/tokenizer.json"));
    work.write("model/tokenizer.json", whole.dump());
    std::string all;
    for (const Json& one : recorded_gpt2()["texts"]) {
      CHECK(work.speak(one["text"], {"--tokens", "0"}).json["prompt_tokens"] == one["small"]);
      all = one["text"];
    }

    fs::remove(work.path("model/tokenizer.json"));
    work.write("model/vocab.json", "\xef\xbb\xbf" + whole["model"]["vocab"].dump());
    std::string merges = "#version: 0.2\r\n";
    for (const Json& merge : whole["model"]["merges"])
      merges += join(merge.get<Words>(), " ") + "\r\n";
    work.write("model/merges.txt", merges);
    CHECK(work.speak(all, {"--tokens", "0"}).json["prompt_tokens"] ==
          recorded_gpt2()["texts"].back()["small"]);
    CHECK_SAYS(
        with_file(work, "merges.txt", merges.substr(0, merges.find('\n', merges.size() / 2))),
        "is cut off");
  }

  TEST_CASE("a cut-off or foreign file is refused with its cause") {
    const Gpt2Workspace work;
    work.train("model", 0);
    const std::string weights = read_file(work.path("model/model.safetensors"));
    const std::string config = read_file(work.path("model/config.json"));
    TensorBytes spoilt(work.path("model/model.safetensors"));
    spoilt.data.replace(0, 4, "\xff\xff\xff\xff");
    const std::vector<std::array<std::string, 3>> files{
        {"model.safetensors", weights.substr(0, weights.size() - 1), "is cut off: it has"},
        {"model.safetensors", weights.substr(0, 100), "is cut off within its header"},
        {"model.safetensors", "", "is cut off after 0 bytes"},
        {"model.safetensors", "<!DOCTYPE html><html>Sign in</html>", "is not a safetensors file"},
        {"model.safetensors", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"model.safetensors", replaced(weights, "wte.weight", "xyz.weight"),
         "it has no wte.weight"},
        {"model.safetensors", replaced(weights, "F32", "I32"), "not as F32, F16 or BF16"},
        {"model.safetensors", spoilt.file(), "holds NaN or infinity"},
        {"config.json", config.substr(0, 50), "is cut off"},
        {"config.json", replaced(config, "\"gpt2\"", "\"bert\""),
         "is not a GPT-2: its model_type is \"bert\""},
        {"config.json", replaced(config, "gelu_new", "relu"), "activation_function is \"relu\""},
        {"config.json", replaced(config, "\"n_embd\": 16", "\"n_embd\": 32"),
         "is 257 x 16, not 257 x 32"},
        {"config.json", replaced(config, "\"n_layer\": 2", "\"n_layer\": 1"), "has more layers"},
        {"config.json", replaced(config, "\"n_head\": 2", "\"n_head\": 0"),
         "the number of heads must be"},
        {"vocab.json", R"({"a": 0})", "is not a GPT-2's"}};
    for (const auto& [name, content, cause] : files) {
      const Result result = with_file(work, name, content);
      CHECK_STATUS(result, 2);
      CHECK_SAYS(result, cause);
    }
  }

  TEST_CASE("weights in fp16, named as OpenAI named them, give the same logits") {
    const Gpt2Workspace work;
    work.train("model", 0);
    const Words words{"--tokens", "1", "--tensors", work.path("logits")};
    CHECK_STATUS(work.speak("ab", words), 0);
    const std::vector<float> exact = TensorBytes(work.path("logits")).floats();

    TensorBytes file(work.path("model/model.safetensors"));
    const std::vector<Half> halves = narrowed<Half>(file.floats());
    file.data.assign(reinterpret_cast<const char*>(halves.data()), 2 * halves.size());
    file.header.erase("__metadata__");
    const Json old = std::exchange(file.header, Json::object());
    for (const auto& [name, entry] : old.items()) {
      const auto [begin, end] = entry["data_offsets"].get<std::array<size_t, 2>>();
      file.header[replaced(name, "transformer.", "")] = {
          {"dtype", "F16"}, {"shape", entry["shape"]}, {"data_offsets", {begin / 2, end / 2}}};
    }
    work.write("model/model.safetensors", file.file());
    CHECK_STATUS(work.speak("ab", words), 0);
    CHECK(largest_difference(TensorBytes(work.path("logits")).floats(), exact) < 1e-3);
  }
}

TEST_SUITE("hub") {
  TEST_CASE("a model is downloaded once, and a download that breaks off goes on") {
    HubWorkspace work;
    const size_t size = fs::file_size(work.path("model/model.safetensors"));
    const Result stalled = work.fetch("stalls");
    CHECK_STATUS(stalled, 2);
    CHECK_SAYS(stalled, "Run the command again");
    CHECK_FALSE(fs::exists(work.cached()));
    const Result resumed = work.fetch("drops");
    CHECK_STATUS(resumed, 0);
    CHECK_SAYS(resumed, "GET model.safetensors from " + std::to_string(size / 2));
    CHECK_FALSE(resumed.says("from 0"));
    CHECK(read_file(work.cached()) == read_file(work.path("model/model.safetensors")));
    CHECK_FALSE(work.fetch("fine").says("GET"));

    fs::resize_file(work.cached(), 5000);
    CHECK_SAYS(work.fetch("fine"), "Delete it, and it will be downloaded again");
    fs::remove(work.cached());
    CHECK_STATUS(work.fetch("proxy"), 0);
  }

  TEST_CASE("what cannot be downloaded is refused with its cause, and leaves nothing") {
    HubWorkspace work;
    const Result corrupt = work.fetch("corrupts");
    CHECK_STATUS(corrupt, 2);
    CHECK_SAYS(corrupt, "does not match its size and checksum");
    CHECK_FALSE(fs::exists(work.cached()));
    CHECK_SAYS(work.fetch("fine", "some/other"), "offers no config.json of a model `some/other`");
    CHECK_SAYS(work.fetch("fine", "../model"), "there is no folder");

    fs::remove_all(work.path("cache"));
    CHECK_STATUS(work.fetch("plain"), 0);
    work.under = {};
    work.replace_program("curl", "echo 'curl: (6) Could not resolve host' >&2; exit 6");
    CHECK_STATUS(work.lab({"gpt2", "a", "--tokens", "1", "--model", "some/model"}), 0);
    const Result offline = work.lab({"gpt2", "a"});
    CHECK_STATUS(offline, 2);
    CHECK_SAYS(offline,
               "openai-community/gpt2/resolve/main/config.json: (6) Could not resolve host");
  }
}

}  // namespace lab::test
