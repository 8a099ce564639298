// Broken GPU set-ups, made from a fake driver and shell scripts in place of nvcc and ncu.
#include <fmt/format.h>

#include "support/lab.hpp"

namespace lab::test {
namespace {

class FakeMachine : public Workspace {
 public:
  explicit FakeMachine(const std::string& driver) {
    // Only the tools that the emulator needs, so that a real nvcc or ncu cannot be found.
    fs::create_directories(path("tools"));
    for (const char* tool : {"env", "as", "ld", "addr2line", "chmod"}) {
      fs::create_symlink(find_programs(tool).at(0), path("tools") / tool);
    }
    environment = {{"PATH", fmt::format("{0}first:{0}second:{0}tools", path().string())},
                   {"LD_LIBRARY_PATH", layout().build / "fake_driver"},
                   {"LAB_CACHE_DIR", path("cache")},
                   {"FAKE_DRIVER", driver}};
  }

  void script(const std::string& name, const std::string& body) const {
    fs::permissions(write(name, "#!/bin/sh\n" + body + "\n"), fs::perms::owner_all);
  }

  // With no `failure`, whatever it is asked to compile becomes a program that succeeds.
  void nvcc(const std::string& version, const std::string& failure = "",
            const std::string& folder = "first") const {
    const std::string compile = !failure.empty() ? "echo '" + failure + "'; exit 1" : R"(
      echo "$@" >>"$0.log"
      while [ $# -gt 0 ]; do
        case $1 in
          -MF) echo 'x: ' >"$2" ;;
          --keep-dir) for input in "$2"/*.cu; do echo 'x: ' >"${input%.cu}.cpp1.d"; done ;;
          -o) echo '#!/bin/sh' >"$2"; chmod +x "$2" ;;
        esac
        shift
      done)";
    script(folder + "/nvcc", fmt::format(R"(case $1 in
      --version) echo 'Cuda compilation tools, release {}, V0' ;;
      --list-gpu-arch) echo compute_75 compute_80 compute_86 compute_90 ;;
      *) {} ;;
    esac)",
                                         version, compile));
  }
};

void check_diagnosis(const FakeMachine& machine, int status, const std::string& cause,
                     const std::string& fix) {
  const Result result = machine.lab({"doctor"});
  CHECK_STATUS(result, status);
  CHECK_SAYS(result, "the CPU emulator sees every access");
  CHECK_SAYS(result, cause);
  CHECK_SAYS(result, fix);
}

}  // namespace

TEST_SUITE("doctor") {
  TEST_CASE("no nvcc: one line says so, and the CPU takes over") {
    const FakeMachine machine("13000 86");
    check_diagnosis(machine, 2, "nvcc is not on the PATH",
                    fs::exists("/usr/local/cuda/bin/nvcc") ? "export PATH" : "Install");
    const fs::path program = layout().root / "emulator/tests/reduction.cu";
    const Result run = machine.lab({"run", program});
    CHECK_STATUS(run, 0);
    CHECK(run.output.starts_with("Using the CPU emulator: nvcc is not on the PATH.\n"));
    CHECK(run.says("Provisional") == !fs::exists(layout().build / "toolkit/bin/nvcc"));
    CHECK(machine.lab({"run", program, "--backend", "gpu"}).status == 2);
  }

  TEST_CASE("no card is not a fault") {
    const FakeMachine machine("13000 0");
    machine.nvcc("13.0");
    check_diagnosis(machine, 0, "finds no card", "CUDA_VISIBLE_DEVICES");
  }

  TEST_CASE("an nvcc without its headers, and one that rejects the host compiler") {
    const FakeMachine machine("13000 86");
    machine.nvcc("13.0", "cc1plus: fatal error: cuda_runtime.h: No such file or directory");
    check_diagnosis(machine, 2, "nvcc has no headers", "whole toolkit");
    machine.nvcc("13.0",
                 "/cuda/include/crt/host_config.h:143:2: error: #error -- unsupported GNU version! "
                 "gcc versions later than 13 are not supported!");
    check_diagnosis(machine, 2, "rejects this machine", "NVCC_CCBIN");
  }

  TEST_CASE("a driver older than the toolkit, and a card that the toolkit dropped") {
    const FakeMachine old_driver("12040 86"), old_card("13000 61");
    old_driver.nvcc("13.0");
    check_diagnosis(old_driver, 2, "the driver (CUDA 12.4) is older than nvcc (13.0)",
                    "install CUDA 12");
    old_card.nvcc("13.0");
    check_diagnosis(old_card, 2, "CUDA 13.0 has dropped sm_61", "older toolkit");
  }

  TEST_CASE(
      "two toolkits and forbidden counters are notes, and code is built for the card that is "
      "there") {
    const FakeMachine machine("12020 86");
    machine.nvcc("12.6");
    machine.nvcc("13.0", "", "second");
    machine.script("first/ncu",
                   "echo '==ERROR== ERR_NVGPUCTRPERM - The user does not have permission'; exit 1");
    check_diagnosis(machine, 0, "two toolkits are on the PATH: 12.6 and 13.0",
                    "put its folder first");
    check_diagnosis(machine, 0, "counters are forbidden", "--counters");
    CHECK(contains(read_file(machine.path("first/nvcc.log")),
                   "-gencode=arch=compute_86,code=sm_86 "));
  }
}

}  // namespace lab::test
