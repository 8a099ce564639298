#include "gpt2/files/vocabulary.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "gpt2/files/json_file.hpp"
#include "platform/text.hpp"

namespace lab::capstone {
namespace {

constexpr const char* kEndOfText = "<|endoftext|>";

// The files spell each byte as a visible character: itself, or one of those from U+0100 on.
class Spelling {
 public:
  Spelling() {
    bytes_.fill(-1);
    for (int byte = 0, stand_in = 256; byte < 256; ++byte) {
      const bool is_visible = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte != 0xad);
      const int code = is_visible ? byte : stand_in++;
      bytes_.at(code) = byte;
      letters_.at(byte) = code < 0x80 ? std::string{char(code)}
                                      : std::string{char(0xc0 | code >> 6), char(0x80 | code % 64)};
    }
  }

  [[nodiscard]] std::string of(std::string_view bytes) const {
    std::string text;
    for (const unsigned char byte : bytes) text += letters_.at(byte);
    return text;
  }

  // Text that spells no bytes stands for itself.
  [[nodiscard]] std::string bytes_in(const std::string& text) const {
    std::string bytes;
    for (size_t at = 0; at < text.size(); ++at) {
      unsigned code = uint8_t(text[at]);
      if (code >= 0xc0) code = (code - 0xc0) << 6 | uint8_t(text[++at]) % 64;
      if (code >= bytes_.size() || bytes_.at(code) < 0) return text;
      bytes += char(bytes_.at(code));
    }
    return bytes;
  }

 private:
  std::array<std::string, 256> letters_;
  std::array<int, 512> bytes_{};
};

using Numbers = std::unordered_map<std::string, int64_t>;

// As the files have it.
struct Spelt {
  Numbers tokens, added;
  Words merges;  // "left right"
  bool may_lack_merges = false;
};

Spelt from_one_file(const fs::path& file) {
  return read_json(file, [&](const Json& all) {
    const Json& splitter = all.at("pre_tokenizer");
    if (!all.value("normalizer", Json()).is_null() || splitter.at("type") != "ByteLevel" ||
        splitter.value("add_prefix_space", false) || !splitter.value("use_regex", true))
      throw UsageError(file.string() + " splits text in another way than GPT-2 does");
    Spelt spelt{all.at("model").at("vocab").get<Numbers>(), {}, {}};
    for (const Json& merge : all.at("model").at("merges"))
      spelt.merges.push_back(merge.is_array() ? join(merge.get<Words>(), " ")
                                              : merge.get<std::string>());
    for (const Json& added : all.value("added_tokens", Json::array()))
      spelt.added[added.at("content")] = added.at("id");
    return spelt;
  });
}

Spelt from_two_files(const ModelFiles& files) {
  const std::string advice = "A tokenizer is tokenizer.json, or vocab.json and merges.txt.";
  const auto numbers = [](const Json& all) { return all.get<Numbers>(); };
  Spelt spelt{read_json(files.get("vocab.json", advice), numbers),
              {},
              split_lines(read_text(files.get("merges.txt", advice)))};
  std::erase_if(spelt.merges, [](const std::string& line) {
    return line.empty() || line.starts_with("#version");
  });
  spelt.may_lack_merges = true;  // merges.txt has no end mark
  if (const auto added = files.at_hand("added_tokens.json"))
    spelt.added = read_json(*added, numbers);
  return spelt;
}

Vocabulary vocabulary_from(Spelt spelt, int most, const std::string& source) {
  const auto refuse = [&](const std::string& why) {
    throw UsageError(fmt::format("the tokenizer of {} {}", source, why));
  };
  const auto number_of = [&](const std::string& token) {
    const auto found = spelt.tokens.find(token);
    if (found == spelt.tokens.end())
      refuse("is cut off, or is not a GPT-2's: it has no token `" + shorten(token, 30) + "`");
    return int(found->second);
  };
  const Spelling spelling;
  Vocabulary vocabulary;
  const auto define = [&](int64_t number, const std::string& bytes) {
    if (number < 0 || number >= most)
      refuse(fmt::format("has a token {}, but the model has only {}", number, most));
    vocabulary.tokens.resize(std::max(vocabulary.tokens.size(), size_t(number) + 1));
    vocabulary.tokens[number] = bytes;
  };
  for (const auto& [token, number] : spelt.tokens) define(number, spelling.bytes_in(token));
  if (spelt.tokens.contains(kEndOfText)) spelt.added.emplace(kEndOfText, number_of(kEndOfText));
  for (const auto& [token, number] : spelt.added) {
    if (number >= most) continue;  // such as padding, which was added to the tokenizer alone
    define(number, token);
    if (!token.empty()) vocabulary.specials.push_back(int(number));
    if (token == kEndOfText) vocabulary.end_of_text = int(number);
  }
  for (int byte = 0; byte < 256; ++byte)
    vocabulary.of_byte.at(byte) = number_of(spelling.of(std::string{char(byte)}));
  std::vector<bool> is_made(vocabulary.tokens.size());
  for (const std::string& merge : spelt.merges) {
    const size_t space = merge.find(' ');
    if (space == std::string::npos)
      refuse("has a merge that is cut off: `" + shorten(merge, 30) + "`");
    const std::string left = merge.substr(0, space), right = merge.substr(space + 1);
    vocabulary.merges.push_back({number_of(left), number_of(right), number_of(left + right)});
    is_made[vocabulary.merges.back().result] = true;
  }
  if (!spelt.may_lack_merges) return vocabulary;
  // If they were cut off, two tokens make a third that no merge does.
  for (const auto& [token, number] : spelt.tokens) {
    if (is_made[number] || spelt.added.contains(token) || token.starts_with('<')) continue;
    for (size_t at = 1; at < token.size(); ++at) {
      if (spelt.tokens.contains(token.substr(0, at)) && spelt.tokens.contains(token.substr(at)))
        refuse("is cut off: no merge makes its token `" + shorten(token, 30) + "`");
    }
  }
  return vocabulary;
}

}  // namespace

