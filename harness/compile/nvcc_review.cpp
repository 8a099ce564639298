#include "compile/nvcc_review.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "compile/diagnostics.hpp"
#include "compile/gpu_toolchain.hpp"
#include "compile/machine_faults.hpp"
#include "emulator/analysis/symbols.hpp"
#include "emulator/rewriter/rewriter.hpp"
#include "emulator/toolchain/refusals.hpp"
#include "emulator/toolchain/sources.hpp"
#include "emulator/toolchain/vendor_headers.hpp"
#include "platform/layout.hpp"
#include "platform/parallel.hpp"

namespace lab {
namespace {

// "sum", from the symbol of `void ns::sum<float, 8>(float*)`.
std::string plain_name(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = demangled ? demangled.get() : symbol;
  constexpr std::string_view kUnnamed = "(anonymous namespace)";
  for (size_t at = 0; (at = name.find(kUnnamed)) != std::string::npos;)
    name.erase(at, kUnnamed.size());
  name.erase(std::min(name.find_first_of("<("), name.size()));
  return name.substr(name.find_last_of(": ") + 1);
}

// ptxas names each kernel on one line, and on a later one says "Used 14 registers, 512 bytes smem".
std::vector<emu::Footprint> footprints_in(const std::string& output) {
  std::vector<emu::Footprint> footprints;
  std::string kernel;
  for (const std::string& line : split_lines(output)) {
    if (contains(line, "Compiling entry function '")) kernel = plain_name(split(line, '\'')[1]);
    const size_t used = line.find(": Used ");
    if (used == std::string::npos || kernel.empty()) continue;
    const size_t shared = line.find(" bytes smem");
    footprints.push_back({kernel, int(std::strtol(&line[used + 7], nullptr, 10)),
                          shared == std::string::npos
                              ? 0
                              : std::strtoul(&line[line.rfind(' ', shared - 1)], nullptr, 10)});
  }
  return footprints;
}

// The host's pass takes twice as long as the device's. All that it adds to the emulator's compiler
// is that it knows what the host may not call. And std::vector is constexpr, so where a kernel may
// use std::min, nvcc takes that too, and silently makes nonsense of it.
std::vector<NvccPass> further_passes(const fs::path& dependencies) {
  const std::vector<fs::path> files = read_dependencies(dependencies);
  const auto runtime = std::find_if(files.begin(), files.end(), [](const fs::path& file) {
    return file.filename() == "cuda_runtime.h";
  });
  std::string sources;
  for (const fs::path& file : files) {
    const bool is_toolkits = runtime != files.end() && is_within(file, runtime->parent_path());
    if (!is_toolkits && !is_system_file(file) && fs::is_regular_file(file))
      sources += read_text(file) + "\n";
  }
  std::vector<NvccPass> passes;
  try {
    if (rewriter::device_code_names_container(sources)) passes.push_back(NvccPass::Strict);
    if (rewriter::host_names_device_code(sources)) passes.push_back(NvccPass::Both);
  } catch (const rewriter::LimitExceeded&) {
    return {NvccPass::Both};
  }
  return passes;
}

}  // namespace

fs::path find_nvcc() {
  if (const std::vector<fs::path> found = find_programs("nvcc"); !found.empty())
    return found.front();
  const fs::path downloaded = layout().build / "toolkit/bin/nvcc";
  return fs::exists(downloaded) ? downloaded : fs::path();
}

NvccReview ask_nvcc(const KernelFile& file, const std::string& driver) {
  const fs::path nvcc = find_nvcc();
  if (nvcc.empty()) return {"nvcc is not installed", {}, {}};
  const auto check = [&](const std::string& text, const BuildPlace& place) {
    const fs::path input = place.scratch / kWrapperName;
    write_file(input, text);
    Outcome outcome = check_with_nvcc(nvcc, NvccPass::Device, input, file, place);
    if (!outcome.ok()) return outcome;
    for (const NvccPass pass : further_passes(place.dependencies)) {
      if (outcome.ok()) outcome = check_with_nvcc(nvcc, pass, input, file, place);
    }
    write_file(place.output, outcome.output);
    return outcome;
  };
  const std::string text = fmt::format(
      "{}#include \"{}\"\n{}\n", definition_lines(file.definitions), file.path.string(), driver);
  try {
    const CachedBuild built =
        build_cached(nvcc.string() + time_of_change(nvcc) + file.identity() + text, "nvcc.txt",
                     [&](const BuildPlace& place) { return check(text, place); });
    if (built.outcome.ok()) {
      const std::string said = read_file(built.product);
      return {"", {}, footprints_in(said), telling_warnings(said)};
    }
    if (const std::string header = emu::missing_header(built.outcome.output);
        emu::is_ready_made(header))
      return {"nvcc's toolkit has no <" + header + ">", {}, {}};
    require_fair_compile(built.outcome, check);
    return {"", diagnose_nvcc(built.outcome, file), {}};
  } catch (const MachineError& error) {
    return {std::string("nvcc does not work (") + error.what() + ")", {}, {}};
  }
}

void compile_side_by_side(const KernelFile& file, const Target& target,
                          const std::string& signature, const std::string& driver) {
  parallel_jobs(2, [&](size_t i) {
    if (i == 0) ask_nvcc(file, driver);
    if (i == 1) build_module(file, target, signature, driver);
  });
}

std::string provisional_remark(const std::string& missing) {
  return "Provisional: " + missing +
         ", so nothing has checked that this is valid CUDA. See `./lab doctor`.";
}

}  // namespace lab
