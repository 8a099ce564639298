// GPT-2's byte-pair encoding: from text to tokens.
#pragma once

#include "gpt2/files/vocabulary.hpp"

namespace lab::capstone {

// Fails if the text is not UTF-8, and then calls it `source`.
std::vector<int> tokenize(std::string_view text, const Vocabulary& vocabulary,
                          const std::string& source);

}  // namespace lab::capstone
