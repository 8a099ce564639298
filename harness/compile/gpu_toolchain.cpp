// One call of nvcc, for exactly the card that is there.
#include "compile/gpu_toolchain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "emulator/runtime/card.hpp"
#include "emulator/toolchain/sources.hpp"
#include "platform/text.hpp"

namespace lab {
namespace {

Words base_command(const Gpu& gpu) {
  // Machine code only: PTX from a toolkit newer than the driver would not load.
  return {gpu.nvcc, "-std=c++20", "-O3", "--expt-relaxed-constexpr",
          fmt::format("-gencode=arch=compute_{0},code=sm_{0}", gpu.architecture())};
}

Command command_for(const Gpu& gpu, const std::vector<fs::path>& include_folders,
                    const BuildPlace& place) {
  Command command{base_command(gpu), {{"LC_ALL", "C"}, {"TMPDIR", place.scratch}}};
  command.folder = place.scratch;
  for (const fs::path& folder : include_folders) append(command.words, {"-I", folder});
  return command;
}

// nvcc itself reads NVCC_CCBIN only from CUDA 12.6 on.
void choose_host_compiler(Command& command, const Needs& needs) {
  const std::string named = environment("NVCC_CCBIN").value_or("");
  if (std::find(needs.libraries.begin(), needs.libraries.end(), "mpi") == needs.libraries.end()) {
    if (!named.empty()) append(command.words, {"-ccbin", named});
    return;
  }
  append(command.words, {"-ccbin", "mpicxx"});  // the wrapper knows where its MPI is
  if (named.empty()) return;
  for (const char* wrapped : {"OMPI_CXX", "MPICH_CXX"})
    command.environment.emplace_back(wrapped, named);
}

// It brings in <functional>, which makes nvcc half as slow again, so it is the last resort.
constexpr const char* kExtendedLambda = "--extended-lambda";

// A program comes without its makefile, but nvcc's errors say which flag that would have had.
struct Remedy {
  const char *complaint, *flag;
};
constexpr std::array kRemedies = std::to_array<Remedy>({
    {"separate compilation mode", "-rdc=true"},
    {"Unresolved extern function", "-rdc=true"},
    {"std::lerp(", "-std=c++17"},  // C++20 puts a function of that name beside the user's
    {"undefined reference to `cublasLt", "-lcublasLt"},
    {"undefined reference to `cublas", "-lcublas"},
    {"undefined reference to `curand", "-lcurand"},
    {"undefined reference to `cuTensorMap", "-lcuda"},
    {"error", kExtendedLambda},
});

Outcome with_remedies(const std::function<Outcome(const Words& flags)>& attempt) {
  Words flags;
  for (;;) {
    Outcome outcome = attempt(flags);
    const auto* remedy = std::find_if(kRemedies.begin(), kRemedies.end(), [&](const Remedy& r) {
      return contains(outcome.output, r.complaint) &&
             std::find(flags.begin(), flags.end(), r.flag) == flags.end();
    });
    if (outcome.ok() || remedy == kRemedies.end()) return outcome;
    flags.emplace_back(remedy->flag);
  }
}

Command compiling(const Gpu& gpu, const GpuJob& job, const BuildPlace& place, const Words& flags) {
  Command command = command_for(gpu, job.include_folders, place);
  append(command.words, flags);
  append(command.words, {"-lineinfo", "-MD", "-MF", place.dependencies});
  for (const std::string& definition : job.definitions) append(command.words, {"-D", definition});
  choose_host_compiler(command, job.needs);
  return command;
}

Words as_input(const fs::path& file) {
  return language_of(file) == Language::Cuda ? Words{"-x", "cu", file} : Words{file};
}

Outcome link(const Gpu& gpu, const GpuJob& job, const BuildPlace& place, const Words& flags,
             const Words& inputs) {
  Command command = compiling(gpu, job, place, flags);
  const auto add = [&](const Words& words) { append(command.words, words); };
  if (!job.is_program) {
    // The timer and graph capture work on the per-thread default stream.
    add({"-shared", "-Xcompiler", "-fPIC,-fvisibility=hidden", "--default-stream", "per-thread"});
  }
  add(inputs);
  add({"-o", place.output});
  for (const std::string& library : job.needs.libraries) {
    if (library != "mpi" && library != "cub") add({"-l" + library});
  }
  if (!job.needs.libraries.empty() || !flags.empty()) {
    add({"-Xlinker", "-rpath=" + (toolkit_folder(gpu.nvcc) / "lib64").string()});
  }
  return run_captured(command, kCompilerLimits);
}

// One at a time, since nvcc lists the dependencies of only one.
Outcome build_in_parts(const Gpu& gpu, const GpuJob& job, const BuildPlace& place,
                       const Words& flags) {
  std::vector<fs::path> inputs = job.more_inputs;
  inputs.insert(inputs.begin(), job.input);
  Words objects;
  for (const fs::path& input : inputs) {
    const BuildPlace part = place_for_part(place, objects.size());
    Command command = compiling(gpu, job, part, flags);
    append(command.words, as_input(input));
    append(command.words, {"-c", "-o", part.output});
    if (Outcome outcome = run_captured(command, kCompilerLimits); !outcome.ok()) return outcome;
    adopt_dependencies(place, part);
    objects.push_back(part.output);
  }
  return link(gpu, job, {place.output, place.scratch / "unused", place.scratch}, flags, objects);
}

}  // namespace

Outcome compile_for_gpu(const Gpu& gpu, const GpuJob& job, const BuildPlace& place) {
  const auto has_openmp = [](const fs::path& file) { return uses_openmp(read_file(file)); };
  const bool openmp =
      job.is_program && (has_openmp(job.input) ||
                         std::any_of(job.more_inputs.begin(), job.more_inputs.end(), has_openmp));
  return with_remedies([&](Words flags) {
    if (openmp) append(flags, {"-Xcompiler", "-fopenmp"});
    return job.more_inputs.empty() ? link(gpu, job, place, flags, as_input(job.input))
                                   : build_in_parts(gpu, job, place, flags);
  });
}

Outcome check_with_nvcc(const fs::path& nvcc, NvccPass pass, const fs::path& input,
                        const KernelFile& file, const BuildPlace& place) {
  Gpu emulated;
  emulated.nvcc = nvcc;
  emulated.capability =
      (file.needs.wants_hopper() ? emu::card::kHopper : emu::card::kAmpere).capability;
  Command command = command_for(emulated, file.header_folders(), place);
  if (pass == NvccPass::Strict) std::erase(command.words, "--expt-relaxed-constexpr");
  // -cuda stops short of compiling the host's code, which the emulator's compiler has done.
  append(command.words, {"-Xptxas", "-v", pass == NvccPass::Both ? "-cuda" : "-cubin", input, "-o",
                         place.scratch / "unused"});
  // nvcc's own -MD would preprocess the file a second time.
  if (pass == NvccPass::Device)
    append(command.words, {"-Xcompiler", "-MD", "--keep", "--keep-dir", place.scratch});
  choose_host_compiler(command, {});
  Outcome outcome = with_remedies([&](const Words& flags) {
    Command remedied = command;
    append(remedied.words, flags);
    // <cmath>'s Bessel functions and the like are a quarter of a small file's time. The emulator's
    // compiler sees them, so a name that clashes with one is still found.
    if (std::find(flags.begin(), flags.end(), kExtendedLambda) == flags.end())
      append(remedied.words, {"-D", "_GLIBCXX_BITS_SPECFUN_H"});
    return run_captured(remedied, kCompilerLimits);
  });
  const fs::path listed = place.scratch / input.filename().replace_extension(".cpp1.d");
  if (pass == NvccPass::Device && fs::exists(listed)) fs::rename(listed, place.dependencies);
  return outcome;
}

std::string gpu_identity(const Gpu& gpu) {
  return fmt::format("{} {} {}", join(base_command(gpu), " "), gpu.toolkit_version,
                     environment("NVCC_CCBIN").value_or(""));
}

}  // namespace lab
