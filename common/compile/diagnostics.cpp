#include "compile/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "analysis/present.hpp"
#include "analysis/symbols.hpp"
#include "report/text.hpp"

namespace lab {
namespace {

constexpr size_t kErrorsShown = 3;

struct Refusal {
  std::string_view prefix, feature;
};

// Names that a real toolkit declares and the emulator does not.
constexpr std::array kRefusedNames = std::to_array<Refusal>({
    {"tex1D", "textures"},
    {"tex2D", "textures"},
    {"tex3D", "textures"},
    {"texture", "textures"},
    {"cudaTexture", "textures"},
    {"cudaCreateTexture", "textures"},
    {"cudaArray", "textures"},
    {"cudaResourceDesc", "textures"},
    {"cudaChannelFormat", "textures"},
    {"cudaMallocArray", "textures"},
    {"surf1D", "surfaces"},
    {"surf2D", "surfaces"},
    {"surf3D", "surfaces"},
    {"cudaSurface", "surfaces"},
    {"CUtensorMap", "TMA"},
    {"cuTensorMap", "TMA"},
    {"__cluster_dims__", "thread block clusters"},
    {"this_cluster", "thread block clusters"},
    {"cluster_group", "thread block clusters"},
    {"cudaLaunchConfig", "cudaLaunchKernelEx"},
    {"cudaLaunchAttribute", "cudaLaunchKernelEx"},
    {"cudaGraphAdd", "graphs built node by node"},
    {"cudaGraphCreate", "graphs built node by node"},
    {"cudaKernelNodeParams", "graphs built node by node"},
    {"cudaGraphExecUpdate", "graph updates"},
    {"cudaMemPool", "memory pools"},
    {"cudaIpc", "memory shared between processes"},
    {"cudaGraphics", "graphics interop"},
    {"cuInit", "the driver API"},
    {"CUresult", "the driver API"},
    {"CUdevice", "the driver API"},
    {"CUcontext", "the driver API"},
    {"CUmodule", "the driver API"},
    {"__nv_fp8", "fp8"},
});

struct CompilerError {
  SourceLine where;
  std::string message;
};

// "file:12:5: ..." from g++ and clang, "file(12): ..." from nvcc.
std::optional<std::pair<std::string, int>> place_in(const std::string& line) {
  for (size_t at = 1; at + 1 < line.size(); ++at) {
    if ((line[at] != ':' && line[at] != '(') || std::isdigit(uint8_t(line[at + 1])) == 0) continue;
    char* end = nullptr;
    const auto number = int(std::strtol(&line[at + 1], &end, 10));
    const std::string_view rest = end;
    if (rest.starts_with(line[at] == ':' ? ":" : "):")) return {{line.substr(0, at), number}};
  }
  return std::nullopt;
}

// An error inside a header is charged to the user's line that led there: g++ names that line
// before the error, and clang after it.
std::vector<CompilerError> parse_errors(const std::string& output) {
  std::vector<CompilerError> errors;
  SourceLine cause;
  for (const std::string& line : split_lines(output)) {
    const auto place = place_in(line);
    SourceLine where;
    if (place && (is_users_file(place->first) || contains(place->first, kSignatureCheck))) {
      where = source_line(place->first, place->second);
    }
    const size_t word = std::min(line.find("error: "), line.find("error #"));
    if (word != std::string::npos && place) {
      errors.push_back(
          {where.file.empty() ? cause : where, line.substr(line.find(": ", word) + 2)});
      cause = {};
    } else if (const size_t missing = line.find("undefined reference");
               missing != std::string::npos) {
      errors.push_back({where, line.substr(missing)});
    } else if (!where.file.empty() && contains(line, "required from")) {
      cause = where;
    } else if (!where.file.empty() && !errors.empty() && errors.back().where.file.empty()) {
      errors.back().where = where;
    }
  }
  return errors;
}

std::string refused_feature(const CompilerError& error) {
  const std::string& message = error.message;
  if (contains(message, "No such file") || contains(message, "file not found")) {
    const std::string header = split(split_words(message).front(), ':').front();
    const std::string name = header.starts_with('\'') ? split(header, '\'')[1] : header;
    return is_vendor_header(name) ? "<" + name + ">" : "";
  }
  for (const Refusal& refusal : kRefusedNames) {
    const std::string name(refusal.prefix);
    const bool is_common_word = name == "texture";
    if (contains(message, "'" + name + (is_common_word ? "'" : "")) ||
        (name.starts_with("__") && contains(error.where.text, name))) {
      return std::string(refusal.feature);
    }
  }
  return "";
}

BuildFailure refusal(const std::string& feature, const SourceLine& where) {
  return {true, "the emulator does not have " + feature,
          (where.file.empty() ? "" : quote(where, "needs it")) + "  Run this file on a GPU.\n"};
}

std::optional<BuildFailure> stray_fence(const KernelFile& file) {
  const std::vector<std::string> lines = split_lines(file.source);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!contains(lines[i], "```")) continue;
    const SourceLine where = source_line(file.path, int(i + 1));
    if (!where.text.starts_with("```")) continue;
    return BuildFailure{
        false, "a Markdown fence is left in the file",
        quote(where, "") + "  Delete the ``` lines: they are not part of the code.\n"};
  }
  return std::nullopt;
}

}  // namespace

