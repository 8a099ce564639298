// An executable graph: its nodes in an order that they can run in, laid out on streams of its own.
#include <algorithm>
#include <map>

#include "emulator/runtime/api.hpp"
#include "emulator/runtime/control.hpp"
#include "emulator/runtime/copies.hpp"
#include "emulator/runtime/thread.hpp"
#include "node_work.hpp"

using namespace lab::emu;

namespace lab::emu {

struct Step {
  Work work;
  uint64_t node;              // its serial
  std::vector<size_t> after;  // earlier steps
  size_t lane = 0;
  VectorClock clock = {};  // counts lanes
  bool is_enabled = true;
};

struct Plan {
  std::vector<Step> steps;
  size_t lanes = 0;
  decltype(CUgraph_st::first_values) first_values;
};

}  // namespace lab::emu

namespace {

unsigned& condition_of(cudaGraphConditionalHandle handle) {
  static auto* const values = new std::map<cudaGraphConditionalHandle, unsigned>;
  return (*values)[handle];
}

void run_body(const Plan& body, const Operation& operation) {
  const Nesting round = operation.nesting.next_round();
  for (const Step& step : body.steps) {
    const auto follows = [&step](const Part& other) {
      return step.clock[other.lane] >= other.position;
    };
    run_within(operation, step.work,
               body.lanes == 1 ? round.next_round()
                               : round.start({step.lane, step.clock[step.lane], follows}));
  }
}

void run_conditional(const cudaConditionalNodeParams& node, const std::vector<Plan>& bodies,
                     const Site* site, const Operation& operation) {
  const unsigned& value = condition_of(node.handle);
  if (node.type != cudaGraphCondTypeWhile) {
    const size_t chosen = node.type == cudaGraphCondTypeSwitch ? value : value != 0 ? 0 : 1;
    if (chosen < bodies.size()) run_body(bodies[chosen], operation);
    return;
  }
  constexpr uint64_t kStepsForRound = 128;  // a launch costs about as much as that many branches
  for (uint64_t steps = 0; value != 0 && sticky_error() == cudaSuccess; steps += kStepsForRound) {
    run_body(bodies.front(), operation);
    if (steps <= options().max_steps) continue;
    add_finding({"endless-loop",
                 "a graph's while node does not end",
                 "Let a kernel in its body call cudaGraphSetConditional with 0. If it is only "
                 "slow, raise --max-steps.",
                 {{site, "the host", "instantiates it at"}}});
    set_sticky_error(cudaErrorLaunchTimeout);
  }
}

Plan plan_of(cudaGraph_t graph);

// A node's bodies run a step at a time, as one piece of work.
Work whole_work(const CUgraphNode_st& node, Plan& outer) {
  Work work = node.work;
  if (node.bodies.empty()) return work;
  const auto bodies = std::make_shared<std::vector<Plan>>();
  for (cudaGraph_t graph : node.bodies) {
    const Plan& body = bodies->emplace_back(plan_of(graph));
    outer.first_values.insert(outer.first_values.end(), body.first_values.begin(),
                              body.first_values.end());
    for (const Step& step : body.steps) {
      work.busies_device |= step.work.busies_device;
      work.is_callback |= step.work.is_callback;
    }
  }
  work.run = [bodies, type = work.type, condition = node.condition,
              site = calling_site()](const Operation& operation) {
    if (type == cudaGraphNodeTypeGraph) return run_body(bodies->front(), operation);
    run_conditional(condition, *bodies, site, operation);
  };
  return work;
}

// A step goes on in the lane of one that it follows, if nothing else has; else it opens a new one.
void lay_out(Plan& plan) {
  std::vector<size_t> last_in_lane;
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    Step& step = plan.steps[i];
    step.lane = last_in_lane.size();
    for (const size_t earlier : step.after) {
      step.clock.merge(plan.steps[earlier].clock);
      if (last_in_lane[plan.steps[earlier].lane] == earlier) step.lane = plan.steps[earlier].lane;
    }
    if (step.lane == last_in_lane.size()) last_in_lane.emplace_back();
    last_in_lane[step.lane] = i;
    step.clock.tick(step.lane);
  }
  plan.lanes = last_in_lane.size();
}

Plan plan_of(cudaGraph_t graph) {
  require(graph != nullptr);
  Plan plan;
  plan.first_values = graph->first_values;
  std::map<cudaGraphNode_t, size_t> placed;
  const auto is_placed = [&](cudaGraphNode_t node) { return placed.contains(node); };
  while (placed.size() < graph->nodes.size()) {
    const size_t before = placed.size();
    for (cudaGraphNode_t node : graph->nodes) {
      if (is_placed(node) || !std::all_of(node->after.begin(), node->after.end(), is_placed))
        continue;
      Step step{whole_work(*node, plan), node->serial, {}};
      for (cudaGraphNode_t earlier : node->after) step.after.push_back(placed[earlier]);
      placed[node] = plan.steps.size();
      plan.steps.push_back(std::move(step));
    }
    require(placed.size() > before);  // else the rest wait for each other in a ring
  }
  lay_out(plan);
  return plan;
}

