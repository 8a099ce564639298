#include "demo/options.hpp"

#include <CLI/CLI.hpp>

#include "platform/errors.hpp"
#include "platform/layout.hpp"

namespace lab {

std::optional<DemoOptions> parse_demo_options(const std::string& lecture, bool takes_photos,
                                              int argc, char** argv) {
  DemoOptions options;
  std::string image, out, json;
  CLI::App app("Runs the ladders and experiments of lecture " + lecture + ".",
               "./lab demo " + lecture.substr(0, 2));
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
  if (takes_photos) {
    app.add_option("--image", image, "A JPEG, PNG or BMP to work on")
        ->type_name("FILE")
        ->excludes(size, check);
    app.add_option("--out", out, "Where its result goes (out)")
        ->type_name("DIR")
        ->excludes(size, check);
  }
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
  options.json = json;
  options.image =
      image.empty() && !out.empty() ? layout().root / "docs/pictures/sample.png" : fs::path(image);
  if (!out.empty()) options.out = out;
  return options;
}

}  // namespace lab
