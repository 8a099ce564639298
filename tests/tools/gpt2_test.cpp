// `./lab gpt2`: what it says, what it learns, and whose kernels it uses.
#include "support/gpt2.hpp"

#include <chrono>
#include <set>

namespace lab::test {
namespace {

// The solution, but then `spoiling` is done if the variable SPOIL names it. Grading comes first.
std::string spoilable(const std::string& id, const std::string& spoiling) {
  std::string source = solution_of(id);
  source.insert(source.rfind('}'), "  if (getenv(\"SPOIL\") && strcmp(getenv(\"SPOIL\"), \"" + id +
                                       "\") == 0) {\n" + spoiling + "\n  }\n");
  return "#include <cstdlib>\n#include <cstring>\n" + source;
}

Json row_of(const Result& result, const std::string& exercise) {
  for (const Json& row : result.json["kernels"]) {
    if (row["exercise"] == exercise) return row;
  }
  return {};
}

}  // namespace

TEST_SUITE("gpt2") {
  TEST_CASE("a tiny model learns, and then speaks, as it does in PyTorch") {
    const Gpt2Workspace work;
    const Result trained = work.train("model", 10);
    REQUIRE_MESSAGE(trained.status == 0, trained.output);
    CHECK(largest_difference(trained.json["losses"], work.tiny["losses"]) < 1e-4);
    CHECK_SAYS(trained, "step 10 loss");

    const Result spoken =
        work.speak(work.tiny["prompt"], {"--tokens", "16", "--tensors", work.path("logits")});
    CHECK_STATUS(spoken, 0);
    CHECK(spoken.json["tokens"] == work.tiny["tokens"]);
    std::string text = work.tiny["prompt"];
    for (const Json& token : work.tiny["tokens"]) text += token.get<char>();
    CHECK(spoken.json["text"] == text);
    CHECK(contains(spoken.output, text + "\n"));
    std::vector<float> logits = TensorBytes(work.path("logits")).floats();
    logits.resize(257);
    CHECK(largest_difference(logits, work.tiny["logits"]) < 1e-3);

    // Through the cache, a token at a time, it comes to the same logits as from a whole prompt.
    const std::vector<float> stepwise = TensorBytes(work.path("logits")).floats();
    text.pop_back();
    CHECK_STATUS(work.speak(text, {"--tokens", "1", "--tensors", work.path("logits")}), 0);
    CHECK(largest_difference(TensorBytes(work.path("logits")).floats(),
                             std::span(stepwise).last(257)) < 1e-4);
  }

  TEST_CASE("ranks that share a batch learn what one does alone") {
    const Gpt2Workspace work;
    const Result alone = work.train("alone", 2, {"--batch", "3", "--tensors", work.path("one")});
    const Result shared =
        work.train("shared", 2, {"--batch", "3", "--ranks", "3", "--tensors", work.path("three")});
    REQUIRE_MESSAGE(shared.status == 0, shared.output);
    CHECK(largest_difference(alone.json["losses"], shared.json["losses"]) < 1e-5);
    CHECK(largest_difference(TensorBytes(work.path("one")).floats(),
                             TensorBytes(work.path("three")).floats()) < 1e-5);
    CHECK_SAYS(work.train("uneven", 1, {"--ranks", "3"}), "3 ranks cannot share a batch of 2");
  }

  TEST_CASE("sampling repeats with its seed, and keeps to its candidates") {
    const Gpt2Workspace work;
    work.train("model", 0);
    const auto tokens = [&](Words words) {
      append(words, {"--tokens", "24"});
      return work.speak("a", words).json["tokens"];
    };
    const Json greedy = tokens({}), drawn = tokens({"--temperature", "1", "--seed", "1"});
    CHECK(drawn != greedy);
    CHECK(drawn == tokens({"--top-k", "257", "--seed", "1"}));
    CHECK(drawn != tokens({"--temperature", "1", "--seed", "2"}));
    CHECK(greedy == tokens({"--top-p", "1e-6"}));
    CHECK(greedy == tokens({"--temperature", "1e-6"}));

    const Json few = tokens(
        {"--top-k", "3", "--temperature", "100", "--seed", "1", "--tensors", work.path("logits")});
    const std::vector<float> logits = TensorBytes(work.path("logits")).floats();
    std::set<int64_t> places;
    for (size_t i = 0; i < few.size(); ++i) {
      const auto row = std::span(logits).subspan(i * 257, 257);
      places.insert(
          std::count_if(row.begin(), row.end(), [&](float logit) { return logit > row[few[i]]; }));
    }
    CHECK(places == std::set<int64_t>{0, 1, 2});
  }

  TEST_CASE("a prompt past the context is refused, and one within it runs to its end") {
    const Gpt2Workspace work;
    work.train("model", 0);
    const Result too_long = work.speak(std::string(65, 'a'));
    CHECK_STATUS(too_long, 2);
    CHECK_SAYS(too_long, "the prompt is 65 tokens long, and this model's context holds 64");
    const Result fits = work.speak(std::string(63, 'a'));
    CHECK(fits.json["tokens"].size() == 2);
    CHECK(fits.json["stopped"] == "context");
    CHECK_SAYS(work.speak("caf\xe9"), "the prompt is not UTF-8");
    CHECK_SAYS(work.speak("a", {"--steps", "3"}), "--steps goes with --train");
    CHECK_STATUS(work.speak("a", {"--top-p", "0"}), 2);
  }

  TEST_CASE("an answer that passes is used, and is named if it then goes wrong") {
    Gpt2Workspace work;
    work.train("model", 0);
    work.answer(
        "02/saxpy",
        spoilable("02/saxpy", "static int calls; if (++calls == 6) cudaMemset(y + n - 1, 0, 4);"));
    const Result fine = work.speak("ab", {"--tokens", "3"});
    CHECK_STATUS(fine, 0);
    CHECK(row_of(fine, "02/saxpy")["mine"] == true);
    CHECK(row_of(fine, "40/linear")["mine"] == false);
    CHECK(row_of(fine, "40/linear")["share"] > 0.5);
    CHECK_SAYS(fine, "Yours: 1 of 7. Next: 14/layer_norm");

    work.environment.emplace_back("SPOIL", "02/saxpy");
    const Result wrong = work.speak("ab", {"--tokens", "3"});
    CHECK_STATUS(wrong, 1);
    CHECK_SAYS(wrong, "The first operation to leave the reference is residual: your 02/saxpy");
    CHECK_SAYS(wrong, "In its call 6, with n = 16: y[0][15] is 0, and should be");
    CHECK(wrong.json["first_wrong"] == "02/saxpy");
    CHECK_STATUS(work.speak("ab", {"--tokens", "3", "--kernels", "solutions"}), 0);

    work.answer("02/saxpy", "oops");
    const Result failing = work.speak("ab", {"--tokens", "3"});
    CHECK(failing.json["text"] == fine.json["text"]);
    CHECK_SAYS(failing, "solution: yours fails");
    CHECK(failing.json["next_exercise"] == "02/saxpy");
  }

  TEST_CASE("a text learns the same however it was saved") {
    const Gpt2Workspace work;
    const Json clean = work.train("clean", 1).json["losses"];
    std::string wide = "\xff\xfe";
    for (const char c : join(split(work.tiny["text"].get<std::string>(), '\n'), "\r\n"))
      wide += {c, '\0'};
    work.write("lesson.txt", wide);
    CHECK(work.train("wide", 1).json["losses"] == clean);
    work.write("lesson.txt", "one line\nand a caf\xe9 in the second");
    CHECK_SAYS(work.train("latin", 1), "is not UTF-8, in line 2");
    work.write("lesson.txt", std::string("a line with a stray zero\0 in it", 30));
    CHECK_SAYS(work.train("zero", 1), "it has a zero byte");
    work.write("lesson.txt", "");
    CHECK_SAYS(work.train("empty", 1), "has 0 tokens");
    CHECK_FALSE(fs::exists(work.path("empty")));
  }

  TEST_CASE("training spoils no other model, and saves when it is interrupted") {
    Gpt2Workspace work;
    work.train("model", 0);
    const std::string before = read_file(work.path("model/model.safetensors"));
    CHECK_SAYS(work.train("model", 1, {"--size", "1x1x8"}), "belongs to another model");
    CHECK_SAYS(work.train("model", 9, {"--rate", "1e30"}), "the training blew up");
    CHECK_STATUS(work.train("other", 1, {"--tensors", work.path("model/model.safetensors")}), 2);
    CHECK_SAYS(work.train("model", 1, {"--rate", "1e30"}), "the training blew up");
    CHECK_SAYS(work.train("other", 1, {"--tensors", work.path("other/vocab.json")}),
               "take the place of");
    CHECK(read_file(work.path("model/model.safetensors")) == before);

    work.under = {
        "sh", "-c",
        R"("$@" >"$0" & until grep -q loss "$0"; do sleep 0.05; done; kill $! && wait $!)",
        work.path("log")};
    const Result stopped = work.train("model", 100'000);
    CHECK(stopped.status != 0);
    CHECK(stopped.json["status"] == "interrupted");
    work.under = {};
    work.train("whole", stopped.json["steps"]);
    CHECK(read_file(work.path("model/model.safetensors")) ==
          read_file(work.path("whole/model.safetensors")));
  }
}

TEST_SUITE("gpt2_whole") {
  TEST_CASE("no right answer is blamed, and each wrong one is") {
    const std::map<std::string, std::string> outputs{{"40/embed", "out"},
                                                     {"14/layer_norm", "out"},
                                                     {"40/linear", "y"},
                                                     {"40/append", "values"},
                                                     {"40/decode_attention", "out"},
                                                     {"02/saxpy", "y"},
                                                     {"40/top_k", "values"},
                                                     {"49/swap_heads", "out"},
                                                     {"49/causal_attention", "lse"},
                                                     {"28/fused_loss", "logits"},
                                                     {"28/dense_backward", "dweights"},
                                                     {"49/norm_backward", "dgain"},
                                                     {"36/dk_dv", "dk"},
                                                     {"36/missing_mask", "dq + d"},
                                                     {"28/embedding_race", "dpositions"},
                                                     {"49/adamw_step", "squares"}};
    Gpt2Workspace work;
    for (const auto& [id, output] : outputs)
      work.answer(id, spoilable(id, "cudaMemset(" + output + ", 0x3c, 4);"));
    const Result trained = work.train("model", 10, {"--kernels", "mine"}),
                 spoken = work.speak("Threads make warps");
    CHECK_SAYS(trained, "Every one of these kernels is yours");
    CHECK_SAYS(spoken, "Every one of these kernels is yours");
    CHECK(work.train("wild", 4, {"--kernels", "mine", "--rate", "1000"}).status != 1);
    for (const auto& [id, output] : outputs) {
      work.environment.emplace_back("SPOIL", id);
      const Result result = row_of(spoken, id).is_null()
                                ? work.train("spoilt", 1, {"--kernels", "mine"})
                                : work.speak("Threads");
      CHECK_STATUS(result, 1);
      CHECK(result.json["first_wrong"] == id);
      work.environment.pop_back();
    }

    work.answer("02/saxpy", spoilable("02/saxpy", "saxpy<<<1, 1>>>(a, x, y + (1 << 28), n);"));
    CHECK_STATUS(work.speak("a"), 0);
    work.environment.emplace_back("SPOIL", "02/saxpy");
    const Result crashed = work.speak("a");
    CHECK_STATUS(crashed, 1);
    CHECK_SAYS(crashed, "your 02/saxpy");
    CHECK_SAYS(crashed, "y[i] = a * x[i] + y[i]");
  }

  TEST_CASE("the top rungs agree with the exercises, as far as bf16 can") {
    const Gpt2Workspace work;
    const Words size{"--size", "1x1x64"};
    const Result exact = work.train("model", 3, size);
    const Result fast =
        work.train("fast", 3, {size[0], size[1], "--kernels", "fastest", "--ranks", "2"});
    REQUIRE_MESSAGE(fast.status == 0, fast.output);
    CHECK(largest_difference(exact.json["losses"], fast.json["losses"]) < 0.03);
    for (const char* kernels : {"solutions", "fastest"})
      CHECK_STATUS(work.speak("Threads", {"--tokens", "1", "--kernels", kernels, "--tensors",
                                          work.path(kernels)}),
                   0);
    CHECK(largest_difference(TensorBytes(work.path("solutions")).floats(),
                             TensorBytes(work.path("fastest")).floats()) < 0.02);
    CHECK_SAYS(work.train("narrow", 1, {"--kernels", "fastest"}), "needs heads that are 64 wide");
  }

  TEST_CASE("with the defaults, a new model's loss falls within two minutes") {
    const Workspace work;
    const auto start = std::chrono::steady_clock::now();
    const Result result = work.lab({"gpt2", "--train", layout().root / "README.md", "--out",
                                    work.path("model"), "--backend", "cpu", "--json"});
    CHECK(std::chrono::steady_clock::now() - start < std::chrono::minutes(2));
    REQUIRE_MESSAGE(result.status == 0, result.output);
    CHECK(result.json["losses"].back() < 0.75 * result.json["losses"][0].get<double>());
  }
}

// These download GPT-2, into the user's own cache.
TEST_SUITE("gpt2_real") {
  TEST_CASE("GPT-2's tokenizer is the original") {
    const Workspace work;
    for (const Json& one : recorded_gpt2()["texts"])
      CHECK(work.lab({"gpt2", one["text"], "--tokens", "0", "--json"}).json["prompt_tokens"] ==
            one["gpt2"]);
  }

  TEST_CASE("it says what transformers does, within 90 s and 2 GB") {
    const Workspace work;
    for (const Json& one : recorded_gpt2()["continuations"]) {
      const Words words{layout().build / "bin/lab",
                        "gpt2",
                        one["prompt"],
                        "--model",
                        one["model"],
                        "--backend",
                        "cpu",
                        "--json",
                        work.path("report")};
      if (one["prompt"] == recorded_gpt2()["continuations"][0]["prompt"])
        CHECK_STATUS(work.lab({"gpt2", "a", "--tokens", "1", "--model", one["model"]}),
                     0);  // downloads it
      const Result result = work.run(words, {.seconds = 90, .memory_bytes = 2'000'000'000});
      REQUIRE_MESSAGE(result.status == 0, result.output);
      CHECK(Json::parse(read_file(work.path("report")))["tokens"] == one["tokens"]);
    }
  }
}

}  // namespace lab::test
