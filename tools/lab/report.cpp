// `report`: a lecture or a file as one HTML page.
#include <fmt/format.h>

#include "lab/commands.hpp"
#include "lab/evaluation.hpp"
#include "page/gather.hpp"
#include "page/html.hpp"
#include "platform/layout.hpp"

namespace lab {
namespace {

page::Subject gather_file(const Request& request) {
  const KernelFile file(request.subject, request.includes);
  const Problem* problem =
      request.problem.empty() ? problem_solved_by(file) : &find_problem(request.problem);
  if (problem == nullptr) return page::gather_program(file, request.passed_on);
  return page::gather_kernel(file, *problem, Backend::choose(request.backend));
}

}  // namespace

int report_command(const Request& request) {
  const bool is_file = request.subject.ends_with(".cu");
  const std::string name =
      is_file ? fs::path(request.subject).stem().string() : find_lecture(request.subject).name;
  fs::path out = request.out.empty() ? "out/" : request.out;
  if (!out.has_filename() || fs::is_directory(out)) out /= name + ".html";
  if (out.extension() != ".html" && out.extension() != ".htm")
    throw UsageError("--out takes a folder or a name that ends in .html, not " + out.string());
  require_writable(out);
  if (!request.pictures.empty()) require_writable(fs::path(request.pictures) / "any.svg");

  const page::Subject subject =
      is_file ? gather_file(request)
              : page::gather_lecture({name}, Backend::choose(request.backend));
  const page::Page page = page::lay_out(subject);
  write_file(out, page.html);
  fmt::print("Wrote {}\n", shown(out));
  if (!request.pictures.empty()) {
    for (const auto& [file, svg] : page.pictures)
      write_file(fs::path(request.pictures) / file, svg);
    fmt::print("Wrote {} pictures to {}\n", page.pictures.size(), shown(request.pictures));
  }
  if (!subject.fine) fmt::print("Not all of it ran cleanly; the page says why.\n");
  return subject.fine ? kExitFine : kExitCodeAtFault;
}

}  // namespace lab
