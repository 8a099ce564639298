// Which PTX instructions belong to this folder, and the few that are too small for a file.
#include "cluster.hpp"
#include "cluster_barrier.hpp"
#include "emulator/runtime/card.hpp"
#include "emulator/runtime/dependent_launches.hpp"
#include "emulator/runtime/meetings.hpp"
#include "emulator/runtime/tensor_cores.hpp"
#include "proxy_fences.hpp"
#include "register_pool.hpp"

namespace lab::emu::hopper {
namespace {

void run_cluster_barrier(const ptx::Operands& operands) {
  operands.has("arrive")
      ? arrive_at_cluster_barrier(operands.thread(), operands.pc(), operands.has("relaxed"))
      : wait_at_cluster_barrier(operands.thread(), operands.pc());
}

void run_griddepcontrol(const ptx::Operands& operands) {
  operands.has("wait") ? await_earlier_kernels(operands.thread())
                       : let_next_kernel_start(operands.thread());
}

void run_mapa(const ptx::Operands& operands) {
  Thread& thread = operands.thread();
  pass_site(thread, operands.pc(), SiteKind::WarpOperation);
  const uintptr_t address =
      spot_at(thread, operands.address(1)).in_block(thread, uint32_t(operands.input(2))).address();
  operands.set(operands.scalar(0), operands.has("shared::cluster") ? to_window(address) : address);
}

void run_getctarank(const ptx::Operands& operands) {
  pass_site(operands.thread(), operands.pc(), SiteKind::WarpOperation);
  operands.set(operands.scalar(0), spot_at(operands.thread(), operands.address(1)).owner->rank);
}

// elect.sync lane|is_chosen, mask
void run_elect(const ptx::Operands& operands) {
  if (operands.list(0).size() != 2) operands.unknown();
  unsigned leader = 0;
  const auto choose = [](Warp& warp, unsigned present) {
    for_each_lane(
        present, [&](unsigned lane) { payload_of<unsigned>(warp, lane) = __builtin_ctz(present); });
  };
  meet({"elect.sync", unsigned(operands.input(1)), &leader, choose}, operands.pc());
  operands.set(operands.scalar(0), leader);
  operands.set(operands.list(0)[1], leader == operands.thread().lane() ? 1 : 0);
}

void run_stmatrix(const ptx::Operands& operands) {
  const std::vector<ptx::Value>& registers = operands.list(1);
  std::array<uint32_t, 4> words{};
  if (!operands.has("m8n8") || !operands.has("b16") || registers.size() > words.size())
    operands.unknown();
  for (size_t i = 0; i < registers.size(); ++i) words[i] = uint32_t(operands.get(registers[i]));
  store_matrices(operands.address(0), words, unsigned(registers.size()), operands.has("trans"),
                 operands.pc());
}

// A cache policy changes speed, never values.
void run_createpolicy(const ptx::Operands& operands) { operands.set(operands.scalar(0), 0); }

void refuse_instruction(const ptx::Operands& operands) {
  refuse_on_ampere("the PTX instruction " + operands.instruction().name,
                   pass_site(operands.thread(), operands.pc(), SiteKind::WarpOperation));
}

struct Family {
  std::string_view prefix;
  ptx::Handler handler;
  bool needs_hopper = true;
};

// The first that matches counts.
constexpr std::array kFamilies = std::to_array<Family>({
    {"bar.warp.", nullptr, false},
    {"barrier.cluster.", run_cluster_barrier},
    {"bar.", run_named_barrier, false},
    {"barrier.", run_named_barrier, false},
    {"mbarrier.", run_mbarrier, false},
    {"cp.async.mbarrier.", arrive_after_copies, false},
    {"createpolicy.", run_createpolicy, false},
    {"cp.async.bulk.", run_bulk_copy},
    {"cp.reduce.async.bulk.", run_bulk_copy},
    {"st.async.", run_async_store},
    {"red.async.", run_async_store},
    {"fence.proxy.", run_proxy_fence},
    {"fence.mbarrier_init.", run_set_up_fence},
    {"fence.acquire.", run_half_fence, false},
    {"fence.release.", run_half_fence, false},
    {"griddepcontrol.", run_griddepcontrol},
    {"wgmma.", run_wgmma},
    {"stmatrix.", run_stmatrix},
    {"setmaxnreg.", run_setmaxnreg},
    {"elect.", run_elect},
    {"mapa.", run_mapa},
    {"getctarank.", run_getctarank},
});

}  // namespace

ptx::Handler handler_for(const ptx::Instruction& instruction) {
  for (const Family& family : kFamilies) {
    if (!instruction.name.starts_with(family.prefix)) continue;
    return family.needs_hopper && !card::is_hopper() ? refuse_instruction : family.handler;
  }
  return nullptr;
}

}  // namespace lab::emu::hopper
