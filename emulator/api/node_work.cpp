#include "node_work.hpp"

#include "arrays.hpp"
#include "emulator/runtime/api.hpp"

namespace lab::emu {

Work node_work(const cudaKernelNodeParams* parameters) {
  require(parameters != nullptr);
  return kernel_work(*parameters);
}

Work node_work(const cudaMemcpy3DParms* parameters) {
  std::vector<Work> slices;
  for (const auto& [to, from] : slices_of(parameters))
    slices.push_back(copy_work(to, from, parameters->kind));
  require(!slices.empty());
  Work whole = slices.front();
  whole.run = [slices](const Operation& operation) {
    for (const Work& slice : slices) run_within(operation, slice, operation.nesting);
  };
  return whole;
}

Work node_work(const cudaMemsetParams* parameters) {
  require(parameters != nullptr && parameters->width != 0 && parameters->height != 0);
  const size_t size = parameters->elementSize, width = parameters->width * size;
  require(size == 1 || size == 2 || size == 4);
  return fill_work({parameters->dst, parameters->height == 1 ? width : parameters->pitch, width,
                    parameters->height},
                   int(parameters->value), size);
}

Work node_work(const cudaHostNodeParams* parameters) {
  require(parameters != nullptr && parameters->fn != nullptr);
  return callback_work([call = *parameters] { call.fn(call.userData); });
}

Work no_work(cudaGraphNodeType type) {
  return {.name = "a graph's node",
          .run = [](const Operation&) {},
          .busies_device = false,
          .type = type};
}

std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph, const cudaGraphNode_t* nodes,
                                      size_t count) {
  require(graph != nullptr && (nodes != nullptr || count == 0));
  for (size_t i = 0; i < count; ++i) require(nodes[i] != nullptr && nodes[i]->graph == graph);
  return {nodes, nodes + count};
}

}  // namespace lab::emu
