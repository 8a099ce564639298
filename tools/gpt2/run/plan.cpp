#include "gpt2/run/plan.hpp"

#include <fmt/format.h>

#include "check/shape.hpp"
#include "gpt2/model/tokenizer.hpp"
#include "platform/errors.hpp"
#include "platform/text.hpp"

namespace lab::capstone {
namespace {

constexpr uintmax_t kLargestText = uintmax_t{64} << 20;
constexpr int64_t kMostTokensAStep = 1 << 16;
constexpr int kUsualLength = 64;

struct Defaults {
  int steps, batch, length;
};

// The emulator's are what two cores do in about a minute.
Defaults defaults_for(bool is_large, bool on_gpu) {
  if (is_large) return on_gpu ? Defaults{50, 4, 256} : Defaults{3, 1, 8};
  return on_gpu ? Defaults{1000, 16, kUsualLength} : Defaults{30, 2, kUsualLength};
}

// With the same line ends, whichever system saved it.
std::string read_training_text(const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error))
    throw UsageError("--train takes an ordinary file of text, and there is none at " +
                     shorten(file.string(), 200));
  if (fs::file_size(file) > kLargestText)
    throw UsageError(file.string() + " is larger than the limit of " + format_bytes(kLargestText));
  std::string text = read_text(file);
  if (text.find('\0') != std::string::npos)
    throw UsageError(file.string() + " is not text: it has a zero byte");
  size_t kept = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  return text.erase(kept);
}

Layout new_layout(const Training& training, int vocabulary) {
  const Shape size = parse_shape(training.size.empty() ? "2x1x64" : training.size);
  if (size.size() != 3) throw UsageError("--size is LAYERSxHEADSxWIDTH, as in 4x2x128");
  const auto part = [&](size_t i) { return int(std::min<int64_t>(size[i], INT32_MAX)); };
  const Layout layout{part(0), part(1), part(2), vocabulary,
                      std::max(training.length, kUsualLength)};
  require_runnable(layout, "the new model");
  return layout;
}

}  // namespace

Plan::Plan(const Request& request, const Training& training, bool on_gpu)
    : seed(request.seed.value_or(1)) {
  const std::string words = read_training_text(training.text);
  if (request.model.empty()) {
    vocabulary = vocabulary_of_bytes();
    layout = new_layout(training, int(vocabulary.tokens.size()));
  } else {
    layout = read_config(files.emplace(request.model));
    vocabulary = read_vocabulary(*files, layout.vocabulary);
  }
  text = tokenize(words, vocabulary, training.text);

  const Defaults usual = defaults_for(layout.size() > 10'000'000, on_gpu);
  const int ranks = training.ranks;
  steps = training.steps.value_or(usual.steps);
  batch = training.batch != 0 ? training.batch : (usual.batch + ranks - 1) / ranks * ranks;
  length = training.length != 0
               ? training.length
               : std::clamp(int(text.size()) - 1, 1, std::min(usual.length, layout.context));
  // Wider layers add up more changes, so each must be smaller; and a trained model has more to
  // lose.
  rate = training.rate != 0 ? training.rate : (files ? 0.04F : 0.2F) / float(layout.width);

  if (length > layout.context)
    throw UsageError(
        fmt::format("--length {} is more than this model's context of {}", length, layout.context));
  if (std::ssize(text) <= length) {
    throw UsageError(fmt::format("{} has {} tokens, and a sequence of {} needs {}", training.text,
                                 text.size(), length, length + 1));
  }
  if (batch % ranks != 0)
    throw UsageError(fmt::format("{} ranks cannot share a batch of {} equally", ranks, batch));
  if (int64_t{batch} / ranks * length > kMostTokensAStep)
    throw UsageError("a rank's part of the batch may have at most " +
                     with_commas(kMostTokensAStep) + " tokens");
}

std::string Plan::describe() const {
  const size_t padding = size_t(layout.padded_vocabulary() - layout.vocabulary) * layout.width;
  return wrap(fmt::format("{}: {} layer{} of width {}, and {} parameters.",
                          files ? "Fine-tuning " + files->name() : "Training a new model",
                          layout.layers, layout.layers == 1 ? "" : "s", layout.width,
                          with_commas(layout.size() - padding))) +
         wrap(fmt::format("{} steps of {} x {} tokens, from a text of {}, at a rate of {:.2g}.",
                          with_commas(steps), batch, length, with_commas(text.size()), rate));
}

}  // namespace lab::capstone
