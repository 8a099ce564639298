// CLI11 reads 010 as eight. People who type it mean ten.
#pragma once

#include <CLI/CLI.hpp>

namespace lab {

// Call it once the options are declared.
inline void read_integers_as_decimal(CLI::App& app) {
  const auto drop_leading_zeros = [](std::string number) {
    if (number.find_first_not_of("0123456789") == std::string::npos)
      number.erase(0, std::min(number.find_first_not_of('0'), number.size() - 1));
    return number;
  };
  for (CLI::Option* option : app.get_options()) {
    const std::string type = option->get_type_name();
    if (type.starts_with("INT") || type.starts_with("UINT")) option->transform(drop_leading_zeros);
  }
}

}  // namespace lab
