// Continuing a prompt.
#include <fmt/ranges.h>
#include <unistd.h>

#include "gpt2/data/loops.hpp"
#include "gpt2/files/parameters.hpp"
#include "gpt2/model/tokenizer.hpp"
#include "gpt2/run/rungs.hpp"
#include "gpt2/run/worker.hpp"
#include "platform/terminal.hpp"

namespace lab::capstone {
namespace {

constexpr const char* kDefaultModel = "openai-community/gpt2";
constexpr int kMostByKernel = 256;  // candidates; for more, sorting on the host is quicker

// With U+FFFD for whatever is not UTF-8.
std::string as_text(const std::string& bytes) { return Json::parse(to_text(bytes)); }

// Prints bytes as they come. A token may end in the middle of a character.
class Typewriter {
 public:
  void type(const std::string& bytes) {
    pending_ += bytes;
    if (!as_text(pending_).ends_with("\xef\xbf\xbd")) flush();
  }

  void flush() {
    const std::string text = as_text(std::exchange(pending_, ""));
    print("{}", isatty(STDOUT_FILENO) != 0 ? plain_text(text) : text);  // a model may write escapes
    std::fflush(stdout);
  }

 private:
  std::string pending_;
};

class Chooser {
 public:
  Chooser(Workshop& workshop, const Sampling& sampling, int vocabulary, bool has_kernel,
          uint64_t seed)
      : workshop_(workshop),
        sampling_(sampling),
        count_(sampling.candidates_among(vocabulary)),
        random_(seed) {
    if (!has_kernel || count_ > kMostByKernel) return;
    values_ = workshop.memory.matrix(1, count_);
    indices_ = workshop.memory.indices(count_);
  }

  int next(Matrix logits) {
    const Memory& memory = workshop_.memory;
    const std::vector<float> all = memory.download(logits.data, logits.size());
    if (!all_finite(all)) {
      print("\n");
      throw UsageError("the model's logits are not finite, so its weights are damaged");
    }
    if (values_.data == nullptr) return draw(likeliest(all, count_), sampling_, random_);
    workshop_.kernels.top_k(logits, values_, indices_);
    const std::vector<float> values = memory.download(values_.data, count_);
    std::vector<Likely> candidates;
    for (const int token : memory.download(indices_.data, count_))
      candidates.push_back({token, values[candidates.size()]});
    return draw(candidates, sampling_, random_);
  }

 private:
  Workshop& workshop_;
  Sampling sampling_;
  int count_;
  Random random_;
  Matrix values_;
  Indices indices_;
};

struct Continuation {
  const Request& request;
  const Generation& generation;
  const Lineup& lineup;
  const Layout& layout;
  const Vocabulary& vocabulary;
  const std::vector<int>& prompt;
  const TensorFile& weights;
  uint64_t seed;

  [[nodiscard]] std::unique_ptr<Speaker> load(Workshop& workshop) const {
    const Progress progress("Loading the model");
    const std::vector<float> values = read_parameters(weights, layout);
    return lineup.is_one_rung()
               ? speaker_from_rung(lineup.rung_module(), workshop.memory, layout, values)
               : speaker_from(workshop.kernels, layout, workshop.memory.holding(values));
  }

  void save(const std::vector<float>& logits) const {
    const Tensor tensor{
        "logits",
        {int64_t(logits.size()) / layout.vocabulary, layout.vocabulary},
        [&](std::span<float> to) { std::copy(logits.begin(), logits.end(), to.begin()); }};
    write_file(request.tensors, tensor_file_of({tensor}, kTensorsKind));
  }

  Json operator()(Workshop& workshop) const {
    const std::unique_ptr<Speaker> speaker = load(workshop);
    Chooser chooser(workshop, generation.sampling, layout.vocabulary, !lineup.is_one_rung(), seed);
    Typewriter typewriter;
    typewriter.type(generation.prompt);
    std::string text = generation.prompt, stopped = "tokens";
    std::vector<int> tokens, unread = prompt.empty() ? std::vector{vocabulary.end_of_text} : prompt;
    std::vector<float> all_logits;
    const size_t room = layout.context + 1 - unread.size();  // the last token is never read
    while (std::ssize(tokens) < generation.tokens && !reader_has_gone()) {
      if (tokens.size() == room) {
        stopped = "context";
        break;
      }
      const Matrix logits = speaker->logits_after(unread);
      if (!request.tensors.empty()) {
        const std::vector<float> row = workshop.memory.download(logits.data, logits.size());
        all_logits.insert(all_logits.end(), row.begin(), row.end());
      }
      const int token = tokens.emplace_back(chooser.next(logits));
      if (token == vocabulary.end_of_text) {
        stopped = "end-of-text";
        break;
      }
      const std::string bytes =
          token < std::ssize(vocabulary.tokens) ? vocabulary.tokens[token] : "";
      typewriter.type(bytes);
      text += bytes;
      unread = {token};
    }
    typewriter.type("\n");
    if (stopped == "context")
      note(fmt::format("That fills the model's context of {} tokens.", layout.context));
    if (!request.tensors.empty()) save(all_logits);
    return {{"text", text},
            {"prompt_tokens", prompt},
            {"tokens", tokens},
            {"stopped", stopped},
            {"seed", generation.sampling.temperature == 0 ? Json() : Json(seed)}};
  }
};

}  // namespace

int generate(const Request& request, const Generation& generation) {
  require_output_files(request);
  Lineup lineup(request, Task::Generate);
  const ModelFiles files(request.model.empty() ? kDefaultModel : request.model);
  const Layout layout = read_config(files);
  const Vocabulary vocabulary = read_vocabulary(files, layout.vocabulary);
  const std::vector<int> prompt = tokenize(generation.prompt, vocabulary, "the prompt");
  if (std::ssize(prompt) > layout.context) {
    throw UsageError(fmt::format("the prompt is {} tokens long, and this model's context holds {}",
                                 with_commas(prompt.size()), with_commas(layout.context)));
  }
  if (prompt.empty() && vocabulary.end_of_text < 0) throw UsageError("this model needs a prompt");
  if (generation.tokens == 0) {
    lab::print("{} tokens: {}\n", prompt.size(), fmt::join(prompt, " "));
    write_report(request.json, {{"status", "ok"},
                                {"text", generation.prompt},
                                {"prompt_tokens", prompt},
                                {"tokens", Json::array()}});
    return kExitFine;
  }
  lineup.require_room_for(layout.head_width(), layout.width);
  const TensorFile weights = open_parameters(files, layout);
  lineup.compile();
  const uint64_t seed = request.seed.value_or(fresh_seed());
  if (generation.sampling.temperature != 0 && !request.seed)
    note(fmt::format("Sampling with --seed {}.", seed));
  return run_job(
      {Continuation{request, generation, lineup, layout, vocabulary, prompt, weights, seed}},
      lineup, request);
}

}  // namespace lab::capstone
