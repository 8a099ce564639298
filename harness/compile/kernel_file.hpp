// A .cu file, and what its `// lab: needs ...` comments ask for.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "platform/errors.hpp"
#include "platform/files.hpp"

namespace lab {

struct Needs {
  int capability = 0;                  // `sm_80`: 80 or newer
  bool exact_capability = false;       // `sm_90a`: that generation only
  std::vector<std::string> libraries;  // `cub`, `cublas`
  // The emulator neither counts nor judges a vendor's routine, so an answer gets none there.
  bool may_call_vendor = false;
  size_t shared_bytes = 0;  // `96 KB shared`: for one block
  int devices = 1;  // `4 devices`: how many the emulator has; on GPUs, make do with those there are
  bool host = false;  // `host`: the work is meant to happen on the CPU

  struct SizeLimit {  // `height <= 524280`
    std::string dimension;
    int64_t most;
  };
  std::vector<SizeLimit> size_limits;

  [[nodiscard]] bool runs_on(int card_capability) const;
  // Which of the emulator's two cards it gets: the older one, if that will do.
  [[nodiscard]] bool wants_hopper() const;
  // Why the emulator cannot run the file, or nothing.
  [[nodiscard]] std::string beyond_emulator() const;
};

// What is in the file is at fault, and not the machine that it was read on.
struct BadKernelFile : UsageError {
  using UsageError::UsageError;
};

struct KernelFile {
  // Fails with the reason if the file is missing, or is not text that a compiler would take.
  explicit KernelFile(const fs::path& file, const std::vector<std::string>& includes = {});

  static KernelFile answer(const fs::path& file);

  fs::path path;       // absolute
  std::string source;  // as read_text() gives it
  Needs needs;
  std::vector<fs::path> include_folders;  // searched for headers, besides its own and common/
  std::vector<fs::path> companions;       // the other .cu, .cpp and .c files of its program
  std::vector<std::string> definitions;   // NAME or NAME=VALUE, as for -D
  bool is_answer = false;  // to an exercise. It is never told that it is on the emulator.

  // Has it compiled and emulated for that card, such as sm_90a, whatever its comments ask for.
  void choose_card(const std::string& name);

  // common/, and then the include_folders.
  [[nodiscard]] std::vector<fs::path> header_folders() const;
  // Each of its program's files that is CUDA, alone but with the same folders and definitions.
  [[nodiscard]] std::vector<KernelFile> cuda_files() const;
  // All of this that a compiler's result depends on.
  [[nodiscard]] std::string identity() const;
  // The first line of its opening comment.
  [[nodiscard]] std::string title() const;
};

}  // namespace lab
