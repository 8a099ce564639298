// `new`: makes the files of a rung, an exercise or a lecture, which work as they are.
#include <fmt/format.h>

#include <algorithm>

#include "check/problem.hpp"
#include "commands/subcommand.hpp"
#include "compile/kernel_file.hpp"
#include "course/course.hpp"
#include "course/learning_path.hpp"
#include "platform/layout.hpp"
#include "platform/terminal.hpp"

namespace lab {
namespace {

constexpr const char* kNewForms = R"(./lab new rung 09/sum my_idea
./lab new exercise 09/my_task
./lab new lecture 21_fourier)";

struct NewOptions {
  std::string kind;
  Words names;

  void declare(CLI::App& app) {
    app.add_option("kind", kind)->required()->check(CLI::IsMember({"rung", "exercise", "lecture"}));
    app.add_option("names", names, "Where it goes, and its name")->required();
    app.footer(kNewForms);
  }
};

struct NewFile {
  fs::path path;
  std::string content, to_fill_in;
};

struct Scaffold {
  std::vector<NewFile> files;
  std::string try_it;
  std::string lecture = {}, exercise = {};  // what joins the learning path
};

bool consists_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

bool is_numbered(const std::string& name) {
  return name.size() > 3 && consists_of(name.substr(0, 2), "0123456789") && name[2] == '_';
}

// It becomes the name of a file, a target and a row of a table.
void require_plain_name(const std::string& name) {
  constexpr size_t kLongest = 20;
  if (consists_of(name, "abcdefghijklmnopqrstuvwxyz0123456789_") && name.size() <= kLongest &&
      name[0] >= 'a')
    return;
  throw UsageError(fmt::format(
      "`{}` cannot be a name: use up to {} small letters, digits and _, beginning with a letter",
      name, kLongest));
}

// "05_idea" keeps its number, and "idea" gets the one after the highest that is taken.
std::pair<std::string, std::string> number_and_name(const std::string& typed, const Words& taken) {
  const std::string name = is_numbered(typed) ? typed.substr(3) : typed;
  require_plain_name(name);
  int highest = 0;
  for (const std::string& other : taken) {
    if (!is_numbered(other)) continue;
    if (other.substr(3) == name || (is_numbered(typed) && other.starts_with(typed.substr(0, 3))))
      throw UsageError(fmt::format("there is already {}", other));
    highest = std::max(highest, std::stoi(other));
  }
  if (is_numbered(typed)) return {typed.substr(0, 2), name};
  if (highest == 99) throw UsageError("no number follows 99; give a free one, as in 50_" + name);
  return {fmt::format("{:02}", highest + 1), name};
}

std::string from_template(const std::string& file, const std::string& id, const std::string& name) {
  const fs::path folder = layout().root / "tools/commands/templates";
  std::string title = name;
  std::replace(title.begin(), title.end(), '_', ' ');
  title[0] = char(std::toupper(title[0]));
  std::string text = read_file(folder / (file + ".in"));
  for (const auto& [mark, value] : {std::pair{"@MAKE_CALL@", read_file(folder / "make_call.in")},
                                    {"@ID@", id},
                                    {"@NAME@", name},
                                    {"@TITLE@", title}}) {
    for (size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += value.size())
      text.replace(at, std::strlen(mark), value);
  }
  return text;
}

// The code of a rung under a new opening comment, with its needs.
std::string rung_after(const KernelFile& model) {
  std::string text =
      fmt::format("// TODO: the one idea that this rung adds to {}.\n//\n// Still slow: TODO.\n",
                  model.path.stem().string());
  bool in_opening = true;
  for (const std::string& line : split_lines(model.source)) {
    in_opening = in_opening && line.starts_with("//");
    if (!in_opening || line.starts_with("// lab:")) text += line + "\n";
  }
  return text;
}

Scaffold new_rung(const LectureFolder& lecture, const std::string& problem,
                  const std::string& typed) {
  Words ladders, rungs;
  for (const std::string& name : problem_names()) {
    if (fs::is_directory(lecture.path() / name)) ladders.push_back(name);
  }
  const std::string ladder = problem.empty() && ladders.size() == 1 ? ladders.front() : problem;
  if (std::find(ladders.begin(), ladders.end(), ladder) == ladders.end()) {
    throw UsageError(fmt::format("name a ladder of {}, as {}/LADDER. It has: {}.", lecture.name,
                                 lecture.id(), join(ladders, ", ")));
  }
  // The highest rung that needs no library and is not for Hopper alone, or else the first.
  std::optional<KernelFile> model;
  for (const fs::path& path : list_folder(lecture.path() / ladder)) {
    if (path.extension() != ".cu") continue;
    rungs.push_back(path.stem());
    const KernelFile file(path);
    if (!model || (file.needs.libraries.empty() && !file.needs.wants_hopper())) model = file;
  }
  if (!model) throw UsageError(shown(lecture.path() / ladder) + " has no rung to start from");
  const auto [number, name] = number_and_name(typed, rungs);
  const fs::path file = lecture.path() / ladder / fmt::format("{}_{}.cu", number, name);
  return {{{file, rung_after(*model),
            fmt::format("A copy of {}. Add one idea, say it in the opening comment, and link to "
                        "the file from the lesson.",
                        model->path.stem().string())}},
          fmt::format("./lab demo {} --only {}/{}", lecture.id(), ladder, name)};
}

Scaffold new_exercise(const LectureFolder& lecture, const std::string& name) {
  require_plain_name(name);
  const Exercise exercise{lecture.name, name};
  const auto text = [&](const char* file) { return from_template(file, lecture.id(), name); };
  return {{{exercise.rubric(), text("rubric.cpp"),
            "The signature, the data and the reference, and test cases worth 10 points."},
           {exercise.stub(), text("stub.cu"), "The statement, and the code to start from."},
           {exercise.file(), text("stub.cu"),
            "Keep it a copy of the stub, and link to it from the lesson."},
           {exercise.solution(), text("kernel.cu"), "A solution that explains itself."},
           {exercise.hints(), text("hints.md"), "Three steps, from a nudge to nearly the answer."}},
          fmt::format("./lab grade {} --solutions", exercise.id()),
          lecture.name,
          name};
}

Scaffold new_lecture(const std::string& typed) {
  Words taken;
  for (const fs::path& folder : list_folder(layout().root / "lectures"))
    taken.push_back(folder.filename());
  const auto [id, name] = number_and_name(typed, taken);
  Words reserved = problem_names();
  append(reserved, {"experiments", "pictures", "programs", "recorded"});
  if (std::find(reserved.begin(), reserved.end(), name) != reserved.end())
    throw UsageError(fmt::format("its problem would be called `{}` too, and that is taken", name));
  const LectureFolder lecture{id + "_" + name};
  const auto text = [id = id, name = name](const char* file) {
    return from_template(file, id, name);
  };
  return {{{layout().root / "common/problems" / (name + ".cpp"), text("problem.cpp"),
            "The problem: its signature, data, reference, cost and sizes."},
           {lecture.path() / name / "01_naive.cu", text("kernel.cu"),
            fmt::format("The first rung. For more: ./lab new rung {} NAME", id)},
           {lecture.path() / "README.md", text("lesson.md"),
            fmt::format("The lesson. It needs an exercise: ./lab new exercise {}/NAME", id)},
           {lecture.path() / "main.cpp", text("main.cpp"), "The ladder's title and counters."}},
          "./lab demo " + id,
          lecture.name};
}

Scaffold plan_scaffold(const NewOptions& request) {
  const Words parts = split(join(request.names, "/"), '/');
  const size_t count = parts.size();
  if (request.kind == "rung" && (count == 2 || count == 3))
    return new_rung(find_lecture(parts[0]), count == 3 ? parts[1] : "", parts.back());
  if (request.kind == "exercise" && count == 2)
    return new_exercise(find_lecture(parts[0]), parts[1]);
  if (request.kind == "lecture" && count == 1) return new_lecture(parts[0]);
  if (request.kind == "lecture" && count == 2 && is_numbered(join(parts, "_")))
    return new_lecture(join(parts, "_"));
  throw UsageError(fmt::format("`new` is used in these ways:\n{}", kNewForms));
}

void add_to_learning_path(const std::string& lecture, const std::string& exercise) {
  if (place_on_path(lecture, exercise) != kNotOnPath) return;
  Words lines = split_lines(read_text(learning_path_file()));
  auto line = std::find_if(lines.begin(), lines.end(), [&](const std::string& text) {
    const Words words = split_words(text);
    return !words.empty() && words.front() == lecture;
  });
  if (line == lines.end()) line = lines.insert(line, lecture);
  if (!exercise.empty()) {
    const size_t end = line->substr(0, line->find('#')).find_last_not_of(' ') + 1;
    line->insert(end, " " + exercise);
  }
  write_file(learning_path_file(), join(lines, "\n") + "\n");
}

int make_scaffold(const NewOptions& request) {
  if (layout().installed) throw UsageError("`new` adds to a checkout; this is an installed copy");
  const Scaffold scaffold = plan_scaffold(request);
  for (const NewFile& file : scaffold.files) {
    if (fs::exists(fs::symlink_status(file.path)))
      throw UsageError(shown(file.path) + " exists already; nothing was made");
  }
  for (const NewFile& file : scaffold.files) require_writable(file.path);
  if (!scaffold.lecture.empty()) require_writable(learning_path_file());

  print("These work as they are. Fill in:\n");
  for (const NewFile& file : scaffold.files) {
    write_file(file.path, file.content);
    print("  {}\n{}", shown(file.path), wrap(file.to_fill_in, 6));
  }
  if (!scaffold.lecture.empty()) {
    add_to_learning_path(scaffold.lecture, scaffold.exercise);
    print("{} gives its place in the course.\n", shown(learning_path_file()));
  }
  print("Try it: {}\n", scaffold.try_it);
  return kExitFine;
}

}  // namespace

Action new_command(CLI::App& app) { return subcommand<NewOptions>(app, make_scaffold); }

}  // namespace lab
