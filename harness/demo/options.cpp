#include "demo/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "platform/decimal_options.hpp"
#include "platform/errors.hpp"
#include "platform/layout.hpp"
#include "platform/text.hpp"

namespace lab {
namespace {

int64_t flag_number(const Flag& flag, const std::string& text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < flag.least ||
      number > flag.most) {
    throw UsageError(fmt::format("{} takes a whole number from {} to {}, not `{}`", flag.name,
                                 flag.least, flag.most, text));
  }
  return number;
}

std::string flag_word(const Flag& flag, const std::string& text) {
  const auto& choices = flag.choices;
  if (choices.empty() || std::find(choices.begin(), choices.end(), text) != choices.end())
    return text;
  throw UsageError(fmt::format("{} does not take `{}`.{}\nIt takes {}.", flag.name, text,
                               suggestion(text, choices), join(choices, ", ")));
}

void add_section_flag(CLI::App& app, const Flag& flag) {
  if (app.get_option_no_throw(flag.name) != nullptr) return;
  if (bool* const* on = std::get_if<bool*>(&flag.variable)) {
    app.add_flag(flag.name, **on, flag.help);
    return;
  }
  const bool is_number = std::holds_alternative<int64_t*>(flag.variable);
  const auto store = [&flag, is_number](const std::string& text) {
    if (is_number) {
      *std::get<int64_t*>(flag.variable) = flag_number(flag, text);
    } else {
      *std::get<std::string*>(flag.variable) = flag_word(flag, text);
    }
  };
  app.add_option_function<std::string>(flag.name, store, flag.help)
      ->type_name(is_number ? "N" : "NAME");
}

}  // namespace

std::optional<DemoOptions> parse_demo_options(const Lecture& lecture, int argc, char** argv) {
  const bool takes_photos =
      std::any_of(lecture.ladders.begin(), lecture.ladders.end(),
                  [](const Ladder& ladder) { return ladder.photo.has_value(); });
  DemoOptions options;
  std::string image, out, json;
  CLI::App app("Runs the ladders and experiments of lecture " + lecture.folder + ".",
               "./lab demo " + lecture.folder.substr(0, 2));
  app.get_formatter()->column_width(24);
  app.add_option("--only", options.only, "Only these ladders, rungs or experiments")
      ->delimiter(',')
      ->type_name("NAME");
  auto* size = app.add_option("--size", options.size, "As in 1000, 1e6, 64M, 2^28+1 or 1920x1080");
  app.add_option("--backend", options.backend, "cpu or gpu; by default the GPU if one works")
      ->check(CLI::IsMember({"cpu", "gpu"}).description(""));
  app.add_option("--json", json, "Also write the results to this file")->type_name("FILE");
  app.add_option("--seed", options.seed, "For the random inputs");
  auto* check =
      app.add_flag("--check", options.check, "Test every rung on awkward sizes; no tables")
          ->excludes(size);
  app.add_flag("--small", options.small, "With --check: leave out the large sizes")->needs(check);
  if (takes_photos) {
    app.add_option("--image", image, "A JPEG, PNG or BMP to work on")
        ->type_name("FILE")
        ->excludes(size, check);
    app.add_option("--out", out, "Where its result goes (out)")
        ->type_name("DIR")
        ->excludes(size, check);
  }
  for (const Section& section : lecture.sections) {
    for (const Flag& flag : section.flags) add_section_flag(app, flag);
  }
  read_integers_as_decimal(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp& help) {
    app.exit(help);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "\nSee `" + app.get_name() + " --help`.");
  }
  if (size->count() != 0 && options.size.empty()) throw UsageError("--size needs a size");
  if (takes_photos && app.count("--image") != 0 && image.empty())
    throw UsageError("--image needs a file");
  for (const Section& section : lecture.sections) {
    for (const Flag& flag : section.flags) {
      if (app.count(flag.name) != 0) options.section_flags.push_back(flag.name);
    }
  }
  options.json = json;
  options.image =
      image.empty() && !out.empty() ? layout().root / "docs/pictures/sample.png" : fs::path(image);
  if (!out.empty()) options.out = out;
  return options;
}

}  // namespace lab
