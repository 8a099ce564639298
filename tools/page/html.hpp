// The page: one file, with no script and nothing to fetch.
#pragma once

#include <map>

#include "page/subject.hpp"

namespace lab::page {

struct Page {
  std::string html;
  std::map<std::string, std::string> pictures;  // each SVG in it, by a file name
};

Page lay_out(const Subject& subject);

}  // namespace lab::page
