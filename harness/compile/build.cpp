#include "compile/build.hpp"

#include <fmt/format.h>

#include "compile/diagnostics.hpp"
#include "compile/gpu_toolchain.hpp"
#include "compile/imports.hpp"
#include "compile/machine_faults.hpp"
#include "emulator/analysis/symbols.hpp"
#include "emulator/toolchain/toolchain.hpp"
#include "platform/layout.hpp"
#include "platform/text.hpp"

namespace lab {
namespace {

std::string wrapper_for(const KernelFile& file, const std::string& signature,
                        const std::string& driver) {
  std::string type = signature;
  type.replace(type.find("solve"), 5, "(*const lab_checked_solve)");
  return fmt::format(R"(#pragma push_macro("LAB_EMULATOR")
{}
#include "{}"
#pragma pop_macro("LAB_EMULATOR")
#pragma lab appended
{}
{}
#line 1 "{}"
static {} = &::solve;
#line 1 "lab-entry"
extern "C" __attribute__((visibility("default")))
const char* lab_solve(void* const* arguments, const size_t* sizes, size_t count) {{
  return lab::shim::run(lab_checked_solve, arguments, sizes, count);
}}
)",
                     file.is_answer ? "#undef LAB_EMULATOR" : "", file.path.string(), driver,
                     read_file(layout().root / "harness/compile/shim.hpp"), kSignatureCheck, type);
}

Build build(const KernelFile& file, const Target& target, bool is_program,
            const std::string& signature, const std::string& wrapper) {
  Needs emulated = file.needs;
  emulated.may_call_vendor |= is_program;
  if (const std::string why = emulated.beyond_emulator(); !target.is_gpu() && !why.empty()) {
    return {{}, BuildFailure{true, "it " + why, ""}};
  }
  const std::vector<fs::path> folders = file.header_folders();
  const std::string key = fmt::format(
      "{}\n{}\n{}\n{}", target.is_gpu() ? gpu_identity(*target.gpu) : emu::toolchain_identity(),
      int(target.kind), wrapper, file.identity());

  const auto compile = [&](const fs::path& input, const Needs& needs, const BuildPlace& place) {
    // A trial of the compiler itself has nothing of the user's.
    const auto more = input == file.path ? file.companions : std::vector<fs::path>();
    const Words definitions = input == file.path ? file.definitions : Words();
    return target.is_gpu()
               ? compile_for_gpu(*target.gpu,
                                 {input, folders, is_program, needs, more, definitions}, place)
               : emu::compile({input, folders, is_program, target.is_checked(), more, definitions,
                               needs.wants_hopper(), emulated.may_call_vendor},
                              place);
  };
  const auto compile_text = [&](const std::string& text, const Needs& needs,
                                const BuildPlace& place) {
    write_file(place.scratch / kWrapperName, text);
    return compile(place.scratch / kWrapperName, needs, place);
  };
  const CachedBuild built =
      build_cached(key, is_program ? "program" : "module.so", [&](const BuildPlace& place) {
        const Outcome outcome = wrapper.empty() ? compile(file.path, file.needs, place)
                                                : compile_text(wrapper, file.needs, place);
        return outcome.ok() && file.is_answer && !target.is_gpu() ? check_imports(place.output)
                                                                  : outcome;
      });
  if (built.outcome.ok()) return {built.product, {}};
  require_fair_compile(built.outcome, [&](const std::string& text, const BuildPlace& place) {
    return compile_text(text, {}, place);
  });
  return {{}, diagnose_build(built.outcome, file, target, signature)};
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