BuildFailure diagnose_build(const Outcome& compiler, const KernelFile& file, const Target& target,
                            const std::string& signature) {
  if (compiler.end != Outcome::End::Exited)
    return {false, "the compiler " + compiler.describe(), ""};
  const std::vector<CompilerError> errors = parse_errors(compiler.output);
  if (contains(compiler.output, "```") || contains(compiler.output, "'`'")) {
    if (const auto fence = stray_fence(file)) return *fence;
  }

  constexpr std::string_view kMarker = "lab-unsupported: ";
  if (const size_t at = compiler.output.find(kMarker); at != std::string::npos) {
    const std::string rest = compiler.output.substr(at + kMarker.size());
    return refusal(rest.substr(0, rest.find_first_of("\"\n")),
                   errors.empty() ? SourceLine() : errors[0].where);
  }
  // A toolkit among the system's headers is found, and then fails far from the cause.
  for (const std::string& line : split_lines(target.is_gpu() ? "" : compiler.output)) {
    const auto place = place_in(line.substr(std::min(line.find('/'), line.size())));
    if (place && !is_users_file(place->first) && is_vendor_header(place->first)) {
      return refusal("<" + fs::path(place->first).filename().string() + ">", {});
    }
  }
  if (errors.empty()) {
    std::string detail;
    for (const std::string& line : split_lines(compiler.output.substr(0, 2000)))
      detail += wrap(line, 2);
    return {false, "it does not compile", detail};
  }
  for (const CompilerError& error : errors) {
    const std::string feature = target.is_gpu() ? "" : refused_feature(error);
    if (!feature.empty()) return refusal(feature, error.where);
  }
  if (contains(errors[0].where.file, kSignatureCheck)) {
    return {false, "`solve` is missing or has the wrong signature",
            "  It must be an ordinary host function, declared exactly like this:\n" +
                wrap(signature, 6)};
  }
  if (contains(errors[0].message, "undefined reference to `main'")) {
    return {false, "it has no main()", wrap("A file that defines `solve` is for `./lab eval`.", 2)};
  }

  BuildFailure failure{false, "it does not compile", ""};
  size_t count = 0;
  for (const CompilerError& error : errors) {
    if (contains(error.where.file, kSignatureCheck)) continue;
    if (++count <= kErrorsShown)
      failure.detail += quote(error.where, "error: " + shorten(error.message, 400));
  }
  if (count > kErrorsShown)
    failure.detail += fmt::format("  ... and {} more.\n", count - kErrorsShown);
  return failure;
}

bool is_vendor_header(const fs::path& header) {
  const std::string name = header.filename(), folder = header.parent_path().filename();
  const auto starts_name = [&](std::string_view prefix) { return name.starts_with(prefix); };
  constexpr std::array kFiles{"cublas",   "cudnn",        "curand",    "cufft", "cusparse",
                              "cusolver", "nccl",         "nvrtc",     "npp",   "cuda_fp8",
                              "cuda_gl",  "cudaTypedefs", "cuComplex", "nvml"};
  constexpr std::array kFolders{"thrust", "cub", "cutlass", "cute", "cuda", "torch"};
  return std::any_of(kFiles.begin(), kFiles.end(), starts_name) ||
         std::find(kFolders.begin(), kFolders.end(), folder) != kFolders.end() ||
         contains(header.string(), "cuda/std/") || header.string().starts_with("cub/") ||
         header.string().starts_with("thrust/");
}

}  // namespace lab
