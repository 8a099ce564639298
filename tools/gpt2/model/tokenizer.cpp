#include "gpt2/model/tokenizer.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <memory>
#include <queue>
#include <unordered_map>

#include "platform/errors.hpp"

namespace lab::capstone {
namespace {

// Finds words: the end of an English contraction; letters, digits or other signs, each with the
// space before them; or white space, less the one that belongs to the next word.
class WordFinder {
 public:
  WordFinder() {
    const std::string blank = R"(\t-\r\x{85}\p{Z})";  // PCRE2's own \s has U+180E as well
    const std::string pattern = R"('(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\p{L}\p{N})" + blank +
                                "]+|[" + blank + "]+(?![^" + blank + "])|[" + blank + "]+";
    int error = 0;
    size_t place = 0;
    code_.reset(pcre2_compile(bytes(pattern), pattern.size(), PCRE2_UTF | PCRE2_ANCHORED, &error,
                              &place, nullptr));
    if (!code_) throw MachineError("this machine's PCRE2 was built without Unicode");
    match_.reset(pcre2_match_data_create(1, nullptr));
  }

  // The offset of the first byte that is not UTF-8, or npos.
  [[nodiscard]] size_t first_bad_byte(std::string_view text) const {
    const int result = match(text, 0);
    const bool is_bad = result <= PCRE2_ERROR_UTF8_ERR1 && result >= PCRE2_ERROR_UTF8_ERR21;
    return is_bad ? pcre2_get_startchar(match_.get()) : std::string_view::npos;
  }

  [[nodiscard]] std::string_view first_word(std::string_view text) const {
    if (match(text, PCRE2_NO_UTF_CHECK) < 0) throw std::logic_error("some text is in no word");
    return text.substr(0, pcre2_get_ovector_pointer(match_.get())[1]);
  }

 private:
  static PCRE2_SPTR bytes(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.data());
  }
  [[nodiscard]] int match(std::string_view text, uint32_t options) const {
    return pcre2_match(code_.get(), bytes(text), text.size(), 0, options, match_.get(), nullptr);
  }

  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code_{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match_{nullptr,
                                                                             pcre2_match_data_free};
};

// A word starts as a token for each byte. The pair of neighbours that comes first among the merges
// becomes one token, again and again.
class Merger {
 public:
  explicit Merger(const Vocabulary& vocabulary) : vocabulary_(vocabulary) {
    for (int rank = 0; const Vocabulary::Merge& merge : vocabulary.merges)
      ranks_.emplace(key(merge.left, merge.right), rank++);
  }

  void add_tokens(std::string_view word, std::vector<int>& tokens) {
    const int size = int(word.size());
    pieces_.clear();
    for (int at = 0; at < size; ++at)
      pieces_.push_back({vocabulary_.of_byte[uint8_t(word[at])], at - 1, at + 1});
    for (int at = 0; at < size; ++at) offer(at);
    while (!offers_.empty()) {
      const auto [rank, at] = offers_.top();
      offers_.pop();
      if (rank != rank_at(at)) continue;  // one of the two has since been merged
      Piece &left = pieces_[at], &right = pieces_[left.next];
      left.token = vocabulary_.merges[rank].result;
      left.next = right.next;
      right.token = -1;
      if (left.next < size) pieces_[left.next].previous = at;
      if (left.previous >= 0) offer(left.previous);
      offer(at);
    }
    for (int at = 0; at < size; at = pieces_[at].next) tokens.push_back(pieces_[at].token);
  }

 private:
  struct Piece {
    int token, previous, next;
  };
  using Offer = std::pair<int, int>;  // a merge's rank, and its place

  static uint64_t key(int left, int right) {
    return uint64_t(uint32_t(left)) << 32 | uint32_t(right);
  }

  [[nodiscard]] int rank_at(int at) const {
    if (pieces_[at].next == int(pieces_.size())) return -1;
    const auto found = ranks_.find(key(pieces_[at].token, pieces_[pieces_[at].next].token));
    return found == ranks_.end() ? -1 : found->second;
  }
  void offer(int at) {
    if (const int rank = rank_at(at); rank >= 0) offers_.emplace(rank, at);
  }

  const Vocabulary& vocabulary_;
  std::unordered_map<uint64_t, int> ranks_;
  std::vector<Piece> pieces_;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
};

// The longest special token that the text starts with, or -1.
int special_at(std::string_view text, const Vocabulary& vocabulary) {
  int longest = -1;
  for (const int special : vocabulary.specials) {
    const std::string& token = vocabulary.tokens[special];
    if (text.starts_with(token) &&
        (longest < 0 || token.size() > vocabulary.tokens[longest].size()))
      longest = special;
  }
  return longest;
}

}  // namespace

std::vector<int> tokenize(std::string_view text, const Vocabulary& vocabulary,
                          const std::string& source) {
  const WordFinder finder;
  if (const size_t bad = finder.first_bad_byte(text); bad != std::string_view::npos) {
    throw UsageError(source + " is not UTF-8, in line " +
                     std::to_string(1 + std::count(text.begin(), text.begin() + bad, '\n')));
  }
  Merger merger(vocabulary);
  std::vector<int> tokens;
  while (!text.empty()) {
    size_t end = 0;
    int special = -1;
    while (end < text.size() && (special = special_at(text.substr(end), vocabulary)) < 0) ++end;
    for (std::string_view plain = text.substr(0, end); !plain.empty();) {
      const std::string_view word = finder.first_word(plain);
      merger.add_tokens(word, tokens);
      plain.remove_prefix(word.size());
    }
    if (special < 0) break;
    tokens.push_back(special);
    text.remove_prefix(end + vocabulary.tokens[special].size());
  }
  return tokens;
}

}  // namespace lab::capstone
