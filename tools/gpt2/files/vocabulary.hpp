// A tokenizer's data, and the files that hold it.
#pragma once

#include <array>
#include <map>

#include "gpt2/files/hub.hpp"

namespace lab::capstone {

struct Vocabulary {
  struct Merge {
    int left, right, result;
  };

  std::vector<std::string> tokens;  // the bytes of each
  std::array<int, 256> of_byte{};
  std::vector<Merge> merges;  // the first to be made comes first
  std::vector<int> specials;  // tokens that are found whole, before the text is split into words
  int end_of_text = -1;       // one of them, if the model has it
};

// From tokenizer.json, or vocab.json and merges.txt. The model has room for `most` tokens.
Vocabulary read_vocabulary(const ModelFiles& files, int most);

// A token for each byte, and one that ends a text.
Vocabulary vocabulary_of_bytes();

// Contents by name.
std::map<std::string, std::string> files_of(const Vocabulary& vocabulary);

}  // namespace lab::capstone
