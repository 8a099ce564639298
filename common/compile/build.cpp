#include "compile/build.hpp"

#include <fmt/format.h>

#include "compile/diagnostics.hpp"
#include "compile/inputs.hpp"
#include "compile/toolchains.hpp"
#include "platform/layout.hpp"
#include "report/text.hpp"

namespace lab {
namespace {

constexpr auto kKeepUnusedFor = std::chrono::hours(24 * 14);

std::string wrapper_for(const KernelFile& file, const std::string& signature,
                        const std::string& driver) {
  std::string type = signature;
  type.replace(type.find("solve"), 5, "(*const lab_checked_solve)");
  return fmt::format(R"(#include "{}"
{}
#include "compile/shim.hpp"
#line 1 "{}"
static {} = &::solve;
extern "C" __attribute__((visibility("default")))
const char* lab_solve(void* const* arguments, const size_t* sizes, size_t count) {{
  return lab::shim::run(lab_checked_solve, arguments, sizes, count);
}}
)",
                     file.path.string(), driver, kSignatureCheck, type);
}

void forget_old_entries() {
  const auto now = fs::file_time_type::clock::now();
  for (const fs::path& entry : list_folder(layout().cache)) {
    std::error_code error;
    if (now - fs::last_write_time(entry, error) > kKeepUnusedFor && !error &&
        fs::exists(entry / "lab.lock", error)) {
      fs::remove_all(entry, error);
    }
  }
}

Build build(const KernelFile& file, const Target& target, bool is_program,
            const std::string& signature, const std::string& wrapper) {
  if (const std::string why = file.needs.beyond_emulator(); !target.is_gpu() && !why.empty()) {
    return {{}, BuildFailure{true, "it " + why, ""}};
  }
  std::string toolchain = target.is_gpu() ? gpu_identity(*target.gpu) : emulator_identity();
  for (const fs::path& folder : file.include_folders) toolchain += "\n" + folder.string();
  const fs::path entry =
      layout().cache /
      fingerprint(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", toolchain, int(target.kind), is_program,
                              file.path.string(), wrapper, file.source));
  const fs::path binary = entry / (is_program ? "program" : "module.so");
  const fs::path inputs = entry / "inputs", scratch = entry / "scratch";
  fs::create_directories(entry);
  fs::last_write_time(entry, fs::file_time_type::clock::now());
  const FileLock lock(entry / "lab.lock");
  if (fs::exists(binary) && is_current(inputs)) return {binary, {}};

  forget_old_entries();
  fs::remove(inputs);
  fs::create_directories(scratch);
  const Job job{file,
                target,
                is_program,
                wrapper.empty() ? file.path : scratch / "module.cu",
                scratch / "binary",
                scratch / "dependencies",
                scratch};
  if (!wrapper.empty()) write_file(job.input, wrapper);
  const Outcome outcome = target.is_gpu() ? compile_for_gpu(job) : compile_for_emulator(job);
  Build result{binary, {}};
  if (outcome.ok()) {
    fs::rename(job.output, binary);
    // If it was saved again meanwhile, nobody knows which version this is: use it this once.
    if (read_file(file.path) == file.source) write_file(inputs, list_inputs(job.dependencies));
  } else {
    result = {{}, diagnose_build(outcome, file, target, signature)};
  }
  fs::remove_all(scratch);
  return result;
}

}  // namespace

Build build_module(const KernelFile& file, const Target& target, const std::string& signature,
                   const std::string& driver) {
  return build(file, target, false, signature, wrapper_for(file, signature, driver));
}

Build build_program(const KernelFile& file, const Target& target) {
  return build(file, target, true, "", "");
}

Build build_library(const KernelFile& file, const Target& target) {
  return build(file, target, false, "", "");
}

}  // namespace lab
