#include "platform/layout.hpp"

#include "lab_config.hpp"
#include "platform/errors.hpp"
#include "platform/process.hpp"
#include "report/text.hpp"

namespace lab {

const Layout& layout() {
  static const Layout kLayout{
      config::kRoot,
      fs::absolute(environment("LAB_WORKSPACE").value_or(config::kRoot)),
      config::kBuild,
      fs::absolute(environment("LAB_CACHE_DIR").value_or(fs::path(config::kBuild) / "cache")),
      config::kEmulatorLibrary,
      config::kInterposeLibrary,
      config::kCommonLibrary,
      config::kCTest,
      config::kCompiler,
      split_words(config::kCompilerFlags),
      config::kCompilerIsClang,
      config::kLauncher};
  return kLayout;
}

void build_targets(const std::vector<std::string>& targets) {
  if (targets.empty()) return;
  Command command{{"sh", layout().root / "cmake/build.sh", layout().build}};
  command.words.insert(command.words.end(), targets.begin(), targets.end());
  if (!run_attached(command).ok()) throw UsageError("Kernel Lab itself does not build");
}

std::string shown(const fs::path& path) {
  std::error_code ignored;
  const fs::path full = fs::absolute(path, ignored).lexically_normal();
  for (const fs::path& base : {layout().workspace, layout().root, fs::current_path(ignored)}) {
    const fs::path relative = full.lexically_relative(base);
    if (!relative.empty() && *relative.begin() != ".." && base != "/") return relative;
  }
  return full;
}

}  // namespace lab
