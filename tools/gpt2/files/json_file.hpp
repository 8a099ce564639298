// A model's JSON files, with errors that name them.
#pragma once

#include "platform/errors.hpp"
#include "platform/json.hpp"

namespace lab::capstone {

// What `read` makes of the file's content.
template <class Read>
auto read_json(const fs::path& file, Read read) {
  try {
    return read(Json::parse(read_text(file)));
  } catch (const Json::exception& error) {
    throw UsageError(file.string() + " is cut off, or is not a GPT-2's:\n" + error.what());
  }
}

}  // namespace lab::capstone