cudaGraphExecUpdateResult compare_plans(const Plan& old, const Plan& fresh) {
  if (old.steps.size() != fresh.steps.size()) return cudaGraphExecUpdateErrorTopologyChanged;
  for (size_t i = 0; i < old.steps.size(); ++i) {
    if (old.steps[i].after != fresh.steps[i].after) return cudaGraphExecUpdateErrorTopologyChanged;
    if (old.steps[i].work.type != fresh.steps[i].work.type)
      return cudaGraphExecUpdateErrorNodeTypeChanged;
  }
  return cudaGraphExecUpdateSuccess;
}

}  // namespace

struct CUgraphExec_st {
  Plan plan;
  std::vector<Stream*> lanes = {};
  VectorClock last_launch = {};
};

namespace {

Step& step_of(cudaGraphExec_t executable, cudaGraphNode_t node) {
  require(executable != nullptr && node != nullptr);
  for (Step& step : executable->plan.steps) {
    if (step.node == node->serial) return step;
  }
  throw ApiError{cudaErrorInvalidValue};
}

void set_step(cudaGraphExec_t executable, cudaGraphNode_t node, Work work) {
  Step& step = step_of(executable, node);
  require(step.work.type == work.type);
  step.work = std::move(work);
}

}  // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long) {
  return api([&] {
    *executable = new CUgraphExec_st{plan_of(graph)};
    for (size_t lane = 0; lane < (*executable)->plan.lanes; ++lane)
      (*executable)->lanes.push_back(&new_stream(false));
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
  if (current != nullptr) refuse("a graph that a kernel launches", LAB_CALLER);
  return api([&] {
    require(executable != nullptr);
    Stream& stream = stream_of(handle);
    require(!stream.capture, cudaErrorStreamCaptureUnsupported);
    stream.clock.merge(executable->last_launch);
    if (const auto& values = executable->plan.first_values; !values.empty()) {
      const auto set = [values](const Operation&) {
        for (const auto& [condition, value] : values) condition_of(condition) = value;
      };
      enqueue(stream, {.name = "a graph's start", .run = set, .busies_device = false});
    }
    limit_queue();
    const VectorClock start = stream.clock = dependencies(stream);
    for (const Step& step : executable->plan.steps) {
      VectorClock clock = start;
      for (size_t lane = 0; lane < executable->lanes.size(); ++lane)
        clock.tick(executable->lanes[lane]->id, step.clock[lane]);
      if (step.work.when_queued) step.work.when_queued();
      const size_t id = executable->lanes[step.lane]->id;
      enqueue_at(id, clock, step.is_enabled ? step.work : no_work(step.work.type), start[id]);
      stream.clock.merge(clock);
    }
    executable->last_launch = stream.clock;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api([&] {
    if (executable == nullptr) return;
    for (Stream* lane : executable->lanes) {
      lane->clock = executable->last_launch;
      retire_stream(*lane);
    }
    delete executable;
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  return api([&] {
    require(executable != nullptr && outcome != nullptr);
    Plan &old = executable->plan, fresh = plan_of(graph);
    *outcome = {compare_plans(old, fresh), nullptr, nullptr};
    require(outcome->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    for (size_t i = 0; i < old.steps.size(); ++i) old.steps[i].work = fresh.steps[i].work;
    old.first_values = fresh.first_values;
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): Parameters is a type.
#define LAB_DEFINE_UPDATE(Kind, Parameters)                                                        \
  cudaError_t cudaGraphExec##Kind##NodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, \
                                                 const Parameters* parameters) {                   \
    return api([&] { set_step(executable, node, node_work(parameters)); });                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
LAB_DEFINE_UPDATE(Kernel, cudaKernelNodeParams)
LAB_DEFINE_UPDATE(Memcpy, cudaMemcpy3DParms)
LAB_DEFINE_UPDATE(Memset, cudaMemsetParams)
LAB_DEFINE_UPDATE(Host, cudaHostNodeParams)

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return api([&] { set_step(executable, node, copy_work({to, bytes}, {from, bytes}, kind)); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return api([&] { step_of(executable, node).is_enabled = is_enabled != 0; });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned first_value, unsigned flags) {
  return api([&] {
    require(graph != nullptr);
    static cudaGraphConditionalHandle handles = 0;
    *handle = ++handles;
    if ((flags & cudaGraphCondAssignDefault) != 0)
      graph->first_values.emplace_back(*handle, first_value);
  });
}

void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  device_thread("cudaGraphSetConditional", LAB_CALLER);
  condition_of(handle) = value;
}
