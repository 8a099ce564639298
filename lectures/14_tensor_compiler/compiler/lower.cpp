#include "lower.hpp"

#include <algorithm>
#include <map>

#include "fuse.hpp"

namespace micro {
namespace {

constexpr int kHeld = 4;          // accesses whose values a thread keeps in registers
constexpr int kRowsPerBlock = 4;  // where one warp is enough for a row

int lanes_for(int width) { return width % 4 == 0 ? 4 : 1; }

// The threads that share a row: as many warps as it takes to hold the widest pass.
int team_for(const std::vector<Step>& steps) {
  int warps = 1;
  for (const Step& step : steps)
    warps = std::max(warps, (step.width() / lanes_for(step.width()) - 1) / (32 * kHeld) + 1);
  return 32 * std::min(warps, 32);
}

// The columns of one access by a thread, and the nodes that have been computed there.
struct Place {
  Value column;
  int lanes;
  std::optional<Value> inside = {};  // only where some thread is past the row's end
  std::map<const Node*, std::vector<Value>> known = {};
};

class RowLowering {
 public:
  RowLowering(Builder& builder, Nodes inputs, int team, Value row, Value member)
      : b_(builder),
        inputs_(std::move(inputs)),
        team_(team),
        row_(row),
        member_(member),
        whole_row_{builder.integer(0), 1} {}

  void run(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (step.result->kind == Node::Kind::Reduce) {
        whole_row_.known[step.result] = {reduce(step)};
      } else if (step.pass.empty()) {
        compute(step.result, whole_row_);
      }
    }
    store(steps.back());
  }

 private:
  void compute(const Node* node, Place& place) {
    if (place.known.contains(node)) return;
    std::vector<Value>& lanes = place.known[node];
    if (node->kind == Node::Kind::Constant) {
      lanes = {b_.real(node->constant)};
    } else if (node->kind == Node::Kind::Input) {
      const size_t array = std::find(inputs_.begin(), inputs_.end(), node) - inputs_.begin();
      const Value row = node->array.rows == 1 ? b_.integer(0) : row_;
      lanes = b_.load(array, row, place.column, place.lanes, place.inside);
    } else {
      for (int lane = 0; lane < place.lanes; ++lane) {
        std::vector<Value> operands;
        for (const auto& operand : node->operands) {
          operands.push_back(operand->array.cols == 1 ? whole_row_.known.at(operand.get())[0]
                                                      : place.known.at(operand.get())[lane]);
        }
        lanes.push_back(b_.apply(node->function, operands));
      }
    }
  }

  // Unrolled places outlive their pass, so a later one finds their values still in registers.
  std::vector<Place>& unrolled(int width, Value first) {
    std::vector<Place>& places = unrolled_[width];
    const int lanes = lanes_for(width), stride = team_ * lanes;
    for (int offset = int(places.size()) * stride; offset < width; offset += stride) {
      const Value column =
          offset == 0 ? first : b_.apply(Function::Add, {first, b_.integer(offset)});
      Place& place = places.emplace_back(Place{column, lanes});
      if (offset + stride > width)
        place.inside = b_.apply(Function::Less, {column, b_.integer(width)});
    }
    return places;
  }

  Value first_column(int lanes) {
    if (!first_columns_.contains(lanes))
      first_columns_[lanes] = b_.apply(Function::Mul, {member_, b_.integer(lanes)});
    return first_columns_[lanes];
  }

  // Computes the pass at each of this thread's places, and hands its last node's values on.
  void sweep(const Step& step,
             const std::function<void(const Place&, const std::vector<Value>&)>& use) {
    const int lanes = lanes_for(step.width());
    const Value first = first_column(lanes);
    if (step.width() <= kHeld * team_ * lanes) {
      std::vector<Place>& places = unrolled(step.width(), first);
      for (const Node* node : step.pass) {
        for (Place& place : places) compute(node, place);
      }
      for (const Place& place : places) use(place, place.known.at(step.pass.back()));
      return;
    }
    // Too wide to hold: each pass loads the row again.
    b_.range(first, b_.integer(step.width()), team_ * lanes, [&](Value column) {
      Place place{column, lanes};
      for (const Node* node : step.pass) compute(node, place);
      use(place, place.known.at(step.pass.back()));
    });
  }

  void if_inside(const Place& place, const std::function<void()>& body) {
    place.inside ? b_.when(*place.inside, body) : body();
  }

  Value reduce(const Step& step) {
    const Function function = step.result->function;
    const Value mine = b_.accumulator(function);
    sweep(step, [&](const Place& place, const std::vector<Value>& lanes) {
      if_inside(place, [&] {
        for (const Value lane : lanes) b_.accumulate(mine, lane);
      });
    });
    return team_ == 32 ? b_.warp_reduce(function, b_.read(mine))
                       : b_.block_reduce(function, b_.read(mine));
  }

  void store(const Step& last) {
    if (last.result->array.cols == 1) {
      b_.when(b_.apply(Function::Less, {member_, b_.integer(1)}),
              [&] { b_.store(row_, whole_row_.column, whole_row_.known.at(last.result)); });
      return;
    }
    sweep(last, [&](const Place& place, const std::vector<Value>& lanes) {
      if_inside(place, [&] { b_.store(row_, place.column, lanes); });
    });
  }

  Builder& b_;
  Nodes inputs_;
  int team_;
  Value row_, member_;
  Place whole_row_;                             // holds the nodes that have one value for each row
  std::map<int, std::vector<Place>> unrolled_;  // by width
  std::map<int, Value> first_columns_;          // by lanes
};

}  // namespace

Kernel lower(const std::string& name, const Tensor& result) {
  const std::vector<Step> steps = fuse(result);
  const Nodes inputs = inputs_of(result);
  std::vector<Array> arrays;
  for (const Node* node : inputs) arrays.push_back(node->array);
  arrays.emplace_back(result.node->array).name = "out";

  const int rows = arrays.back().rows, team = team_for(steps);
  if (team > 32) {
    Builder b(name, arrays, rows, team);
    const Value row = b.block();
    RowLowering(b, inputs, team, row, b.thread()).run(steps);
    return b.finish();
  }

  Builder b(name, arrays, (rows - 1) / kRowsPerBlock + 1, 32 * kRowsPerBlock);
  const Value thread = b.thread(), warp_size = b.integer(32);
  const Value warp = b.apply(Function::Div, {thread, warp_size});
  const Value lane = b.apply(Function::Sub, {thread, b.apply(Function::Mul, {warp, warp_size})});
  const Value row =
      b.apply(Function::Add, {b.apply(Function::Mul, {b.block(), b.integer(kRowsPerBlock)}), warp});
  b.when(b.apply(Function::Less, {row, b.integer(rows)}),
         [&] { RowLowering(b, inputs, team, row, lane).run(steps); });
  return b.finish();
}

}  // namespace micro