Vocabulary read_vocabulary(const ModelFiles& files, int most) {
  const bool has_two = files.at_hand("vocab.json") && files.at_hand("merges.txt");
  const auto one = has_two ? files.at_hand("tokenizer.json") : files.find("tokenizer.json");
  return vocabulary_from(one ? from_one_file(*one) : from_two_files(files), most, files.name());
}

Vocabulary vocabulary_of_bytes() {
  Vocabulary vocabulary;
  for (int byte = 0; byte < 256; ++byte) {
    vocabulary.tokens.push_back({char(byte)});
    vocabulary.of_byte.at(byte) = byte;
  }
  vocabulary.tokens.emplace_back(kEndOfText);
  vocabulary.specials = {vocabulary.end_of_text = 256};
  return vocabulary;
}

std::map<std::string, std::string> files_of(const Vocabulary& vocabulary) {
  const Spelling spelling;
  const auto spell = [&](int number) { return spelling.of(vocabulary.tokens[number]); };
  Json tokens = Json::object(), added = Json::object();
  for (const int number : vocabulary.specials)
    (number == vocabulary.end_of_text ? tokens : added)[vocabulary.tokens[number]] = number;
  for (int number = 0; number < int(vocabulary.tokens.size()); ++number) {
    if (!vocabulary.tokens[number].empty() && !added.contains(vocabulary.tokens[number]))
      tokens[spell(number)] = number;
  }
  std::string merges = "#version: 0.2\n";
  for (const Vocabulary::Merge& merge : vocabulary.merges)
    merges += spell(merge.left) + " " + spell(merge.right) + "\n";
  std::map<std::string, std::string> files{
      {"vocab.json", to_text(tokens)},
      {"merges.txt", merges},
      {"tokenizer_config.json", R"({"tokenizer_class": "GPT2Tokenizer"})"}};
  if (!added.empty()) files["added_tokens.json"] = to_text(added);
  return files;
}

}  // namespace lab::capstone
