// Preprocess, rewrite, compile with the memory hooks, and link against the emulator.
#include <fmt/format.h>

#include "analysis/symbols.hpp"
#include "compile/diagnostics.hpp"
#include "compile/inputs.hpp"
#include "compile/toolchains.hpp"
#include "emulator/rewriter/rewriter.hpp"
#include "platform/errors.hpp"
#include "platform/layout.hpp"
#include "report/text.hpp"

namespace lab {
namespace {

using Words = std::vector<std::string>;

Outcome compiler(std::initializer_list<Words> groups) {
  Command command{{layout().compiler, "-fdiagnostics-color=never"}, {{"LC_ALL", "C"}}};
  for (const Words& group : groups)
    command.words.insert(command.words.end(), group.begin(), group.end());
  command.words.insert(command.words.end(), layout().compiler_flags.begin(),
                       layout().compiler_flags.end());
  return run_captured(command, kCompilerLimits);
}

// -fPIC keeps threadIdx in the emulator's library; nvcc lets narrowing pass with a warning.
const Words kLanguage{"-std=gnu++20", "-fPIC", "-w", "-Wno-narrowing"};

Words code_generation(const Target& target) {
  Words flags{"-gdwarf-4",         "-fvisibility=hidden", "-fno-strict-aliasing", "-fwrapv",
              "-ffp-contract=off", "-fno-builtin-printf", "-fno-stack-protector"};
  const auto add = [&](const Words& more) { flags.insert(flags.end(), more.begin(), more.end()); };
  const bool clang = layout().compiler_is_clang;
  if (!target.is_checked()) {
    add(clang ? Words{"-O2"} : Words{"-O2", "-fno-reorder-blocks-and-partition"});
    return flags;
  }
  // Only -O0 keeps one hook call for each access as written. `lab doctor` tests that all arrive.
  // g++ misses a struct that is passed or returned by value unless its copy is a real call.
  add({"-O0", "-fsanitize=thread,alignment"});
  add(clang ? Words{"-mllvm", "-tsan-instrument-read-before-write", "-mllvm",
                    "-tsan-distinguish-volatile"}
            : Words{"--param=tsan-distinguish-volatile=1", "-fno-elide-constructors"});
  return flags;
}

Words preprocessing(const Target& target) {
  const fs::path common = layout().root / "common";
  Words flags{"-U_FORTIFY_SOURCE", "-DLAB_EMULATOR",           "-D__CUDACC__", "-I", common,
              "-isystem",          common / "emulator/include"};
  if (target.is_checked()) flags.emplace_back("-DLAB_EMULATOR_CHECKED");
  if (layout().compiler_is_clang) return flags;
  // g++ accepts a precompiled header only under the flags that made it. The macros that those
  // define would have the system's headers call the sanitizer, or inline what we interpose.
  const Words made_with = code_generation(target);
  flags.insert(flags.end(), made_with.begin(), made_with.end());
  flags.insert(flags.end(), {"-U__SANITIZE_THREAD__", "-U__OPTIMIZE__", "-D__NO_INLINE__",
                             "-ftrack-macro-expansion=0", "-fno-working-directory"});
  return flags;
}

std::string time_of_change(const fs::path& file) {
  return std::to_string(int64_t(fs::last_write_time(file).time_since_epoch().count()));
}

// The header that every kernel file starts with. It is most of the work in a small file, so g++
// keeps it compiled. Where that cannot be done, the text serves as well.
fs::path prelude_for(const Target& target) {
  fs::path text = layout().root / "common/emulator/include/cuda_runtime.h";
  if (layout().compiler_is_clang) return text;
  const Words flags = preprocessing(target);
  const fs::path folder = prelude_folder();
  const std::string stem =
      folder /
      fingerprint(layout().compiler + time_of_change(layout().compiler) + join(kLanguage, " ") +
                  join(flags, " ") + join(layout().compiler_flags, " "));
  fs::path header = stem + ".h";
  const fs::path inputs = stem + ".inputs", partial = stem + ".partial";
  std::error_code read_only;
  fs::last_write_time(folder, fs::file_time_type::clock::now(), read_only);
  if (is_current(inputs)) return header;
  try {
    fs::create_directories(folder);
    const FileLock lock(folder / "lab.lock");
    if (is_current(inputs)) return header;
    write_file(header, "#include <cuda_runtime.h>\n");
    const Words files{"-x", "c++-header", header, "-MD", "-MF", stem + ".d", "-o", partial};
    if (!compiler({kLanguage, flags, files}).ok()) return text;
    fs::rename(partial, stem + ".h.gch");
    write_file(inputs, list_inputs(stem + ".d"));
    return header;
  } catch (const std::runtime_error&) {
    return text;
  }
}

Outcome preprocess(const Job& job, bool for_device, const fs::path& output) {
  Words flags{"-E", "-include", prelude_for(job.target)};
  for (const fs::path& folder : job.file.include_folders) flags.insert(flags.end(), {"-I", folder});
  if (for_device)
    flags.insert(flags.end(), {"-D__CUDA_ARCH__=800", "-MD", "-MF", job.dependencies});
  if (!layout().compiler_is_clang) {
    flags.emplace_back("-fpch-preprocess");
    if (for_device) flags.emplace_back("-fpch-deps");  // with no -MD, it crashes g++ 12
  }
  return compiler(
      {kLanguage, preprocessing(job.target), flags, {"-x", "c++", job.input, "-o", output}});
}

// clang copies every struct with llvm.memcpy, whose hook does not say whether it is one float4 or
// four floats. The IR does, so each copy gets a call before it that passes its alignment on.
std::string announce_copy_alignments(const std::string& ir) {
  std::string announced;
  for (const std::string& line : split_lines(ir)) {
    if (contains(line, "call void @llvm.memcpy") || contains(line, "call void @llvm.memset")) {
      unsigned long least = 16;
      for (size_t at = line.find("align "); at != std::string::npos;
           at = line.find("align ", at + 1)) {
        least = std::min(least, std::strtoul(&line[at + 6], nullptr, 10));
      }
      announced += fmt::format("  call void @lab_copy_alignment(i64 {})\n", least);
    }
    announced.append(line).append("\n");
  }
  return announced + "declare void @lab_copy_alignment(i64)\n";
}

Outcome compile_object(const Job& job, const fs::path& source, const fs::path& object) {
  const Words flags = code_generation(job.target), input{"-x", "c++-cpp-output", source};
  if (!layout().compiler_is_clang || !job.target.is_checked()) {
    return compiler({kLanguage, flags, input, {"-c", "-o", object}});
  }
  write_file(source, rewriter::realign_casts(read_file(source)));
  const fs::path ir = job.scratch / "kernel.ll";
  Outcome outcome = compiler(
      {kLanguage, flags, input, {"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", ir}});
  if (!outcome.ok()) return outcome;
  write_file(ir, announce_copy_alignments(read_file(ir)));
  return compiler({{"-fPIC", "-w"}, flags, {"-c", ir, "-o", object}});
}

}  // namespace

Outcome compile_for_emulator(const Job& job) {
  const fs::path device = job.scratch / "device.ii", host = job.scratch / "host.ii";
  Outcome outcome = preprocess(job, true, device);
  if (!outcome.ok()) return outcome;

  bool tells_host_from_device = false;
  for (const fs::path& file : read_dependencies(job.dependencies)) {
    // A toolkit that is among the system's headers would otherwise be found, and fail far from the
    // cause.
    if (is_vendor_header(file) && !is_users_file(file)) {
      return {Outcome::End::Exited, 1, "lab-unsupported: " + file.filename().string(), {}};
    }
    tells_host_from_device |= is_users_file(file) && contains(read_file(file), "__CUDA_ARCH__");
  }
  tells_host_from_device = tells_host_from_device && preprocess(job, false, host).ok();
  write_file(device,
             rewriter::rewrite(read_file(device), tells_host_from_device ? read_file(host) : ""));

  const fs::path object = job.scratch / "kernel.o";
  outcome = compile_object(job, device, object);
  if (!outcome.ok()) return outcome;
  const fs::path& emulator = layout().emulator_library;
  return compiler(
      {job.is_program ? Words{"-pie"} : Words{"-shared", "-Wl,--no-undefined", "-Wl,-Bsymbolic"},
       {object, "-Wl,--whole-archive", layout().interpose_library, "-Wl,--no-whole-archive",
        emulator, "-Xlinker", "-rpath", "-Xlinker", emulator.parent_path(), "-pthread", "-o",
        job.output}});
}

fs::path prelude_folder() { return layout().cache / "preludes"; }

void prepare_preludes() {
  for (const Target& target : {Target::checked(), Target::unchecked()}) prelude_for(target);
}

std::string emulator_identity() {
  // common_library holds the rewriter and these flags, so its time of change stands for them.
  static const std::string kIdentity = [] {
    if (!fs::exists(layout().compiler))
      throw UsageError("the emulator compiles kernels with " + layout().compiler + "; install it");
    std::string text =
        layout().build.string() + layout().compiler + join(layout().compiler_flags, " ");
    for (const fs::path& file : {layout().emulator_library, layout().interpose_library,
                                 layout().common_library, fs::path(layout().compiler)}) {
      text += time_of_change(file);
    }
    return text;
  }();
  return kIdentity;
}

}  // namespace lab
