#include "demo/lecture.hpp"
#include "sweep/programs.hpp"
#include "sweep/sweep.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder copy{
      .problem = "copy",
      .title = "the same kernel, by thread and by block",
      .counters = {&Counters::threads, &Counters::global_load_requests,
                   &Counters::global_load_sectors},
  };
  const lab::Ladder softmax{
      .problem = "softmax",
      .title = "exp(x) over its row's sum",
      .counters = {&Counters::threads, &Counters::global_load_requests,
                   &Counters::global_load_sectors, &Counters::barriers, &Counters::warp_operations},
  };

  micro::SweepOptions options;
  std::vector<std::string> names;
  for (const micro::Program& program : micro::programs()) names.push_back(program.name);
  const lab::Section compiler{
      .name = "compiler",
      .title = "generated kernels, at each width",
      .flags =
          {{.name = "--which",
            .help = "exp, exp-block, softmax, ssa-softmax,\nssa-softmax-reduce, layer-norm or gelu",
            .variable = &options.which,
            .choices = names},
           {"--n-rows", "For the compiler's sweep (4096; 4 on the CPU)", &options.rows, 1, 1 << 30},
           {"--n-cols", "One width, in place of the sweep's nine", &options.cols, 1, 1 << 20},
           {"--verbose", "Print each stage of compiling, at the first width", &options.verbose}},
      .run = [&](const auto& request,
                 auto& report) { return micro::run_sweep(options, request, report); },
  };
  return lab::run_lecture({"14_tensor_compiler", {copy, softmax}, {compiler}}, argc, argv);
}
